"""Draw how busy the array, AES and SHAKE are over one operation."""

import io
from math import ceil

from matplotlib import rc_context
from matplotlib.figure import Figure

from cruet.hdl.registers import register_map
from cruet.sim.activity import UNITS, Activity

_COLUMNS = 400
_PHASE_COLOURS = {
    "CONTROL": "#b5b5b5",
    "HASH": "#cc79a7",
    "EXPANSION": "#e69f00",
    "ARRAY": "#0b6e4f",
    "SOLVER": "#56b4e9",
}
_UNIT_COLOURS = [_PHASE_COLOURS[phase] for phase in ("ARRAY", "EXPANSION", "HASH")]


def draw(activity: Activity, format: str) -> bytes:
    """The picture, in a format that matplotlib writes."""
    cycles, report = activity.cycles, activity.report
    width = ceil(len(cycles) / _COLUMNS)
    edges = [*range(0, len(cycles), width), len(cycles)]
    columns = [cycles[start : start + width] for start in edges[:-1]]

    figure = Figure(figsize=(11, 4.2), layout="constrained")
    *unit_panels, phase_panel = panels = figure.subplots(len(UNITS) + 1, sharex=True)
    for unit, panel in enumerate(unit_panels):
        shares = [sum(cycle.working[unit] for cycle in each) / len(each) for each in columns]
        panel.stairs(shares, edges, fill=True, color=_UNIT_COLOURS[unit])
        overall = sum(cycle.working[unit] for cycle in cycles) / len(cycles)
        panel.set_ylabel(f"{UNITS[unit]}\n{overall:.0%} busy", rotation=0, ha="right", va="center")

    below = [0.0] * len(columns)
    for name, colour in _PHASE_COLOURS.items():
        phase = register_map().enums["phase"][name]
        shares = [sum(cycle.phase == phase for cycle in each) / len(each) for each in columns]
        above = [low + share for low, share in zip(below, shares, strict=True)]
        phase_panel.stairs(
            above, edges, baseline=below, fill=True, color=colour, label=name.lower()
        )
        below = above
    phase_panel.set_ylabel("phase", rotation=0, ha="right", va="center")
    phase_panel.set_xlabel("cycle")

    for panel in panels:
        panel.set(xlim=(0, len(cycles)), ylim=(0, 1), yticks=[])
    figure.legend(loc="outside lower center", ncols=len(_PHASE_COLOURS), frameon=False)
    title = f"{report.alg} {report.op} on {report.build}: {len(cycles):,} simulated cycles"
    check = f", and {report.check_cycles:,} more to check" if report.check_cycles else ""
    figure.suptitle(title + check)
    picture = io.BytesIO()
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(picture, format=format, dpi=120)
    return picture.getvalue()
