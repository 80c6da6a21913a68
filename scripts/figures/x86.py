"""Time libcruet beside liboqs, and write the report and the manual's figures for x86."""

import json
import platform
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict
from math import ceil
from pathlib import Path
from statistics import geometric_mean

import click

from cruet import CruetError, find_algorithm, paths
from cruet.crypto import library
from cruet.crypto.context import backends
from libcruet.bench.peer import OPS, ROUND_2, UOV_SETS, Row, measure
from scripts import markdown

MANUAL = paths.ROOT / "docs" / "performance-x86.md"

#: The instances whose workspaces the manual lists.
ROUND_3 = [
    *(f"uov-r3-{name}-pkc-skc" for name in UOV_SETS),
    *(f"mayo-r3-{name}" for name in "1235"),
]

README = """\
- **x86**, [measured](docs/performance-x86.md) on `{0}` against liboqs 0.13.0's round-2 AVX2 code,
  as geometric means: UOV makes keys {1:.1f} times as fast, verifies {3:.1f} times and signs from an
  expanded key {2:.1f} times, and MAYO runs {4:.1f} times as fast. UOV signs from a compact key
  {5:.0f} times as fast as that code's signer, which its authors have since replaced. Their round-3
  code is faster, and is not measured here.
"""


def _times(rows: Sequence[Row]) -> str:
    cells = {(row.alg, row.op): f"{row.ours_us:,.1f} ({row.speedup:.2f})" for row in rows}
    names = dict.fromkeys(row.alg for row in rows)
    lines = ([f"`{name}`", *(cells[name, op] for op in OPS)] for name in names)
    return markdown.table([f"instance, on `{rows[0].backend}`", *OPS], lines, range(1, 4))


def _summary(groups: dict[str, list[Row]]) -> str:
    lines = []
    for label, rows in groups.items():
        least = min(rows, key=lambda row: row.speedup)
        mean = geometric_mean(row.speedup for row in rows)
        lines.append([label, f"{mean:.2f}", f"{least.speedup:.2f}", f"`{least.alg}` {least.op}"])
    return markdown.table(["operations", "geometric mean", "least", "which"], lines, (1, 2))


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    found = dict(re.findall(r"(?m)^(model name|cpu family|model)\s*: (.*)", text))
    name = "{model name} (family {cpu family}, model {model})".format_map(found) if found else ""
    compiler = subprocess.check_output(["cc", "--version"], text=True).splitlines()[0]
    return (
        f"Processor: {name or platform.machine()}, whose fastest back end is `{backends()[0]}`.\n"
        f"Compiler: {compiler}.\n"
    )


def _workspaces() -> str:
    lib = library.load()
    kinds = (lib.CRUET_OP_KEYGEN, lib.CRUET_OP_SIGN, lib.CRUET_OP_VERIFY)
    lines = []
    for name in ROUND_3:
        sizes = (lib.cruet_workspace_size(find_algorithm(name).handle, kind) for kind in kinds)
        lines.append([f"`{name.removesuffix('-pkc-skc')}`", *(ceil(size / 1024) for size in sizes)])
    return markdown.table(["set", *OPS], lines, range(1, 4))


def _publish(name: str, text: str) -> None:
    print(text)
    markdown.publish(MANUAL, name, text)


def _measure_all(backend: str, seconds: float) -> list[Row]:
    rows = []
    for name in ROUND_2:
        print(f"Measuring {name}", file=sys.stderr)
        rows += measure(name, backend, seconds)
    return rows


def _write_report(backend: str, rows: Sequence[Row]) -> None:
    report = paths.BUILD / "report" / ("peer.json" if backend == "avx2" else f"peer-{backend}.json")
    report.parent.mkdir(parents=True, exist_ok=True)
    report.write_text(json.dumps(list(map(asdict, rows)), indent=1) + "\n")


def _publish_liboqs(rows: Sequence[Row]) -> None:
    uov = [row for row in rows if row.alg.startswith("uov")]
    compact = [row for row in uov if row.op == "sign" and row.alg.endswith("skc")]
    groups = {
        "UOV key generation": [row for row in uov if row.op == "keygen"],
        "UOV signing from an expanded key": [r for r in uov if r.op == "sign" and r not in compact],
        "UOV verification": [row for row in uov if row.op == "verify"],
        "MAYO": [row for row in rows if row not in uov],
        "UOV signing from a compact key": compact,
    }
    _publish("liboqs", f"{_times(rows)}\n{_summary(groups)}")
    means = (geometric_mean(row.speedup for row in group) for group in groups.values())
    markdown.publish(paths.ROOT / "README.md", "x86", README.format(rows[0].backend, *means))


@click.command()
@click.option("--backend", default="avx2", show_default=True, help="Ours, against liboqs.")
@click.option("--seconds", default=0.5, show_default=True, help="Time spent on each operation.")
def main(backend: str, seconds: float) -> None:
    """Time libcruet beside liboqs."""
    if backend not in backends():
        raise click.BadParameter(
            f"this processor has {', '.join(backends())}", param_hint="BACKEND"
        )
    try:
        rows = _measure_all(backend, seconds)
        _write_report(backend, rows)
        _publish_liboqs(rows)
        _publish("machine", _machine())
        markdown.publish(MANUAL.with_name("c-api.md"), "workspace", _workspaces())
    except CruetError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
