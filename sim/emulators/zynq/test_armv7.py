"""libcruet on the Zynq's own processor: the known answers on an emulated Cortex-A9."""

import pytest

from sim import vectors
from sim.emulators.arm import builds
from sim.emulators.arm.checks import check_cases, check_vectors

ARMV7 = builds.Target(
    "armv7",
    "portable",
    builds.LIBCRUET / "cmake" / "armv7-linux.cmake",
    ("arm-linux-gnueabihf-gcc", "-static", str(builds.GUEST / "platform_linux.c")),
    "qemu-arm",
)
QUICK = ["uov-r3-Ip-pkc-skc", "uov-r3-Is-classic", "mayo-r3-1"]


@pytest.mark.parametrize("alg", QUICK)
def test_vectors(alg):
    check_vectors(ARMV7, alg)


def test_inputs_at_odd_addresses():
    check_cases(ARMV7, vectors.cases("uov-r3-Ip-classic")[:1], misalignment=1)


@pytest.mark.slow
@pytest.mark.parametrize("alg", vectors.names("uov-*") + vectors.names("mayo-*"))
def test_one_case_of_every_instance(alg):
    check_cases(ARMV7, [vectors.hardest(alg)])


@pytest.mark.slow
def test_the_shared_library_that_a_wheel_carries(tmp_path):
    builds.cmake(tmp_path, builds.LIBCRUET, ARMV7.toolchain, ["-DCRUET_WERROR=ON"], "cruet")
    header = (tmp_path / "libcruet.so").read_bytes()[:20]
    assert (header[4], header[18]) == (1, 40)  # ELFCLASS32, EM_ARM
