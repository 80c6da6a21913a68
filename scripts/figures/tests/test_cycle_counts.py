"""Cycle counts are exact, so a rise is a regression. `make record-cycles` accepts a change."""

import pytest

from cruet import find_algorithm
from cruet.hdl.builds import find_build
from scripts import markdown
from scripts.figures.report import rows, tables
from scripts.figures.report.floors import floor
from sim.marks import slow_unless

QUOTED = {*rows.targets(), *((row.alg, row.build) for row in rows.rows() if row.headline)}
QUICK = {(alg, build) for alg, build in QUOTED if build in ("z7020", "z7020-fast")}


@pytest.mark.parametrize(("alg", "build"), slow_unless(rows.configurations(), QUICK))
def test_no_count_rises_above_its_record(alg, build):
    recorded = rows.recorded()
    for entry in rows.measure(alg, build):
        least = floor(find_algorithm(alg), find_build(build), entry["op"])
        assert least <= entry["cycles"] <= recorded[alg, build, entry["op"]]["cycles"], entry["op"]
        assert entry.get("check_cycles", 0) <= recorded[alg, build, "sign"]["check_cycles"]
        assert sum(entry["phases"].values()) == entry["cycles"]


def test_the_recorded_counts_meet_their_targets():
    assert list(rows.misses(rows.recorded())) == []


def test_the_docs_show_the_recorded_figures():
    recorded, page, readme = rows.recorded(), tables.PAGE.read_text(), tables.README.read_text()
    for name, table in (tables.count_tables(recorded) | tables.area_tables(recorded)).items():
        assert markdown.fill(page, name, table) == page, name
    assert markdown.fill(readme, "headline", tables.headline(recorded)) == readme
    assert markdown.fill(readme, "area", tables.headline_area()) == readme


@pytest.mark.parametrize(
    ("alg", "build", "floors"),
    [
        ("uov-r2-Ip-pkc-skc", "z7020", [29_359, 14_680, 14_680]),
        ("uov-r2-Is-classic", "z7020", [123_648, 1_350, 1_610]),
        ("uov-r2-V-pkc-skc", "a200t", [151_404, 25_234, 25_234]),
    ],
)
def test_floors(alg, build, floors):
    assert [floor(find_algorithm(alg), find_build(build), op) for op in rows.OPERATIONS] == floors
