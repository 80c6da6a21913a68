"""The agent as a device, `--device agent`: each part's work is a request."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from typing import Any

from cruet.agent import fields, wire
from cruet.agent.batches import Batches
from cruet.agent.connection import Connection
from cruet.agent.requests import Requests
from cruet.agent.wire import Value
from cruet.crypto.algorithms import Algorithm, find_algorithm
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey, Slot
from cruet.device.base import Device
from cruet.device.parts import Control, Sealer, Settings, Signer, Slots, Storing
from cruet.device.tasks import HashOn, Report, SigningKey, SignOptions, Task
from cruet.sealed.key import Pin, SealedKey, encode_pin


class AgentDevice(Device):
    def __init__(self, name: str, path: str | None, timeout: float | None) -> None:
        # With no cycle, a device that is dropped hangs up at once, and the agent wipes its keys.
        settings = weakref.proxy(self)
        agent = Requests(Connection(wire.socket_path(path), timeout), settings)
        control, signer = AgentControl(name, agent), AgentSigner(agent, settings)
        super().__init__(name, control, signer, AgentSlots(name, agent), AgentSealer(agent))
        self.press_timeout = timeout or None


class AgentControl(Control):
    def __init__(self, name: str, agent: Requests) -> None:
        self._name, self._agent = name, agent
        self._accepted: set[tuple[Algorithm, bool]] = set()

    def info(self) -> dict[str, Any]:
        info = self._agent.ask("info").json("info")
        return {**info, "device": self._name, "agent_device": info["device"]}

    def require(self, algorithm: Algorithm, allow_broken: bool) -> None:
        allowed = bool(allow_broken) or algorithm.standing != "broken"
        if (algorithm, allowed) not in self._accepted:
            self._agent.ask("require", {"alg": algorithm.name, "allow-broken": allowed})
            self._accepted.add((algorithm, allowed))

    def selftest(self, known_answers: Callable[[], list[str]]) -> list[str]:
        """The agent runs the known answers itself."""
        return list(self._agent.ask("selftest").json("passed"))

    def forget_keys(self) -> None:
        self._agent.ask("forget-keys")

    def zeroize(self) -> None:
        self._agent.ask("zeroize")

    def close(self) -> None:
        self._agent.close()


class AgentSigner(Signer):
    def __init__(self, agent: Requests, settings: Settings) -> None:
        self._agent, self._settings = agent, settings

    def keygen(self, algorithm: Algorithm, seed: bytes, report: Report) -> KeyPair:
        request: dict[str, Value] = {"alg": algorithm.name, "seed": seed, "allow-broken": True}
        reply = self._agent.ask("keygen", request, report)
        return KeyPair.of(algorithm, reply.data("secret"), reply.data("public"))

    def sign(self, key: SigningKey, tasks: Iterator[Task], options: SignOptions) -> Iterator[Task]:
        request = {**fields.of_key(key), "random": options.random, "allow-broken": True}
        request |= {"hash-on": options.hash_on, "check": bool(options.check)}
        if options.check and options.public:
            request |= fields.of_key(options.public)
        most = wire.MAX_MESSAGES
        if isinstance(key, SealedKey):
            request["pin"] = key.terms.pin
            most = 1 if key.needs_touch else most  # each press gives its signature at once
        batches = Batches(tasks, most, key.algorithm.signature_bytes)
        return self._in_batches("sign", request, batches)

    def verify(self, key: PublicKey, tasks: Iterator[Task], hash_on: HashOn) -> Iterator[Task]:
        request = {**fields.of_key(key), "hash-on": hash_on}
        return self._in_batches("verify", request, Batches(tasks, wire.MAX_MESSAGES, None))

    def _in_batches(
        self, op: str, request: Mapping[str, Value], batches: Batches
    ) -> Iterator[Task]:
        while batches.remain():
            head = {**request, "cold": not self._settings.keep_warm}
            yield from batches.finished(self._agent.exchange(op, head, batches.frames()))


class AgentSlots(Slots):
    def __init__(self, device_name: str, agent: Requests) -> None:
        super().__init__(device_name)
        self._agent = agent

    def in_use(self) -> list[Slot]:
        return [
            Slot(each["slot"], find_algorithm(each["alg"]), each["fingerprint"])
            for each in self._agent.ask("slots").json("slots")
        ]

    def foreign(self) -> dict[int, str]:
        labels = self._agent.ask("foreign-slots").json("labels")
        return {int(number): label for number, label in labels.items()}

    def choose(self, number: int | None, force: bool) -> int:
        return self._agent.ask("free-slot", _place(number, force)).number("slot")

    def load(self, key: SecretKey, number: int | None, force: bool) -> Slot:
        return fields.slot(self._agent.ask("load-slot", {**_whole(key), **_place(number, force)}))

    def generate(
        self,
        algorithm: Algorithm,
        seed: bytes,
        number: int | None,
        force: bool,
        storing: Storing,
        report: Report,
    ) -> tuple[Slot, PublicKey]:
        """The device cannot be kept waiting on `storing`, so for that it makes the key twice."""
        request = {"alg": algorithm.name, "seed": seed, **_place(number, force)}
        if storing is nullcontext:
            reply = self._agent.ask("keygen-slot", request, report)
        else:
            trial = self._agent.ask("keygen-slot", {**request, "dry-run": True}, report)
            with storing(fields.public_key(trial)):
                reply = self._agent.ask("keygen-slot", request, report)
        return fields.slot(reply), fields.public_key(reply)

    def public_key(self, slot: Slot, report: Report) -> PublicKey:
        return fields.public_key(self._agent.ask("public-key", fields.of_key(slot), report))

    def erase(self, number: int) -> None:
        self._agent.ask("erase-slot", _place(number, force=False))


class AgentSealer(Sealer):
    def __init__(self, agent: Requests) -> None:
        self._agent = agent

    def generate(
        self, algorithm: Algorithm, pin: Pin | None, touch: bool, report: Report
    ) -> SealedKey:
        request = {"alg": algorithm.name, **_terms(pin, touch)}
        return fields.sealed_key(self._agent.ask("keygen-sealed", request, report)).with_pin(pin)

    def seal(self, key: SecretKey, pin: Pin | None, touch: bool, report: Report) -> SealedKey:
        request = {**_whole(key), **_terms(pin, touch)}
        return fields.sealed_key(self._agent.ask("seal", request, report)).with_pin(pin)

    def close(self) -> None:
        self._agent.ask("forget-keys")


def _place(number: int | None, force: bool) -> dict[str, Value]:
    return {"slot": None if number is None else int(number), "force": bool(force)}


def _terms(pin: Pin | None, touch: bool) -> dict[str, Value]:
    return {"pin": None if pin is None else encode_pin(pin), "touch": bool(touch)}


def _whole(key: SecretKey) -> dict[str, Value]:
    return {**fields.of_key(key), "public": key.public.data if key.public else None}
