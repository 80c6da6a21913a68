"""Time libcruet beside liboqs, and write build/report/peer.json."""

import json
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict

import click

from cruet import library, paths, tools
from cruet.cache import cached_build, files_under

from . import liboqs

PROGRAM = Path(__file__).with_suffix(".c")
NOISE = 0.03


class Row(TypedDict):
    alg: str
    op: str
    backend: str
    ours_us: float
    peer_us: float
    turns: int


def instances() -> list[str]:
    """What liboqs 0.13.0 has."""
    forms = ("classic", "pkc", "pkc-skc")
    uov = [f"uov-r2-{name}-{form}" for name in ("Ip", "Is", "III", "V") for form in forms]
    return [*uov, *(f"mayo-r2-{name}" for name in "1235")]


def _build(folder: Path) -> None:
    """Both libraries are CMake Release builds by the default compiler."""
    log, peer = folder / "build.log", liboqs.native()
    tools.run(["cmake", "-S", library.SOURCE, "-B", folder, "-DCMAKE_BUILD_TYPE=Release"], log)
    tools.run(["cmake", "--build", folder, "--target", "cruet_static"], log)
    includes = [f"-I{root / 'include'}" for root in (library.SOURCE, peer)]
    archives = [folder / "libcruet.a", peer / "lib" / "liboqs.a"]
    tools.run(["cc", "-O2", "-pthread", *includes, PROGRAM, *archives, "-o", folder / "peer"], log)


def measure(backend: str, seconds: float, names: Sequence[str]) -> Iterator[Row]:
    sources = [PROGRAM, *files_under(library.SOURCE / "include", library.SOURCE / "src")]
    program = cached_build("peer", sources, _build, incremental=True) / "peer"
    for name in names:
        output = subprocess.check_output([str(program), backend, str(seconds), name])
        yield from map(json.loads, output.splitlines())


def speedup(row: Row) -> float:
    return row["peer_us"] / row["ours_us"]


def summary(rows: Sequence[Row]) -> Iterator[tuple[str, float, float]]:
    """Each goal, with the speed-up measured and the one wanted."""
    uov = [row for row in rows if row["alg"].startswith("uov")]
    keygen = [row for row in uov if row["op"] == "keygen" and "-Is-" not in row["alg"]]
    compact = [row for row in uov if row["op"] == "sign" and row["alg"].endswith("skc")]
    others = [row for row in uov if row not in keygen + compact]
    mayo = [row for row in rows if row not in uov]
    yield "UOV, any operation, least", min(map(speedup, uov)), 1 - NOISE
    yield "UOV key generation over GF(256), least", min(map(speedup, keygen)), 1.5
    yield "UOV signing from a compact key, least", min(map(speedup, compact)), 5
    yield "UOV, the rest, geometric mean", statistics.geometric_mean(map(speedup, others)), 1.2
    yield "MAYO, any operation, least", min(map(speedup, mayo)), 1 - NOISE


@click.command()
@click.option("--backend", default="avx2", show_default=True, help="libcruet's back end.")
@click.option("--seconds", default=1.0, show_default=True, help="Time spent on each operation.")
def main(backend: str, seconds: float) -> None:
    """Time libcruet beside liboqs."""
    rows = []
    print(f"{'instance':20}{'':8}{backend + ' us':>12}{'liboqs us':>12}{'speed-up':>10}")
    for row in measure(backend, seconds, instances()):
        rows.append(row)
        times = f"{row['ours_us']:12.1f}{row['peer_us']:12.1f}"
        print(f"{row['alg']:20}{row['op']:8}{times}{speedup(row):10.2f}")
    for goal, measured, wanted in summary(rows):
        print(f"{goal}: {measured:.2f} ({'meets' if measured >= wanted else 'MISSES'} {wanted})")
    name = "peer.json" if backend == "avx2" else f"peer-{backend}.json"
    report = paths.BUILD / "report" / name
    report.parent.mkdir(exist_ok=True)
    report.write_text(json.dumps(rows, indent=1) + "\n")


if __name__ == "__main__":
    main()
