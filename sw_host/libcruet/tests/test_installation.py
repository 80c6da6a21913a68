"""The installed library, as a C or C++ user meets it."""

import os
import re
import shlex

import pytest

from cruet.toolchain import tools
from sim import vectors
from sw_host.libcruet.tests.builds import LIBRARY, PROGRAMS, program, run

EXAMPLE = LIBRARY / "examples" / "sign"
DEFAULT_OUTPUT = b"uov-r3-Ip-pkc-skc: a valid signature of 135 bytes\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", program("all").parent, "--prefix", folder)
    return folder


def compile_with_pkg_config(prefix, compiler, source, package, executable):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    flags = run(tools.find("pkg-config"), "--cflags", "--libs", package, env=environment)
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-Wl,-rpath,{prefix / 'lib'}"]
    run(*compiler, *strict, source, *shlex.split(flags.decode()), "-o", executable)
    return executable


def test_example_with_cmake(prefix, tmp_path):
    run("cmake", "-S", EXAMPLE, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "sign") == DEFAULT_OUTPUT
    assert run(tmp_path / "sign", "mayo-r3-1") == b"mayo-r3-1: a valid signature of 464 bytes\n"


@pytest.mark.parametrize("compiler", [["cc"], ["cc", "-static"]], ids=["shared", "static"])
def test_example_with_pkg_config(prefix, tmp_path, compiler):
    sign = compile_with_pkg_config(prefix, compiler, EXAMPLE / "sign.c", "cruet", tmp_path / "sign")
    assert run(sign) == DEFAULT_OUTPUT


@pytest.mark.parametrize("compiler", [["cc", "-std=c99"], ["g++", "-xc++"]], ids=["c", "c++"])
def test_nist_api_under_its_plain_names(prefix, tmp_path, compiler):
    source = PROGRAMS / "plain_names.c"
    executable = compile_with_pkg_config(prefix, compiler, source, "cruet_nist", tmp_path / "nist")
    assert run(executable) == b"MAYO-1 hello\n"


@pytest.mark.parametrize("own", [[], ["-DOWN_RANDOMBYTES"]], ids=["default", "own"])
@pytest.mark.parametrize("sodium_first", [False, True])
@pytest.mark.parametrize("compiler", [["cc"], ["g++", "-xc++"]], ids=["c", "c++"])
def test_nist_api_beside_libsodium(prefix, tmp_path, compiler, sodium_first, own):
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{prefix / 'include'}", *own]
    flags += ["-DSODIUM_FIRST"] * sodium_first
    run(*compiler, *flags, "-c", PROGRAMS / "with_sodium.c", "-o", tmp_path / "main.o")
    ours = ["-lcruet_nist", "-l:libcruet.a"]
    # A program's own randombytes would clash with a static libsodium's, with or without us.
    for sodium, *how in [["-lsodium"]] + [["-l:libsodium.a"], ["-lsodium", "-static"]] * (not own):
        for libraries in ([sodium, *ours], [*ours, sodium]):
            link = [compiler[0], *how, tmp_path / "main.o", f"-L{prefix / 'lib'}", *libraries]
            run(*link, "-o", tmp_path / "main")
            run(tmp_path / "main")


def test_a_32_bit_compiler_on_a_64_bit_host(tmp_path):
    compiler = tools.find("i686-linux-gnu-gcc")
    options = [f"-DCMAKE_C_COMPILER={compiler}", "-DCMAKE_C_FLAGS=-O1", "-DCMAKE_BUILD_TYPE=None"]
    options.append("-DCMAKE_EXE_LINKER_FLAGS=-static")
    run("cmake", "-GNinja", "-S", PROGRAMS, "-B", tmp_path, *options)
    run("cmake", "--build", tmp_path, "--target", "answers")
    emulated = [tools.find("qemu-i386"), tmp_path / "answers"]
    for instance in ("uov-r3-Ip-pkc-skc", "mayo-r3-2"):
        case = vectors.cases(instance)[0]
        inputs = (part.hex() for part in (case.seed, case.message, case.random))
        assert run(*emulated, "portable", instance, *inputs)[:-1].endswith(case.signature)


def test_shared_library_exports_the_headers_functions_and_no_more(prefix):
    headers = [prefix / "include" / "cruet.h", prefix / "include" / "cruet" / "rainbow.h"]
    text = "".join(header.read_text() for header in headers)
    symbols = run("nm", "--dynamic", "--defined-only", "--just-symbols", prefix / "lib/libcruet.so")
    assert set(symbols.decode().split()) == set(re.findall(r"\b(cruet_\w+)\(", text))


@pytest.mark.parametrize(
    ("processor", "backends"),
    [("qemu64", "portable"), ("Haswell,-xsave", "portable"), ("Haswell", "avx2")],
)
def test_the_same_binary_runs_on_older_processors(processor, backends):
    emulator = [tools.find("qemu-x86_64"), "-cpu", processor]
    assert run(*emulator, program("answers")).decode().split()[0] == backends
    run(*emulator, program("threads"), backends, "mayo-r3-2")


def test_vaes_needs_no_gfni():
    """Only the choice: QEMU 7.2 computes the upper half of VAESENC wrongly."""
    backends = run(tools.find("qemu-x86_64"), "-cpu", "Haswell,+vaes", program("answers"))
    assert backends.split() == [b"vaes", b"avx2", b"portable"]
