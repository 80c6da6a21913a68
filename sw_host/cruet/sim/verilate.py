"""Build the two simulators of sim/harness, once for each state of their sources."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from cruet import paths
from cruet.hdl.builds import Build, core_sources
from cruet.soc import firmware, verilog
from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build, files_under, with_plain_paths

HARNESS = paths.ROOT / "sim" / "harness"

#: What the firmware runs on when it is compiled for a simulator.
PLATFORM = [firmware.STDIO, HARNESS / "panel.c"]

#: The clock that a simulator reports, and that its waveform shows.
CLOCK_HZ = 100_000_000

#: A millisecond of `sim`, whose waits for a PIN or a press would otherwise take minutes.
CYCLES_PER_MS = 500

_PROGRAM = "simulator"
_FLAGS = [
    *("--cc", "--exe", "--prefix", "Vtop", "-o", _PROGRAM, "--timescale", "1ns/1ns"),
    *("-O3", "--x-assign", "fast", "--x-initial", "fast", "-Wno-fatal"),
    "-Werror-USERERROR",  # the RTL's own refusals of its parameters
    *("-CFLAGS", " ".join(firmware.INCLUDES)),
]
WAVEFORM_FLAGS = [
    *("--trace-fst", "--trace-structs", "--trace-max-width", "4096"),
    *("-CFLAGS", f"-isystem {paths.TOOLS}/include"),
    *("-LDFLAGS", f"-L{paths.TOOLS}/lib -Wl,-rpath,{paths.TOOLS}/lib"),
]
_MAKE_SETTINGS = [
    *("OBJCACHE=ccache", "OPT_FAST=-O2", "OPT_SLOW=-O0"),
    # Standard output is the link to the host, so a failed assertion is told on standard error.
    "OPT_GLOBAL=-O2 '-DVL_PRINTF(...)=fprintf(stderr, __VA_ARGS__)'",
]


def with_assertions(clocked: str = "cruet_core") -> list[str | Path]:
    """Verilator's arguments for checking assertions once the clk_i of this module has settled."""
    return [f"-DCRUET_ASSERTION_CLOCK={clocked}", HARNESS / "cruet_assertion_switch.sv"]


def core_simulator(
    build: Build,
    *,
    waveform: bool = False,
    variant: str = "",
    design: Sequence[Path] | None = None,
    extra: Sequence[str | Path] = (),
) -> Path:
    """The program behind `rtl`. With `waveform` it can also log its activity.

    A test can make a `variant` of it, with `extra` arguments for Verilator, or with a `design`
    that has no parameters, such as a netlist, in place of the RTL.
    """
    parameters = [] if design else [f"-G{name}={value}" for name, value in build.parameters.items()]
    hardware = [*extra, *parameters, *(design or core_sources())]
    hardware += [] if design else with_assertions()
    hardware += [HARNESS / "cruet_activity_log.sv"] if waveform and not design else []

    def arguments(folder: Path) -> list[str | Path]:
        objects = firmware.host_objects(build.name, CLOCK_HZ, PLATFORM, folder)
        return ["--top-module", "cruet_core", *hardware, HARNESS / "core_main.cpp", *objects]

    name = f"rtl-{build.slug}-{variant}" if variant else f"rtl-{build.slug}"
    return _simulator(name, hardware, arguments, waveform)


def program_simulator(build: Build) -> Path:
    """The program behind `cruet run`: the core with no firmware, and a ROM that can be replaced."""
    hardware: list[str | Path] = [f"-G{name}={value}" for name, value in build.parameters.items()]
    hardware += [*core_sources(), *with_assertions()]
    hardware += [HARNESS / "cruet_program_loader.sv", HARNESS / "cruet_activity_log.sv"]

    def arguments(folder: Path) -> list[str | Path]:
        sources = [HARNESS / "program_runner.c", firmware.DRIVER / "cruet_core.c"]
        flags = firmware.c_flags(build.name, CLOCK_HZ)
        tools.run(["cc", "-c", "-fPIE", *flags, *sources], folder / "build.log", folder)
        objects = [folder / source.with_suffix(".o").name for source in sources]
        return ["--top-module", "cruet_core", *hardware, HARNESS / "core_main.cpp", *objects]

    return _simulator(f"program-{build.slug}", hardware, arguments, waveform=False)


def soc_simulator(build: Build, *, waveform: bool = False) -> Path:
    """The program behind `sim`."""

    def arguments(folder: Path) -> list[str | Path]:
        rom = firmware.rom_image(build.name, CLOCK_HZ, CYCLES_PER_MS)
        files = verilog.generate_sim_soc(build.name, folder, rom, CLOCK_HZ)
        timing = ["-CFLAGS", f"-DCLOCK_HZ={CLOCK_HZ}"]
        timing += ["-CFLAGS", f"-DCYCLES_PER_MS={CYCLES_PER_MS}"]
        files = [HARNESS / "soc_state.vlt", *files, HARNESS / "soc_main.cpp"]
        return ["--top-module", "cruet_soc", *timing, *files, *with_assertions()]

    inputs = [*verilog.soc_inputs(), *with_assertions(), str(CYCLES_PER_MS)]
    return _simulator(f"sim-{build.slug}", inputs, arguments, waveform)


def _simulator(
    name: str,
    inputs: Sequence[str | Path],
    arguments: Callable[[Path], list[str | Path]],
    waveform: bool,
) -> Path:
    name += "-waveform" * waveform
    flags = [*_FLAGS, *WAVEFORM_FLAGS * waveform]

    def verilate(folder: Path) -> None:
        print(f"Building the {name} simulator; this takes a few minutes, once", file=sys.stderr)
        log = folder / "build.log"
        log.unlink(missing_ok=True)
        tools.install(["verilator", "ccache"])
        options = with_plain_paths([*flags, *arguments(folder)], folder)
        tools.run(["verilator", *options, "--Mdir", folder / "model"], log, folder)
        for searched in (folder / "model", folder):  # by make, which does not see the firmware
            (searched / _PROGRAM).unlink(missing_ok=True)
        tools.run(
            ["make", "-j", tools.JOBS, "-f", "Vtop.mk", *_MAKE_SETTINGS], log, folder / "model"
        )
        (folder / "model" / _PROGRAM).replace(folder / _PROGRAM)

    sources = [each for each in inputs if isinstance(each, Path)]
    sources += [
        *firmware.inputs(),
        *(each for each in files_under(HARNESS) if each.suffix != ".sv"),
    ]
    settings = str([inputs, flags, _MAKE_SETTINGS, tools.CONDA_PACKAGES["verilator"]])
    return (
        cached_build(f"simulators/{name}", sources, verilate, settings, incremental=True) / _PROGRAM
    )
