"""Valgrind follows secrets through key generation and signing."""

import subprocess

import pytest

from cruet.toolchain import tools
from sim.marks import slow_unless
from sw_host.libcruet.tests.builds import BACKENDS, VALGRIND_BUILDS, program

LEAK = 42

QUICK_BUILDS = ["valgrind-gcc-O3", "valgrind-clang-O2"]
QUICK = ["uov-r3-Ip-pkc-skc", "uov-r3-Is-pkc-skc", "mayo-r3-2"]
OTHERS = [
    "uov-paper-Ip-pkc-skc",
    "uov-r2-III-classic-aes4",
    "mayo-r2-1",
    "mayo-r3-5",
    "mayo-bitsliced-3",
    "rainbow-I-classic",
    "rainbow-I-compressed",
]


def memcheck(build, *arguments):
    command = [tools.find("valgrind"), "--quiet", f"--error-exitcode={LEAK}"]
    command += [program("constant_time", build), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def cases():
    for build in VALGRIND_BUILDS:
        for backend in BACKENDS:
            yield pytest.param(
                build,
                backend,
                QUICK,
                marks=[]
                if build in QUICK_BUILDS and backend in ("portable", "avx2")
                else pytest.mark.slow,
                id=f"{build}-{backend}",
            )
            yield pytest.param(
                build, backend, OTHERS, marks=pytest.mark.slow, id=f"{build}-{backend}-others"
            )


@pytest.mark.parametrize(("build", "backend", "instances"), list(cases()))
def test_no_secret_decides_a_branch_or_an_address(build, backend, instances):
    result = memcheck(build, backend, *instances)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("build", slow_unless(VALGRIND_BUILDS, QUICK_BUILDS))
def test_a_planted_table_lookup_is_found(build):
    result = memcheck(build, "--plant-leak", "avx2", "uov-r3-Ip-pkc-skc")
    assert result.returncode == LEAK
    assert "invert_by_lookup" in result.stderr
