"""Turn microcode source into instruction words. docs/microcode.md gives the syntax."""

import ast
import operator
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from cruet.errors import UsageError
from cruet.isa.table import Instruction, Operand, instruction_set, symbols
from cruet.paths import ROOT

MICROCODE = ROOT / "firmware" / "microcode" / "main.s"

_LABEL = re.compile(r"(\.?\w+):\s*")
_LOCAL_LABEL = re.compile(r"(?<!\w)\.(?=\w)")
_MOVE_END = re.compile(r"(\w+)(?:\[\s*(\w+)\s*\])?")
_MAX_NESTING = 16
_OPERATORS: Mapping[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}


class AssemblyError(UsageError):
    """The source is not a program. The message names the file and the line."""


@dataclass(frozen=True)
class Line:
    path: Path
    number: int
    text: str

    def __str__(self) -> str:
        return f"{self.path.name}:{self.number}"


@dataclass(frozen=True)
class Program:
    """`lines[i]` is the source of `words[i]`."""

    words: tuple[int, ...]
    lines: tuple[Line, ...]
    labels: Mapping[str, int]


@dataclass(frozen=True)
class _Statement:
    line: Line
    mnemonic: str
    operands: list[str]
    registers: Mapping[str, int]
    routine: str


def _split(operands: str) -> list[str]:
    return [part.strip() for part in operands.split(",")] if operands.strip() else []


def _evaluate(text: str, names: Mapping[str, int]) -> int:
    def value(node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int(number)):
                return number
            case ast.Name(id=name) if name in names:
                return names[name]
            case ast.Name(id=name):
                raise ValueError(f"unknown name {name.replace('__', '.')!r}")
            case ast.UnaryOp(op=ast.USub(), operand=inner):
                return -value(inner)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](value(left), value(right))
        raise SyntaxError

    try:
        return value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ZeroDivisionError, RecursionError):
        raise ValueError(f"{text!r} is not a number") from None


def _register(name: str, registers: Mapping[str, int]) -> int:
    if name not in registers:
        raise ValueError(f"unknown register {name!r}")
    return registers[name]


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text") from None


class _Assembler:
    """The first pass lays statements out and learns names; the second encodes."""

    def __init__(self) -> None:
        self.isa = instruction_set()
        self.names = dict(symbols())
        self.labels: dict[str, int] = {}
        self.macros: dict[str, tuple[list[str], list[str]]] = {}
        self.statements: list[_Statement] = []
        self.routine = ""

    def scan(self, source: str, path: Path, outer: ChainMap[str, int]) -> None:
        registers = outer.new_child()
        lines = (
            Line(path, number, text.partition(";")[0].strip())
            for number, text in enumerate(source.splitlines(), 1)
        )
        for line in lines:
            try:
                self.scan_text(line.text, line, lines, registers, depth=len(registers.maps))
            except ValueError as error:
                raise AssemblyError(f"{line}: {error}") from None

    def scan_text(
        self, text: str, line: Line, rest: Iterator[Line], registers: ChainMap[str, int], depth: int
    ) -> None:
        if depth > _MAX_NESTING:
            raise ValueError("macros or includes nest too deeply")
        if label := _LABEL.match(text):
            self.define_label(label[1])
            text = text[label.end() :]
        if not text:
            return
        mnemonic, *others = text.split(None, 1)
        operands = _split("".join(others))
        match mnemonic, operands:
            case ".include", [name]:
                path = line.path.parent / name.strip('"')
                self.scan(_read(path), path, registers)
            case ".equ", [name, value]:
                self.define(name, _evaluate(value, self.names))
            case ".reg", [first, *names]:
                self.name_registers(_register(first, registers), names, registers)
            case ".macro", [name, *parameters]:
                self.macros[name] = parameters, list(self.macro_body(rest))
            case _ if mnemonic in self.macros:
                for expanded in self.expand(mnemonic, operands):
                    self.scan_text(expanded, line, rest, registers, depth + 1)
            case _:
                self.statements.append(
                    _Statement(line, mnemonic, operands, registers, self.routine)
                )

    def define(self, name: str, value: int) -> None:
        if name in self.names:
            raise ValueError(f"{name.replace('__', '.')!r} is defined twice")
        self.names[name] = value

    def define_label(self, name: str) -> None:
        if name.startswith("."):
            name = f"{self.routine}__{name[1:]}"
        else:
            self.routine = name
            self.labels[name] = len(self.statements)
        self.define(name, len(self.statements))

    def name_registers(self, first: int, names: list[str], registers: ChainMap[str, int]) -> None:
        if first + len(names) > self.isa.constants["REGISTERS"].value:
            raise ValueError("there are not that many registers")
        for number, name in enumerate(names, first):
            if name in registers:
                raise ValueError(f"register {name!r} is named twice")
            registers[name] = number

    @staticmethod
    def macro_body(lines: Iterator[Line]) -> Iterator[str]:
        for line in lines:
            if line.text == ".endm":
                return
            yield line.text
        raise ValueError(".macro has no .endm")

    def expand(self, name: str, arguments: list[str]) -> list[str]:
        parameters, body = self.macros[name]
        if len(arguments) != len(parameters):
            raise ValueError(f"{name} takes {len(parameters)} operands")
        values = dict(zip(parameters, arguments, strict=True))
        return [re.sub(r"\\(\w+)", lambda use: values.get(use[1], use[0]), text) for text in body]

    def resolve_alias(self, statement: _Statement) -> tuple[str, list[str]]:
        template = self.isa.aliases.get(statement.mnemonic)
        if template is None:
            return statement.mnemonic, statement.operands
        if len(statement.operands) != template.count("{"):
            raise ValueError(f"{statement.mnemonic} takes {template.count('{')} operands")
        mnemonic, operands = template.format(*statement.operands).split(None, 1)
        return mnemonic, _split(operands)

    def encode(self, statement: _Statement, address: int) -> int:
        mnemonic, texts = self.resolve_alias(statement)
        name, *flags = mnemonic.split(".")
        definition = self.isa.definitions.get(name)
        if definition is None:
            raise ValueError(f"unknown instruction {mnemonic!r}")
        if unknown := set(flags) - {flag.name for flag in definition.flags}:
            raise ValueError(f"{name} has no flag {min(unknown)!r}")
        if len(texts) != len(definition.operands):
            raise ValueError(f"{name} takes {len(definition.operands)} operands")
        values: dict[str, int] = {}
        for operand, text in zip(definition.operands, texts, strict=True):
            values |= self.operand_fields(operand, text, statement, address)
        return self.isa.encode(Instruction(definition, values, frozenset(flags)))

    def operand_fields(
        self, operand: Operand, text: str, statement: _Statement, address: int
    ) -> dict[str, int]:
        if operand.kind == "register":
            return {operand.field.name: _register(text, statement.registers)}
        if operand.kind in ("signed", "target"):
            qualified = _LOCAL_LABEL.sub(f"{statement.routine}__", text)
            value = _evaluate(qualified, ChainMap({"HERE": address}, self.names))
            half = 1 << operand.field.width - 1
            if not (-half if operand.kind == "signed" else 0) <= value < half:
                raise ValueError(f"{value} is out of range")
            return {operand.field.name: value}
        parts = _MOVE_END.fullmatch(text)
        member = self.isa.enums[operand.kind].find(parts[1]) if parts else None
        if parts is None or member is None:
            raise ValueError(f"unknown {operand.kind} {text!r}")
        if member.addressed != bool(parts[2]):
            raise ValueError(f"{parts[1]} takes {'a' if member.addressed else 'no'} [register]")
        fields = {operand.field.name: member.value}
        if operand.address:
            fields[operand.address.name] = _register(parts[2] or "zero", statement.registers)
        return fields


def assemble(source: str, path: Path = Path("source")) -> Program:
    """Assemble `source`. `path` names it in errors, and is where includes start from."""
    assembler = _Assembler()
    constants = assembler.isa.constants
    registers = {f"r{number}": number for number in range(constants["REGISTERS"].value)}
    assembler.scan(source, path, ChainMap(registers | {"zero": 0}))
    words = []
    for address, statement in enumerate(assembler.statements):
        try:
            if address == constants["PROGRAM_WORDS"].value:
                raise ValueError("the program does not fit in the ROM")
            words.append(assembler.encode(statement, address))
        except ValueError as error:
            raise AssemblyError(f"{statement.line}: {error}") from None
    lines = tuple(statement.line for statement in assembler.statements)
    return Program(tuple(words), lines, assembler.labels)


def assemble_file(path: Path = MICROCODE) -> Program:
    return assemble(_read(path), path)
