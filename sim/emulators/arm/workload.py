"""The seeded work that every Arm figure is a mean over."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from cruet import find_algorithm
from sim.emulators.arm import emulate
from sim.emulators.arm.builds import Target
from sim.emulators.arm.job import Op, Reply, Request

OPS = ("keygen", "sign", "verify")
MESSAGES = 100
MESSAGE_BYTES = 32


@dataclass(frozen=True)
class Cost:
    instructions: int
    cycles: int
    memory_bytes: int  #: the most stack and workspace that any run took
    profile: Counter[str]  #: summed over the runs
    outputs: list[bytes]


def seeded(label: str, length: int) -> bytes:
    return hashlib.shake_256(label.encode()).digest(length)


def seeded_messages(count: int) -> list[bytes]:
    return [seeded(f"message {index}", MESSAGE_BYTES) for index in range(count)]


def measure(
    target: Target, alg: str, messages: int, server: Path | None = None, alias: str | None = None
) -> dict[str, Cost]:
    """Make one key, then sign and verify. Another library's `server` knows `alg` by `alias`."""
    sizes, name = find_algorithm(alg), alias or alg
    seed = seeded("key", sizes.keygen_random_bytes)
    generated = emulate.measure(target, [Request(Op.KEYGEN, name, random=seed)], server)
    keys = generated[0][0]

    texts = seeded_messages(messages)
    salts = [seeded(f"salt {index}", sizes.sign_random_bytes) for index in range(messages)]
    requests = [
        Request(Op.SIGN, name, keys.secret_key, text, salt)
        for text, salt in zip(texts, salts, strict=True)
    ]
    signed = emulate.measure(target, requests, server)
    requests = [
        Request(Op.VERIFY, name, keys.public_key, text, signature=reply.signature)
        for text, (reply, _) in zip(texts, signed, strict=True)
    ]
    verified = emulate.measure(target, requests, server)
    return dict(zip(OPS, map(summarise, (generated, signed, verified)), strict=True))


def summarise(runs: Sequence[tuple[Reply, emulate.Reading]]) -> Cost:
    replies, readings = zip(*runs, strict=True)
    return Cost(
        instructions=round(mean(each.instructions for each in readings)),
        cycles=round(mean(each.cycles for each in readings)),
        memory_bytes=max(each.stack_bytes + each.workspace_bytes for each in replies),
        profile=sum((Counter(each.profile) for each in readings), Counter()),
        outputs=[each.public_key + each.secret_key + each.signature for each in replies],
    )
