"""Frames, as docs/protocol.md lays them out."""

import struct
import zlib
from dataclasses import dataclass

from cruet.link import protocol
from cruet.link.constants import MAGIC_0, MAGIC_1, MAX_PAYLOAD, PROTOCOL_VERSION

MAGIC = bytes([MAGIC_0, MAGIC_1])

_HEADER_BYTES = protocol.FrameHeader.SIZE
_CHECKSUM = struct.Struct("<I")

FRAMING_BYTES = _HEADER_BYTES + _CHECKSUM.size
MAX_FRAME = FRAMING_BYTES + MAX_PAYLOAD


@dataclass(frozen=True)
class Frame:
    code: int
    sequence: int
    session: int
    payload: bytes = b""
    version: int = PROTOCOL_VERSION

    def encode(self) -> bytes:
        header = protocol.FrameHeader(
            magic=MAGIC,
            version=self.version,
            code=self.code,
            sequence=self.sequence,
            length=len(self.payload),
            session=self.session,
        ).pack()
        body = header + self.payload
        return body + _CHECKSUM.pack(zlib.crc32(body))


def take_frame(buffer: bytearray) -> Frame | None:
    """Remove and return the first intact frame in `buffer`, with the debris before it."""
    start = -1
    while (start := buffer.find(MAGIC, start + 1)) >= 0 and start + _HEADER_BYTES <= len(buffer):
        header = protocol.FrameHeader.unpack(buffer, start)
        end = start + _HEADER_BYTES + header.length
        if header.length > MAX_PAYLOAD or end + _CHECKSUM.size > len(buffer):
            continue
        if _CHECKSUM.unpack_from(buffer, end) == (zlib.crc32(buffer[start:end]),):
            payload = bytes(buffer[start + _HEADER_BYTES : end])
            del buffer[: end + _CHECKSUM.size]
            return Frame(header.code, header.sequence, header.session, payload, header.version)
    del buffer[:-MAX_FRAME]
    return None
