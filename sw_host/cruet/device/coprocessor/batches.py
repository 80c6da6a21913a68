"""Pack messages into BATCH requests, and keep several on their way at once."""

import struct
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cruet.device.coprocessor.reopening import TRIES
from cruet.device.coprocessor.session import ExpiredError, Session
from cruet.device.tasks import Task
from cruet.errors import DeviceError
from cruet.link import constants, protocol
from cruet.link.constants import MAX_PAYLOAD
from cruet.link.frames import FRAMING_BYTES
from cruet.link.link import Ticket
from cruet.link.protocol import BatchWord

_WORD = struct.Struct("<H")
_OUTCOME_BYTES = protocol.Outcome.SIZE

#: Two requests must fit the window, or the line would stand idle between them.
_ENTRIES_BYTES = constants.WINDOW_BYTES // 2 - FRAMING_BYTES - protocol.Batch.SIZE


@dataclass(frozen=True)
class Entry:
    task: Task
    message: bytes

    def encode(self) -> bytes:
        word = len(self.message) | (BatchWord.HASHED if self.task.report.host_hashed else 0)
        return _WORD.pack(word) + self.task.fixed + self.message

    @property
    def size(self) -> int:
        return _WORD.size + len(self.task.fixed) + len(self.message)


def longest_message(fixed_bytes: int) -> int:
    return _ENTRIES_BYTES - _WORD.size - fixed_bytes


def outcomes(reply: bytes) -> Iterator[tuple[protocol.Outcome, bytes]]:
    """Each outcome_t of a reply, with its signature."""
    position, outcome = 0, None
    while position + _WORD.size <= len(reply):
        (word,) = _WORD.unpack_from(reply, position)
        position += _WORD.size
        if word & BatchWord.HAS_OUTCOME or outcome is None:
            outcome = protocol.Outcome.unpack(reply, position)
            position += _OUTCOME_BYTES
        else:
            outcome.result.wait_cycles_low = word
        position += outcome.signature_bytes
        yield outcome, reply[position - outcome.signature_bytes : position]


class Pipeline:
    """Entries go in, and `finish` is called with the outcome and signature of each."""

    def __init__(
        self,
        session: Session,
        header: bytes,
        signature_bytes: int,
        before_sending: Callable[[Task], None],
        finish: Callable[[Task, protocol.Outcome, bytes], None],
    ) -> None:
        self._session = session
        self._header = header
        self._signature_bytes = signature_bytes  # in each outcome
        self._before_sending = before_sending
        self._finish = finish
        self._waiting: deque[Entry] = deque()
        self._sent: deque[tuple[Ticket, list[Entry]]] = deque()
        self._expired_in_a_row = 0

    def add(self, entry: Entry) -> None:
        self._waiting.append(entry)
        while self._count_that_fit() < len(self._waiting):
            self._send()

    def drain(self) -> None:
        while self._waiting or self._sent:
            if self._waiting:
                self._send()
            else:
                self._collect()

    def _count_that_fit(self) -> int:
        """In one request, and in its reply if only a change of length changes the counters."""
        request, reply, last_length = 0, 0, None
        for count, entry in enumerate(self._waiting):
            request += entry.size
            reply += _WORD.size + self._signature_bytes
            if count and (request > _ENTRIES_BYTES or reply + _OUTCOME_BYTES > MAX_PAYLOAD):
                return count
            reply += _OUTCOME_BYTES * (len(entry.message) != last_length)
            last_length = len(entry.message)
        return len(self._waiting)

    def _send(self) -> None:
        entries = [self._waiting.popleft() for _ in range(self._count_that_fit())]
        request = self._header + b"".join(entry.encode() for entry in entries)
        while self._sent and (
            len(self._sent) == constants.BATCH_WINDOW or not self._session.has_room(request)
        ):
            self._collect()
        self._before_sending(entries[0].task)
        self._sent.append((self._session.send_batch(request), entries))

    def _collect(self) -> None:
        ticket, entries = self._sent.popleft()
        try:
            answered = outcomes(self._session.receive(ticket))
        except ExpiredError:
            self._expired_in_a_row += 1
            if self._expired_in_a_row == TRIES * constants.BATCH_WINDOW:
                raise
            while self._sent:  # now, or each refusal among them would open the key once more
                self._collect()
            self._waiting.extendleft(reversed(entries))
            return
        self._expired_in_a_row = 0
        for entry, (outcome, signature) in zip(entries, answered, strict=False):
            self._finish(entry.task, outcome, signature)
        if not entries[0].task.done:
            raise DeviceError("the device answered no part of a batch")
        self._waiting.extendleft(entry for entry in reversed(entries) if not entry.task.done)
