"""Rainbow's part of the Cortex-M4 benchmark, beside the figures of "Rainbow on Cortex-M4"."""

import struct
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cruet import find_algorithm, paths
from scripts import markdown
from scripts.figures.arm import publish
from sim.emulators.arm import builds, emulate, workload
from sim.emulators.arm.builds import GUEST, M4
from sim.emulators.arm.job import Op, Request
from sim.emulators.arm.workload import MESSAGES, Cost

MANUAL = paths.ROOT / "docs" / "rainbow.md"
CLASSIC, CIRCUMZENITHAL, COMPRESSED = (
    f"rainbow-I-{variant}" for variant in ("classic", "circumzenithal", "compressed")
)

#: The paper's cycles and bytes of stack. It counts preparing as part of key generation.
PUBLISHED: dict[tuple[str, str], tuple[int, int | None]] = {
    (CLASSIC, "keygen"): (98_431_000, 40_696),
    (CLASSIC, "sign"): (957_000, 4_052),
    (CLASSIC, "verify"): (239_000, 812),
    (CLASSIC, "prepare"): (260_000, None),
    (CLASSIC, "sign-prepared"): (770_000, None),
    (CIRCUMZENITHAL, "keygen"): (107_639_000, 142_304),
    (CIRCUMZENITHAL, "sign"): (955_000, 4_052),
    (CIRCUMZENITHAL, "verify"): (12_903_000, 20_156),
    (CIRCUMZENITHAL, "prepare"): (260_000, None),
    (CIRCUMZENITHAL, "sign-prepared"): (769_000, None),
    (COMPRESSED, "keygen"): (107_711_000, 245_976),
    (COMPRESSED, "sign"): (56_643_000, 224_240),
    (COMPRESSED, "verify"): (12_903_000, 20_156),
}
PUBLISHED_MULTIPLICATIONS = {"tower": 32, "direct": 27}

#: These of the classic variant may take at most this much longer than the paper's.
TARGETED, MARGIN = ("keygen", "sign", "sign-prepared", "verify"), 1.05

_SCALARS = range(16)
_PLANES = struct.Struct("<4I")


@dataclass(frozen=True)
class Product:
    planes: tuple[int, ...]
    instructions: int
    cycles: int


def multiply(total: Sequence[int], cell: Sequence[int]) -> dict[str, list[Product]]:
    """For each form of GF(16) and each scalar: total + scalar * cell, and what it alone cost."""
    inputs = [GUEST / "gf16_multiply.c", GUEST / "gf16_multiply.S", builds.library(M4)]
    program = builds.guest(M4, "gf16-multiply", inputs)
    job = _PLANES.pack(*total) + _PLANES.pack(*cell)
    reply, readings = emulate.execute(M4, program, job, metered=True)
    runs, overhead = zip(_PLANES.iter_unpack(reply), readings, strict=True), readings[-1]
    products = [
        Product(planes, each.instructions - overhead.instructions, each.cycles - overhead.cycles)
        for planes, each in runs
    ]
    return {
        form: products[index * len(_SCALARS) :][: len(_SCALARS)]
        for index, form in enumerate(PUBLISHED_MULTIPLICATIONS)
    }


def measure(alg: str, messages: int) -> dict[str, Cost]:
    costs = workload.measure(M4, alg, messages)
    if (alg, "prepare") in PUBLISHED:
        secret_key = costs["keygen"].outputs[0][find_algorithm(alg).public_key_bytes :]
        prepared = emulate.measure(M4, [Request(Op.PREPARE_KEY, alg, secret_key)])
        key = prepared[0][0].secret_key
        texts = workload.seeded_messages(messages)
        requests = [Request(Op.SIGN_PREPARED, alg, key, text) for text in texts]
        costs["prepare"] = workload.summarise(prepared)
        costs["sign-prepared"] = workload.summarise(emulate.measure(M4, requests))
    return costs


def misses(costs: Mapping[tuple[str, str], Cost]) -> list[str]:
    limits = {op: PUBLISHED[CLASSIC, op][0] * MARGIN for op in TARGETED}
    return [
        f"{CLASSIC} {op}: {costs[CLASSIC, op].cycles} cycles, over {limit:.0f}"
        for op, limit in limits.items()
        if costs[CLASSIC, op].cycles > limit
    ]


def _line(alg: str, op: str, cost: Cost) -> list[str]:
    cycles, stack = PUBLISHED[alg, op]
    sizes = [f"{size:,}" if size else "" for size in (cost.memory_bytes, stack)]
    return [alg, op, publish.count(cost.cycles), publish.count(cycles), *sizes]


def benchmark() -> dict[tuple[str, str], Cost]:
    """Measure every row, and rewrite the manual's tables."""
    costs: dict[tuple[str, str], Cost] = {}
    for alg in (CLASSIC, CIRCUMZENITHAL, COMPRESSED):
        print(f"Measuring {alg}", file=sys.stderr)
        costs |= {(alg, op): cost for op, cost in measure(alg, MESSAGES).items()}
    header = ["instance", "operation", "modelled cycles", "published cycles"]
    header += ["stack and workspace, bytes", "published stack, bytes"]
    lines = [_line(alg, op, cost) for (alg, op), cost in costs.items()]
    publish.write_table("m4", markdown.table(header, lines), MANUAL)

    lines = []
    for form, products in multiply([0] * 4, [0] * 4).items():
        slowest = max(products, key=lambda product: product.cycles)
        costs[CLASSIC, f"multiply-{form}"] = Cost(
            slowest.instructions, slowest.cycles, 0, Counter(), []
        )
        lines.append([form, str(slowest.cycles), str(PUBLISHED_MULTIPLICATIONS[form])])
    header = ["GF(16)", "modelled cycles", "published cycles"]
    publish.write_table("multiply", markdown.table(header, lines), MANUAL)
    return costs
