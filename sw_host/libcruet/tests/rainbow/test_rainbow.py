"""What is Rainbow's alone. The tests one folder up run its vectors with all the others."""

import ctypes
import hashlib

import pytest

from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build, files_under
from sw_host.libcruet.tests.builds import (
    LIBRARY,
    SANITIZED_BACKENDS,
    program,
    run,
    sanitized,
)
from sw_host.libcruet.tests.test_constant_time import memcheck

UNSUPPORTED = 10


def test_sha2_agrees_with_hashlib():
    message = bytes(index % 256 for index in range(300))
    expected = b"".join(
        hashlib.new(name, message[:length]).digest()
        for name in ("sha256", "sha384", "sha512")
        for length in range(len(message) + 1)
    )
    assert run(program("rainbow", "sanitized"), "sha2") == expected


@pytest.mark.parametrize("backend", SANITIZED_BACKENDS)
@pytest.mark.parametrize("instance", ["rainbow-I-classic", "rainbow-I-compressed"])
def test_hooks_counters_and_giving_up(instance, backend):
    run(sanitized("rainbow", backend), backend, instance)


def test_hooks_with_sha512_and_cells_that_straddle_aes_blocks():
    run(program("rainbow"), "avx2", "rainbow-V-compressed")


@pytest.mark.parametrize("instance", ["rainbow-I-classic", "rainbow-I-compressed"])
def test_no_secret_decides_a_branch_or_an_address_or_stays_on_the_stack(instance):
    result = memcheck("valgrind-gcc-O3", "avx2", instance)
    assert result.returncode == 0, result.stderr
    run(program("residue"), "avx2", instance)


def test_a_build_can_leave_it_out():
    def build(folder):
        options = ["-DCRUET_RAINBOW=OFF", "-DCRUET_WERROR=ON", "-DCMAKE_BUILD_TYPE=None"]
        tools.run(["cmake", "-GNinja", "-S", LIBRARY, "-B", folder, *options], folder / "build.log")
        tools.run(["cmake", "--build", folder, "--target", "cruet"], folder / "build.log")

    sources = [LIBRARY / "CMakeLists.txt", *files_under(LIBRARY / "include", LIBRARY / "src")]
    path = cached_build("libcruet-no-rainbow", sources, build) / "libcruet.so"
    assert b"cruet_uov_steps" in run("nm", path)
    assert not [word for word in (b"rainbow", b"sha2", b"aes256") if word in run("nm", path)]

    library, workspace = ctypes.CDLL(path), ctypes.create_string_buffer(4096)
    for name, status in ((b"rainbow-I-classic", UNSUPPORTED), (b"mayo-r3-1", 0)):
        alg, context, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_size_t(len(workspace))
        assert library.cruet_alg_find(ctypes.byref(alg), name) == 0
        assert library.cruet_open(ctypes.byref(context), workspace, size, alg, None) == status
