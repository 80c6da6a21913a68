"""Build the programs of tests/c in several ways, and run them."""

import functools
import json
import subprocess
from pathlib import Path

from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build, files_under
from sim import vectors
from sim.marks import slow_unless
from sw_host.libcruet.bench import liboqs

LIBRARY = Path(__file__).resolve().parents[1]
PROGRAMS = LIBRARY / "tests" / "c"

BACKENDS = ("portable", "avx2", "vaes", "gfni", "avx512")
INSTANCES = vectors.names()

SANITIZE = (
    "-O1 -gline-tables-only -DCRUET_NO_UNROLLING -fsanitize=address,undefined "
    "-fno-sanitize-recover=all"
)
_FUZZABLE = f"{SANITIZE} -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth"
_X86_KERNELS = PROGRAMS / "x86_kernels.txt"
#: Leaves the x86 kernels uninstrumented, for a test that only passes through them.
NOT_IN_X86 = f"-fsanitize-ignorelist={_X86_KERNELS}"
_SUBSET = ["-DCRUET_INSTANCES=MAYO-r3-2;uov-r3-Is-pkc+skc", "-DCRUET_OPERATIONS=keygen;sign"]
_EMULATE = "-DCRUET_EMULATE_GFNI=ON"

#: Compiler, flags and CMake options. Valgrind knows nothing after AVX2, so its builds emulate it.
_CONFIGURATIONS = {
    "release": ("gcc", "-O3", []),
    "emulated": ("gcc", "-O3", [_EMULATE]),
    "subset": ("gcc", "-O1 -DCRUET_NO_UNROLLING", _SUBSET),
    "sanitized": (
        "clang",
        f"{_FUZZABLE} {NOT_IN_X86} -fsanitize-coverage-ignorelist={_X86_KERNELS}",
        [_EMULATE],
    ),
    "sanitized-x86": ("clang", _FUZZABLE, [_EMULATE]),
    **{
        f"valgrind-{compiler}{level}": (compiler, f"{level} -DCRUET_VALGRIND", [_EMULATE])
        for compiler in ("gcc", "clang")
        for level in ("-O2", "-O3", "-Os")
    },
}
VALGRIND_BUILDS = [name for name in _CONFIGURATIONS if name.startswith("valgrind")]


@functools.cache
def program(name, configuration="release"):
    compiler, flags, options = _CONFIGURATIONS[configuration]
    options = [
        f"-DCMAKE_C_COMPILER={tools.find(compiler)}",
        f"-DCMAKE_C_FLAGS={flags}",
        "-DCMAKE_BUILD_TYPE=None",
        *options,
    ]
    if name == "cross":
        options.append(f"-DLIBOQS={liboqs.native()}")

    def build(folder):
        log = folder / "build.log"
        log.unlink(missing_ok=True)
        tools.run(["cmake", "-GNinja", "-S", PROGRAMS, "-B", folder, *options], log)
        tools.run(["cmake", "--build", folder, "--target", name], log)

    sources = files_under(LIBRARY / "include", LIBRARY / "src", LIBRARY / "cmake", PROGRAMS)
    sources.append(LIBRARY / "CMakeLists.txt")
    settings = " ".join([name, *options])
    return (
        cached_build(f"libcruet-{configuration}", sources, build, settings, incremental=True) / name
    )


def run(*command, **options):
    """The standard output of a command that must succeed."""
    result = subprocess.run(command, capture_output=True, check=False, **options)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    return result.stdout


@functools.cache
def _native_backends():
    return run(program("answers")).decode().split()


def program_for(name, backend):
    """The program, or one that emulates the back end if this processor cannot run it."""
    return program(name, "release" if backend in _native_backends() else "emulated")


def sanitized(name, backend):
    """The program, with the sanitizers in that back end's code."""
    return program(name, "sanitized" if backend == "portable" else "sanitized-x86")


#: For `sanitized`, whose build with the x86 kernels is slow.
SANITIZED_BACKENDS = slow_unless(BACKENDS, ["portable"])


@functools.cache
def facts(instance):
    """Every field of the instance's vector file."""
    return json.loads((vectors.FOLDER / f"{instance}.json").read_text())


def is_level_1(instance):
    return bool({"Ip", "Is", "I", "1", "2"} & set(instance.split("-")))
