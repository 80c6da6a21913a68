"""Kernels, bad arguments, small stacks and fuzzing. The checks themselves are in tests/c."""

import random

import pytest

from sim.marks import slow_unless
from sw_host.libcruet.tests.builds import (
    BACKENDS,
    INSTANCES,
    SANITIZED_BACKENDS,
    program,
    program_for,
    run,
    sanitized,
)

#: Between them these have every form of key, both fields, and each oddity of MAYO's encodings.
VARIED = {
    "uov-r3-Ip-pkc-skc",
    "uov-r2-Is-pkc-aes4",
    "uov-paper-Ip-classic",
    "mayo-r3-2",
    "mayo-r2-2",
    "mayo-bitsliced-3",
}


@pytest.mark.parametrize("backend", BACKENDS)
def test_kernels_agree_with_their_portable_twins(backend):
    run(program_for("kernels", backend), backend)


@pytest.mark.parametrize("backend", SANITIZED_BACKENDS)
def test_kernels_under_sanitizers(backend):
    run(sanitized("kernels", backend), backend)


@pytest.mark.parametrize("backend", BACKENDS)
def test_sparse_systems(backend):
    run(program_for("solver", backend), backend)


@pytest.mark.parametrize("backend", SANITIZED_BACKENDS)
def test_sparse_systems_under_sanitizers(backend):
    run(sanitized("solver", backend), backend)


def test_names_and_custom_sets():
    run(program("table", "sanitized"))


@pytest.mark.parametrize("instance", INSTANCES)
def test_api(instance):
    run(program("api"), "avx2", instance)


@pytest.mark.parametrize("backend", SANITIZED_BACKENDS)
@pytest.mark.parametrize("instance", slow_unless(INSTANCES, VARIED))
def test_api_under_sanitizers(instance, backend):
    run(sanitized("api", backend), backend, instance)


@pytest.mark.parametrize("instance", INSTANCES)
def test_threads_with_small_stacks(instance):
    run(program("threads"), "avx2", instance)


@pytest.mark.parametrize("backend", ["portable", "vaes", "gfni", "avx512"])
@pytest.mark.parametrize("instance", slow_unless(INSTANCES, VARIED))
def test_threads_with_small_stacks_on_other_backends(instance, backend):
    run(program_for("threads", backend), backend, instance)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("instance", sorted(VARIED))
def test_the_stack_keeps_no_secret(instance, backend):
    run(program_for("residue", backend), backend, instance)


@pytest.mark.slow
@pytest.mark.parametrize("instance", ["uov-r3-Ip-pkc-skc", "mayo-r3-1"])
def test_message_beyond_4_gib(instance):
    run(program("long_message"), instance)


@pytest.mark.parametrize(
    ("runs", "build"),
    [(600, "sanitized"), pytest.param(20000, "sanitized-x86", marks=pytest.mark.slow)],
)
def test_fuzzing(runs, build, tmp_path):
    generator = random.Random(1)
    for first_byte in range(256):
        (tmp_path / str(first_byte)).write_bytes(bytes([first_byte]) + generator.randbytes(24))
    run(program("fuzz", build), "-seed=1", f"-runs={runs}", tmp_path, cwd=tmp_path)
