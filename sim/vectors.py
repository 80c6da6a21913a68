"""The test vectors of testdata/vectors."""

import functools
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cruet import Device, KeyPair, open_device, paths
from cruet.figures.compare import first_difference

FOLDER = paths.ROOT / "testdata" / "vectors"
INTEROP = paths.ROOT / "testdata" / "interop"


@dataclass(frozen=True)
class Case:
    alg: str
    seed: bytes
    message: bytes
    random: bytes
    signature: bytes
    attempts: int
    public_key_sha256: str
    secret_key_sha256: str
    tags: tuple[str, ...]


def names(pattern: str = "*") -> list[str]:
    return sorted(path.stem for path in FOLDER.glob(f"{pattern}.json"))


@functools.cache
def cases(alg: str) -> list[Case]:
    return [
        _case(alg, fields) for fields in json.loads((FOLDER / f"{alg}.json").read_text())["cases"]
    ]


def hardest(alg: str) -> Case:
    """The retry case, or failing that the last."""
    return next((case for case in cases(alg) if case.attempts > 1), cases(alg)[-1])


def check_cases(device: Device, chosen: Iterable[Case]) -> None:
    """Generate, sign and verify each case on the device."""
    pair = seed = None
    for case in chosen:
        if pair is None or case.seed != seed:
            seed = case.seed
            pair = device.keygen(case.alg, seed=seed, allow_broken=True)
        assert pair.public.fingerprint == case.public_key_sha256, _wrong_key(case, pair, "public")
        digest = hashlib.sha256(pair.secret.data).hexdigest()
        assert digest == case.secret_key_sha256, _wrong_key(case, pair, "secret")
        # Verifying first takes the generated key off the chip, so that signing has to load it.
        assert device.verify(pair.public, case.message, case.signature)
        signature = device.sign(pair.secret, case.message, random=case.random, allow_broken=True)
        wrong = first_difference(signature, case.signature)
        assert not wrong, f"{case.alg} signature: {wrong}"
        assert device.last_report.attempts == case.attempts


def _wrong_key(case: Case, pair: KeyPair, half: str) -> str:
    """A vector holds only a key's hash, so libcruet's key shows where the two part."""
    ours = open_device("cpu").keygen(case.alg, seed=case.seed, allow_broken=True)
    wrong = first_difference(getattr(pair, half).data, getattr(ours, half).data)
    return f"{case.alg} {half} key: {wrong or 'libcruet makes the same wrong key'}"


def _case(alg: str, fields: dict[str, Any]) -> Case:
    return Case(
        alg=alg,
        seed=bytes.fromhex("".join(fields["keygen_random"])),
        message=bytes.fromhex(fields["message"]),
        random=bytes.fromhex("".join(fields["sign_random"])),
        signature=bytes.fromhex(fields["signature"]),
        attempts=fields["attempts"],
        public_key_sha256=fields["pk_sha256"],
        secret_key_sha256=fields["sk_sha256"],
        tags=tuple(fields["tags"]),
    )
