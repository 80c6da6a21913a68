"""The coprocessor as a device, whether on a board or simulated."""

import dataclasses
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from cruet.crypto.algorithms import Algorithm, find_algorithm
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey, Slot
from cruet.crypto.pairing import remembered_public_key, seed_of
from cruet.device import known_answers
from cruet.device.base import Device, Storing, randomness
from cruet.device.core import Core, count, expect_length
from cruet.device.loading import Loader, may_stream
from cruet.device.runs import Means, Signing, Verifying
from cruet.device.sealing import Sealing
from cruet.device.session import Input, Session
from cruet.device.tasks import HashOn, SigningKey, SignOptions, Task
from cruet.errors import KeyFileError, UnsupportedError, UsageError
from cruet.hdl.parameters import parameter_words, runs_on_core
from cruet.link import constants, protocol
from cruet.link.link import Link
from cruet.link.protocol import Command, Item, Operation, StartFlag
from cruet.sealed.key import Pin, SealedKey, Terms

_FINGERPRINT_BYTES = 32


class Coprocessor(Device):
    def __init__(self, name: str, link: Link, *, lasting: bool = True) -> None:
        super().__init__(name)
        self._session = Session(link, self._turns)
        self._core = Core(self._session, lambda *step: self.progress(*step))
        self._loader = Loader(self._core, self._prepare_stored_key)
        self._sealing = Sealing(self._session, self)
        self.lasting = lasting

    def info(self) -> dict[str, Any]:
        info = self._session.ask_facts()
        core = protocol.CoreVersion.of(info.core_version)
        return {
            "device": self.name,
            "build": info.build,
            "clock_hz": info.clock_hz,
            "firmware_hash": info.firmware_hash,
            "protocol_version": constants.PROTOCOL_VERSION,
            "protocol_revision": info.revision,
            "max_baud": info.max_baud,
            "core_version": f"{core.major}.{core.minor}",
            **protocol.CoreGeometry.of(info.core_geometry)._asdict(),
            "depth": info.core_depth,
            "slots": info.slots,
            "selftest": "passed" if info.in_service else "failed",
            "secret_id": info.secret_id.hex() if any(info.secret_id) else None,
        }

    def require(self, algorithm: Algorithm, allow_broken: bool = True) -> None:
        if not runs_on_core(algorithm):
            scheme = "bitsliced MAYO" if algorithm.bitsliced else "Rainbow"
            raise UnsupportedError(f"the coprocessor does not run {scheme}; use --device cpu")

    def zeroize(self) -> None:
        self._session.loaded = self._session.labels = None
        self._session.command(Command.ZEROIZE)

    def selftest(self) -> list[str]:
        self._session.loaded = None
        self._session.command(Command.SELFTEST)
        return ["firmware", *known_answers.run(self)]

    def close(self) -> None:
        self._session.close(wipe=self.lasting)

    def public_key(self, key: SigningKey) -> PublicKey:
        if not isinstance(key, Slot):
            return super().public_key(key)
        self._begin("keygen", key.algorithm, allow_broken=False)
        self._prepare_stored_key(key)
        start = {"flags": StartFlag.FROM_SLOT, "slot": key.number}
        return self._generate(key.algorithm, {}, start)[1]

    def slots(self) -> list[Slot]:
        slots = (_slot_of(*each) for each in self._list_slots().items())
        return [slot for slot in slots if slot]

    def foreign_slots(self) -> dict[int, str]:
        labels = self._list_slots().items()
        return {number: _name_in(label) for number, label in labels if not _slot_of(number, label)}

    def slot(self, number: int) -> Slot:
        return self._slot_among(self._list_slots(), number)

    def free_slot(self, number: int | None = None, *, force: bool = False) -> int:
        taken = self._list_slots().keys()
        if number is None:
            if empty := set(range(self._session.facts.slots)) - taken:
                return min(empty)
            raise UsageError("every slot holds a key; erase one")
        if self._slot_number(number) in taken and not force:
            raise UsageError(f"slot {number} holds a key; pass --force to replace it")
        return number

    def load_slot(self, key: SecretKey, number: int | None = None, *, force: bool = False) -> Slot:
        self.require(key.algorithm)
        seed, public = seed_of(key)
        number = self.free_slot(number, force=force)
        self._begin("load", key.algorithm, allow_broken=False)
        # Only the core knows its limits, and a key that it cannot use must not displace another.
        compact = dataclasses.replace(key.algorithm, compact_secret_key=True)
        self._session.loaded = None
        self._core.run(self.last_report, Operation.LOAD_SECRET, {Item.SECRET_KEY: seed}, compact)
        return self._store(number, seed, public)

    def keygen_slot(
        self,
        alg: Algorithm | str | None = None,
        number: int | None = None,
        *,
        seed: bytes | None = None,
        force: bool = False,
        storing: Storing = nullcontext,
    ) -> tuple[Slot, PublicKey]:
        algorithm = self._begin("keygen", find_algorithm(alg), allow_broken=False)
        seed = randomness("seed", seed, algorithm.keygen_random_bytes)
        number = self.free_slot(number, force=force)
        start = {"flags": StartFlag.PUBLIC_ONLY}
        _, public = self._generate(algorithm, {Item.SEED: seed}, start)
        with storing(public):
            slot = self._store(number, seed, public)
        self._end()
        return slot, public

    def erase_slot(self, number: int) -> None:
        self._session.loaded = self._session.labels = None
        self._session.command(Command.SLOT_ERASE, bytes([self._slot_number(number)]))

    def keygen_sealed(
        self, alg: Algorithm | str | None = None, *, pin: Pin | None = None, touch: bool = False
    ) -> SealedKey:
        algorithm = self._begin("keygen", find_algorithm(alg), allow_broken=False)
        terms = Terms.choose(algorithm, pin, touch)
        key = self._sealing.generate(terms, self.require_secret(), self._sealed_public_key)
        self._end()
        return key

    def seal(self, key: SecretKey, *, pin: Pin | None = None, touch: bool = False) -> SealedKey:
        terms = Terms.choose(self._begin("seal", key.algorithm, allow_broken=False), pin, touch)
        return self._sealing.seal(key, terms, self.require_secret(), self._sealed_public_key)

    def close_sealed(self) -> None:
        self._sealing.close()

    def forget_keys(self) -> None:
        self._session.loaded, self._session.may_resume = None, True  # a slot's key stays warm
        self._session.command(Command.CLOSE)

    def _sealed_public_key(self, algorithm: Algorithm) -> PublicKey:
        """That of the sealed key which is open."""
        return self._generate(algorithm, {}, {"flags": StartFlag.FROM_SEALED})[1]

    def _prepare_stored_key(self, key: Slot | SealedKey) -> None:
        if isinstance(key, SealedKey):
            self.require_secret(key)
            with self._aside():
                self._sealing.open(key, self._sealed_public_key)
        elif self._slot_among(self._session.labels or self._list_slots(), key.number) != key:
            raise KeyFileError(f"{key} now holds another key")

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """What is done in here is not part of the operation that is being reported."""
        report, self.last_report = self.last_report, dataclasses.replace(self.last_report)
        try:
            yield
        finally:
            self.last_report = report

    def _keygen(self, algorithm: Algorithm, seed: bytes) -> KeyPair:
        secret, public = self._generate(algorithm, {Item.SEED: seed}, {})
        return KeyPair.of(algorithm, secret, public.data)

    def _sign_all(
        self, key: SigningKey, tasks: Iterator[Task], options: SignOptions
    ) -> Iterator[Task]:
        return Signing(self._means(), key, options).over(tasks)

    def _public_key_for_host_check(self, key: SigningKey, options: SignOptions) -> PublicKey | None:
        """The core cannot check what it signs with a key that streams."""
        if may_stream(key):
            return options.public or remembered_public_key(key)
        return options.public

    def _verify_all(self, key: PublicKey, tasks: Iterator[Task], hash_on: HashOn) -> Iterator[Task]:
        return Verifying(self._means(), key, hash_on).over(tasks)

    def _means(self) -> Means:
        press = self._sealing.await_press
        return Means(self._core, self._loader, self.keep_warm, press)

    def _begin(self, op: str, algorithm: Algorithm, allow_broken: bool) -> Algorithm:
        self.require(algorithm)
        facts = self._session.facts  # before the clock starts: a simulator has to boot
        super()._begin(op, algorithm, allow_broken)
        self.last_report.build = facts.build
        return algorithm

    def _generate(
        self,
        algorithm: Algorithm,
        inputs: Mapping[int, Input],
        start: Mapping[str, int],
    ) -> tuple[bytes, PublicKey]:
        """Without `inputs` the seed is a stored one. With `start` flags no secret key is sent."""
        self._session.loaded, self._session.may_resume = None, False
        report, instance = self.last_report, algorithm if inputs else None
        first = self._core.run(report, Operation.KEYGEN, inputs, instance, **start)
        rest = self._core.run(report, Operation.EXPORT)
        count(report, first.registers)
        report.export_cycles = rest.all_cycles
        secret, public = (
            bytes(first.items[item] + rest.items[item])
            for item in (Item.SECRET_KEY, Item.PUBLIC_KEY)
        )
        expect_length("public key", public, algorithm.public_key_bytes)
        if not start:
            expect_length("secret key", secret, algorithm.secret_key_bytes)
            self._loader.adopt(KeyPair.of(algorithm, secret, public).secret, rest)
        return secret, PublicKey(algorithm, public)

    def _store(self, number: int, seed: bytes, public: PublicKey) -> Slot:
        algorithm = public.algorithm
        request = protocol.SlotStore(
            slot=number,
            instance=protocol.Instance(parameter_words(algorithm)),
            seed_bytes=len(seed),
            seed=seed,
            label=bytes.fromhex(public.fingerprint) + algorithm.name.encode(),
        ).pack()
        self._session.loaded = self._session.labels = None
        self._session.command(Command.SLOT_STORE, request)
        return Slot(number, algorithm, public.fingerprint)

    def _slot_number(self, number: int) -> int:
        slots = self._session.facts.slots
        if not 0 <= number < slots:
            raise UsageError(f"{self.name} has slots 0 to {slots - 1}")
        return number

    def _list_slots(self) -> dict[int, bytes]:
        listing, size = self._session.command(Command.SLOT_LIST), protocol.SlotEntry.SIZE
        starts = range(0, len(listing), size)
        entries = (protocol.SlotEntry.unpack(listing, start) for start in starts)
        self._session.labels = {entry.slot: entry.label for entry in entries}
        return self._session.labels

    def _slot_among(self, labels: Mapping[int, bytes], number: int) -> Slot:
        if number not in labels:
            raise UsageError(f"slot {number} of {self.name} holds no key")
        if slot := _slot_of(number, labels[number]):
            return slot
        raise UnsupportedError(
            f"slot {number} holds a key for {_name_in(labels[number])!r}, "
            "which this version of Cruet does not know"
        )


def _name_in(label: bytes) -> str:
    return label[_FINGERPRINT_BYTES:].rstrip(b"\0").decode(errors="replace")


def _slot_of(number: int, label: bytes) -> Slot | None:
    """None if another program, or a later Cruet, wrote a label that this one cannot read."""
    with suppress(UsageError):
        return Slot(number, find_algorithm(_name_in(label)), label[:_FINGERPRINT_BYTES].hex())
    return None
