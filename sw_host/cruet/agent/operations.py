"""What the agent does for each request, once it has the device."""

import functools
import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import cast

from cruet.agent import fields
from cruet.agent.spool import Spool
from cruet.agent.wire import Frame, Value
from cruet.crypto.keys import PublicKey, Slot
from cruet.device.base import Device
from cruet.device.tasks import HashOn, Result
from cruet.errors import DeviceError

Reply = dict[str, Value]


@dataclass
class Request:
    head: Frame
    spool: Spool
    #: What came with each message, for `verify`.
    signatures: list[bytes] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)

    def collect(self, results: Iterator[Result]) -> Reply:
        self.results = []  # the job may have stepped aside, and be starting again
        for result in results:
            if result.error:
                raise DeviceError(f"the agent cannot read back a message: {result.error}")
            self.results.append(result)
        self.spool.require_whole()
        return {}

    def finished(self) -> Reply:
        """Part of the reply even if a later message failed, so that no signature is lost."""
        signatures = b"".join(result.signature or b"" for result in self.results)
        reports = [result.report.as_dict() for result in self.results]
        return {
            "signature": signatures or None,
            "reports": json.dumps(reports) if reports else None,
        }


def _info(device: Device, request: Request) -> Reply:
    return {"info": json.dumps(device.info())}


def _require(device: Device, request: Request) -> Reply:
    device.require(fields.algorithm(request.head), "allow-broken" in request.head)
    return {}


def _keygen(device: Device, request: Request) -> Reply:
    head = request.head
    pair = device.keygen(
        fields.algorithm(head), seed=head.get("seed"), allow_broken="allow-broken" in head
    )
    return {"secret": pair.secret.data, "public": pair.public.data, **_report(device)}


def _sign(device: Device, request: Request) -> Reply:
    head = request.head
    device.keep_warm = "cold" not in head
    results = device.sign_many(
        fields.signing_key(head),
        request.spool.messages(),
        public=fields.optional_public_key(head),
        check="check" in head,
        random=head.get("random"),
        allow_broken="allow-broken" in head,
        hash_on=_hash_on(head),
    )
    return request.collect(results)


def _verify(device: Device, request: Request) -> Reply:
    head = request.head
    device.keep_warm = "cold" not in head
    signed = zip(request.spool.messages(), request.signatures, strict=False)
    return request.collect(
        device.verify_many(fields.public_key(head), signed, hash_on=_hash_on(head))
    )


def _hash_on(head: Frame) -> HashOn:
    """The device checks it."""
    return cast(HashOn, head.text("hash-on")[:20] if "hash-on" in head else "auto")


def _public_key(device: Device, request: Request) -> Reply:
    head = request.head
    if "fingerprint" in head:
        return {**fields.of_key(device.public_key(fields.slot(head))), **_report(device)}
    return fields.of_key(_remembered_public_key(device, device.slot(head.number("slot"))))


@functools.lru_cache(maxsize=8)
def _remembered_public_key(device: Device, slot: Slot) -> PublicKey:
    """Each run of OpenSSL asks, and UOV's takes half a second to cross the link."""
    return device.public_key(slot)


def _slots(device: Device, request: Request) -> Reply:
    return {"slots": json.dumps([fields.of_key(slot) for slot in device.slots()])}


def _foreign_slots(device: Device, request: Request) -> Reply:
    return {"labels": json.dumps(device.foreign_slots())}


def _free_slot(device: Device, request: Request) -> Reply:
    head = request.head
    return {"slot": device.free_slot(head.optional_number("slot"), force="force" in head)}


def _load_slot(device: Device, request: Request) -> Reply:
    head = request.head
    key = fields.key_with_public_part(head)
    return fields.of_key(device.load_slot(key, head.optional_number("slot"), force="force" in head))


class _NotStoredError(Exception):
    def __init__(self, public: PublicKey) -> None:
        self.public = public


def _store_nothing(public: PublicKey) -> AbstractContextManager[object]:
    raise _NotStoredError(public)


def _keygen_slot(device: Device, request: Request) -> Reply:
    """With `dry-run`, a client can save the public key before the slot changes."""
    head = request.head
    arguments = (fields.algorithm(head), head.optional_number("slot"))
    seed, force = head.get("seed"), "force" in head
    slot: Slot | None = None
    try:
        if "dry-run" in head:
            device.keygen_slot(*arguments, seed=seed, force=force, storing=_store_nothing)
        slot, public = device.keygen_slot(*arguments, seed=seed, force=force)
    except _NotStoredError as stopped:
        public = stopped.public
    return {**fields.of_key(public), "slot": slot.number if slot else None, **_report(device)}


def _erase_slot(device: Device, request: Request) -> Reply:
    device.erase_slot(request.head.number("slot"))
    return {}


def _keygen_sealed(device: Device, request: Request) -> Reply:
    head = request.head
    key = device.keygen_sealed(fields.algorithm(head), pin=head.get("pin"), touch="touch" in head)
    return {**fields.of_key(key), **_report(device)}


def _seal(device: Device, request: Request) -> Reply:
    head = request.head
    key = device.seal(fields.key_with_public_part(head), pin=head.get("pin"), touch="touch" in head)
    return {**fields.of_key(key), **_report(device)}


def _forget_keys(device: Device, request: Request) -> Reply:
    device.forget_keys()
    return {}


def _zeroize(device: Device, request: Request) -> Reply:
    device.zeroize()
    return {}


def _selftest(device: Device, request: Request) -> Reply:
    return {"passed": json.dumps(device.selftest())}


def _report(device: Device) -> Reply:
    return {"report": json.dumps(device.last_report.as_dict())}


OPERATIONS: dict[str, Callable[[Device, Request], Reply]] = {
    "erase-slot": _erase_slot,
    "foreign-slots": _foreign_slots,
    "forget-keys": _forget_keys,
    "free-slot": _free_slot,
    "info": _info,
    "keygen": _keygen,
    "keygen-sealed": _keygen_sealed,
    "keygen-slot": _keygen_slot,
    "load-slot": _load_slot,
    "public-key": _public_key,
    "require": _require,
    "seal": _seal,
    "selftest": _selftest,
    "sign": _sign,
    "slots": _slots,
    "verify": _verify,
    "zeroize": _zeroize,
}
