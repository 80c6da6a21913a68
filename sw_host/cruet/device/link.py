"""Frames, sessions and retransmission. See docs/protocol.md."""

import secrets
import struct
import time
import zlib
from dataclasses import dataclass
from typing import Protocol

from cruet.device.protocol import MAGIC, MAX_PAYLOAD, VERSION, Command, Status
from cruet.errors import LinkError

_HEADER = struct.Struct("<2sBBHHI")
_CHECKSUM = struct.Struct("<I")
_MAX_FRAME = _HEADER.size + MAX_PAYLOAD + _CHECKSUM.size

#: Enough bytes to finish any frame that the device may be in the middle of reading.
_FLUSH = bytes(_MAX_FRAME)


class Port(Protocol):
    """A byte stream to a device. Its methods raise LinkError when the other end is gone."""

    #: The least time in seconds to wait for a reply before asking again.
    patience: float

    def write(self, data: bytes) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Return some bytes, or none after about `timeout` seconds."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Frame:
    code: int
    sequence: int
    session: int
    payload: bytes = b""
    version: int = VERSION

    def encode(self) -> bytes:
        fields = (self.version, self.code, self.sequence, len(self.payload), self.session)
        body = _HEADER.pack(MAGIC, *fields) + self.payload
        return body + _CHECKSUM.pack(zlib.crc32(body))


def take_frame(buffer: bytearray) -> Frame | None:
    """Remove and return the first intact frame in `buffer`, with the debris before it."""
    start = -1
    while (start := buffer.find(MAGIC, start + 1)) >= 0 and start + _HEADER.size <= len(buffer):
        _, version, code, sequence, length, session = _HEADER.unpack_from(buffer, start)
        end = start + _HEADER.size + length
        checksum = buffer[end : end + _CHECKSUM.size]
        if length <= MAX_PAYLOAD and checksum == _CHECKSUM.pack(zlib.crc32(buffer[start:end])):
            payload = bytes(buffer[start + _HEADER.size : end])
            del buffer[: end + _CHECKSUM.size]
            return Frame(code, sequence, session, payload, version)
    del buffer[:-_MAX_FRAME]
    return None


class Link:
    """One request at a time, each carried out once however often it has to be sent."""

    def __init__(self, port: Port, name: str, timeout: float) -> None:
        self._port = port
        self._name = name
        self._patience = port.patience
        self._received = bytearray()
        self._session = 0
        self._sequence = 0
        self.timeout = timeout

    def connect(self) -> None:
        """Start a new session, which ends the one before and whatever it was doing."""
        self._session, self._sequence = secrets.randbits(32), -1
        status, token = self.request(Command.HELLO)
        if status != Status.OK or len(token) < 4:
            raise LinkError(f"{self._name} refused the connection")
        self._session = int.from_bytes(token[:4], "little")

    def request(self, command: int, payload: bytes = b"") -> tuple[int, bytes]:
        """Send a command and return the reply's status and payload."""
        self._sequence = (self._sequence + 1) % 2**16
        encoded = Frame(command, self._sequence, self._session, payload).encode()
        self._port.write(encoded)
        started = time.monotonic()
        deadline = started + self.timeout
        reply = self._await_reply(deadline)
        if reply is not None:
            # Only a reply to a first try measures the round trip (Karn's rule).
            usual = max(0.8 * self._patience, 3 * (time.monotonic() - started))
            self._patience = max(self._port.patience, usual)
        while reply is None:
            if time.monotonic() >= deadline:
                self._patience = self._port.patience
                raise LinkError(
                    f"no answer from {self._name} in {self.timeout:g} s; "
                    "check the cable, the baud rate and the bitstream"
                )
            self._patience = max(self._port.patience, min(2 * self._patience, self.timeout / 4))
            self._port.write(_FLUSH + encoded)
            reply = self._await_reply(deadline)

        if reply.version != VERSION:
            raise LinkError(f"{self._name} speaks protocol {reply.version}, not {VERSION}")
        if reply.code == Status.NO_SESSION:
            raise LinkError(f"{self._name} was reset, or another program took it over")
        return reply.code, reply.payload

    def close(self) -> None:
        self._port.close()

    def _await_reply(self, deadline: float) -> Frame | None:
        deadline = min(deadline, time.monotonic() + self._patience)
        while True:
            while frame := take_frame(self._received):
                ours = (frame.session, frame.sequence) == (self._session, self._sequence)
                # A port that echoes returns our own request, whose code is no status.
                if ours and frame.code >= Status.OK:
                    return frame
            remaining = deadline - time.monotonic()
            if remaining <= 0:
                return None
            self._received += self._port.read(remaining)
