"""The known answers, on Neon with and without the AES instructions and on a 640 KB Cortex-M4."""

import re

import pytest

from sim import vectors
from sim.emulators.arm.builds import M4, NEON, NEON_WITHOUT_AES
from sim.emulators.arm.checks import check_cases, check_vectors

ALL = vectors.names("uov-*") + vectors.names("mayo-*")
LEVEL_1 = [alg for alg in ALL if alg.split("-")[2] in ("Ip", "Is", "1", "2")]
LARGER = [alg for alg in ALL if alg not in LEVEL_1]
LARGER_COMPACT = [alg for alg in LARGER if alg.startswith("mayo") or "-pkc-skc" in alg]


def slow_unless(algs, is_quick):
    return [alg if is_quick(alg) else pytest.param(alg, marks=pytest.mark.slow) for alg in algs]


def is_variant(alg):
    """Whether a large UOV set differs from another only in its seeds or its AES rounds."""
    return alg.startswith("uov-paper") or alg.endswith("-aes4")


@pytest.mark.parametrize("alg", LEVEL_1 + slow_unless(LARGER, lambda alg: not is_variant(alg)))
def test_neon(alg):
    check_vectors(NEON, alg)


@pytest.mark.parametrize("alg", list(filter(is_variant, LARGER)))
def test_neon_on_one_case_of_each_large_variant(alg):
    check_cases(NEON, [vectors.hardest(alg)])


@pytest.mark.parametrize(
    "alg", slow_unless(ALL, lambda alg: alg in LEVEL_1 and re.search("r3-.*(skc|1)", alg))
)
def test_neon_without_aes_instructions(alg):
    check_vectors(NEON_WITHOUT_AES, alg)


@pytest.mark.parametrize(
    "alg", LEVEL_1 + slow_unless(LARGER_COMPACT, lambda alg: not is_variant(alg))
)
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
