"""Run the hardware's tests with Verilator's coverage on, and report it for each RTL file."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from cruet import paths
from cruet.hdl.builds import core_sources
from scripts import markdown

TESTS = ["sim/benches", "--ignore=sim/benches/test_board.py", "-m", "not slow"]
KINDS = ("line", "toggle")

#: File, kind, line, and what Verilator calls it. Instances and builds share a point.
Point = tuple[str, str, int, str]


def read_points(files: Iterable[Path]) -> Counter[Point]:
    """How often each point of the core's sources was hit."""
    names = {source.name for source in core_sources()}
    hits: Counter[Point] = Counter()
    for file in files:
        for keys, count in re.findall(r"(?m)^C '(.*)' (\d+)$", file.read_text()):
            key = dict(pair.split("\x02") for pair in keys.split("\x01")[1:])
            if (name := Path(key["f"]).name) in names:
                kind = "toggle" if key["t"] == "toggle" else "line"
                hits[name, kind, int(key["l"]), f"{key['n']} {key['o']}"] += int(count)
    return hits


def tally(hits: Counter[Point], file: str | None = None) -> dict[str, dict[str, int]]:
    totals = {kind: {"hit": 0, "points": 0} for kind in KINDS}
    for (name, kind, *_), count in hits.items():
        if file in (None, name):
            totals[kind]["points"] += 1
            totals[kind]["hit"] += count > 0
    return totals


def table(totals: dict[str, dict[str, int]]) -> str:
    rows = (
        [kind, f"{n['hit']:,}", f"{n['points']:,}", f"{n['hit'] / n['points']:.1%}"]
        for kind, n in totals.items()
    )
    return markdown.table(["the core's RTL", "hit", "points", "share"], rows, numbers=(1, 2, 3))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.figures.coverage", description=__doc__)
    parser.add_argument("tests", nargs="*", default=TESTS, help="arguments for pytest, after --")
    folder = paths.BUILD / "coverage"
    tests = parser.parse_args().tests
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    environment = os.environ | {"CRUET_COVERAGE": str(folder)}
    pytest = [sys.executable, "-m", "pytest", "-n", "auto", *tests]
    status = subprocess.call(pytest, cwd=paths.ROOT, env=environment)

    hits = read_points(folder.glob("*.dat"))
    report = {name: tally(hits, name) for name in sorted({name for name, *_ in hits})}
    report["all"] = tally(hits)
    for name, totals in report.items():
        figures = (f"{kind} {n['hit']:6} of {n['points']:<6}" for kind, n in totals.items())
        print(f"{name:28}", *figures)
    (paths.BUILD / "report").mkdir(exist_ok=True)
    (paths.BUILD / "report/coverage.json").write_text(json.dumps(report, indent=1) + "\n")
    missed = sorted(point for point, count in hits.items() if not count)
    lines = (f"{name}:{line}: {kind} {what}\n" for name, kind, line, what in missed)
    (folder / "missed.txt").write_text("".join(lines))
    print(f"The points never hit are in {folder / 'missed.txt'}")
    if tests == TESTS and not status:
        markdown.publish(paths.ROOT / "docs/hardware-checks.md", "coverage", table(report["all"]))
    sys.exit(status)


if __name__ == "__main__":
    main()
