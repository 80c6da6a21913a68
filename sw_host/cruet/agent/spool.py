"""A request's messages, kept until the device is free.

The device never reads from a client, who could stall it, and memory does not grow with a message.
"""

import io
import os
import tempfile
from typing import BinaryIO, cast

from cruet.agent.wire import IN_MEMORY_BYTES, NoRoomError
from cruet.io.streams import write_all


class Spool:
    def __init__(self) -> None:
        self._folder = os.environ.get("TMPDIR") or "/var/tmp"  # /tmp is often memory
        self._memory = io.BytesIO()
        self._file: BinaryIO | None = None  # what follows the memory
        self._start = self._end = 0
        self._bounds: list[tuple[int, int]] = []
        self._failure: str | None = None

    def add(self, data: bytes) -> None:
        """After a failure the rest is dropped, so that the client gets as far as the refusal."""
        room = max(IN_MEMORY_BYTES - self._end, 0)
        self._end += len(data)
        self._memory.write(data[:room])
        if len(data) > room and not self._failure:
            try:
                self._file = self._file or tempfile.TemporaryFile(buffering=0, dir=self._folder)  # noqa: SIM115
                write_all(self._file.fileno(), data[room:])
            except OSError as error:
                self._failure = error.strerror or str(error)

    def end_message(self, *, keep: bool) -> None:
        if keep and not self._failure:
            self._bounds.append((self._start, self._end))
        self._start = self._end

    def messages(self) -> list[BinaryIO]:
        """Those that were kept whole. Each call starts them afresh."""
        return [cast(BinaryIO, _Part(self, *bounds)) for bounds in self._bounds]

    def require_whole(self) -> None:
        if self._failure:
            raise NoRoomError(
                f"the agent cannot keep the message in {self._folder}: {self._failure}"
            )

    def read(self, start: int, size: int) -> bytes:
        """Up to `size` bytes."""
        if self._file and start >= IN_MEMORY_BYTES:
            return os.pread(self._file.fileno(), size, start - IN_MEMORY_BYTES)
        self._memory.seek(start)
        return self._memory.read(size)

    def close(self) -> None:
        if self._file:
            self._file.close()


class _Part(io.RawIOBase):
    def __init__(self, spool: Spool, start: int, end: int) -> None:
        self._spool, self._at, self._end = spool, start, end

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        left = self._end - self._at
        data = self._spool.read(self._at, left if size < 0 else min(size, left))
        self._at += len(data)
        return data
