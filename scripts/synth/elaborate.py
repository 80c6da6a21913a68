"""Turn SystemVerilog into a Yosys design that keeps its hierarchy."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from cruet.hdl.builds import Build
from cruet.toolchain import tools


def run_yosys(name: str, commands: Sequence[str], folder: Path) -> None:
    """Run a script in `folder`, leaving `name`.ys and `name`.log there."""
    (folder / f"{name}.ys").write_text("\n".join(commands) + "\n")
    (folder / f"{name}.log").unlink(missing_ok=True)
    tools.run(["yosys", "-s", f"{name}.ys"], folder / f"{name}.log", cwd=folder)


def _renumbered(body: str) -> str:
    """A module's text with Yosys's automatic names numbered in their order there."""
    numbers: dict[str, int] = {}
    return re.sub(
        r"(\$[\w.:$]+)\$\d+",
        lambda name: f"{name[1]}${numbers.setdefault(name[0], len(numbers))}",
        body,
    )


def merge_copies(rtlil: str) -> str:
    """Make identical modules one. read_slang gives each instance a module of its own, named
    `module$path`, and synthesis would do every array row and AES round over again."""
    pattern = r"(?ms)^((?:attribute [^\n]*\n)*)module (\S+)\n(.*?)^end\n"
    modules = {name: (head, body) for head, name, body in re.findall(pattern, rtlil)}
    merged: dict[tuple[str, str], str] = {}
    variants: Counter[str] = Counter()
    output = []

    def merged_name(name: str) -> str:
        if name not in modules:
            return name
        head, body = modules[name]
        body = re.sub(r"(?m)(?<=^  cell )\S+", lambda cell: merged_name(cell[0]), body)
        base = name.partition("$")[0]
        key = base, _renumbered(body)
        if key not in merged:
            variants[base] += 1
            merged[key] = base if variants[base] == 1 else f"{base}_{variants[base]}"
            output.append(f"{head}module {merged[key]}\n{body}end\n")
        return merged[key]

    for name in modules:
        merged_name(name)
    return "".join(re.findall(r"(?m)^autoidx .*\n", rtlil) + output)


def elaborate(
    sources: Sequence[Path], top: str, parameters: Mapping[str, int], folder: Path
) -> str:
    """Elaborate `top` in `folder`, and return the Yosys command that loads it there."""
    (folder / "sources.f").write_text("".join(f'"{source}"\n' for source in sources))
    overrides = " ".join(f"-G {name}={value}" for name, value in parameters.items())
    read = f"read_slang --best-effort-hierarchy --unroll-limit 100000 --top {top} {overrides}"
    # The marks are for Vivado. Yosys keeps every module until a script flattens it.
    unmark = ["setattr -mod -unset keep_hierarchy", "setattr -unset keep_hierarchy"]
    run_yosys("elaborate", [f"{read} -f sources.f", *unmark, "write_rtlil copies.il"], folder)
    (folder / f"{top}.il").write_text(merge_copies((folder / "copies.il").read_text()))
    (folder / "copies.il").unlink()
    return f"read_rtlil -nooverwrite {top}.il"


def attach_core(
    core: Sequence[Path], build: Build, verilog: Sequence[str], folder: Path
) -> list[str]:
    """Commands that load the core, the bridge, and the Verilog files that instantiate them."""
    return [
        elaborate(core, "cruet_core", build.parameters, folder),
        elaborate(core, "cruet_bridge", {}, folder),
        f"read_verilog -sv {' '.join(verilog)}",
        f"setparam -unset {' -unset '.join(build.parameters)} t:cruet_core",
    ]
