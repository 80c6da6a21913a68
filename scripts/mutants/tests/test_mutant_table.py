import re

import pytest

from cruet import paths
from scripts.mutants import all_mutants, build_failed, judge


@pytest.mark.parametrize("mutant", all_mutants(), ids=lambda mutant: mutant.bug)
def test_the_bug_can_still_be_planted(mutant):
    source = (paths.ROOT / mutant.file).read_text()
    assert mutant.apply(source) != source
    test_file, _, test_name = mutant.test.partition("::")
    wanted = test_name.partition("[")[0] or r"test_\w+"
    assert re.search(rf"(?m)^def {wanted}\(", (paths.ROOT / test_file).read_text())


@pytest.mark.parametrize(
    ("quick", "slow", "log", "verdict"),
    [
        (1, 1, "", "caught"),
        (0, 1, "", "slow only"),
        (5, 1, "", "slow only"),
        (0, 0, "", "SURVIVED"),
        (0, 5, "", "SURVIVED"),
        (4, 4, "", "BROKEN"),
        (1, 1, "job.c:3:1: error: expected ';'", "BROKEN"),
    ],
)
def test_the_verdict_follows_from_the_statuses_of_pytest(quick, slow, log, verdict):
    assert judge(lambda marks: ({"not slow": quick, "slow": slow}[marks], log)) == verdict


def test_an_assertion_is_not_taken_for_a_failed_build():
    assert not build_failed(
        "[1365000] %Error: walker.sv:125: Assertion failed in u_walker: retired early\n"
        "%Error: rtl/walker.sv:125: Verilog $stop\n"
    )
    assert build_failed("%Error: rtl/walker.sv:12:3: syntax error, unexpected ';'\n")
    assert build_failed("%Error-USERERROR: rtl/engine.sv:59:5: ROWS must be 2, 4, 8 or 16\n")
