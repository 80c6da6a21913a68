"""Write files whole or not at all."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cruet.errors import UsageError


@dataclass(frozen=True)
class Output:
    path: Path
    data: bytes
    secret: bool = False


def check_writable(path: Path, *, overwrite: bool) -> None:
    """Fail now, rather than after long work, if `path` cannot be written."""
    if path.is_dir():
        raise UsageError(f"cannot write {path}: it is a folder")
    if not overwrite and os.path.lexists(path):
        raise UsageError(f"{path} exists; pass --force to overwrite it")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")


def write_files(outputs: Sequence[Output], *, overwrite: bool) -> None:
    """Write each output beside its destination, then move them all into place."""
    staged: list[tuple[Path, Path]] = []
    path = None
    try:
        for output in outputs:
            path = output.path
            check_writable(path, overwrite=overwrite)
            if path.exists() and not path.is_file():  # a pipe or a device is not ours to replace
                path.write_bytes(output.data)
                continue
            destination = path.resolve()
            temporary = destination.with_name(f".cruet-{secrets.token_hex(8)}")
            staged.append((temporary, destination))
            _write_new(temporary, output)
        for temporary, path in staged:
            _publish(temporary, path, overwrite)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for temporary, _ in staged:
            temporary.unlink(missing_ok=True)


def _write_new(path: Path, output: Output) -> None:
    mode = 0o600 if output.secret else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(output.data)
        file.flush()
        os.fsync(file.fileno())


def _publish(temporary: Path, destination: Path, overwrite: bool) -> None:
    if not overwrite:
        try:
            os.link(temporary, destination)  # unlike a rename, fails if the name was just taken
            return
        except FileExistsError:
            raise
        except OSError:  # a file system without hard links
            pass
    temporary.replace(destination)
