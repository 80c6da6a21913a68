"""The generated parts of docs/performance.md and of the README."""

import json
from collections.abc import Iterable, Iterator, Sequence

from cruet import find_algorithm, paths
from cruet.hdl.builds import all_builds, find_build
from scripts.report.floors import floor
from scripts.report.rows import OPERATIONS, Results, rows

PAGE = paths.ROOT / "docs" / "performance.md"
README = paths.ROOT / "README.md"

_STREAMED = " †"


def update_page(results: Results) -> None:
    text = PAGE.read_text()
    tables = {
        "uov": _comparison(results, "uov"),
        "mayo": _comparison(results, "mayo"),
        "phases": _phases(results),
        "area": _area(text),
    }
    for name, table in tables.items():
        text = fill(text, name, table)
    PAGE.write_text(text)


def update_readme(results: Results) -> None:
    README.write_text(fill(README.read_text(), "headline", headline(results)))


def headline(results: Results) -> str:
    lines = []
    for row in (row for row in rows() if row.headline):
        counts = ((results[row.alg, row.build, op]["cycles"], op) for op in OPERATIONS)
        cells = (f"**{cycles:,}** ({row.published[op]:,})" for cycles, op in counts)
        lines.append([f"`{row.alg}`", f"`{row.build}`", *cells])
    return _markdown(["instance", "build", *OPERATIONS], lines, text_columns=2)


def fill(page: str, name: str, table: str) -> str:
    """Put the table between its two marker comments."""
    start = page.index(f"<!-- {name} -->\n") + len(f"<!-- {name} -->\n")
    return page[:start] + table + page[page.index("<!-- end -->", start) :]


def misses(results: Results) -> Iterator[str]:
    for row in rows():
        for op, target in row.target.items():
            if (cycles := results[row.alg, row.build, op]["cycles"]) > target:
                yield f"{row.alg} {op} on {row.build}: {cycles:,} cycles, target {target:,}"


def _comparison(results: Results, scheme: str) -> str:
    default = find_build().name
    heading = ["instance", "build", "operation", "cycles", "floor", "target", "published"]
    heading += ["speed-up", f"on `{default}`"] + ["round 3"] * (scheme == "uov")

    def count(alg: str, build: str, op: str) -> str:
        entry = results[alg, build, op]
        return f"{entry['cycles']:,}{_STREAMED * entry['streamed']}"

    lines = []
    for row in (row for row in rows() if row.alg.startswith(scheme)):
        for op in OPERATIONS:
            cycles = results[row.alg, row.build, op]["cycles"]
            target, published = row.target.get(op), row.published.get(op)
            line = [
                *([f"`{row.alg}`", f"`{row.build}`"] if op == OPERATIONS[0] else ["", ""]),
                op,
                f"**{count(row.alg, row.build, op)}**",
                f"{floor(find_algorithm(row.alg), find_build(row.build), op):,}",
                f"{target:,} {'met' if cycles <= target else '**missed**'}" if target else "",
                f"{published:,}" if published else "",
                f"{published / cycles:.1f}" if published else "",
                count(row.alg, default, op),
                count(row.in_round_3, row.build, op),
            ]
            lines.append(line[: len(heading)])
    return _markdown(heading, lines, text_columns=3)


def _phases(results: Results) -> str:
    lines = []
    for alg in ("uov-r3-Ip-pkc-skc", "uov-r3-Ip-classic", "mayo-r3-1"):
        for op in OPERATIONS:
            entry = results[alg, find_build().name, op]
            phases = [f"{cycles:,}" for cycles in entry["phases"].values()]
            shares = [f"{share:.0%}" for share in entry["utilisation"].values()]
            outside = entry.get("load_cycles", 0) + entry.get("export_cycles", 0)
            lines.append([f"`{alg}`" * (op == OPERATIONS[0]), op, *phases, *shares, f"{outside:,}"])
    heading = [
        "instance",
        "operation",
        *entry["phases"],
        "array used",
        "AES used",
        "load or export",
    ]
    return _markdown(heading, lines, text_columns=2)


def _area(page: str) -> str:
    """A build that has not been synthesised in this checkout keeps the row that the page has."""
    columns = {
        "core LUTs": ("core", "lut"),
        "SoC LUTs": ("soc", "lut"),
        "flip-flops": ("soc", "ff"),
        "BRAM36": ("soc", "bram36"),
        "DSPs": ("soc", "dsp"),
        "core delay, ns": ("core", "logic_ns"),
        "SoC delay, ns": ("soc", "logic_ns"),
    }
    lines = []
    for name, build in all_builds().items():
        identity = [f"`{name}`", build.device.upper()]
        report = paths.BUILD / "report" / f"synth-{name}.json"
        if report.exists():
            parts = json.loads(report.read_text())
            figures = (parts[part][figure] for part, figure in columns.values())
            lines.append([*identity, *(f"{round(each, 2):,g}" for each in figures)])
        else:
            rows_of_page = (line.strip("| ").split(" | ") for line in page.splitlines())
            lines += [cells for cells in rows_of_page if cells[:2] == identity]
    return _markdown(["build", "FPGA", *columns], lines, text_columns=2)


def _markdown(heading: Sequence[str], lines: Iterable[Sequence[str]], text_columns: int) -> str:
    rule = ["---"] * text_columns + ["---:"] * (len(heading) - text_columns)
    return "".join(f"| {' | '.join(line)} |\n" for line in (heading, rule, *lines))
