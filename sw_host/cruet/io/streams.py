"""Read and write all of a stream, even a non-blocking one, and set up the standard streams."""

import io
import os
import re
import select
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

CHUNK_BYTES = 64 * 1024

_MAX_LINKS = 40


def read_chunks(file: BinaryIO, limit: int = sys.maxsize) -> Iterator[bytes]:
    """The rest of `file`, up to `limit` bytes."""
    while limit > 0:
        chunk: bytes | None = file.read(min(limit, CHUNK_BYTES))
        if chunk is None:  # a non-blocking stream has nothing yet, which is not its end
            select.select([file], [], [])
        elif chunk:
            limit -= len(chunk)
            yield chunk
        else:
            return


def read_up_to(file: BinaryIO, limit: int) -> bytes:
    return b"".join(read_chunks(file, limit))


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


def descriptor_named(path: str | os.PathLike[str]) -> int | None:
    """The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for."""
    name = os.fspath(path)
    for _ in range(_MAX_LINKS):
        if name[-1:].isdigit() and _is_descriptor(*os.path.split(name)):
            return int(os.path.basename(name))  # noqa: PTH119
        try:
            target = os.readlink(name)  # noqa: PTH115
        except OSError:
            break
        name = os.path.join(os.path.dirname(name), target)  # noqa: PTH118, PTH120
    return None


def _is_descriptor(folder: str, last: str) -> bool:
    folders = rf"(/dev|/proc/{os.getpid()}(/task/\d+)?)/fd"
    return bool(
        re.fullmatch("[0-9]{1,9}", last) and re.fullmatch(folders, os.path.realpath(folder))
    )


def take_over_standard_streams() -> None:
    """Make the three streams exist, and the two outputs wait for a slow reader."""
    for descriptor, wrong_way in enumerate([os.O_WRONLY, os.O_RDONLY, os.O_RDONLY]):
        try:
            os.fstat(descriptor)
        except OSError:
            # Or the next file opened would get this number. Using the stream still fails.
            os.set_inheritable(os.open(os.devnull, wrong_way), True)
    sys.stdin = sys.stdin or os.fdopen(0, closefd=False)
    sys.stdout = _text(_StandardOutput(1, "standard output"), sys.stdout)
    sys.stderr = _text(_StandardOutput(2, "standard error"), sys.stderr)


class _StandardOutput(io.RawIOBase):
    """Unbuffered, so that nothing is left to fail at exit."""

    def __init__(self, descriptor: int, name: str) -> None:
        self._descriptor = descriptor
        self.name = name

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            write_all(self._descriptor, data)
        except OSError as error:
            if self._descriptor == 1:  # a lost result is a failure, but a lost message is not
                raise OSError(error.errno, error.strerror, self.name) from None
        return len(data)


def _text(stream: Any, like: Any) -> io.TextIOWrapper:
    encoding = getattr(like, "encoding", "utf-8")
    return io.TextIOWrapper(stream, encoding, "backslashreplace", write_through=True)
