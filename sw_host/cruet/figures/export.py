"""Measurements as CSV or LaTeX, with area and the published designs beside them."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

from cruet.errors import UsageError
from cruet.figures.areas import area_of
from cruet.figures.published import fastest, leanest
from cruet.hdl.builds import find_build

#: The fields of a report, as `cruet bench --json` prints them.
Entry = Mapping[str, Any]

_ALWAYS = [
    *("alg", "op", "build", "cycles", "streamed", "lut", "bram36", "lut_cycles"),
    *("published_cycles", "published_design"),
    *("published_lut", "published_lut_cycles", "published_lut_design"),
    "check_cycles",
]
_IF_MEASURED = ["floor", "device", "seconds", "board_seconds", "board_per_second"]

_LATEX_HEADINGS = {
    "alg": "instance",
    "op": "operation",
    "build": "build",
    "cycles": "cycles",
    "check_cycles": "check",
    "lut": "LUTs",
    "lut_cycles": "LUTs x cycles",
    "published_cycles": "published cycles",
    "published_lut_cycles": "published LUTs x cycles",
}
_TIME_HEADINGS = {"device": "device", "seconds": "seconds"}
_LATEX_NOTE = """\
% Cycles are the core's own count. LUTs are the core's, synthesised with Yosys. Each published
% figure is the best known for that column; the CSV form names its design.
"""


def compared(entry: Entry) -> dict[str, Any]:
    """The entry with its build's area, and the best that is published for its operation."""
    row = dict(entry)
    if "cycles" not in entry:
        return row
    if core := _core_area(entry["build"]):
        row |= {"lut": core["lut"], "bram36": core["bram36"]}
        row["lut_cycles"] = core["lut"] * entry["cycles"]
    if best := fastest(entry["alg"], entry["op"]):
        row |= {"published_cycles": best.cycles, "published_design": best.design}
    if best := leanest(entry["alg"], entry["op"]):
        row |= {"published_lut": best.lut, "published_lut_cycles": best.lut_cycles}
        row["published_lut_design"] = f"{best.design} ({best.tool})"
    return row


def _core_area(build: str) -> dict[str, Any] | None:
    try:
        area = area_of(find_build(build))
    except UsageError:  # a board can hold a build that this copy does not know
        return None
    return area["core"] if area else None


def as_csv(entries: Sequence[Entry]) -> str:
    """A figure that is not known is an empty field."""
    columns = _ALWAYS + [name for name in _IF_MEASURED if any(name in each for each in entries)]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(map(compared, entries))
    return text.getvalue()


def as_latex(entries: Sequence[Entry]) -> str:
    """A `tabular` that needs no package, of the columns that have any figure."""
    rows = [compared(entry) for entry in entries]
    headings = _LATEX_HEADINGS | ({} if any("cycles" in row for row in rows) else _TIME_HEADINGS)
    names = [name for name in headings if any(name in row for row in rows)]
    table = tabulate(
        [[row.get(name) for name in names] for row in rows],
        [headings[name] for name in names],
        tablefmt="latex",
        intfmt=",",
        floatfmt=".3g",
    )
    return _LATEX_NOTE * ("cycles" in names) + table.replace(" x ", r" $\times$ ") + "\n"
