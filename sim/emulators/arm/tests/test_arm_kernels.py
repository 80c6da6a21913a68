"""Each Arm kernel agrees with its portable twin, however the library is compiled."""

from dataclasses import replace
from pathlib import Path

import pytest

from cruet import DeviceError
from cruet.toolchain.cache import files_under
from sim import vectors
from sim.emulators.arm import builds, emulate
from sim.emulators.arm.builds import LIBCRUET, M4, NEON
from sim.emulators.arm.checks import check_cases

TESTS = LIBCRUET / "tests" / "c"


def optimised(target, level):
    options = (f"-DCMAKE_C_FLAGS_RELEASE=-{level}",)
    return replace(target, name=f"{target.name}-{level}", options=options)


VARIANTS = [
    *(optimised(M4, level) for level in ("O0", "Os", "O3")),
    optimised(NEON, "Os"),
    replace(
        M4,
        name="m4-hard-float",
        compiler=(*M4.compiler, "-mfloat-abi=hard"),
        options=("-DCRUET_FLOAT_ABI=hard",),
    ),
    replace(
        NEON,
        name="neon-clang",
        options=("-DCMAKE_C_COMPILER=clang", "-DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu"),
    ),
]


def compare_kernels(target, backend):
    inputs = [Path(__file__).with_name("kernels_guest.c"), TESTS / "harness.c"]
    flags = [f"-I{TESTS}"]
    if target.backend == "m4":
        flags += ["--specs=nosys.specs", "-D_Thread_local="]
    inputs.append(builds.library(target))
    program = builds.guest(target, "kernels", inputs, flags, included=files_under(TESTS))
    emulate.execute(target, program, f"{backend}\0".encode())


@pytest.mark.parametrize("target", [M4, NEON], ids=lambda target: target.name)
def test_kernels(target):
    compare_kernels(target, target.backend)
    with pytest.raises(DeviceError):
        compare_kernels(target, "absent")


@pytest.mark.slow
@pytest.mark.parametrize("target", VARIANTS, ids=lambda target: target.name)
def test_other_compiler_settings(target):
    compare_kernels(target, target.backend)
    for alg in ("uov-r3-Ip-classic", "uov-r3-Is-pkc-skc", "mayo-r3-1"):
        check_cases(target, [vectors.hardest(alg)])
