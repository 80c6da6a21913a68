"""The installed library, as a C or C++ user meets it."""

import os
import re
import shlex

import pytest

from cruet import tools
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


def test_shared_library_exports_the_headers_functions_and_no_more(prefix):
    headers = [prefix / "include" / "cruet.h", prefix / "include" / "cruet" / "rainbow.h"]
    text = "".join(header.read_text() for header in headers)
    symbols = run("nm", "--dynamic", "--defined-only", "--just-symbols", prefix / "lib/libcruet.so")
    assert set(symbols.decode().split()) == set(re.findall(r"\b(cruet_\w+)\(", text))


@pytest.mark.parametrize(("processor", "backends"), [("qemu64", "portable"), ("Haswell", "avx2")])
def test_the_same_binary_runs_on_older_processors(processor, backends):
    emulator = [tools.find("qemu-x86_64"), "-cpu", processor]
    assert run(*emulator, program("answers")).decode().split()[0] == backends
    run(*emulator, program("threads"), backends, "mayo-r3-2")
