"""The assembler's first pass: expands macros, lays statements out, and learns every name.

Until registers are allocated, an operand is a *variable*: `r5` for a register that the source
numbered, `n` for a kept or shared name, and `solve.rank` for a procedure's own.
"""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cruet.isa.source import Line, blaming, evaluate, read_source, split_operands
from cruet.isa.table import symbols

_LABEL = re.compile(r"(\.?\w+):\s*")
_MAX_NESTING = 16
_MAX_REGIONS = 1024
_MAX_EXPANDED_LINES = 100_000

NUMBERED = {f"r{number}": number for number in range(symbols()["REGISTERS"])}


@dataclass(eq=False)
class Procedure:
    """Code outside every `.proc` forms one more, whose name is empty."""

    name: str
    line: Line
    variables: dict[str, str] = field(default_factory=dict)
    inputs: set[str] = field(default_factory=set)
    outputs: set[str] = field(default_factory=set)
    locals: set[str] = field(default_factory=set)
    addresses: list[int] = field(default_factory=list)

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
    mnemonic: str
    operands: list[str]
    scope: Mapping[str, str]
    routine: str  # the label that dotted labels belong to
    procedure: Procedure
    declassified: str | None


class Parser:
    def __init__(self, source: str, path: Path) -> None:
        self.names = dict(symbols())
        self.labels: dict[str, int] = {}
        self.statements: list[Statement] = []
        self.regions: list[Region] = []
        self.kept: list[str] = []
        self.files: list[Path] = []
        self.outside = Procedure("", Line(path, 1, ""))
        self.procedures: dict[str, Procedure] = {}

        self._everywhere = {name: name for name in NUMBERED} | {"zero": "r0"}
        self._scope = ChainMap(self._everywhere)
        self._shared: set[str] = set()
        self._macros: dict[str, tuple[list[str], list[str]]] = {}
        self._declared_by: dict[str, str] = {}
        self._procedure = self.outside
        self._routine = self._layout = ""
        self._reason: tuple[Line, str] | None = None
        self._expanded_lines = 0

        self._scan(source, path, Path(), depth=1)
        if self._reason:
            with blaming(self._reason[0]):
                raise ValueError(".declassify has no instruction after it")

    def _scan(self, source: str, path: Path, folder: Path, depth: int) -> None:
        self.files.append(path)
        outer_scope, outer_procedure = self._scope, self._procedure
        self._scope = outer_scope.new_child()
        lines = (
            Line(path, number, text.partition(";")[0].strip(), folder)
            for number, text in enumerate(source.splitlines(), 1)
        )
        for line in lines:
            with blaming(line):
                self._scan_text(line.text, line, lines, depth, macro="")
        if self._procedure is not outer_procedure:
            with blaming(self._procedure.line):
                raise ValueError(".proc has no .endproc in its file")
        self._scope = outer_scope

    def _scan_text(
        self, text: str, line: Line, rest: Iterator[Line], depth: int, macro: str
    ) -> None:
        self._expanded_lines += depth > 1
        if depth > _MAX_NESTING or self._expanded_lines > _MAX_EXPANDED_LINES:
            raise ValueError("macros or includes nest too deeply")
        if label := _LABEL.match(text):
            self._define_label(label[1])
            text = text[label.end() :]
        if not text:
            return
        mnemonic, *others = text.split(None, 1)
        operands = split_operands("".join(others))
        match mnemonic, operands:
            case ".include", [quoted]:
                relative = Path(quoted.strip('"'))
                path = line.path.parent / relative
                self._scan(read_source(path), path, line.folder / relative.parent, depth + 1)
            case ".equ", [name, value]:
                self._define(name, evaluate(value, self.names))
            case ".macro", [name, *parameters]:
                self._macros[name] = parameters, list(self._macro_body(rest))
            case ".reg", [first, *names]:
                self._name_registers(first, names)
            case ".kept" | ".shared", [_, *_]:
                self._declare_for_all(mnemonic, operands)
            case ".proc", [name]:
                self._open_procedure(name, line)
            case ".endproc", []:
                self._close_procedure()
            case ".in" | ".out" | ".local", [_, *_]:
                for name in operands:
                    self._declare(mnemonic, name, macro)
            case ".layout", [name]:
                self._layout = "" if name == "all" else name
            case ".region", [name, size, *start] if len(start) <= 1:
                self._add_region(name, size, start, line)
            case ".declassify", _:
                if not others:
                    raise ValueError(".declassify needs a reason")
                self._reason = line, others[0]
            case _ if mnemonic in self._macros:
                for expanded in self._expand(mnemonic, operands):
                    self._scan_text(expanded, line, rest, depth + 1, mnemonic)
            case "call", [name, *arguments] if all("=" in each for each in arguments):
                for parameter, _, value in (each.partition("=") for each in arguments):
                    self._emit(line, "pass", [f"{name}.{parameter.strip()}", value.strip()])
                self._emit(line, "call", [name])
            case _:
                self._emit(line, mnemonic, operands)

    def _emit(self, line: Line, mnemonic: str, operands: list[str]) -> None:
        if len(self.statements) == symbols()["PROGRAM_WORDS"]:
            raise ValueError("the program does not fit in the ROM")
        reason, self._reason = self._reason and self._reason[1], None
        self._procedure.addresses.append(len(self.statements))
        self.statements.append(
            Statement(line, mnemonic, operands, self._scope, self._routine, self._procedure, reason)
        )

    def _define(self, name: str, value: int) -> None:
        if name in self.names:
            raise ValueError(f"{name.replace('__', '.')!r} is defined twice")
        self.names[name] = value

    def _define_label(self, name: str) -> None:
        if name.startswith("."):
            name = f"{self._routine}__{name[1:]}"
        elif self._procedure is not self.outside:
            raise ValueError("a label inside a procedure starts with a dot")
        else:
            self._routine = name
            self.labels[name] = len(self.statements)
        self._define(name, len(self.statements))

    def _check_new(self, name: str) -> None:
        if not re.fullmatch(r"\w+", name):
            raise ValueError(f"{name!r} is not a name")
        if name in self._scope or name in self._shared:
            raise ValueError(f"register {name!r} is named twice")

    def _name_registers(self, first: str, names: list[str]) -> None:
        if self._scope.get(first) not in NUMBERED:
            raise ValueError(f"unknown register {first!r}")
        start = NUMBERED[self._scope[first]]
        if start + len(names) > len(NUMBERED):
            raise ValueError("there are not that many registers")
        for number, name in enumerate(names, start):
            if name in self._scope:
                raise ValueError(f"register {name!r} is named twice")
            self._scope[name] = f"r{number}"

    def _declare_for_all(self, kind: str, names: list[str]) -> None:
        for name in names:
            self._check_new(name)
            for procedure in self.procedures.values():
                if name in procedure.variables:
                    raise ValueError(f"{procedure.name} already has a {name!r} of its own")
            if kind == ".shared":
                self._shared.add(name)
            else:
                self._everywhere[name] = name
                self.kept.append(name)

    def _open_procedure(self, name: str, line: Line) -> None:
        if self._procedure is not self.outside:
            raise ValueError(f"{self._procedure.name} has no .endproc")
        self._define_label(name)
        self._procedure = self.procedures[name] = Procedure(name, line)
        self._scope = self._scope.new_child(self._procedure.variables)
        self._declared_by = {}

    def _close_procedure(self) -> None:
        if self._scope.maps[0] is not self._procedure.variables:
            raise ValueError(".endproc has no .proc")
        if not self._procedure.addresses:
            raise ValueError(f"{self._procedure.name} has no instruction")
        self._procedure, self._scope = self.outside, self._scope.parents

    def _declare(self, kind: str, name: str, macro: str) -> None:
        procedure = self._procedure
        if procedure is self.outside:
            raise ValueError(f"{kind} belongs inside a .proc")
        # A macro may declare its locals at each use, but may not take over anyone else's.
        if self._declared_by.setdefault(name, macro) != macro:
            raise ValueError(f"register {name!r} is named twice")
        if name in self._shared:
            procedure.variables[name] = name
        elif name not in self._scope:
            self._check_new(name)
            procedure.variables[name] = f"{procedure.name}.{name}"
        elif kind == ".local" and self._scope[name] in self.kept:
            raise ValueError(f"{name!r} is kept, so it cannot be a local")
        declared = {".in": procedure.inputs, ".out": procedure.outputs, ".local": procedure.locals}
        declared[kind].add(self._scope[name])

    def _add_region(self, name: str, size: str, at: list[str], line: Line) -> None:
        if len(self.regions) == _MAX_REGIONS:
            raise ValueError(f"there may be at most {_MAX_REGIONS} regions")
        following = self.regions[-1].end if self.regions else 0
        start = evaluate(at[0], self.names) if at else following
        length = evaluate(size, self.names)
        if start < 0 or length < 1 or start + length > symbols()["SCALAR_BYTES"]:
            raise ValueError(f"region {name} does not fit in scalar memory")
        self.regions.append(Region(name, start, start + length, self._layout, line))
        for suffix, value in (("", start), ("_BYTES", length), ("_END", start + length)):
            self._define(name + suffix, value)

    @staticmethod
    def _macro_body(lines: Iterator[Line]) -> Iterator[str]:
        for line in lines:
            if line.text == ".endm":
                return
            yield line.text
        raise ValueError(".macro has no .endm")

    def _expand(self, name: str, arguments: list[str]) -> list[str]:
        parameters, body = self._macros[name]
        if len(arguments) != len(parameters):
            raise ValueError(f"{name} takes {len(parameters)} operands")
        values = dict(zip(parameters, arguments, strict=True))
        return [re.sub(r"\\(\w+)", lambda use: values.get(use[1], use[0]), text) for text in body]
