"""Tables of procedures, in which a register chooses the column.

A `call` or `jump` to a row becomes ordinary branches. So the table takes no room in the ROM, the
later passes see every procedure that may run, and any value of the register reaches one of them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cruet.isa.macros import Macro
from cruet.isa.source import Line, blaming, split_operands

SKIP = "skip"  # this column has nothing to do
NEVER = "never"  # the program never asks this column, so it is not tested for


@dataclass(frozen=True)
class Row:
    name: str
    register: str
    cells: list[str]
    line: Line

    @property
    def procedures(self) -> list[str]:
        return [cell for cell in self.cells if cell not in (SKIP, NEVER)]

    def as_macro(self, verb: str) -> Macro:
        """What `call` or `jump` stands for. The last column is reached without a test."""
        *tested, (_, last) = (each for each in enumerate(self.cells) if each[1] != NEVER)
        if verb == "jump":
            targets = {cell: "@skip" if cell == SKIP else cell for _, cell in tested}
            body = [] if last == SKIP else [f"jump {last}"]
            body += ["@skip: ret"] if SKIP in self.cells else []
        else:
            targets = {cell: "@done" if cell == SKIP else f"@to_{cell}" for _, cell in tested}
            body = [] if last == SKIP else [f"call {last}"]
            for cell in targets:
                body += [] if cell == SKIP else ["jump @done", f"@to_{cell}: call {cell}"]
            body += ["@done:"]
        tests = [f"beq {self.register}, {column}, {targets[cell]}" for column, cell in tested]
        return Macro.of(self.name, [], tests + body)


def read_table(register: str, lines: Iterator[Line]) -> list[Row]:
    """Takes `lines` up to the `.endtable`."""
    rows: list[Row] = []
    for line in lines:
        if line.text == ".endtable":
            if not rows:
                raise ValueError(".table has no row")
            return rows
        if line.text:
            with blaming(line):
                rows.append(_row(register, line))
                if len(rows[-1].cells) != len(rows[0].cells):
                    raise ValueError(
                        f"the first row has another number of columns: {len(rows[0].cells)}"
                    )
    raise ValueError(".table has no .endtable")


def _row(register: str, line: Line) -> Row:
    name, _, rest = line.text.partition(":")
    cells = split_operands(rest)
    if not cells or not all(re.fullmatch(r"\w+", each) for each in (name, *cells)):
        raise ValueError("a row of a .table is `name: procedure, ...`, and .endtable ends them")
    if set(cells) == {NEVER}:
        raise ValueError(f"every column of {name} is `{NEVER}`")
    return Row(name, register, cells, line)
