"""The parts of a device. `Device` checks each call and takes its turn, and a part does the work.

A part that is given a report puts the cost of its work there.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from cruet.crypto.algorithms import Algorithm
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey, Slot
from cruet.device.tasks import HashOn, Progress, Report, SigningKey, SignOptions, Task
from cruet.errors import UsageError
from cruet.sealed.key import Pin, SealedKey

#: Given a new public key, a context in which its secret key is then stored.
Storing = Callable[[PublicKey], AbstractContextManager[object]]


class Settings:
    """What a device's user may set at any time, and all that a part sees of its device."""

    def __init__(self, name: str) -> None:
        self.name = name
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


class Control(ABC):
    """The device as a whole. Each method but `build` is that of `Device`."""

    @abstractmethod
    def info(self) -> dict[str, Any]: ...

    def build(self) -> str | None:
        """The build's name, for a report that is about to start."""
        return None

    @abstractmethod
    def require(self, algorithm: Algorithm, allow_broken: bool) -> None: ...

    @abstractmethod
    def selftest(self, known_answers: Callable[[], list[str]]) -> list[str]:
        """`known_answers` runs the host's tests on this device."""

    @abstractmethod
    def forget_keys(self) -> None: ...

    @abstractmethod
    def zeroize(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


class Signer(ABC):
    """The three operations of a signature scheme."""

    @abstractmethod
    def keygen(self, algorithm: Algorithm, seed: bytes, report: Report) -> KeyPair: ...

    @abstractmethod
    def sign(self, key: SigningKey, tasks: Iterator[Task], options: SignOptions) -> Iterator[Task]:
        """Yield each task, in order, once it is done."""

    @abstractmethod
    def verify(self, key: PublicKey, tasks: Iterator[Task], hash_on: HashOn) -> Iterator[Task]:
        """Yield each task, in order, once it is done."""

    def public_key_for_host_check(
        self, key: SigningKey, options: SignOptions, derive: Callable[[SigningKey], PublicKey]
    ) -> PublicKey | None:
        """The key with which the host verifies each signature, if it does."""
        return options.public


class Slots(ABC):
    """Keys that stay on the device, by number."""

    def __init__(self, device_name: str) -> None:
        self._device_name = device_name

    @abstractmethod
    def in_use(self) -> list[Slot]: ...

    @abstractmethod
    def foreign(self) -> dict[int, str]: ...

    def find(self, number: int) -> Slot:
        for slot in self.in_use():
            if slot.number == number:
                return slot
        raise self._empty(number)

    @abstractmethod
    def choose(self, number: int | None, force: bool) -> int:
        """Check that a key may go into slot `number`, or find the first empty slot."""

    @abstractmethod
    def load(self, key: SecretKey, number: int | None, force: bool) -> Slot: ...

    @abstractmethod
    def generate(
        self,
        algorithm: Algorithm,
        seed: bytes,
        number: int | None,
        force: bool,
        storing: Storing,
        report: Report,
    ) -> tuple[Slot, PublicKey]: ...

    @abstractmethod
    def public_key(self, slot: Slot, report: Report) -> PublicKey: ...

    @abstractmethod
    def erase(self, number: int) -> None: ...

    def _empty(self, number: int) -> UsageError:
        return UsageError(f"slot {number} of {self._device_name} holds no key")


class Sealer(ABC):
    """Keys that are sealed with the device's secret."""

    @abstractmethod
    def generate(
        self, algorithm: Algorithm, pin: Pin | None, touch: bool, report: Report
    ) -> SealedKey: ...

    @abstractmethod
    def seal(self, key: SecretKey, pin: Pin | None, touch: bool, report: Report) -> SealedKey: ...

    @abstractmethod
    def close(self) -> None:
        """Wipe the sealed key that is open."""
