"""Measure the Cortex-M4 build: exact instruction counts and memory, and modelled cycles.

With no arguments this measures every row and rewrites build/report/m4.json and the manual's tables.
Given instances, it only prints where their cycles go.
"""

import argparse
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from cruet import CruetError, find_algorithm, paths
from scripts import markdown
from scripts.figures.arm import publish, rainbow, verifier
from sim.emulators.arm import workload
from sim.emulators.arm.builds import M4
from sim.emulators.arm.workload import MESSAGES, OPS, Cost

KB = 1024

HEADLINE = "uov-r2-Ip-pkc-skc"
README = """\
- **Cortex-M4**, [modelled](docs/arm.md): a bootloader's verifier fits 12 KB of flash. MAYO-1 is
  1.1 to 1.2 times as fast as pqm4's code under the same model, which reads up to 22% low.
  `{alg}` signs in {cycles} cycles with {memory} KB of RAM; the round-2 signer, since
  replaced, took {published} on a board (published).
"""


@dataclass(frozen=True)
class Row:
    """Cycles are for keygen, sign and verify. The manual says where published ones come from."""

    alg: str
    targets: tuple[float, float, float] | None = None
    published: tuple[float, float, float] | None = None
    memory_target: int | None = None


ROWS = (
    Row("uov-r2-Ip-classic", (125e6, 2.3e6, 0.75e6), (139e6, 2.48e6, 0.995e6), 16 * KB),
    Row("uov-r2-Is-classic", (175e6, 2.3e6, 0.62e6), (196e6, 2.37e6, 0.616e6), 16 * KB),
    Row("uov-r2-Ip-pkc-skc", (110e6, 16e6, 10.8e6), (175e6, 88.8e6, 11.5e6), 16 * KB),
    Row("uov-r2-Is-pkc-skc", (150e6, 21e6, 14.5e6), (296e6, 113.4e6, 16.0e6), 16 * KB),
    Row("mayo-r2-1", (10e6, 17.7e6, 11.5e6), (9.57e6, 16.86e6, 11.03e6), 96 * KB),
    Row("uov-r3-Ip-pkc-skc", memory_target=16 * KB),
    Row("mayo-r3-1", memory_target=96 * KB),
)

#: Only the memory of these is reported.
LARGE = ("uov-r3-III-pkc-skc", "uov-r3-V-pkc-skc", "mayo-r3-3", "mayo-r3-5")


def misses(row: Row, costs: Mapping[str, Cost]) -> list[str]:
    found = []
    for index, op in enumerate(OPS):
        cost = costs[op]
        if row.targets and cost.cycles > row.targets[index]:
            found.append(f"{row.alg} {op}: {cost.cycles} cycles, over {row.targets[index]:.0f}")
        if row.memory_target and cost.memory_bytes > row.memory_target:
            found.append(f"{row.alg} {op}: {cost.memory_bytes} bytes, over {row.memory_target}")
    return found


def _kilobytes(size: int) -> str:
    return f"{size / KB:.1f}"


def _report(alg: str, op: str, cost: Cost) -> dict[str, object]:
    return {
        "alg": alg,
        "op": op,
        "instructions": cost.instructions,
        "modelled_cycles": cost.cycles,
        "stack_bytes": cost.memory_bytes,
    }


def _cycles_line(row: Row, costs: Mapping[str, Cost]) -> list[str]:
    cells = [publish.count(costs[op].cycles) for op in OPS]
    for index, published in enumerate(row.published or ()):
        cells[index] += f" ({publish.count(published)})"
    return [row.alg, *cells, " / ".join(_kilobytes(costs[op].memory_bytes) for op in OPS)]


def _memory_line(alg: str) -> list[str]:
    costs = workload.measure(M4, alg, 1)
    sizes = [*(costs[op].memory_bytes for op in OPS), find_algorithm(alg).public_key_bytes]
    return [alg, *map(_kilobytes, sizes)]


def _publish_headline(row: Row, cost: Cost) -> None:
    assert row.published
    cycles, published = map(publish.count, (cost.cycles, row.published[OPS.index("sign")]))
    memory = _kilobytes(cost.memory_bytes)
    text = README.format(alg=row.alg, cycles=cycles, memory=memory, published=published)
    publish.write_table("cortex-m4", text, paths.ROOT / "README.md")


def _benchmark() -> list[str]:
    measured = {}
    for row in ROWS:
        print(f"Measuring {row.alg}", file=sys.stderr)
        measured[row] = workload.measure(M4, row.alg, MESSAGES)
    report = [_report(row.alg, op, costs[op]) for row, costs in measured.items() for op in OPS]
    rainbow_costs = rainbow.benchmark()
    report += [_report(alg, op, cost) for (alg, op), cost in rainbow_costs.items()]
    publish.write_report("m4", report)

    header = ["instance", *(f"{op}, modelled cycles" for op in OPS), "stack and workspace, KB"]
    publish.write_table("m4", markdown.table(header, map(_cycles_line, ROWS, measured.values())))
    header = ["instance", *(f"{op}, KB" for op in OPS), "public key, KB"]
    publish.write_table("m4-large", markdown.table(header, map(_memory_line, LARGE)))
    headline = next(row for row in ROWS if row.alg == HEADLINE)
    _publish_headline(headline, measured[headline]["sign"])
    verifier.benchmark()
    missed = [miss for row, costs in measured.items() for miss in misses(row, costs)]
    return missed + rainbow.misses(rainbow_costs)


def _profile(alg: str) -> None:
    for op, cost in workload.measure(M4, find_algorithm(alg).name, 1).items():
        print(f"{alg} {op}: {cost.cycles} modelled cycles, {cost.memory_bytes} bytes")
        for function, cycles in cost.profile.most_common(8):
            print(f"{cycles:12}  {function}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instances", nargs="*")
    instances = parser.parse_args().instances
    try:
        for alg in instances:
            _profile(alg)
        if not instances and (missed := _benchmark()):
            sys.exit("Targets missed:\n" + "\n".join(missed))
    except CruetError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
