"""Where control can go from each instruction, and what each procedure overwrites."""

from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from cruet.isa.parser import Parser
from cruet.isa.resolver import Step
from cruet.isa.source import AssemblyError, blaming
from cruet.isa.statements import FALL_INTO, NUMBERED, Procedure


@dataclass
class Exits:
    """`onward` stays within the procedure. A branch to `tail` returns in this one's place."""

    onward: list[int] = field(default_factory=list)
    tail: Procedure | None = None


class Flow:
    """`order` has each procedure after all that it calls or branches to.

    A step is known by its index, which is above its address once a `.fall_into` has passed.
    """

    def __init__(self, parsed: Parser, steps: list[Step]) -> None:
        self.parsed, self.steps = parsed, steps
        self.fixed = {*NUMBERED, *parsed.kept}  # variables that have a register to themselves
        self._starts = {each.indices[0]: each for each in parsed.procedures.values()}
        self._index_at = {
            statement.address: index
            for index, statement in enumerate(parsed.statements)
            if statement.mnemonic != FALL_INTO
        }
        self._return_points = [
            index + 1
            for index in parsed.outside.indices
            if steps[index].definition.name == "jal" and steps[index].writes
        ]
        self.exits = [self._exits(index) for index in range(len(steps))]
        self.order = self._callees_first()

        self.returning: set[Procedure] = set()
        self.overwrites: dict[Procedure, set[str]] = {}
        self._same_link: dict[str, str] = {}
        for procedure in self.order:
            self._join_links(procedure)
        for step in steps:
            step.variables = {name: self._first(each) for name, each in step.variables.items()}
        for procedure in self.order:
            self.overwrites[procedure] = {
                variable
                for index in procedure.indices
                for variable in steps[index].writes | self.overwritten_by_callees(index)
            }

    def link(self, procedure: Procedure) -> str:
        return self._first(procedure.link)

    def callees(self, index: int) -> tuple[Procedure, ...]:
        tail = self.exits[index].tail
        return (tail,) if tail else self.steps[index].calls

    def returning_callees(self, index: int) -> list[Procedure]:
        return [each for each in self.callees(index) if each in self.returning]

    def overwritten_by_callees(self, index: int) -> set[str]:
        return set().union(*(self.overwrites[each] for each in self.returning_callees(index)))

    def results_of_callees(self, index: int) -> set[str]:
        outputs = [each.outputs for each in self.returning_callees(index)]
        return set.intersection(*outputs) if outputs else set()

    def _owner(self, index: int) -> Procedure | None:
        statements = self.parsed.statements
        return statements[index].procedure if index < len(statements) else None

    def _landing(self, address: int) -> int:
        index = self._index_at.get(address, len(self.steps))
        if self._owner(index) and self.parsed.statements[index].follows_load:
            raise ValueError("this lands between an instruction and the loading of its number")
        return index

    def _exits(self, index: int) -> Exits:
        step, procedure = self.steps[index], self.parsed.statements[index].procedure
        name, exits = step.definition.name, Exits()
        with blaming(step.line):
            if step.calls or name not in ("halt", "jal"):
                if self._owner(index + 1) is procedure:
                    exits.onward.append(index + 1)
                elif procedure.name or self._owner(index + 1):
                    raise ValueError("this runs on past the end or start of a procedure")
            if step.calls or step.returns:
                return exits
            target = None if step.target is None else self._landing(step.target)
            if target is None:
                if name == "jal" and procedure.name:
                    raise ValueError("in a procedure, use `dispatch` to go through a register")
                if name == "jal":
                    exits.onward += (
                        at for at in self._return_points if self._owner(at) is procedure
                    )
            elif self._owner(target) is procedure:
                exits.onward.append(target)
            elif target in self._starts and not step.writes:
                exits.tail = self._starts[target]
            elif procedure.name or self._owner(target):
                raise ValueError("a procedure is entered at its start, and left for another's")
        return exits

    def _callees_first(self) -> list[Procedure]:
        graph = {
            procedure: [each for at in procedure.indices for each in self.callees(at)]
            for procedure in (*self.parsed.procedures.values(), self.parsed.outside)
        }
        try:
            return list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            procedure = error.args[1][0]
            raise AssemblyError(f"{procedure.line}: {procedure.name} reaches itself") from None

    def _join_links(self, procedure: Procedure) -> None:
        """Procedures that can stand in for each other return through the same register."""
        for index in procedure.indices:
            joined, tail = list(self.steps[index].calls), self.exits[index].tail
            if tail in self.returning:
                joined = [procedure, tail]
            if tail in self.returning or self.steps[index].returns:
                self.returning.add(procedure)
            for other in joined[1:]:
                if self.link(other) != self.link(joined[0]):
                    self._same_link[self.link(other)] = self.link(joined[0])

    def _first(self, variable: str) -> str:
        while variable in self._same_link:
            variable = self._same_link[variable]
        return variable
