"""The C library as a device."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from cruet.crypto import library
from cruet.crypto.algorithms import Algorithm
from cruet.crypto.context import Context, backends
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey, Slot
from cruet.crypto.pairing import seed_covers
from cruet.device.base import Device, SigningKey
from cruet.device.tasks import HashOn, SignOptions, Task
from cruet.errors import UnsupportedError


class Cpu(Device):
    def __init__(self, name: str, backend: str | None) -> None:
        super().__init__(name)
        if backend is not None and backend not in backends():
            choices = ", ".join(f"cpu:{each}" for each in backends())
            raise UnsupportedError(f"{name} does not run here; this processor has {choices}")
        self._backend = backend

    def info(self) -> dict[str, Any]:
        return {
            "device": self.name,
            "library": library.text(library.load().cruet_version()),
            "backend": self._backend or backends()[0],
            "backends": backends(),
            "secret_id": None,
        }

    def zeroize(self) -> None:
        """libcruet keeps no secret between calls."""

    def selftest(self) -> list[str]:
        from cruet.device import known_answers  # hashlib is slow to import

        return known_answers.run(self)

    def close(self) -> None:
        """Nothing is held open."""

    def _keygen(self, algorithm: Algorithm, seed: bytes) -> KeyPair:
        return Context(algorithm, self._backend).keygen(seed)

    def _sign_options(self, key: SigningKey, *arguments: Any) -> SignOptions:
        if not isinstance(key, SecretKey):
            raise self._no_slots() if isinstance(key, Slot) else self._no_secret()
        options = super()._sign_options(key, *arguments)
        if options.check and not options.public:
            return dataclasses.replace(options, public=self.public_key(key))
        return options

    def _sign_all(
        self, key: SigningKey, tasks: Iterator[Task], options: SignOptions
    ) -> Iterator[Task]:
        assert isinstance(key, SecretKey)
        for task in tasks:
            with task.reading():
                context = self._absorb(key.algorithm, task.chunks)
                task.signature = context.sign(key, task.fixed)
                task.report.attempts = context.attempts
            yield task

    def _verify_all(self, key: PublicKey, tasks: Iterator[Task], hash_on: HashOn) -> Iterator[Task]:
        for task in tasks:
            with task.reading():
                task.report.valid = self._absorb(key.algorithm, task.chunks).verify(key, task.fixed)
            yield task

    def _public_key_for_host_check(self, key: SigningKey, options: SignOptions) -> PublicKey | None:
        """Here the host's check is the device's. Trial signatures alone can miss damage."""
        wanted = options.check or (
            isinstance(key, SecretKey) and not key.public and seed_covers(key) != "all"
        )
        return options.public if wanted else None

    def _absorb(self, algorithm: Algorithm, message: Iterator[bytes]) -> Context:
        context = Context(algorithm, self._backend)
        for chunk in message:
            context.absorb(chunk)
        return context
