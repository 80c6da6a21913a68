"""The benchmarks' targets, on a few messages. Counts and modelled cycles repeat exactly."""

from collections import Counter

import pytest

from scripts.figures.arm import m4, neon, publish
from sim.emulators.arm import workload
from sim.emulators.arm.builds import M4, NEON, NEON_WITHOUT_AES
from sim.emulators.arm.workload import OPS, Cost


@pytest.mark.parametrize("row", m4.ROWS, ids=lambda row: row.alg)
def test_m4_meets_its_targets(row):
    assert m4.misses(row, workload.measure(M4, row.alg, 4)) == []


def test_a_missed_target_is_reported():
    row = m4.Row("set", targets=(10, 10, 9), memory_target=4)
    costs = dict.fromkeys(OPS, Cost(1, 10, 4, Counter(), []))
    costs["sign"] = Cost(1, 10, 5, Counter(), [])
    assert m4.misses(row, costs) == [
        "set sign: 5 bytes, over 4",
        "set verify: 10 cycles, over 9",
    ]


def runs(cost, word):
    return any(word in function for function in cost.profile)


@pytest.mark.slow
@pytest.mark.parametrize("alg", neon.LIBOQS_NAMES)
@pytest.mark.parametrize("target", [NEON, NEON_WITHOUT_AES], ids=lambda target: target.name)
def test_neon_executes_no_more_instructions_than_liboqs(target, alg):
    comparisons = neon.compare(target, alg, 2)
    for each in comparisons:
        assert each.ours.instructions <= each.peer.instructions, each.op
        assert runs(each.peer, "_neon_"), "liboqs fell back to its portable code"
    keygen = comparisons[0]
    assert runs(keygen.ours, "cruet_neon_aes_ctr") == (target is NEON)
    assert runs(keygen.peer, "ctr_enc_sch_armv8") == (target is NEON)


@pytest.mark.parametrize(
    ("number", "text"), [(547_420, "547k"), (999_700, "1.00M"), (2.3e6, "2.30M"), (117.4e6, "117M")]
)
def test_counts_have_three_digits(number, text):
    assert publish.count(number) == text
