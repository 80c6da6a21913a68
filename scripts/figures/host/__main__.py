"""Time both hosts in turns, against one board: build/report/host.json, and docs/link.md."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from cruet import paths
from scripts import markdown
from scripts.figures.host import jobs
from scripts.figures.host.replay import replaying_board
from scripts.releases import environment_for, released_tree

PAGE = paths.ROOT / "docs" / "link.md"
BASELINE = "0.2.0"


def _microseconds(tree: Path, job: str, port: str, count: int, folder: Path) -> float:
    """A command's messages go to a file, as a terminal's speed is not the host's."""
    log = folder / "log"
    with log.open("wb") as messages:
        run = subprocess.run(
            [sys.executable, jobs.__file__, job, port, str(count)],
            cwd=folder,
            env=environment_for(tree),
            stdout=subprocess.PIPE,
            stderr=messages,
            text=True,
        )
    if run.returncode:
        sys.exit(f"{job} failed in {tree}:\n{log.read_text()[-2000:]}")
    seconds, package = run.stdout.split(maxsplit=1)
    if not package.startswith(str(tree / "sw_host")):
        sys.exit(f"Python took the package from {package.strip()}, and not from {tree}")
    return 10**6 * float(seconds)


def measure(count: int, rounds: int) -> Iterator[dict[str, Any]]:
    trees = released_tree(BASELINE), paths.ROOT
    with tempfile.TemporaryDirectory() as name, replaying_board() as port:
        folder = Path(name)
        jobs.prepare(folder, count)
        for job in jobs.JOBS:
            times = [
                [_microseconds(tree, job, port, count, folder) for tree in trees]
                for _ in range(rounds)
            ]
            yield {
                "job": job,
                "baseline_us": median(old for old, _ in times),
                "us": median(new for _, new in times),
                "ratio": median(new / old for old, new in times),
            }


def table(rows: list[dict[str, Any]]) -> str:
    formats = ("{job}", "{baseline_us:.0f}", "{us:.0f}", "{ratio:.2f}")
    lines = ([cell.format(**row) for cell in formats] for row in rows)
    return markdown.table(["job", f"{BASELINE}, µs", "now, µs", "ratio"], lines, numbers=(1, 2, 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=3000, help="in each batch")
    parser.add_argument("--rounds", type=int, default=5, help="of which the median is taken")
    arguments = parser.parse_args()
    rows = list(measure(arguments.messages, arguments.rounds))
    report = paths.BUILD / "report" / "host.json"
    report.parent.mkdir(parents=True, exist_ok=True)
    report.write_text(json.dumps(rows, indent=1) + "\n")
    print(table(rows), end="")
    markdown.publish(PAGE, "host", table(rows))


if __name__ == "__main__":
    main()
