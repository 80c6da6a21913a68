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

#: As plain numbers, since these are wanted for every message and an enum's members are slow.
_HASHED, _HAS_OUTCOME = int(BatchWord.HASHED), int(BatchWord.HAS_OUTCOME)

#: Two requests must fit the window, or the line would stand idle between them.
_ENTRIES_BYTES = constants.WINDOW_BYTES // 2 - FRAMING_BYTES - protocol.Batch.SIZE


@dataclass(slots=True)
class _Entry:
    task: Task
    encoded: bytes


def longest_message(fixed_bytes: int) -> int:
    return _ENTRIES_BYTES - _WORD.size - fixed_bytes


def outcomes(reply: bytes) -> Iterator[tuple[protocol.Outcome, bytes]]:
    """Each outcome_t of a reply, with its signature."""
    position, outcome = 0, None
    while position + _WORD.size <= len(reply):
        (word,) = _WORD.unpack_from(reply, position)
        position += _WORD.size
        if word & _HAS_OUTCOME or outcome is None:
            outcome = protocol.Outcome.unpack(reply, position)
            position += _OUTCOME_BYTES
        else:
            outcome.result.wait_cycles_low = word
        position += outcome.signature_bytes
        yield outcome, reply[position - outcome.signature_bytes : position]


class _Request:
    """As many entries as fit it, and its reply if only a change of length changes the counters."""

    def __init__(self, signature_bytes: int) -> None:
        self.entries: list[_Entry] = []
        self._answer_bytes = _WORD.size + signature_bytes
        self._room = _ENTRIES_BYTES
        self._reply_room = MAX_PAYLOAD - _OUTCOME_BYTES  # the firmware always allows for one more
        self._last_size = 0

    def takes(self, entry: _Entry) -> bool:
        """Add the entry if it fits, as the first always does."""
        size = len(entry.encoded)
        if self.entries and (size > self._room or self._answer_bytes > self._reply_room):
            return False
        self.entries.append(entry)
        self._room -= size
        self._reply_room -= self._answer_bytes + _OUTCOME_BYTES * (size != self._last_size)
        self._last_size = size
        return True


class Pipeline:
    """Messages go in, and `finish` is called with the outcome and signature of each."""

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
        self._waiting: deque[_Entry] = deque()  # for a place in a request
        self._filling = _Request(signature_bytes)
        self._sent: deque[tuple[Ticket, list[_Entry]]] = deque()
        self._expired_in_a_row = 0

    def add(self, task: Task, message: bytes) -> None:
        word = len(message) | (_HASHED if task.report.host_hashed else 0)
        self._waiting.append(_Entry(task, _WORD.pack(word) + task.fixed + message))
        self._pack()

    def drain(self) -> None:
        while self._waiting or self._filling.entries or self._sent:
            self._pack()
            if self._filling.entries:
                self._send()
            else:
                self._collect()

    def _pack(self) -> None:
        """Put what is waiting into requests, and send each that is full."""
        while self._waiting:
            if self._filling.takes(self._waiting[0]):
                self._waiting.popleft()
            else:
                self._send()

    def _send(self) -> None:
        entries, self._filling = self._filling.entries, _Request(self._signature_bytes)
        request = self._header + b"".join([entry.encoded for entry in entries])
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
        if not entries[-1].task.done:
            self._waiting.extendleft(entry for entry in reversed(entries) if not entry.task.done)
