"""The core's synthesised netlist as Verilog that Verilator can run."""

import functools
from pathlib import Path

from cruet.cache import cached_build
from cruet.hdl.builds import Build, core_sources
from scripts.synth.elaborate import elaborate, run_yosys
from scripts.synth.xilinx import SYNTH_XILINX

INLINE_LUTS = Path(__file__).with_name("inline_luts.v")


def _write(build: Build, folder: Path) -> None:
    synth = f"{SYNTH_XILINX} -top cruet_core -noiopad -noclkbuf"
    commands = [
        elaborate(core_sources(), "cruet_core", build.parameters, folder),
        f"{synth} -run :map_memory",
        # Yosys has no model of a block RAM, so those memories alone stay as they were written.
        "setattr -set behavioural 1 a:ram_style=block a:rom_style=block",
        'setattr -unset rom_style -set ram_style "logic" a:behavioural',
        f"{synth} -run map_memory:map_ffram",
        "opt -fast -full",
        "memory_map * a:behavioural %d",
        f"{synth} -run fine:",
        "tee -o cells.txt stat",
        # Each cell is replaced by its model, in a form that Verilator compiles quickly.
        f'techmap -map "{INLINE_LUTS}"',
        "techmap -wb -autoproc -map +/xilinx/cells_sim.v",
        "delete t:$specify2 t:$specify3 t:$specrule",
        "opt_expr; opt_clean -purge",
        "flatten -noscopeinfo; splitnets; opt_clean -purge; rename -hide w:* i:* o:* %u %d",
        "write_verilog -noattr netlist.v",
    ]
    run_yosys("synth", commands, folder)


def netlist_sources(build: Build) -> list[Path]:
    """The one file of the netlist."""
    sources = [*core_sources(), Path(__file__), INLINE_LUTS]
    write = functools.partial(_write, build)
    folder = cached_build(f"synth/netlist-{build.name}", sources, write, str(build.parameters))
    return [folder / "netlist.v"]
