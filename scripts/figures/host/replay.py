"""A board on a pseudo-terminal that answers a batch at once, if it has seen one like it."""

import select
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from cruet.device.coprocessor.batches import outcomes
from cruet.link import protocol
from cruet.link.frames import Frame, take_frame
from cruet.link.ports import ProcessPort
from cruet.link.protocol import Command, Status
from cruet.sim import start_simulator
from cruet.sim.serve import Terminal

_IDLE_SECONDS = 0.05

#: A batch's header and length. With one key and one message, only its salts can then differ.
_Shape = tuple[bytes, int]


class _Replay:
    """Stands between a host and `rtl`, which makes every reply the first time."""

    def __init__(self) -> None:
        self._replies: dict[_Shape, bytes] = {}
        self._unanswered: dict[int, _Shape] = {}  # by sequence number

    def request(self, frame: Frame) -> Frame:
        """A known batch goes on without its entries, which keeps the sequence numbers in step."""
        if frame.code != Command.BATCH:
            return frame
        header = frame.payload[: protocol.Batch.SIZE]
        shape = self._unanswered[frame.sequence] = header, len(frame.payload)
        return replace(frame, payload=header) if shape in self._replies else frame

    def reply(self, frame: Frame) -> Frame:
        shape = self._unanswered.pop(frame.sequence, None)
        if shape is None or frame.code != Status.OK:
            return frame
        # A rare second attempt makes a reply longer, and must not become the rule.
        if len({outcome.result.cycles for outcome, _ in outcomes(frame.payload)}) == 1:
            self._replies.setdefault(shape, frame.payload)
        return replace(frame, payload=self._replies.get(shape, frame.payload))


def _relay(terminal: Terminal, simulator: ProcessPort, stop: threading.Event) -> None:
    replay, requests, replies = _Replay(), bytearray(), bytearray()
    (host,) = terminal.descriptors()
    while not stop.is_set():
        ready, _, _ = select.select([host, simulator.fileno()], [], [], _IDLE_SECONDS)
        if host in ready:
            requests += terminal.receive(host)
        if simulator.fileno() in ready:
            replies += simulator.read(0)
        while frame := take_frame(requests):
            simulator.write(replay.request(frame).encode())
        while frame := take_frame(replies):
            terminal.send(replay.reply(frame).encode())


@contextmanager
def replaying_board() -> Iterator[str]:
    """Yields the port's name. Use one key pair on it, and one message."""
    stop = threading.Event()
    with closing(start_simulator("rtl", None)) as simulator, closing(Terminal()) as terminal:
        relay = threading.Thread(target=_relay, args=(terminal, simulator, stop))
        relay.start()
        try:
            yield terminal.address
        finally:
            stop.set()
            relay.join()
