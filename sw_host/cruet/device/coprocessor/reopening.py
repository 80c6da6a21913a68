"""The device closes a sealed key that goes unused. What it then refuses is simply done again."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO, cast

from cruet.device.coprocessor.session import ExpiredError, Input
from cruet.errors import UsageError
from cruet.io.streams import read_chunks

#: Only another long pause can make a second try fail, or a device that keeps no key open.
TRIES = 3

_IN_MEMORY_BYTES = 2**20


def persist(step: Callable[[], None]) -> None:
    """`step` must begin by loading the key, which opens it."""
    for _ in range(TRIES - 1):
        try:
            return step()
        except ExpiredError:
            continue
    return step()


def persist_with(message: Input, sign: Callable[[Input], None], load: Callable[[], None]) -> None:
    """Sign with the loaded key. A message that can be read only once is copied as it passes."""
    import tempfile  # slow to import

    with cast(BinaryIO, tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)) as copy:
        source = message if isinstance(message, bytes) else _copied(message, copy)
        with suppress(ExpiredError):
            return sign(source)
        deque(source, maxlen=0)  # so that its reader cannot hold up the next try

        def again() -> None:
            load()
            copy.seek(0)
            sign(message if isinstance(message, bytes) else read_chunks(copy))

        return persist(again)


def _copied(pieces: Iterator[bytes], copy: BinaryIO) -> Iterator[bytes]:
    for piece in pieces:
        try:
            copy.write(piece)
        except OSError as error:
            raise UsageError(f"cannot keep a copy of the message: {error.strerror}") from None
        yield piece
