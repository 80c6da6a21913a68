"""docs/cycles.svg: each published figure, and how far below it Cruet's is."""

from matplotlib import rc_context
from matplotlib.figure import Figure

from cruet import find_algorithm, paths
from cruet.hdl.builds import find_build
from scripts.report.floors import floor
from scripts.report.rows import OPERATIONS, Results, rows

PICTURE = paths.ROOT / "docs" / "cycles.svg"

_OURS, _THEIRS = "#0b6e4f", "#8d8d8d"
_TITLES = {"keygen": "Key generation", "sign": "Signing", "verify": "Verification"}


def draw(results: Results) -> Figure:
    compared = [row for row in rows() if row.published]
    places = range(len(compared))
    figure = Figure(figsize=(11, 4.8), layout="constrained")
    panels = figure.subplots(1, len(OPERATIONS), sharey=True)
    for panel, op in zip(panels, OPERATIONS, strict=True):
        ours = [results[row.alg, row.build, op]["cycles"] for row in compared]
        theirs = [row.published[op] for row in compared]
        floors = [floor(find_algorithm(row.alg), find_build(row.build), op) for row in compared]
        panel.hlines(places, ours, theirs, color="#d4d4d4", linewidth=2, zorder=1)
        panel.scatter(ours, places, color=_OURS, label="Cruet, simulated", zorder=2)
        panel.scatter(theirs, places, color=_THEIRS, label="published", zorder=2)
        panel.scatter(floors, places, color="black", marker="|", label="floor", zorder=3)
        for place, fast, slow in zip(places, ours, theirs, strict=True):
            ratio = f"{slow / fast:.{0 if slow >= 10 * fast else 1}f}\N{MULTIPLICATION SIGN}"
            panel.text(1.3 * max(fast, slow), place, ratio, va="center", color=_OURS, size=9)
        panel.set(xscale="log", xlabel="cycles", title=_TITLES[op], xlim=(None, 5 * max(theirs)))
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(places, [f"{row.alg} on {row.build}" for row in compared])
    panels[0].invert_yaxis()
    legend = panels[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=3, frameon=False)
    return figure


def update_picture(results: Results) -> None:
    with rc_context({"svg.hashsalt": "cruet", "svg.fonttype": "none"}):  # the same bytes every time
        draw(results).savefig(PICTURE, metadata={"Date": None, "Creator": None})
