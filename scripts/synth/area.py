"""Count a 7-series netlist's resources from Yosys's statistics."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

#: The LUTs in each primitive. An inverter is a LUT1 under another name.
LUTS = {f"LUT{inputs}": 1 for inputs in range(1, 7)} | {
    "INV": 1,
    "SRL16E": 1,
    "SRLC32E": 1,
    "RAM32X1S": 1,
    "RAM64X1S": 1,
    "RAM128X1S": 2,
    "RAM256X1S": 4,
    "RAM32X1D": 2,
    "RAM64X1D": 2,
    "RAM128X1D": 4,
    "RAM32M": 4,
    "RAM64M": 4,
}
FREE = {"BUFG", "IBUF", "OBUF", "CARRY4", "MUXF7", "MUXF8", "$scopeinfo"}


class Netlist:
    """The cells of each module, read from `stat -json`."""

    def __init__(self, statistics: Path) -> None:
        modules = json.loads(statistics.read_text())["modules"]
        self.modules: dict[str, dict[str, int]] = {
            name.removeprefix("\\"): module["num_cells_by_type"] for name, module in modules.items()
        }

    def primitives(self, module: str) -> Counter[str]:
        """The cells in `module` and all below it."""
        total: Counter[str] = Counter()
        for cell, count in self.modules[module].items():
            inner = self.primitives(cell) if cell in self.modules else {cell: 1}
            total.update({name: count * each for name, each in inner.items()})
        return total

    def area(self, module: str) -> dict[str, float]:
        area: dict[str, float] = dict.fromkeys(["lut", "ff", "bram36", "dsp", "latch"], 0)
        for cell, count in self.primitives(module).items():
            if cell in LUTS:
                area["lut"] += count * LUTS[cell]
            elif re.fullmatch(r"FD[RSCP]E", cell):
                area["ff"] += count
            elif re.fullmatch(r"LD[CP]E", cell):
                area["latch"] += count
            elif cell in ("RAMB36E1", "RAMB18E1"):
                area["bram36"] += count if cell == "RAMB36E1" else count / 2
            elif cell == "DSP48E1":
                area["dsp"] += count
            elif cell not in FREE:
                raise ValueError(f"no area is known for the cell {cell}")
        return area

    def tree(self, module: str, count: int = 1, depth: int = 0) -> Iterator[str]:
        """Lines of a table: the area of one instance of each module, with all below it."""
        if not depth:
            yield f"{'':44}{'LUT':>7}{'own':>7}{'FF':>7}{'BRAM36':>7}{'DSP':>5}"
        area = self.area(module)
        own = sum(LUTS.get(cell, 0) * n for cell, n in self.modules[module].items())
        label = "  " * depth + (f"{count} x " if count > 1 else "") + module[:36]
        yield f"{label:44}{area['lut']:7}{own:7}{area['ff']:7}{area['bram36']:7g}{area['dsp']:5}"
        for cell, instances in self.modules[module].items():
            if cell in self.modules:
                yield from self.tree(cell, instances, depth + 1)
