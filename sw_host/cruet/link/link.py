"""Sessions, retransmission and the line's speed. See docs/protocol.md."""

import os
import secrets
import time
from collections import deque
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from cruet.errors import LinkError, UsageError
from cruet.link import constants, protocol
from cruet.link.constants import PROTOCOL_VERSION, START_BAUD
from cruet.link.frames import FRAMING_BYTES, MAX_FRAME, Frame, take_frame
from cruet.link.protocol import Command, Status

#: Enough bytes to finish any frame that the device may be in the middle of reading.
_FLUSH = bytes(MAX_FRAME)

#: Enough zeros for the device to find whether the adapter's START_BAUD is really NEAR_BAUD.
_TUNING = bytes(16)

_TRIES_AT_A_SPEED = 3

#: The most that the FT232R and the FT231X reach.
_COMMON_ADAPTER_BAUD = 3_000_000


class Port(Protocol):
    """A byte stream to a device. Its methods raise LinkError when the other end is gone."""

    #: The least time in seconds to wait for a reply before asking again.
    patience: float

    def write(self, data: bytes) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Return some bytes, or none after about `timeout` seconds."""

    def close(self) -> None: ...


@runtime_checkable
class Wire(Protocol):
    """What a port also has if it is a real line, which has a speed and can be unplugged."""

    def set_baud(self, baud: int) -> bool:
        """False if the port cannot run at that speed."""

    def send_break(self) -> None: ...

    def was_unplugged(self) -> bool: ...


@dataclass(eq=False)
class Ticket:
    """A request on its way."""

    sequence: int
    encoded: bytes
    reply: Frame | None = None


def check_baud(baud: int, fastest: int = constants.MAX_BAUD) -> None:
    nearest = min(max(baud, constants.MIN_BAUD), fastest)
    if nearest != baud:
        raise UsageError(f"the device cannot run at {baud} baud; the nearest it can is {nearest}")


class Link:
    """Each request is carried out once, however often it has to be sent."""

    def __init__(self, port: Port, name: str, timeout: float, baud: int = START_BAUD) -> None:
        self._port = port
        self._wire = port if isinstance(port, Wire) else None
        self.name = name
        self._patience = port.patience
        self._received = bytearray()
        self._session = 0
        self._sequence = 0
        self._owner = os.getpid()  # of the session
        self._in_flight: deque[Ticket] = deque()
        self._wanted_baud = baud
        self._baud = START_BAUD
        self.timeout = timeout

    def connect(self) -> None:
        """Start a new session, which ends the one before and whatever it was doing."""
        self._in_flight.clear()
        self._owner = os.getpid()
        if self._baud != START_BAUD:
            self._fall_back()
        self._tune()
        self._session, self._sequence = secrets.randbits(32), -1
        status, token = self._exchange(Command.HELLO)
        if status != Status.OK or len(token) < protocol.Hello.SIZE:
            raise LinkError(f"{self.name} refused the connection")
        self._session = protocol.Hello.unpack(token).session

    def ask_info(self) -> bytes:
        """The reply to INFO, with no change of speed."""
        return self._exchange(Command.INFO)[1]

    def is_lost(self) -> bool:
        """Whether the session was cut by unplugging, or is a parent process's."""
        return self._owner != os.getpid() or bool(self._wire and self._wire.was_unplugged())

    def request(self, command: int, payload: bytes = b"") -> tuple[int, bytes]:
        """Send a command and return the reply's status and payload."""
        if command != Command.CLOSE:
            self._reach_speed()
        status, reply = self._exchange(command, payload)
        if command == Command.CLOSE and self._baud != START_BAUD:
            self._set_baud(START_BAUD)
        return status, reply

    def has_room(self, payload: bytes) -> bool:
        """Whether `send_ahead` can send this without waiting."""
        waiting = sum(len(ticket.encoded) for ticket in self._in_flight)
        return (
            len(self._in_flight) < constants.BATCH_WINDOW
            and waiting + FRAMING_BYTES + len(payload) <= constants.WINDOW_BYTES
        )

    def send_ahead(self, command: int, payload: bytes) -> Ticket:
        """Send a BATCH, DATA or POLL, which need not wait for the reply to the one before."""
        self._reach_speed()
        while not self.has_room(payload):
            self._settle_oldest()
        return self._send(command, payload)

    def receive(self, ticket: Ticket) -> tuple[int, bytes]:
        """The status and payload of a request's reply."""
        while ticket in self._in_flight:
            self._settle_oldest()
        if ticket.reply is None:
            raise LinkError(f"the session with {self.name} ended before it had answered")
        return ticket.reply.code, ticket.reply.payload

    def close(self) -> None:
        self._port.close()

    def _exchange(self, command: int, payload: bytes = b"") -> tuple[int, bytes]:
        while self._in_flight:
            self._settle_oldest()
        return self.receive(self._send(command, payload))

    def _require_own_session(self) -> None:
        """Two processes would use one sequence number, and the second get the first's reply."""
        if self._owner != os.getpid():
            raise LinkError(f"the session with {self.name} began before this process was forked")

    def _send(self, command: int, payload: bytes) -> Ticket:
        self._require_own_session()
        self._sequence = (self._sequence + 1) % 2**16
        frame = Frame(command, self._sequence, self._session, payload)
        ticket = Ticket(self._sequence, frame.encode())
        self._in_flight.append(ticket)
        self._port.write(ticket.encoded)
        return ticket

    def _settle_oldest(self) -> None:
        self._require_own_session()
        oldest = self._in_flight[0]
        started = time.monotonic()
        deadline = started + self.timeout
        repeats = 0
        while not self._await_reply(oldest, deadline):
            if time.monotonic() >= deadline:
                self._patience = self._port.patience
                raise LinkError(
                    f"no answer from {self.name} in {self.timeout:g} s; "
                    "check the cable, the baud rate and the bitstream"
                )
            self._patience = max(self._port.patience, min(2 * self._patience, self.timeout / 4))
            if repeats or self._baud == START_BAUD:  # the two ends may be at different speeds
                self._fall_back()
            repeats += 1
            self._port.write(_FLUSH + oldest.encoded)
        self._in_flight.popleft()
        if not repeats:  # only a reply to a first try measures the round trip (Karn's rule)
            usual = max(0.8 * self._patience, 3 * (time.monotonic() - started))
            self._patience = max(self._port.patience, usual)
            return
        for ticket in self._in_flight:  # the device ignored what came after a request that it lost
            if ticket.reply is None:
                self._port.write(ticket.encoded)

    def _await_reply(self, ticket: Ticket, deadline: float) -> bool:
        deadline = min(deadline, time.monotonic() + self._patience)
        while True:
            while frame := take_frame(self._received):
                self._deliver(frame)
            remaining = deadline - time.monotonic()
            if ticket.reply or remaining <= 0:
                return ticket.reply is not None
            self._received += self._port.read(remaining)

    def _deliver(self, frame: Frame) -> None:
        # A port that echoes returns our own request, whose code is no status.
        if frame.session != self._session or frame.code < Status.OK:
            return
        for ticket in self._in_flight:
            if ticket.sequence != frame.sequence:
                continue
            if frame.version != PROTOCOL_VERSION:
                raise LinkError(
                    f"{self.name} speaks protocol {frame.version}, not {PROTOCOL_VERSION}"
                )
            if frame.code == Status.NO_SESSION:
                raise LinkError(f"{self.name} was reset, or another program took it over")
            ticket.reply = frame

    def _set_baud(self, baud: int) -> bool:
        self._baud = baud
        return self._wire is None or self._wire.set_baud(baud)

    def _fall_back(self) -> None:
        if self._baud != START_BAUD:
            self._set_baud(START_BAUD)
        if self._wire:
            self._wire.send_break()

    def _tune(self) -> None:
        if self._wire:
            self._port.write(_TUNING)

    def _reach_speed(self) -> None:
        baud, tries = self._wanted_baud, 0
        while self._baud != self._wanted_baud:
            if tries == _TRIES_AT_A_SPEED:
                instead = _COMMON_ADAPTER_BAUD if baud > _COMMON_ADAPTER_BAUD else START_BAUD
                raise UsageError(f"{baud} baud does not get through {self.name}; try {instead}")
            tries += 1
            status, _ = self._exchange(Command.SET_BAUD, protocol.Baud(baud=baud).pack())
            if status != Status.OK:
                check_baud(baud, protocol.Info.unpack(self.ask_info()).max_baud)
            elif self._set_baud(baud):
                self.ask_info()  # falls back if it cannot get through
            else:
                self._fall_back()
                self._tune()
