"""The C library as a device. It has no slots and no secret."""

from collections.abc import Callable, Iterator
from typing import Any

from cruet.crypto import library
from cruet.crypto.algorithms import Algorithm
from cruet.crypto.context import Context, backends
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey
from cruet.crypto.pairing import seed_covers
from cruet.device.base import Device
from cruet.device.parts import Control, Signer
from cruet.device.tasks import HashOn, Report, SigningKey, SignOptions, Task
from cruet.errors import UnsupportedError


class Cpu(Device):
    def __init__(self, name: str, backend: str | None) -> None:
        if backend is not None and backend not in backends():
            choices = ", ".join(f"cpu:{each}" for each in backends())
            raise UnsupportedError(f"{name} does not run here; this processor has {choices}")
        super().__init__(name, CpuControl(name, backend), CpuSigner(backend))


class CpuControl(Control):
    def __init__(self, name: str, backend: str | None) -> None:
        self._name, self._backend = name, backend

    def info(self) -> dict[str, Any]:
        return {
            "device": self._name,
            "library": library.text(library.load().cruet_version()),
            "backend": self._backend or backends()[0],
            "backends": backends(),
            "secret_id": None,
        }

    def require(self, algorithm: Algorithm, allow_broken: bool) -> None:
        if algorithm.standing == "broken" and not allow_broken:
            raise UnsupportedError(f"{algorithm} is broken; pass --allow-broken to use it anyway")

    def selftest(self, known_answers: Callable[[], list[str]]) -> list[str]:
        return known_answers()

    def forget_keys(self) -> None:
        """libcruet keeps no secret between calls."""

    zeroize = close = forget_keys


class CpuSigner(Signer):
    def __init__(self, backend: str | None) -> None:
        self._backend = backend

    def keygen(self, algorithm: Algorithm, seed: bytes, report: Report) -> KeyPair:
        return Context(algorithm, self._backend).keygen(seed)

    def sign(self, key: SigningKey, tasks: Iterator[Task], options: SignOptions) -> Iterator[Task]:
        assert isinstance(key, SecretKey)
        for task in tasks:
            with task:
                context = self._absorb(key.algorithm, task.chunks)
                task.signature = context.sign(key, task.fixed)
                task.report.attempts = context.attempts
            yield task

    def verify(self, key: PublicKey, tasks: Iterator[Task], hash_on: HashOn) -> Iterator[Task]:
        for task in tasks:
            with task:
                task.report.valid = self._absorb(key.algorithm, task.chunks).verify(key, task.fixed)
            yield task

    def public_key_for_host_check(
        self, key: SigningKey, options: SignOptions, derive: Callable[[SigningKey], PublicKey]
    ) -> PublicKey | None:
        """Here the host's check is the device's. Trial signatures alone can miss damage."""
        assert isinstance(key, SecretKey)
        if options.check:
            return options.public or derive(key)
        return options.public if not key.public and seed_covers(key) != "all" else None

    def _absorb(self, algorithm: Algorithm, message: Iterator[bytes]) -> Context:
        context = Context(algorithm, self._backend)
        for chunk in message:
            context.absorb(chunk)
        return context
