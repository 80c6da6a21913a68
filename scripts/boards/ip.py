"""The core, in each of its forms, and the bridge, as IP for Vivado's block designs."""

import re
from collections.abc import Mapping
from pathlib import Path

from cruet.hdl.builds import Build, core_sources, source_of
from cruet.hdl.registers import register_map
from rtl.board.boards import all_boards
from scripts.boards.project import copy_into
from scripts.boards.target import FABRIC_MHZ
from scripts.boards.vivado import write_scripts

#: The port, and what it drives, for the names from which Vivado infers an interface.
RENAMED = {"clk_i": ("aclk", "aclk"), "rst_i": ("aresetn", "reset"), "irq_o": ("irq", "irq")}

#: What Vivado would otherwise have to guess about those three.
INTERFACES = {
    "aclk": [
        'X_INTERFACE_INFO = "xilinx.com:signal:clock:1.0 aclk CLK"',
        'X_INTERFACE_PARAMETER = "ASSOCIATED_BUSIF {buses}, ASSOCIATED_RESET aresetn"',
    ],
    "aresetn": [
        'X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 aresetn RST"',
        'X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW"',
    ],
    "irq": [
        'X_INTERFACE_INFO = "xilinx.com:signal:interrupt:1.0 irq INTERRUPT"',
        'X_INTERFACE_PARAMETER = "SENSITIVITY LEVEL_HIGH"',
    ],
}

WRAPPER = """\
// Generated: Vivado's IP packager and block designs need a Verilog top level.

module {module}_ip {parameters}(
{ports}
);

  reg reset;
  always @(posedge aclk) reset <= !aresetn;

  {module} {overrides}u_{module} (
{connections}
  );

endmodule
"""


def ports_of(module: str) -> list[tuple[str, str, str]]:
    """The direction, the range and the name of each port of a module."""
    source = source_of(module).read_text()
    return re.findall(r"(?m)^ +(\w+put) +logic +(\[.*?\]|) *(\w+)", source)


def buses(module: str) -> list[str]:
    return sorted({name.rpartition("_")[0] for *_, name in ports_of(module) if "_axi" in name})


def wrapper(module: str, parameters: Mapping[str, int]) -> str:
    """Verilog around a module, with AXI's clock and active-low reset."""
    ports, connections = [], []
    for direction, width, name in ports_of(module):
        port, net = RENAMED.get(name, (name, name))
        marks = "".join(f"  (* {mark} *)\n" for mark in INTERFACES.get(port, []))
        marks = marks.format(buses=":".join(buses(module)))
        ports.append(f"{marks}  {direction:6} wire {width:6} {port}")
        connections.append(f"    .{name}({net})")
    declared = ",\n".join(f"  parameter {name} = {value}" for name, value in parameters.items())
    passed = ", ".join(f".{name}({name})" for name in parameters)
    return WRAPPER.format(
        module=module,
        parameters=f"#(\n{declared}\n) " if parameters else "",
        overrides=f"#({passed}) " if parameters else "",
        ports=",\n".join(ports),
        connections=",\n".join(connections),
    )


def write_wrapper(module: str, parameters: Mapping[str, int], folder: Path) -> str:
    """Returns its path, relative to `folder`."""
    name = f"src/{module}_ip.v"
    (folder / name).write_text(wrapper(module, parameters))
    return name


def write_ip(build: Build, folder: Path) -> Path:
    """Returns the script that packages it. The build gives the core's default parameters."""
    sources = copy_into(folder, "src", core_sources())
    modules = {
        "cruet_core": build.parameters,
        "cruet_core_dma": build.parameters,
        "cruet_core_queued": {"CLOCK_MHZ": FABRIC_MHZ, **build.parameters},
        "cruet_bridge": {},
    }
    for module, parameters in modules.items():
        write_wrapper(module, parameters, folder)
    return write_scripts(
        folder,
        {"package_ip.tcl": "package_ip.tcl"},
        part=next(board.part for board in all_boards().values() if build.base in board.builds),
        version="{VERSION_MAJOR}.{VERSION_MINOR}".format_map(register_map().constants),
        modules=[f"{module} {{{' '.join(buses(module))}}}" for module in modules],
        sources=sources,
    )
