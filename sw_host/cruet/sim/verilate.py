"""Build the two simulators of sim/harness, once for each state of their sources."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from cruet import paths, tools
from cruet.cache import cached_build, files_under
from cruet.hdl import soc
from cruet.hdl.builds import Build, core_sources
from cruet.sim import firmware

HARNESS = paths.ROOT / "sim" / "harness"

#: The clock that a simulator reports, and that its waveform shows.
CLOCK_HZ = 100_000_000

_PROGRAM = "simulator"
_FLAGS = [
    *("--cc", "--exe", "--prefix", "Vtop", "-o", _PROGRAM, "--timescale", "1ns/1ns"),
    *("-O3", "--x-assign", "fast", "--x-initial", "fast", "--no-assert", "-Wno-fatal"),
    *("-CFLAGS", f"-I{firmware.FIRMWARE} -I{firmware.DRIVER}"),
]
_WAVEFORM_FLAGS = [
    *("--trace-fst", "--trace-structs", "--trace-max-width", "4096"),
    *("-CFLAGS", f"-isystem {paths.TOOLS}/include"),
    *("-LDFLAGS", f"-L{paths.TOOLS}/lib -Wl,-rpath,{paths.TOOLS}/lib"),
]
_MAKE_SETTINGS = ["OBJCACHE=ccache", "OPT_FAST=-O2", "OPT_SLOW=-O0", "OPT_GLOBAL=-O2"]


def core_simulator(build: Build, *, waveform: bool = False) -> Path:
    """The program behind `rtl`."""

    def arguments(folder: Path) -> list[str | Path]:
        objects = firmware.host_objects(
            build.name, CLOCK_HZ, [HARNESS / "stdio_platform.c"], folder
        )
        parameters = [f"-G{name}={value}" for name, value in build.parameters.items()]
        top = ["--top-module", "cruet_core", *parameters]
        return [*top, *core_sources(), HARNESS / "core_main.cpp", *objects]

    return _simulator(f"rtl-{build.name}", core_sources(), arguments, build, waveform)


def soc_simulator(build: Build, *, waveform: bool = False) -> Path:
    """The program behind `sim`."""

    def arguments(folder: Path) -> list[str | Path]:
        files = soc.generate_sim_soc(build.name, folder, firmware.rom_image(build.name, CLOCK_HZ))
        bit_time = ["-CFLAGS", f"-DCYCLES_PER_BIT={soc.SIM_CYCLES_PER_BIT}"]
        return ["--top-module", "cruet_soc", *bit_time, *files, HARNESS / "soc_main.cpp"]

    return _simulator(f"sim-{build.name}", soc.soc_inputs(), arguments, build, waveform)


def _simulator(
    name: str,
    hardware: Sequence[Path],
    arguments: Callable[[Path], list[str | Path]],
    build: Build,
    waveform: bool,
) -> Path:
    name += "-waveform" * waveform
    flags = [*_FLAGS, *_WAVEFORM_FLAGS * waveform]

    def verilate(folder: Path) -> None:
        print(f"Building the {name} simulator; this takes a few minutes, once", file=sys.stderr)
        log = folder / "build.log"
        log.unlink(missing_ok=True)
        tools.install(["verilator", "ccache"])
        tools.run(["verilator", *flags, "--Mdir", folder / "model", *arguments(folder)], log)
        (folder / "model" / _PROGRAM).unlink(missing_ok=True)  # make does not see the firmware
        tools.run(
            ["make", "-j", tools.JOBS, "-f", "Vtop.mk", *_MAKE_SETTINGS], log, folder / "model"
        )
        (folder / "model" / _PROGRAM).replace(folder / _PROGRAM)

    sources = [*hardware, *firmware.inputs(), *files_under(HARNESS)]
    settings = str([build.parameters, flags, _MAKE_SETTINGS, tools.CONDA_PACKAGES["verilator"]])
    return (
        cached_build(f"simulators/{name}", sources, verilate, settings, incremental=True) / _PROGRAM
    )
