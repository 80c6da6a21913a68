"""The agent as a device: `--device agent`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from cruet.agent import fields, wire
from cruet.agent.batches import Batches
from cruet.agent.connection import Connection
from cruet.agent.wire import Frame, Value
from cruet.crypto.algorithms import Algorithm, find_algorithm
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey, Slot
from cruet.device.base import Device, SigningKey, Storing, randomness
from cruet.device.tasks import HashOn, SignOptions, Task
from cruet.sealed.key import Pin, SealedKey, encode_pin


@dataclass(frozen=True)
class _SignOptions(SignOptions):
    #: Only if the caller gave it. Otherwise the agent draws each signature's.
    random: bytes | None


class AgentDevice(Device):
    def __init__(self, name: str, path: str | None, timeout: float | None) -> None:
        super().__init__(name)
        self.press_timeout = timeout or None
        self._connection = Connection(wire.socket_path(path), timeout)
        self._accepted: set[tuple[Algorithm, bool]] = set()

    def info(self) -> dict[str, Any]:
        info = self._ask("info").json("info")
        return {**info, "device": self.name, "agent_device": info["device"]}

    def require(self, algorithm: Algorithm, allow_broken: bool = True) -> None:
        allowed = bool(allow_broken) or algorithm.standing != "broken"
        if (algorithm, allowed) not in self._accepted:
            self._ask("require", {"alg": algorithm.name, "allow-broken": allowed})
            self._accepted.add((algorithm, allowed))

    def zeroize(self) -> None:
        self._ask("zeroize")

    def selftest(self) -> list[str]:
        return list(self._ask("selftest").json("passed"))

    def forget_keys(self) -> None:
        self._ask("forget-keys")

    def close_sealed(self) -> None:
        self.forget_keys()

    def close(self) -> None:
        self._connection.close()

    def public_key(self, key: SigningKey) -> PublicKey:
        if not isinstance(key, Slot):
            return super().public_key(key)
        self._begin("keygen", key.algorithm, allow_broken=False)
        return fields.public_key(self._ask("public-key", fields.of_key(key)))

    def slots(self) -> list[Slot]:
        return [
            Slot(each["slot"], find_algorithm(each["alg"]), each["fingerprint"])
            for each in self._ask("slots").json("slots")
        ]

    def foreign_slots(self) -> dict[int, str]:
        labels = self._ask("foreign-slots").json("labels")
        return {int(number): label for number, label in labels.items()}

    def free_slot(self, number: int | None = None, *, force: bool = False) -> int:
        return self._ask("free-slot", _place(number, force)).number("slot")

    def load_slot(self, key: SecretKey, number: int | None = None, *, force: bool = False) -> Slot:
        return fields.slot(self._ask("load-slot", {**_whole(key), **_place(number, force)}))

    def keygen_slot(
        self,
        alg: Algorithm | str | None = None,
        number: int | None = None,
        *,
        seed: bytes | None = None,
        force: bool = False,
        storing: Storing = nullcontext,
    ) -> tuple[Slot, PublicKey]:
        """The device cannot be kept waiting on `storing`, so for that it makes the key twice."""
        algorithm = self._begin("keygen", find_algorithm(alg), allow_broken=False)
        seed = randomness("seed", seed, algorithm.keygen_random_bytes)
        request = {"alg": algorithm.name, "seed": seed, **_place(number, force)}
        if storing is nullcontext:
            reply = self._ask("keygen-slot", request)
        else:
            with storing(fields.public_key(self._ask("keygen-slot", {**request, "dry-run": True}))):
                reply = self._ask("keygen-slot", request)
        self._end()
        return fields.slot(reply), fields.public_key(reply)

    def erase_slot(self, number: int) -> None:
        self._ask("erase-slot", _place(number, force=False))

    def keygen_sealed(
        self, alg: Algorithm | str | None = None, *, pin: Pin | None = None, touch: bool = False
    ) -> SealedKey:
        algorithm = self._begin("keygen", find_algorithm(alg), allow_broken=False)
        return self._ask_to_seal("keygen-sealed", {"alg": algorithm.name}, pin, touch)

    def seal(self, key: SecretKey, *, pin: Pin | None = None, touch: bool = False) -> SealedKey:
        self._begin("seal", key.algorithm, allow_broken=False)
        return self._ask_to_seal("seal", _whole(key), pin, touch)

    def _ask_to_seal(
        self, op: str, what: Mapping[str, Value], pin: Pin | None, touch: bool
    ) -> SealedKey:
        terms = {"pin": None if pin is None else encode_pin(pin), "touch": bool(touch)}
        key = fields.sealed_key(self._ask(op, {**what, **terms})).with_pin(pin)
        self._end()
        return key

    def _keygen(self, algorithm: Algorithm, seed: bytes) -> KeyPair:
        reply = self._ask("keygen", {"alg": algorithm.name, "seed": seed, "allow-broken": True})
        return KeyPair.of(algorithm, reply.data("secret"), reply.data("public"))

    def _sign_options(
        self,
        key: SigningKey,
        public: PublicKey | None,
        check: bool,
        random: bytes | None,
        allow_broken: bool,
        hash_on: HashOn,
    ) -> SignOptions:
        options = super()._sign_options(key, public, check, random, allow_broken, hash_on)
        return _SignOptions(**vars(options), random=random)

    def _sign_all(
        self, key: SigningKey, tasks: Iterator[Task], options: SignOptions
    ) -> Iterator[Task]:
        assert isinstance(options, _SignOptions)
        request = {**fields.of_key(key), "random": options.random, "allow-broken": True}
        request |= {"hash-on": options.hash_on, "check": bool(options.check)}
        if options.check and options.public:
            request |= fields.of_key(options.public)
        most = wire.MAX_MESSAGES
        if isinstance(key, SealedKey):
            request["pin"] = key.terms.pin
            most = 1 if key.needs_touch else most  # each press gives its signature at once
        return self._in_batches(
            "sign", request, Batches(tasks, most, key.algorithm.signature_bytes)
        )

    def _verify_all(self, key: PublicKey, tasks: Iterator[Task], hash_on: HashOn) -> Iterator[Task]:
        request = {**fields.of_key(key), "hash-on": hash_on}
        batches = Batches(tasks, wire.MAX_MESSAGES, None)
        return self._in_batches("verify", request, batches)

    def _in_batches(
        self, op: str, request: Mapping[str, Value], batches: Batches
    ) -> Iterator[Task]:
        while batches.remain():
            reply = self._exchange(op, {**request, "cold": not self.keep_warm}, batches.frames())
            yield from batches.finished(reply)

    def _ask(self, op: str, request: Mapping[str, Value] | None = None) -> Frame:
        reply = self._exchange(op, request or {}, ())
        wire.raise_if_refused(reply)
        if "report" in reply:
            fields.update_report(self.last_report, reply.json("report"))
        return reply

    def _exchange(
        self, op: str, request: Mapping[str, Value], rest: Iterable[Mapping[str, Value]]
    ) -> Frame:
        timeout = None if self.press_timeout is None else round(1000 * self.press_timeout)
        head = {"op": op, "timeout-ms": timeout, **request}
        return self._connection.request(head, rest, self._show)

    def _show(self, frame: Frame) -> None:
        if "notice" in frame:
            self.notify(frame.text("notice"))
        if "progress" in frame:
            total = frame.optional_number("total")
            self.progress(frame.text("progress"), frame.number("done"), total)


def _place(number: int | None, force: bool) -> dict[str, Value]:
    return {"slot": None if number is None else int(number), "force": bool(force)}


def _whole(key: SecretKey) -> dict[str, Value]:
    return {**fields.of_key(key), "public": key.public.data if key.public else None}
