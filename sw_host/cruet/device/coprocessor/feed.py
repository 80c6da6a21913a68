"""Cut one input of the core into DATA requests."""

from collections.abc import Iterator

from cruet.link import protocol
from cruet.link.constants import BATCH_WINDOW, BEAT_BYTES, WINDOW_BYTES
from cruet.link.frames import FRAMING_BYTES
from cruet.link.protocol import DataFlag

_ROOM = WINDOW_BYTES // BATCH_WINDOW - FRAMING_BYTES - protocol.Data.SIZE

#: The most whole beats with which a full window of requests fits the device's buffer.
DATA_BYTES = _ROOM - _ROOM % BEAT_BYTES


class Feed:
    """Keeps each byte until the core has consumed it, since it may have to be sent again."""

    def __init__(self, item: int, source: bytes | Iterator[bytes]) -> None:
        self._item = item
        self._pieces = iter([source]) if isinstance(source, bytes) else source
        self._pending = bytearray()
        self.length = len(source) if isinstance(source, bytes) else None
        self.consumed = 0

    def requests(self) -> Iterator[bytes]:
        """From the first byte that is not consumed. Each assumes that all before it will be."""
        position, flags = self.consumed, 0
        while not flags & DataFlag.LAST:
            start = position - self.consumed
            end = start + DATA_BYTES
            while len(self._pending) <= end and (piece := next(self._pieces, None)) is not None:
                self._pending += piece
            flags |= DataFlag.LAST if len(self._pending) <= end else 0
            yield protocol.Data(item=self._item, flags=flags).pack() + self._pending[start:end]
            position, flags = position + DATA_BYTES, flags | DataFlag.FOLLOWS

    def advance(self, consumed: int) -> None:
        del self._pending[:consumed]
        self.consumed += consumed
