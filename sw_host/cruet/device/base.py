"""What every device offers, and the checks that they share."""

import functools
import inspect
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any, NoReturn, Self, TypeVar, get_args

from cruet.crypto.algorithms import Algorithm, find_algorithm
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey, Slot
from cruet.crypto.pairing import NOT_A_PAIR, damaged, is_intact, is_pair, keygen_seed
from cruet.device.hashing import MessageHash
from cruet.device.tasks import HashOn, Result, SignOptions, Task
from cruet.device.tasks import Message as Message
from cruet.device.tasks import Progress as Progress
from cruet.device.tasks import Report as Report
from cruet.device.tasks import SigningKey as SigningKey
from cruet.device.turns import Turns
from cruet.errors import FaultError, KeyFileError, UnsupportedError, UsageError
from cruet.sealed.key import Pin, SealedKey
from cruet.typecheck import check_type, typechecked

_Given = TypeVar("_Given")

#: Given a new public key, a context in which its secret key is then stored.
Storing = Callable[[PublicKey], AbstractContextManager[object]]

#: These take a turn for each step, and none while they wait for a message.
_STEP_BY_STEP = {"sign", "sign_many", "verify", "verify_many"}


class Device(ABC):
    """Somewhere to generate keys, sign and verify. Threads take turns. See open_device."""

    #: Whether the device, and so its slots, outlive this object.
    lasting = True

    def __init__(self, name: str) -> None:
        self.name = name
        self._turns = Turns()
        #: The cost of the latest keygen, sign or verify.
        self.last_report = Report("", "", name)
        self.progress: Progress = lambda what, done, total: None
        #: Called with a line for the user when the device waits for a press, or before a PIN.
        self.notify: Callable[[str], None] = lambda message: None
        #: Called over and over in such a wait, with "press" or "pin" and the most seconds that
        #: it can take. It may raise, to give up.
        self.waiting: Callable[[str, float], None] = lambda what, seconds: None
        #: The longest wait for a press, in seconds, if that is not the wait for any reply.
        self.press_timeout: float | None = None
        #: If false, a coprocessor loads the key afresh for each call, and never expands it.
        self.keep_warm = True

    def __init_subclass__(cls) -> None:
        """Every device's public methods check their arguments' types, and wait for their turn."""
        for name, method in inspect.getmembers_static(cls, inspect.isfunction):
            if not name.startswith("_") and not hasattr(method, "__wrapped__"):
                checked = typechecked(method)
                setattr(cls, name, checked if name in _STEP_BY_STEP else _in_turn(checked))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def keygen(
        self,
        alg: Algorithm | str | None = None,
        *,
        seed: bytes | None = None,
        allow_broken: bool = False,
    ) -> KeyPair:
        """Generate a key pair. `seed` replaces the system's randomness, for known-answer tests."""
        algorithm = self._begin("keygen", find_algorithm(alg), allow_broken)
        pair = self._keygen(algorithm, randomness("seed", seed, algorithm.keygen_random_bytes))
        self._end()
        return pair

    def sign(
        self,
        key: SigningKey,
        message: Message,
        *,
        public: PublicKey | None = None,
        check: bool = False,
        random: bytes | None = None,
        allow_broken: bool = False,
        hash_on: HashOn = "auto",
    ) -> bytes:
        """Return the signature. `random` replaces the system's randomness, for known-answer tests.

        A coprocessor checks each signature before releasing it, and the host verifies it whenever
        it has the public key. `check` adds the same for `cpu`, and for a key that streams.
        """
        options = self._sign_options(key, public, check, random, allow_broken, hash_on)
        return _only(self._signed(key, [message], options, random)).signature or b""

    def sign_many(
        self,
        key: SigningKey,
        messages: Iterable[Message],
        *,
        public: PublicKey | None = None,
        check: bool = False,
        random: bytes | None = None,
        allow_broken: bool = False,
        hash_on: HashOn = "auto",
    ) -> Iterator[Result]:
        """As `sign`, with a result for each message, in order. The work is done as you iterate."""
        options = self._sign_options(key, public, check, random, allow_broken, hash_on)
        return self._signed(key, messages, options, random)

    def verify(
        self, key: PublicKey, message: Message, signature: bytes, *, hash_on: HashOn = "auto"
    ) -> bool:
        """Whether the signature is valid. One of the wrong length is not."""
        return _only(self.verify_many(key, [(message, signature)], hash_on=hash_on)).valid

    def verify_many(
        self, key: PublicKey, signed: Iterable[tuple[Message, bytes]], *, hash_on: HashOn = "auto"
    ) -> Iterator[Result]:
        """As `verify`, with a result for each message and its signature, in order."""
        self.require(key.algorithm)
        hash_on = _checked(hash_on)
        return self._results(
            signed,
            lambda pair: self._task("verify", key.algorithm, *pair),
            lambda tasks: self._verify_all(key, tasks, hash_on),
        )

    def public_key(self, key: SigningKey) -> PublicKey:
        """The public key of a slot or a compact secret key, recomputed if need be."""
        if isinstance(key, Slot):
            raise self._no_slots()
        if isinstance(key, SealedKey):
            return key.public
        if key.public:
            return key.public
        if not key.algorithm.compact_secret_key:
            raise UsageError("this key file has no public part; name the public key with --pub")
        return self.keygen(key.algorithm, seed=keygen_seed(key, None), allow_broken=True).public

    def require(self, algorithm: Algorithm, allow_broken: bool = True) -> None:
        """Raise UnsupportedError unless this device may run the algorithm."""
        if algorithm.standing == "broken" and not allow_broken:
            raise UnsupportedError(f"{algorithm} is broken; pass --allow-broken to use it anyway")

    def slots(self) -> list[Slot]:
        """The slots that hold a key."""
        raise self._no_slots()

    def foreign_slots(self) -> dict[int, str]:
        """The labels of the slots that `slots` leaves out, since they name no known algorithm."""
        return {}

    def slot(self, number: int) -> Slot:
        for slot in self.slots():
            if slot.number == number:
                return slot
        raise UsageError(f"slot {number} of {self.name} holds no key")

    def free_slot(self, number: int | None = None, *, force: bool = False) -> int:
        """Check that a key may go into slot `number`, or find the first empty slot."""
        raise self._no_slots()

    def load_slot(self, key: SecretKey, number: int | None = None, *, force: bool = False) -> Slot:
        """Store a key, by default in the first empty slot. `force` replaces the key there."""
        raise self._no_slots()

    def keygen_slot(
        self,
        alg: Algorithm | str | None = None,
        number: int | None = None,
        *,
        seed: bytes | None = None,
        force: bool = False,
        storing: Storing = nullcontext,
    ) -> tuple[Slot, PublicKey]:
        """Generate a key into a slot. The host supplies the seed, and does not keep it.

        The slot changes only inside `storing(public)`, which can first save the public key.
        """
        raise self._no_slots()

    def erase_slot(self, number: int) -> None:
        raise self._no_slots()

    def keygen_sealed(
        self, alg: Algorithm | str | None = None, *, pin: Pin | None = None, touch: bool = False
    ) -> SealedKey:
        """Generate a key that the host never sees. The result carries the PIN."""
        raise self._no_secret()

    def seal(self, key: SecretKey, *, pin: Pin | None = None, touch: bool = False) -> SealedKey:
        """Seal a key that the host has. The result carries the PIN."""
        raise self._no_secret()

    def close_sealed(self) -> None:
        """Wipe the sealed key that is open, as close() does. Its next use opens it again."""
        return

    def forget_keys(self) -> None:
        """Wipe every key that is in no slot, as close() does, but keep the device open."""
        return

    def require_secret(self, key: SealedKey | None = None) -> str:
        """The id of the device's secret. Raises unless it has one, and `key` is sealed with it."""
        secret_id: str | None = self.info().get("secret_id")
        if secret_id is None:
            raise self._no_secret()
        if key:
            key.check_secret(secret_id, self.name)
        return secret_id

    @abstractmethod
    def info(self) -> dict[str, Any]:
        """What the device is, as `cruet info --json` prints it."""

    @abstractmethod
    def zeroize(self) -> None:
        """Wipe every secret that the device holds, slots included."""

    @abstractmethod
    def selftest(self) -> list[str]:
        """Run the known-answer tests and return their names. Raises FaultError if one fails."""

    @abstractmethod
    def close(self) -> None:
        """Release the device. Keys in slots stay; any other secret on it is wiped."""

    @abstractmethod
    def _keygen(self, algorithm: Algorithm, seed: bytes) -> KeyPair: ...

    @abstractmethod
    def _sign_all(
        self, key: SigningKey, tasks: Iterator[Task], options: SignOptions
    ) -> Iterator[Task]:
        """Yield each task, in order, once it is done."""

    @abstractmethod
    def _verify_all(
        self, key: PublicKey, tasks: Iterator[Task], hash_on: HashOn
    ) -> Iterator[Task]: ...

    def _sign_options(
        self,
        key: SigningKey,
        public: PublicKey | None,
        check: bool,
        random: bytes | None,
        allow_broken: bool,
        hash_on: HashOn,
    ) -> SignOptions:
        self.require(key.algorithm, allow_broken)
        randomness("random string", random, key.algorithm.sign_random_bytes)
        if random is not None and hash_on == "auto":
            hash_on = "device"  # only then does UOV draw the specification's own signature
        return SignOptions(_matching_public_key(key, public, check), check, _checked(hash_on))

    def _signed(
        self,
        key: SigningKey,
        messages: Iterable[Message],
        options: SignOptions,
        random: bytes | None,
    ) -> Iterator[Result]:
        algorithm = key.algorithm
        public = self._public_key_for_host_check(key, options)
        options = replace(options, public=public)

        def task_for(message: Message) -> Task:
            fixed = randomness("random string", random, algorithm.sign_random_bytes)
            task = self._task("sign", algorithm, message, fixed)
            task.hash = MessageHash(algorithm) if public else None
            return task

        def verified(task: Task) -> Task:
            message, signature = task.hash, task.signature
            task.hash = None  # a batch may keep the task for long
            if public and message and signature and not message.verify(public, signature):
                self._blame(key, public)
            return task

        return self._results(
            messages,
            task_for,
            lambda tasks: map(verified, self._sign_all(key, tasks, options)),
        )

    def _blame(self, key: SigningKey, public: PublicKey) -> NoReturn:
        """For an invalid signature. Only what no wrong input explains may cost the slots."""
        if isinstance(key, Slot) and self.public_key(key) != public:
            raise KeyFileError(f"{key} does not hold the key that its label names")
        if isinstance(key, SecretKey) and not is_pair(key, public):
            raise KeyFileError(NOT_A_PAIR)
        self.zeroize()
        raise FaultError(f"{self.name} made an invalid signature; it and every key are wiped")

    def _task(self, op: str, algorithm: Algorithm, message: Message, fixed: bytes) -> Task:
        check_type("message", message, Message)
        check_type("signature", fixed, bytes)
        self._begin(op, algorithm, allow_broken=True)
        return Task(message, bytes(fixed), self.last_report, self.progress, self._turns)

    def _results(
        self,
        given: Iterable[_Given],
        task_for: Callable[[_Given], Task],
        work: Callable[[Iterator[Task]], Iterator[Task]],
    ) -> Iterator[Result]:
        """If `given` fails, the messages before that point still get their results."""
        failures: list[Exception] = []

        def tasks() -> Iterator[Task]:
            try:
                is_ready = isinstance(given, list | tuple)
                yield from map(task_for, given if is_ready else self._turns.between(iter(given)))
            except Exception as failure:
                failures.append(failure)

        def results() -> Iterator[Result]:
            ended = 0.0
            for task in work(tasks()):
                self.last_report = task.report
                # Tasks overlap, so each is timed from the end of the one before, if that is later.
                task.report.started = max(task.report.started, ended)
                self._end()
                yield Result(task.report, task.signature, task.error)
                ended = time.perf_counter()
            if failures:
                raise failures.pop()

        return self._turns.within(results())

    def _public_key_for_host_check(self, key: SigningKey, options: SignOptions) -> PublicKey | None:
        return options.public

    def _begin(self, op: str, algorithm: Algorithm, allow_broken: bool) -> Algorithm:
        self.require(algorithm, allow_broken)
        self.last_report = Report(algorithm.name, op, self.name)
        return algorithm

    def _end(self) -> None:
        self.last_report.seconds = time.perf_counter() - self.last_report.started

    def _no_secret(self) -> UnsupportedError:
        return UnsupportedError(
            f"{self.name} has no device secret, and so no sealed keys; "
            "use a board built with SECRET=, or `cruet sim --secret`"
        )

    def _no_slots(self) -> UnsupportedError:
        return UnsupportedError(f"{self.name} has no key slots; they are a coprocessor's")


def _in_turn(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def waiting(self: Device, *positional: Any, **named: Any) -> Any:
        with self._turns:
            return method(self, *positional, **named)

    return waiting


def randomness(what: str, given: bytes | None, length: int) -> bytes:
    if given is None:
        return os.urandom(length)
    if len(given) != length:
        raise UsageError(f"the {what} must have {length} bytes, not {len(given)}")
    return bytes(given)


def _checked(hash_on: HashOn) -> HashOn:
    if hash_on not in get_args(HashOn):
        raise UsageError(f"hash_on must be auto, host or device, not {hash_on!r}")
    return hash_on


def _only(results: Iterator[Result]) -> Result:
    (result,) = results
    if result.error:
        raise result.error
    return result


def _matching_public_key(
    key: SigningKey, public: PublicKey | None, check: bool
) -> PublicKey | None:
    """Under `check` even a key's own public part is tested, so that no device gets the blame."""
    if not isinstance(key, Slot):
        public = public or key.public
    if isinstance(key, SecretKey) and not key.public and not is_intact(key):
        raise damaged(key.algorithm)
    if public is None:
        return None
    if isinstance(key, SecretKey):
        matches = (public == key.public and not check) or is_pair(key, public)
    else:
        matches = (public.algorithm, public.fingerprint) == (key.algorithm, key.fingerprint)
    if not matches:
        raise KeyFileError(NOT_A_PAIR)
    return public
