"""The host's half of `cruet selftest`: one test vector of each scheme, for the empty message."""

import hashlib
from dataclasses import dataclass

from cruet.device.base import Device
from cruet.errors import FaultError


@dataclass(frozen=True)
class KnownAnswer:
    alg: str
    seed: str
    random: str
    public_key_sha256: str
    signature_sha256: str


KNOWN_ANSWERS = (
    KnownAnswer(
        alg="uov-r3-Ip-pkc-skc",
        seed="1951a9fa3eeb8b2d25af2974131cc941cac49670d0e1164e57d993954dcb6efd",
        random="37a4039d3ce101711435bbfcce287664",
        public_key_sha256="931a53ce8268448793c4550a68fc81d7f842043cfaa583bb6ad07de7dca2f8b7",
        signature_sha256="92d0562ac096083010704eda848fc08222c380e532d5fda36362e08cd900dc45",
    ),
    KnownAnswer(
        alg="mayo-r3-1",
        seed="748661b1ecbe36b3bd86f104110b3fd53e99e0d972c7e776",
        random="f112807cbdeb73cb2a9911271255c0803740ac73415cadb9",
        public_key_sha256="44bb3046843b84ca053d7d8f6424fdf8aa797f00cc0e3eff30893c33e48e107b",
        signature_sha256="04f10b31176bb25f32c6e6540aaac96d1de9d5d3347326a921dd77473ed13157",
    ),
)


def run(device: Device) -> list[str]:
    for answer in KNOWN_ANSWERS:
        pair = device.keygen(answer.alg, seed=bytes.fromhex(answer.seed))
        _expect(pair.public.fingerprint == answer.public_key_sha256, answer, "key generation")
        signature = device.sign(pair.secret, b"", random=bytes.fromhex(answer.random))
        _expect(hashlib.sha256(signature).hexdigest() == answer.signature_sha256, answer, "signing")
        _expect(device.verify(pair.public, b"", signature), answer, "verification")
        _expect(not device.verify(pair.public, b"?", signature), answer, "rejection")
    return [answer.alg for answer in KNOWN_ANSWERS]


def _expect(passed: bool, answer: KnownAnswer, step: str) -> None:
    if not passed:
        raise FaultError(f"the self-test failed: {answer.alg} {step}")
