"""What the assembler's first pass makes of the source.

Until registers are allocated, an operand is a *variable*: `r5` for a register that the source
numbered, `n` for a kept or shared name, and `solve.rank` for a procedure's own.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cruet.isa.source import Line
from cruet.isa.table import symbols

NUMBERED = {f"r{number}": number for number in range(symbols()["REGISTERS"])}

#: The one statement that takes no word of the ROM.
FALL_INTO = ".fall_into"


@dataclass(eq=False)
class Procedure:
    """Code outside every `.proc` forms one more, whose name is empty."""

    name: str
    line: Line
    variables: dict[str, str] = field(default_factory=dict)
    inputs: set[str] = field(default_factory=set)
    outputs: set[str] = field(default_factory=set)
    locals: set[str] = field(default_factory=set)
    indices: list[int] = field(default_factory=list)  # of its statements

    @property
    def link(self) -> str:
        return f"{self.name}.return address"

    def owns(self, variable: str) -> bool:
        return variable.startswith(f"{self.name}.")


@dataclass(frozen=True)
class Region:
    """Bytes of scalar memory. Those of two different layouts are never in use together."""

    name: str
    start: int
    end: int
    layout: str
    line: Line


@dataclass(frozen=True)
class Statement:
    line: Line
    address: int
    mnemonic: str
    operands: list[str]
    scope: Mapping[str, str]
    routine: str  # the label that dotted labels belong to
    procedure: Procedure
    declassified: str | None
    follows_load: bool  # the word before it loads one of its numbers
