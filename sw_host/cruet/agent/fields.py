"""Keys and reports as the fields of a frame, and back."""

from typing import Any

from cruet.agent.wire import Frame, Value
from cruet.crypto.algorithms import Algorithm, find_algorithm
from cruet.crypto.keys import PublicKey, SecretKey, Slot
from cruet.device.tasks import Report, SigningKey
from cruet.keyfile import pem
from cruet.keyfile.sealed import SEALED_LABEL, decode_sealed_key, encode_sealed_key
from cruet.sealed.key import SealedKey

_MAX_NAME_LENGTH = 80


def of_key(key: SigningKey | PublicKey) -> dict[str, Value]:
    """A secret key goes without its public part, and a sealed key without its PIN."""
    if isinstance(key, SealedKey):
        return {"sealed": pem.find_blocks(encode_sealed_key(key))[0].decode()}
    if isinstance(key, Slot):
        return {"alg": key.algorithm.name, "slot": key.number, "fingerprint": key.fingerprint}
    return {
        "alg": key.algorithm.name,
        "secret" if isinstance(key, SecretKey) else "public": key.data,
    }


def algorithm(frame: Frame) -> Algorithm:
    return find_algorithm(frame.text("alg")[:_MAX_NAME_LENGTH])


def public_key(frame: Frame) -> PublicKey:
    return PublicKey(algorithm(frame), frame.data("public"))


def optional_public_key(frame: Frame) -> PublicKey | None:
    return public_key(frame) if "public" in frame else None


def key_with_public_part(frame: Frame) -> SecretKey:
    return SecretKey(algorithm(frame), frame.data("secret"), optional_public_key(frame))


def sealed_key(frame: Frame) -> SealedKey:
    return decode_sealed_key(pem.encode(SEALED_LABEL, frame.data("sealed"), None))


def slot(frame: Frame) -> Slot:
    named = "fingerprint" in frame
    fingerprint = frame.text("fingerprint") if named else public_key(frame).fingerprint
    return Slot(frame.number("slot"), algorithm(frame), fingerprint)


def signing_key(frame: Frame) -> SigningKey:
    if "sealed" in frame:
        return sealed_key(frame).with_pin(frame.get("pin"))
    return slot(frame) if "slot" in frame else SecretKey(algorithm(frame), frame.data("secret"))


def update_report(report: Report, agents: dict[str, Any]) -> None:
    """The device's name and the time stay the client's own."""
    for name in agents.keys() & vars(report).keys() - {"device", "seconds"}:
        setattr(report, name, agents[name])
