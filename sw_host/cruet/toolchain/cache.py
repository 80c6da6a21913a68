"""Build something once for each state of its sources, safely across processes."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

from cruet import paths
from cruet.errors import ToolError


def files_under(*folders: Path) -> list[Path]:
    """Every source file in these folders, in a stable order."""
    found = (path for folder in folders for path in folder.rglob("*"))
    return sorted(path for path in found if path.is_file() and "__pycache__" not in path.parts)


def cached_build(
    name: str,
    sources: Iterable[Path],
    build: Callable[[Path], None],
    settings: str = "",
    *,
    incremental: bool = False,
) -> Path:
    """Return the folder build/`name`, first calling `build` on it if `sources` have changed.

    The folder is emptied beforehand, unless the build is `incremental` and has not been moved.
    """
    digest = hashlib.sha256(f"{paths.ROOT}\0{settings}".encode())
    for source in sources:
        digest.update(source.name.encode() + hashlib.sha256(source.read_bytes()).digest())
    folder = paths.CACHE / name
    stamp = folder / "sources.sha256"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(folder.name + ".lock")):
            if not stamp.exists() or stamp.read_text() != digest.hexdigest():
                stamp.unlink(missing_ok=True)
                _prepare(folder, incremental)
                build(folder)
                stamp.write_text(digest.hexdigest())
    except OSError as error:
        remedy = "; CRUET_CACHE names another place" * (paths.CACHE.parent != paths.ROOT)
        raise ToolError(f"cannot build {name} in {paths.CACHE}: {error}{remedy}") from error
    return folder


def with_plain_paths(arguments: Iterable[str | Path], folder: Path) -> list[str | Path]:
    """For a tool that writes makefiles into `folder`: reach the sources by a link, if need be."""
    paths.require_plain(folder)
    if paths.is_plain(paths.ROOT):
        return list(arguments)
    link = folder / "sources"
    link.unlink(missing_ok=True)
    link.symlink_to(paths.ROOT)
    return [str(each).replace(str(paths.ROOT), str(link)) for each in arguments]


def _prepare(folder: Path, incremental: bool) -> None:
    """CMake and make remember absolute paths, so a move makes their folders useless."""
    record, place = folder / "sources.place", bytes(paths.ROOT) + b"\0" + bytes(folder.resolve())
    if not incremental or (record.exists() and record.read_bytes() != place):
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    record.write_bytes(place)
