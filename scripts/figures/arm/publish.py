"""Write a benchmark's report, and its table in the manual."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from cruet import paths
from scripts import markdown

MANUAL = paths.ROOT / "docs" / "arm.md"


def count(number: float) -> str:
    """Three significant digits, as in 547k or 11.4M."""
    rounded = float(f"{number:.3g}")
    return f"{rounded / 1e6:#.3g}".rstrip(".") + "M" if rounded >= 1e6 else f"{rounded / 1e3:g}k"


def write_report(name: str, rows: Sequence[Mapping[str, object]]) -> None:
    path = paths.BUILD / "report" / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(rows, indent=1) + "\n")


def write_table(name: str, text: str, page: Path = MANUAL) -> None:
    """Print the table, and put it between the page's comments `begin NAME` and `end NAME`."""
    print(text)
    markdown.publish(page, name, text)
