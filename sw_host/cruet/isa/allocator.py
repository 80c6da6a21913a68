"""Gives each variable a register. Two share one only if they are never needed at the same time.

There is no stack, so nothing is ever saved or moved: allocation adds no instruction, and no cycle.
"""

from collections import defaultdict
from collections.abc import Iterable

from cruet.isa.flow import Flow
from cruet.isa.source import AssemblyError
from cruet.isa.statements import NUMBERED, Procedure


class _Liveness:
    """`needed[index]` holds the variables that may still be read from there on."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.needed: list[set[str]] = [set() for _ in flow.steps]
        self.clashes: dict[str, set[str]] = defaultdict(set)
        for procedure in flow.order:
            while self._sweep(procedure):
                pass

    def _sweep(self, procedure: Procedure) -> bool:
        changed = False
        for index in reversed(procedure.indices):
            needed = self._before(index, procedure) - self.flow.fixed
            changed |= needed != self.needed[index]
            self.needed[index] = needed
        return changed

    def _before(self, index: int, procedure: Procedure) -> set[str]:
        flow, step, exits = self.flow, self.flow.steps[index], self.flow.exits[index]
        after: set[str] = set().union(*(self.needed[at] for at in exits.onward))
        if step.returns:
            after = set(procedure.outputs)
        if callees := flow.callees(index):
            across = (procedure.outputs if exits.tail else after) - flow.results_of_callees(index)
            if not flow.returning_callees(index):
                across = set()
            self._clash(flow.overwritten_by_callees(index), across)
            after = across.union(
                after if exits.tail else (), *(self.needed[each.indices[0]] for each in callees)
            )
        self._clash(step.writes, after)
        return after - step.writes | step.reads

    def _clash(self, written: Iterable[str], needed: set[str]) -> None:
        for variable in written:
            self.clashes[variable] |= needed
            for other in needed:
                self.clashes[other].add(variable)


def allocate(flow: Flow) -> dict[str, int]:
    """The register of each variable. Those that the source numbers itself are left alone."""
    first_uses = {
        variable: step.line for step in reversed(flow.steps) for variable in step.variables.values()
    }
    registers = {name: number for name, number in NUMBERED.items() if name in first_uses}
    free = [number for number in NUMBERED.values() if number and number not in registers.values()]
    clashes = _Liveness(flow).clashes
    kept = [name for name in flow.parsed.kept if name in first_uses]
    others = sorted(first_uses.keys() - flow.fixed, key=lambda name: (-len(clashes[name]), name))
    for variable in kept + others:
        taken = {registers.get(other) for other in clashes[variable]}
        register = next((number for number in free if number not in taken), None)
        if register is None:
            raise AssemblyError(f"{first_uses[variable]}: no register is left for {variable!r}")
        registers[variable] = register
        if variable in flow.fixed:
            free.remove(register)
    return registers
