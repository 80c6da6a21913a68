"""The assembler's second pass: gives each statement its instruction, numbers and variables."""

import re
from collections import ChainMap
from dataclasses import dataclass, field

from cruet.isa.parser import Parser
from cruet.isa.source import Line, blaming, evaluate, is_name
from cruet.isa.statements import FALL_INTO, Procedure, Statement
from cruet.isa.table import Definition, Operand, instruction_set

_LOCAL_LABEL = re.compile(r"(?<!\w)\.(?=\w)")
_MOVE_END = re.compile(r"(\w+)(?:\[([^][]+)\])?")


@dataclass(eq=False)
class Step:
    """One instruction. `values` and `variables` hold its operands, by the name of their field."""

    line: Line
    definition: Definition
    flags: frozenset[str]
    values: dict[str, int] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    calls: tuple[Procedure, ...] = ()  # one of these is called
    returns: bool = False

    @property
    def reads(self) -> set[str]:
        return {self.variables[name] for name in self.definition.fields_read} - {"r0"}

    @property
    def writes(self) -> set[str]:
        return {self.variables["d"]} - {"r0"} if self.definition.writes_d else set()

    @property
    def target(self) -> int | None:
        """Where it may branch to, if the instruction itself says."""
        branches = any(operand.kind == "target" for operand in self.definition.operands)
        indirect = self.definition.name == "jal" and self.variables["a"] != "r0"
        return self.values["imm"] if branches and not indirect else None


class _Resolver:
    def __init__(self, parsed: Parser, statement: Statement) -> None:
        self.parsed, self.statement = parsed, statement
        self.isa = instruction_set()

    def step(self) -> Step:
        statement = self.statement
        match statement.mnemonic, statement.operands:
            case "call", [name]:
                callee = self.procedure(name)
                return self.jump(callee.link, "r0", self.parsed.labels[name], calls=(callee,))
            case "dispatch", [register, first, *others]:
                callees = tuple(map(self.procedure, (first, *others)))
                return self.jump(callees[0].link, self.variable(register), 0, calls=callees)
            case "ret", [] if statement.procedure.name:
                return self.jump("r0", statement.procedure.link, 0, returns=True)
            case "pass", [parameter, value]:
                is_register = value in statement.scope or "." in value
                addends = [value, "0"] if is_register else ["r0", value]
                return self.instruction("addi", [parameter, *addends])
            case mnemonic, [name] if mnemonic == FALL_INTO:
                return self.fall_into(self.procedure(name))
        return self.instruction(statement.mnemonic, statement.operands)

    def fall_into(self, following: Procedure) -> Step:
        """The later passes take it for a jump."""
        indices, statements = self.statement.procedure.indices, self.parsed.statements
        is_last = self.statement.procedure.name and statements[indices[-1]] is self.statement
        if not is_last or following.indices[0] != indices[-1] + 1:
            raise ValueError(f"{FALL_INTO} ends a procedure, and names the one that comes next")
        return self.jump("r0", "r0", self.statement.address)

    def jump(
        self, d: str, a: str, imm: int, calls: tuple[Procedure, ...] = (), returns: bool = False
    ) -> Step:
        jal, variables = self.isa.definitions["jal"], {"d": d, "a": a}
        return Step(self.statement.line, jal, frozenset(), {"imm": imm}, variables, calls, returns)

    def refuse_row(self, name: str) -> None:
        if name in self.parsed.rows:
            raise ValueError(
                f"{name!r} is a row, which only `call` and `jump` take, after its table"
            )

    def procedure(self, name: str) -> Procedure:
        self.refuse_row(name)
        if name not in self.parsed.procedures:
            raise ValueError(f"unknown procedure {name!r}")
        return self.parsed.procedures[name]

    def variable(self, text: str) -> str:
        if text in self.statement.scope:
            return self.statement.scope[text]
        if not is_name(text):
            raise ValueError(f"{text!r} must be a register here")
        owner, dot, name = text.partition(".")
        if text in self.parsed.names and text not in self.parsed.labels:
            raise ValueError(f"{text!r} is a constant, so it is only read, and once it is defined")
        if not dot:
            raise ValueError(f"unknown register {text!r}")
        procedure = self.procedure(owner)
        variable = procedure.variables.get(name)
        if variable is None or variable not in procedure.inputs | procedure.outputs:
            raise ValueError(f"{owner} has no input or output {name!r}")
        return variable

    def instruction(self, mnemonic: str, texts: list[str]) -> Step:
        if template := self.isa.aliases.get(mnemonic):
            # The first pass has spelled out each that has the right number.
            raise ValueError(f"{mnemonic} takes {template.count('{')} operands")
        name, *flags = mnemonic.split(".")
        definition = self.isa.definitions.get(name)
        if definition is None:
            raise ValueError(f"unknown instruction {mnemonic!r}")
        if unknown := set(flags) - {flag.name for flag in definition.flags}:
            raise ValueError(f"{name} has no flag {min(unknown)!r}")
        if len(texts) != len(definition.operands):
            raise ValueError(f"{name} takes {len(definition.operands)} operands")
        step = Step(self.statement.line, definition, frozenset(flags))
        for operand, text in zip(definition.operands, texts, strict=True):
            if operand.kind == "register":
                step.variables[operand.field.name] = self.variable(text)
            elif operand.kind in ("signed", "target"):
                step.values[operand.field.name] = self.number(operand, text)
            else:
                self.add_member(step, operand, text)
        return step

    def number(self, operand: Operand, text: str) -> int:
        self.refuse_row(text)
        qualified = _LOCAL_LABEL.sub(f"{self.statement.routine}__", text)
        value = evaluate(qualified, ChainMap({"HERE": self.statement.address}, self.parsed.names))
        half = 1 << operand.field.width - 1
        if not (-half if operand.kind == "signed" else 0) <= value < half:
            raise ValueError(f"{value} is out of range")
        return value

    def add_member(self, step: Step, operand: Operand, text: str) -> None:
        parts = _MOVE_END.fullmatch(text)
        member = self.isa.enums[operand.kind].find(parts[1]) if parts else None
        if parts is None or member is None:
            raise ValueError(f"unknown {operand.kind} {text!r}")
        if member.addressed != bool(parts[2]):
            raise ValueError(f"{parts[1]} takes {'a' if member.addressed else 'no'} [register]")
        step.values[operand.field.name] = member.value
        if operand.address:
            step.variables[operand.address.name] = self.variable(parts[2] or "zero")


def resolve(parsed: Parser) -> list[Step]:
    steps = []
    for statement in parsed.statements:
        with blaming(statement.line):
            steps.append(_Resolver(parsed, statement).step())
    return steps
