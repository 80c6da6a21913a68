"""Synthesise for the 7 series, on the one scale that all area and delay figures use."""

import json
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from cruet import paths
from cruet.errors import ToolError
from cruet.hdl.builds import Build, core_sources
from cruet.soc import firmware, verilog
from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build
from scripts.synth.area import Netlist
from scripts.synth.elaborate import attach_core, elaborate, run_yosys
from scripts.synth.timing import logic_delay

CLOCK_HZ = 100_000_000
SYNTH_XILINX = "synth_xilinx -family xc7"


def work_folder(name: str) -> Path:
    folder = paths.BUILD / "synth" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def _refuse_miswired_rams(log: str) -> None:
    """Where a LUT RAM reads and writes through one address, Yosys 0.69 may delay it for both."""
    shared = re.findall(r"mapping memory (\S+) via \$__XILINX_LUTRAM_[SDQO]P_", log)
    delayed = re.findall(r"Extracted addr FF from read port \d+ of (\S+):", log)
    if miswired := sorted(set(shared) & set(delayed)):
        raise ToolError(
            f"Yosys would write {', '.join(miswired)} at the wrong address; "
            "put the register of the read address in a cruet_delay"
        )


def synthesise(read: Sequence[str], top: str, folder: Path) -> Netlist:
    """Leaves netlist.il, and the area of each module in area.txt."""
    flow = [f"{SYNTH_XILINX} -top {top}", "tee -o stat.json stat -json"]
    run_yosys("synth", [*read, *flow, "write_rtlil netlist.il"], folder)
    _refuse_miswired_rams((folder / "synth.log").read_text())
    netlist = Netlist(folder / "stat.json")
    (folder / "area.txt").write_text("\n".join(netlist.tree(top)) + "\n")
    return netlist


def figures(netlist: Netlist, top: str, folder: Path) -> dict[str, float]:
    return netlist.area(top) | {"logic_ns": logic_delay(top, folder)}


def measure_module(top: str, parameters: Mapping[str, int], folder: Path) -> dict[str, float]:
    read = elaborate(core_sources(), top, parameters, folder)
    return figures(synthesise([read], top, folder), top, folder)


def measure_build(build: Build) -> tuple[dict[str, dict[str, float]], Path]:
    """The figures of the SoC as a board has it, and the folder of its reports.

    Hierarchy is kept, so the same run gives the core's figures.
    """

    def measure(folder: Path) -> None:
        print(f"Synthesising {build.name} in {folder}; this takes some minutes", file=sys.stderr)
        generated = [file.name for file in verilog.generate_board_soc(build, folder, CLOCK_HZ)]
        read = attach_core(core_sources(), build, generated, folder)
        netlist = synthesise(read, "cruet_soc", folder)
        parts = {part: figures(netlist, f"cruet_{part}", folder) for part in ("core", "soc")}
        (folder / "figures.json").write_text(json.dumps(parts))

    sources = [
        *verilog.soc_inputs(),
        *firmware.inputs(),
        *sorted(Path(__file__).parent.glob("*.py")),
    ]
    settings = f"{build.parameters} {tools.CONDA_PACKAGES['yosys']}"
    folder = cached_build(f"synth/{build.slug}", sources, measure, settings)
    return json.loads((folder / "figures.json").read_text()), folder
