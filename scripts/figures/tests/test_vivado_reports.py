"""The samples have the layout of Vivado's reports. Their figures are made up."""

import pytest

from scripts.figures.report.vivado import Routed, routed_designs

UTILISATION = """\
| Host         : büro running 64-bit major release
+----------------------------+-------+-------+------------+-----------+-------+
|          Site Type         |  Used | Fixed | Prohibited | Available | Util% |
+----------------------------+-------+-------+------------+-----------+-------+
| Slice LUTs                 | 30001 |     0 |          0 |     53200 | 56.39 |
|   LUT as Logic             | 29000 |     0 |          0 |     53200 | 54.51 |
| Slice Registers            | 20002 |     0 |          0 |    106400 | 18.80 |
| Block RAM Tile    | 110.5 |     0 |          0 |       140 | 78.93 |
| DSPs           |    1 |     0 |          0 |       220 |  0.45 |
"""
TIMING = """\
    WNS(ns)  TNS(ns)  TNS Failing Endpoints  TNS Total Endpoints  WHS(ns)
    -------  -------  ---------------------  -------------------  -------
     -0.125   -3.000                     40                90000    0.020

Clock         Waveform(ns)       Period(ns)      Frequency(MHz)
-----         ------------       ----------      --------------
oscillator    {0.000 4.000}      8.000           125.000
  core_clock  {0.000 5.000}      10.000          100.000
  feedback    {0.000 4.000}      8.000           125.000

Clock         WNS(ns)  TNS(ns)  TNS Failing Endpoints  TNS Total Endpoints  WHS(ns)
-----         -------  -------  ---------------------  -------------------  -------
oscillator      5.000    0.000   0      20   0.100  0.000  0      20   2.000  0.000  0      12
  core_clock   -0.125   -3.000  40   89980   0.020  0.000  0   89980   3.750  0.000  0   30000
  feedback                                                             6.751  0.000  0       2
"""


def project(folder, name, timing, newline="\n"):
    reports = folder / name / "reports"
    reports.mkdir(parents=True)
    (reports / "utilisation.txt").write_text(UTILISATION, "cp1252", newline=newline)
    if timing is not None:
        (reports / "timing.txt").write_text(timing, newline=newline)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_reports_are_read(tmp_path, newline):
    project(tmp_path, "pynq-z2-z7020", TIMING, newline)
    assert routed_designs(tmp_path) == [
        Routed("pynq-z2-z7020", 30001, 20002, 110.5, 1, slack_ns=-0.125, clock_mhz=100)
    ]


@pytest.mark.parametrize(("timing", "cause"), [(None, "timing.txt"), (TIMING[:99], "worst slack")])
def test_an_unfinished_run_is_named_and_left_out(tmp_path, capsys, timing, cause):
    project(tmp_path, "cut-short", timing)
    project(tmp_path, "whole", TIMING)
    assert [design.project for design in routed_designs(tmp_path)] == ["whole"]
    complaint = capsys.readouterr().err
    assert "cut-short" in complaint
    assert cause in complaint
