"""A run of messages through one key: where each is hashed, and whether it can join a batch."""

import itertools
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cruet.crypto.context import Context
from cruet.crypto.keys import PublicKey, SecretKey
from cruet.device.coprocessor import batches, reopening
from cruet.device.coprocessor.core import Core, count, expect_length
from cruet.device.coprocessor.loading import Loader, key_inputs, may_stream
from cruet.device.coprocessor.session import Input
from cruet.device.coprocessor.tracker import Key
from cruet.device.hashing import MessageHash
from cruet.device.tasks import HashOn, SigningKey, SignOptions, Task
from cruet.errors import FaultError
from cruet.link import protocol
from cruet.link.protocol import CoreError, Item, Operation, StartFlag
from cruet.sealed.key import SealedKey


@dataclass(frozen=True)
class Means:
    """What a run needs of its device."""

    core: Core
    loader: Loader
    keep_warm: bool
    await_press: Callable[[Callable[[], None]], None]


class Run(ABC):
    def __init__(
        self, means: Means, key: Key, hash_on: HashOn, header: bytes, signature_bytes: int
    ) -> None:
        self._means, self._core, self._loader = means, means.core, means.loader
        self._key, self._keys = key, means.core.session.keys
        self._hash_on = hash_on
        self._afresh = not means.keep_warm
        self._digest_bytes = len(Context(key.algorithm).hashed_message())
        self._pipeline = batches.Pipeline(
            means.core.session, header, signature_bytes, self._load, self._finish_entry
        )

    def over(self, tasks: Iterator[Task]) -> Iterator[Task]:
        """Yield each task, in order, once it is done."""
        order: deque[Task] = deque()
        try:
            for task in tasks:
                order.append(task)
                with task:
                    self._take(task)
                while order and order[0].done:
                    yield order.popleft()
            self._pipeline.drain()
        except Exception:
            yield from itertools.takewhile(lambda task: task.done, order)
            raise
        yield from order

    def _take(self, task: Task) -> None:
        message = self._read(task)
        self._load(task)
        if isinstance(message, bytes) and not self._keys.streams and self._may_batch(task):
            self._pipeline.add(task, message)
            if self._may_expand():  # a key becomes warm once this first use has been answered
                self._pipeline.drain()
            return
        self._pipeline.drain()
        item = Item.DIGEST if task.report.host_hashed else Item.MESSAGE

        def alone(source: Input) -> None:
            self._alone(task, {**key_inputs(self._key), item: source})

        if isinstance(self._key, SealedKey):
            reopening.persist_with(message, alone, lambda: self._load(task))
        else:
            alone(message)

    def _load(self, task: Task) -> None:
        reopening.persist(lambda: self._prepare(task))

    def _read(self, task: Task) -> Input:
        """The digest or the message, as bytes if it fits a batch."""
        may_hash = self._hash_on != "device"
        longest = self._digest_bytes if may_hash else batches.longest_message(len(task.fixed))
        if may_hash and not task.hash:
            task.hash = MessageHash(self._key.algorithm)
        head = b""
        while len(head) <= longest and (chunk := next(task.chunks, None)) is not None:
            head += chunk
        if len(head) <= longest and self._hash_on != "host":
            return head
        if not (may_hash and task.hash):
            return itertools.chain([head], task.chunks)
        deque(task.chunks, maxlen=0)
        task.report.host_hashed = True
        return task.hash.hashed_message()

    def _prepare(self, task: Task) -> None:
        """Called again before each request: between two results the caller may use another key."""
        self._loader.load(self._key, task.report, afresh=self._afresh)
        self._afresh = False
        if self._may_expand() and self._keys.was_used:
            self._loader.expand(task.report)
        task.report.cached = self._keys.is_warm

    def _may_expand(self) -> bool:
        return self._means.keep_warm and self._loader.may_expand(self._key)

    @abstractmethod
    def _may_batch(self, task: Task) -> bool: ...

    @abstractmethod
    def _alone(self, task: Task, inputs: dict[int, Input]) -> None: ...

    @abstractmethod
    def _finish_entry(self, task: Task, outcome: protocol.Outcome, signature: bytes) -> None: ...


class Signing(Run):
    _key: SigningKey

    def __init__(self, means: Means, key: SigningKey, options: SignOptions) -> None:
        header = protocol.Batch(
            operation=Operation.SIGN,
            fixed_bytes=key.algorithm.sign_random_bytes,
        ).pack()
        super().__init__(means, key, options.hash_on, header, key.algorithm.signature_bytes)
        self._check, self._public = options.check, options.public
        self._needs_press = isinstance(key, SealedKey) and key.needs_touch

    def _read(self, task: Task) -> Input:
        """With no public key, the host can vouch for a key that streams only by signing too.

        libcruet does that from the message, so the core must have the message as well.
        """
        if may_stream(self._key) and not self._public:
            self._load(task)
            if self._keys.streams:
                self._hash_on, task.hash = "device", MessageHash(self._key.algorithm)
        return super()._read(task)

    def _may_batch(self, task: Task) -> bool:
        return not self._needs_press

    def _alone(self, task: Task, inputs: dict[int, Input]) -> None:
        if self._needs_press:
            self._means.await_press(lambda: self._load(task))
        report, streams = task.report, self._keys.streams
        operation = Operation.SIGN_HASHED if report.host_hashed else Operation.SIGN
        inputs[Item.RANDOM] = task.fixed
        verifier = self._public if self._check and streams else None
        flags = StartFlag.HOLD if verifier else 0
        outcome = self._core.run(report, operation, inputs, flags=flags)
        registers = outcome.registers
        if verifier:
            outcome = self._core.run(report, Operation.CHECK, key_inputs(verifier))
            registers.check_cycles += outcome.all_cycles
        signature = bytes(outcome.items[Item.SIGNATURE])
        if streams and not self._public:
            self._compare_with_library(task, signature)
        self._finish(task, registers, signature)

    def _compare_with_library(self, task: Task, signature: bytes) -> None:
        assert isinstance(self._key, SecretKey)
        assert task.hash
        if signature != task.hash.sign(self._key, task.fixed):
            raise FaultError(f"{task.report.device} made a wrong signature, which is discarded")

    def _finish_entry(self, task: Task, outcome: protocol.Outcome, signature: bytes) -> None:
        self._finish(task, outcome.result, signature)

    def _finish(self, task: Task, registers: protocol.Result, signature: bytes) -> None:
        status = count(task.report, registers)
        self._core.expect_success(task.report, status.error)
        self._keys.key_used()
        task.report.attempts = status.attempts
        task.report.check_cycles = registers.check_cycles
        task.signature = expect_length("signature", signature, self._key.algorithm.signature_bytes)


class Verifying(Run):
    def __init__(self, means: Means, key: PublicKey, hash_on: HashOn) -> None:
        length = key.algorithm.signature_bytes
        header = protocol.Batch(operation=Operation.VERIFY, fixed_bytes=length).pack()
        super().__init__(means, key, hash_on, header, signature_bytes=0)

    def _may_batch(self, task: Task) -> bool:
        return len(task.fixed) == self._key.algorithm.signature_bytes

    def _alone(self, task: Task, inputs: dict[int, Input]) -> None:
        operation = Operation.VERIFY_HASHED if task.report.host_hashed else Operation.VERIFY
        outcome = self._core.attempt(operation, {**inputs, Item.SIGNATURE: task.fixed})
        self._finish(task, outcome.registers)

    def _finish_entry(self, task: Task, outcome: protocol.Outcome, signature: bytes) -> None:
        self._finish(task, outcome.result)

    def _finish(self, task: Task, registers: protocol.Result) -> None:
        error = count(task.report, registers).error
        if error not in (CoreError.INVALID_SIGNATURE, CoreError.LENGTH):
            self._core.expect_success(task.report, error)
        self._keys.key_used()
        task.report.valid = error == CoreError.NONE
