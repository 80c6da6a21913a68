"""The known answers, on Neon with and without the AES instructions and on a 640 KB Cortex-M4."""

import pytest

from sim import vectors
from sim.emulators.arm.builds import M4, NEON, NEON_WITHOUT_AES
from sim.emulators.arm.checks import check_cases, check_vectors
from sim.marks import slow_unless

ALL = vectors.names("uov-*") + vectors.names("mayo-*")
LEVEL_1 = [alg for alg in ALL if alg.split("-")[2] in ("Ip", "Is", "1", "2")]
LARGER = [alg for alg in ALL if alg not in LEVEL_1]
LARGER_COMPACT = [alg for alg in LARGER if alg.startswith("mayo") or "-pkc-skc" in alg]


#: Each scheme, field, level and form of key, in the current round.
QUICK = [alg for alg in LEVEL_1 + LARGER_COMPACT if "-r3-" in alg and not alg.endswith("-aes4")]
QUICK += ["uov-r2-Ip-pkc-aes4", "uov-paper-Is-pkc-skc", "mayo-nibble-1", "mayo-bitsliced-1"]


@pytest.mark.parametrize("alg", slow_unless(ALL, QUICK))
def test_neon(alg):
    check_vectors(NEON, alg)


@pytest.mark.parametrize(
    "alg", slow_unless(ALL, ["uov-r3-Ip-pkc-skc", "uov-r3-Is-pkc-skc", "mayo-r3-1"])
)
def test_neon_without_aes_instructions(alg):
    check_vectors(NEON_WITHOUT_AES, alg)


@pytest.mark.parametrize("alg", slow_unless(LEVEL_1 + LARGER_COMPACT, QUICK))
def test_m4(alg):
    check_vectors(M4, alg)


@pytest.mark.slow
@pytest.mark.parametrize("alg", [alg for alg in LARGER if alg not in LARGER_COMPACT])
def test_m4_with_large_expanded_keys_in_flash(alg):
    check_cases(M4, [vectors.hardest(alg)])


@pytest.mark.parametrize("misalignment", [1, 2])
@pytest.mark.parametrize("alg", ["uov-r2-Ip-classic", "uov-r3-Is-classic", "mayo-r3-2"])
@pytest.mark.parametrize("target", [M4, NEON], ids=lambda target: target.name)
def test_inputs_at_odd_addresses(target, alg, misalignment):
    check_cases(target, vectors.cases(alg)[:1], misalignment)
