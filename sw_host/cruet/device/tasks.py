"""One message on its way through a device, and what comes of it."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Literal

from cruet.crypto.keys import PublicKey, SecretKey, Slot
from cruet.device.hashing import MessageHash
from cruet.device.turns import Turns
from cruet.io.streams import CHUNK_BYTES, read_chunks
from cruet.sealed.key import SealedKey

#: Bytes, or a binary file, which is read once from where it stands to its end.
Message = bytes | bytearray | memoryview | BinaryIO

SigningKey = SecretKey | SealedKey | Slot

#: Called with what is moving, such as "public key", its bytes so far and its length if known.
Progress = Callable[[str, int, int | None], None]

#: Where a message is hashed. `auto` is wherever that sends fewer bytes.
HashOn = Literal["auto", "host", "device"]


@dataclass
class Report:
    """What an operation cost. Fields that a device does not measure are None."""

    alg: str
    op: str
    device: str
    seconds: float = 0.0
    valid: bool | None = None
    attempts: int | None = None
    build: str | None = None
    cycles: int | None = None
    streamed: bool | None = None
    wait_cycles: int | None = None
    load_cycles: int | None = None
    export_cycles: int | None = None
    check_cycles: int | None = None
    phases: dict[str, int] | None = None
    utilisation: dict[str, float] | None = None
    started: float = field(default_factory=time.perf_counter, repr=False, compare=False)
    host_hashed: bool | None = None
    cached: bool | None = None
    cached_cycles: int | None = None
    board_seconds: float | None = None
    board_per_second: float | None = None
    cached_check_cycles: int | None = None
    cache_build_cycles: int | None = None

    def as_dict(self) -> dict[str, Any]:
        fields = vars(self).items()
        return {
            name: value.copy() if isinstance(value, dict) else value
            for name, value in fields
            if value is not None and name != "started"
        }


@dataclass(frozen=True)
class Result:
    """What came of one message of many. With an `error`, the message could not be read."""

    report: Report
    signature: bytes | None = None
    error: Exception | None = None

    @property
    def valid(self) -> bool:
        """Whether `verify_many` found the signature valid."""
        return bool(self.report.valid)


@dataclass(frozen=True)
class SignOptions:
    public: PublicKey | None
    check: bool
    #: Only if the caller gave it. Otherwise each signature draws its own.
    random: bytes | None
    hash_on: HashOn


class Task:
    """A device reads `chunks` to their end before it takes the next task.

    It does so inside `with task:`, which a failure to read this message ends, and nothing else.
    """

    def __init__(
        self, message: Message, fixed: bytes, report: Report, progress: Progress, turns: Turns
    ) -> None:
        self.chunks = self._read(message, progress, turns)
        #: The randomness of signing, or the signature to verify.
        self.fixed = fixed
        self.report = report
        report.host_hashed = report.cached = False
        #: If set, it absorbs each chunk as it passes, so that the message is read only once.
        self.hash: MessageHash | None = None
        self.signature: bytes | None = None
        self.error: Exception | None = None

    @property
    def done(self) -> bool:
        return not (self.signature is None and self.report.valid is None and self.error is None)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        return error is not None and error is self.error

    def _read(self, message: Message, progress: Progress, turns: Turns) -> Iterator[bytes]:
        pieces: Iterable[bytes]
        total: int | None
        if type(message) is bytes and 0 < len(message) <= CHUNK_BYTES:  # the usual one in a batch
            pieces, total = [message], len(message)
        else:
            pieces, total = self._pieces(message, turns), _remaining_bytes(message)
        done = 0
        for chunk in pieces:
            if self.hash:
                self.hash.absorb(chunk)
            yield chunk
            done += len(chunk)
            progress("message", done, total)

    def _pieces(self, message: Message, turns: Turns) -> Iterator[bytes]:
        try:
            if isinstance(message, bytes | bytearray | memoryview):
                view = memoryview(message).cast("B")
                for start in range(0, len(view), CHUNK_BYTES):
                    yield bytes(view[start : start + CHUNK_BYTES])
            else:
                for chunk in turns.between(read_chunks(message)):
                    yield chunk if isinstance(chunk, bytes) else bytes(memoryview(chunk))
        except Exception as error:  # a file can raise anything: a cut gzip file raises EOFError
            self.error = error
            raise


def _remaining_bytes(message: Message) -> int | None:
    try:
        if isinstance(message, bytes | bytearray | memoryview):
            return memoryview(message).nbytes
        return os.fstat(message.fileno()).st_size - message.tell() or None
    except Exception:  # only the progress bar needs it, and reading finds any real fault
        return None
