"""Write files whole or not at all, and never over another by accident."""

import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from cruet.errors import UsageError
from cruet.io import streams
from cruet.io.replaceable import Recogniser, holds_device_secret, nothing


@dataclass(frozen=True)
class Output:
    """A file to write or, if `data` is None, to remove."""

    path: Path
    data: bytes | None = field(repr=False)
    secret: bool = False
    #: What it may replace without force, besides an empty file. With none it must be new.
    replaces: Recogniser | None = None


def check_writable(
    path: Path, replaces: Recogniser | None = None, *, force: bool | None = None
) -> None:
    """Fail now, rather than after long work, if `path` cannot or may not be written.

    `replaces` is as in Output. `force` is None in a verb that has no --force. Nothing replaces a
    device secret.
    """
    remedy = "choose another name" + ", or pass --force to overwrite it" * (force is not None)
    with _blaming(path):
        if _is_stream(path):
            return
        if path.is_dir():
            raise UsageError(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
        if not os.access(path.resolve().parent, os.W_OK):
            raise UsageError(f"cannot write {path}: its folder is read-only")
        has_contents = path.is_file() and path.stat().st_size > 0
        if has_contents and holds_device_secret(path):
            raise UsageError(f"{path} holds a device secret, which is never overwritten")
        if not (force or replaces) and os.path.lexists(path):
            raise UsageError(f"{path} exists; {remedy}")
        if not force and replaces and has_contents and not replaces(path):
            state = "exists" if replaces is nothing else "is not an earlier output of this kind"
            raise UsageError(f"{path} {state}; {remedy}")


def write_files(outputs: Sequence[Output], *, force: bool | None = None) -> None:
    """Write all of the outputs or none."""
    if len(outputs) > 1 or any(output.secret or output.data is None for output in outputs):
        with writing_files(outputs, force=force):
            return
    # One rename needs no undoing, which makes a batch of signatures quicker.
    for file in _replacements(outputs, force):
        try:
            file.stage()
            file.publish()
        finally:
            file.remove_staged()


@contextmanager
def writing_files(
    outputs: Sequence[Output], *, force: bool | None = None
) -> Iterator[Callable[[], list[Path]]]:
    """write_files on entry. If the block then fails, the old files come back.

    The block gets a function that keeps the old files beside the new, and gives their names.
    Signals wait until the end. Even a power cut leaves no old file beside a new one: all but the
    first are moved away before the first is replaced.
    """
    files = _replacements(outputs, force)
    with ExitStack() as cleanup:
        if len(files) > 1:
            cleanup.enter_context(_only_writer(min(file.destination for file in files)))
        with _signals_deferred(), ExitStack() as staged:
            for file in files:
                staged.callback(file.remove_staged)
                file.stage()
            with ExitStack() as undo:
                for file in reversed(files):
                    undo.callback(file.restore_old)
                    file.set_old_aside(leave_in_place=file is files[0])
                for file in files:
                    if file is not files[0]:
                        undo.callback(file.withdraw_new)
                    file.publish()
                yield lambda: [name for file in files if (name := file.keep_old())]
                undo.pop_all()
            for file in files:
                file.commit()
            cleanup.close()  # before a signal that was kept waiting can end the process


def _replacements(outputs: Sequence[Output], force: bool | None) -> list["_Replacement"]:
    """Check every output, write those that are streams, and return the others."""
    files = []
    for output in outputs:
        check_writable(output.path, output.replaces, force=force)
    for output in outputs:
        with _blaming(output.path):
            if not _is_stream(output.path):
                files.append(_Replacement(output, replace=bool(output.replaces or force)))
            elif output.data is not None:
                _write_stream(output.path, output.data)
    if len({file.destination for file in files}) < len(files):
        raise UsageError(f"{' and '.join(str(each.path) for each in outputs)} are one file")
    return files


class _Replacement:
    """One file on its way into place. A step may be undone even if it did not finish."""

    def __init__(self, output: Output, replace: bool) -> None:
        self._output, self._replace = output, replace
        # Through a symbolic link we write to its target, but remove only the link.
        self.destination = output.path if output.data is None else output.path.resolve()
        token = os.urandom(8).hex()
        self._new, self._old = (
            self.destination.with_name(f".cruet-{token}.{age}") for age in ("new", "old")
        )
        self._staged: os.stat_result | None = None

    def stage(self) -> None:
        if self._output.data is None:
            return
        mode = 0o600 if self._output.secret else 0o666
        with (
            _blaming(self._output.path),
            open(self._new, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file,
        ):
            file.write(self._output.data)
            file.flush()
            os.fsync(file.fileno())
            self._staged = os.fstat(file.fileno())

    def set_old_aside(self, leave_in_place: bool) -> None:
        if not (self._replace and os.path.lexists(self.destination)):
            return
        with _blaming(self._output.path):
            if not (leave_in_place and self._staged and _link(self.destination, self._old)):
                self.destination.replace(self._old)

    def publish(self) -> None:
        with _blaming(self._output.path):
            # Unlike a rename, a link fails if someone has just taken the name.
            if self._staged and (self._replace or not _link(self._new, self.destination)):
                self._new.replace(self.destination)

    def withdraw_new(self) -> None:
        with suppress(FileNotFoundError):
            if self._staged and os.path.samestat(self._staged, self.destination.stat()):
                self.destination.unlink()

    def restore_old(self) -> None:
        if os.path.lexists(self._old):
            self._old.replace(self.destination)
            self._old.unlink(missing_ok=True)  # a rename onto the same file does nothing
        else:
            self.withdraw_new()

    def keep_old(self) -> Path | None:
        """Give the file that was replaced a name that its owner can see."""
        if not os.path.lexists(self._old):
            return None
        names = (f"{self.destination.name}.old{number or ''}" for number in count())
        free = next(n for n in map(self.destination.with_name, names) if not os.path.lexists(n))
        return self._old.replace(free)

    def commit(self) -> None:
        self._old.unlink(missing_ok=True)
        if self._output.secret:  # a key cannot be made again, so its name must reach the disk too
            with suppress(OSError), ExitStack() as closing:
                folder = os.open(self.destination.parent, os.O_RDONLY)
                closing.callback(os.close, folder)
                os.fsync(folder)

    def remove_staged(self) -> None:
        with suppress(OSError):
            self._new.unlink()


@contextmanager
def _only_writer(path: Path) -> Iterator[None]:
    """Wait for any other process that is replacing `path` together with others."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    name = path.with_name(f".cruet-{zlib.crc32(os.fsencode(path.name)):08x}.lock")
    while True:
        with _blaming(path):
            lock = os.open(name, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
        try:
            with _blaming(path):
                fcntl.flock(lock, fcntl.LOCK_EX)
            if _is_named(lock, name):  # or else its last holder removed it, as we will
                try:
                    yield
                finally:
                    name.unlink(missing_ok=True)
                return
        finally:
            with suppress(OSError):  # a child that was forked meanwhile would keep it
                fcntl.flock(lock, fcntl.LOCK_UN)
            os.close(lock)


def _is_named(descriptor: int, name: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(descriptor), name.stat())
    return False


def _link(source: Path, name: Path) -> bool:
    """False on a file system that has no hard links."""
    try:
        os.link(source, name)
    except FileExistsError:
        raise
    except OSError:
        return False
    return True


def _is_stream(path: Path) -> bool:
    """An open descriptor, a pipe or a device is not ours to replace."""
    if streams.descriptor_named(path) is not None:
        return True
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _write_stream(path: Path, data: bytes) -> None:
    if (descriptor := streams.descriptor_named(path)) is None:
        path.write_bytes(data)
    else:  # opening the name again would lose the descriptor's position, and truncate a file
        streams.write_all(descriptor, data)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _signals_deferred() -> Iterator[None]:
    import signal

    with ExitStack() as pending, ExitStack() as handlers:
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"):
            if (number := getattr(signal, name, None)) and signal.getsignal(number) is not None:
                with suppress(ValueError):  # only the main thread handles signals
                    old = signal.signal(
                        number, lambda n, _: pending.callback(signal.raise_signal, n)
                    )
                    handlers.callback(signal.signal, number, old)
        yield
