"""The rules that `cruet asm --check` finds broken without running the program."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from cruet.isa.flow import Flow
from cruet.isa.source import AssemblyError, Line
from cruet.isa.statements import NUMBERED, Procedure

Complaint = tuple[Line, str]


class BrokenRulesError(AssemblyError):
    """Each complaint names its file and line."""

    def __init__(self, complaints: list[str]) -> None:
        super().__init__("\n".join(complaints))
        self.complaints = complaints


def check(flow: Flow) -> None:
    complaints = [*_overlaps(flow), *_unset_fixed_registers(flow), *_changed_holders(flow)]
    for procedure in flow.order:
        if procedure.indices:
            complaints += _unset_variables(flow, procedure)
        if procedure.name:
            complaints += _undeclared_writes(flow, procedure)
    if complaints:
        raise BrokenRulesError(list(dict.fromkeys(f"{at}: {what}" for at, what in complaints)))


def _overlaps(flow: Flow) -> Iterator[Complaint]:
    for first, second in combinations(flow.parsed.regions, 2):
        apart = first.layout and second.layout and first.layout != second.layout
        if not apart and first.start < second.end and second.start < first.end:
            yield second.line, f"region {second.name} overlaps {first.name} ({first.line})"


def _shown(flow: Flow, index: int, variable: str) -> str:
    """The variable as the source spells it there."""
    scope = flow.parsed.statements[index].scope
    names = (name for name in scope if scope[name] == variable and name not in NUMBERED)
    return repr(next(names, variable))


def _unset_fixed_registers(flow: Flow) -> Iterator[Complaint]:
    """Another operation may set these, so a write counts unless it only ever follows the read."""
    writers: dict[str, list[int]] = {variable: [] for variable in flow.fixed}
    for index, step in enumerate(flow.steps):
        for variable in step.writes & flow.fixed:
            writers[variable].append(index)

    @cache
    def following(start: int, through_registers: bool) -> set[int]:
        """A jump through a register is only guessed at, so it never counts against the program."""
        reached: set[int] = set()
        pending = [start]
        while pending:
            step, exits = flow.steps[pending[-1]], flow.exits[pending.pop()]
            guessed = step.definition.name == "jal" and step.target is None and not step.calls
            new = set(exits.onward if through_registers or not guessed else ()) - reached
            reached |= new
            pending += new
        return reached

    for index, step in enumerate(flow.steps):
        for variable in sorted(step.reads & flow.fixed):
            others = (at for at in writers[variable] if at != index)
            if not any(
                at not in following(index, False) or index in following(at, True) for at in others
            ):
                yield step.line, f"reads {_shown(flow, index, variable)}, which nothing has set"


def _changed_holders(flow: Flow) -> Iterator[Complaint]:
    held = {variable: number for number, variable in flow.parsed.holders.items()}
    for index, step in enumerate(flow.steps):
        for variable in step.writes & held.keys():
            is_load = step.definition.name == "addi" and not step.reads
            if not is_load or step.values["imm"] != held[variable]:
                name = _shown(flow, index, variable)
                yield step.line, f"{name} holds {held[variable]}, and may only be loaded with that"


def _set_on_every_path(flow: Flow, procedure: Procedure) -> dict[int, set[str]]:
    if procedure.name:
        known = {procedure.indices[0]: procedure.inputs | {flow.link(procedure)}}
    else:
        followers = {at for index in procedure.indices for at in flow.exits[index].onward}
        known = {at: set() for at in procedure.indices if at == 0 or at not in followers}
    pending = list(known)
    while pending:
        index = pending.pop()
        step, after = flow.steps[index], known[index]
        after = _after_callees(flow, index, after) if step.calls else after | step.writes
        for at in flow.exits[index].onward:
            if at not in known or not known[at] <= after:
                known[at] = known.get(at, after) & after
                pending.append(at)
    return known


def _after_callees(flow: Flow, index: int, known: set[str]) -> set[str]:
    lost = flow.overwritten_by_callees(index) | flow.steps[index].writes
    return known - lost | flow.results_of_callees(index)


def _unset_variables(flow: Flow, procedure: Procedure) -> Iterator[Complaint]:
    for index, known in sorted(_set_on_every_path(flow, procedure).items()):
        step, tail = flow.steps[index], flow.exits[index].tail
        wanted = [("reads", step.reads - known)]
        for callee in flow.callees(index):
            wanted.append((f"{callee.name} takes", callee.inputs - known))
        if step.returns:
            wanted.append(("returns", procedure.outputs - known))
        if tail and tail in flow.returning:
            wanted.append(("returns", procedure.outputs - _after_callees(flow, index, known)))
            wanted.append(("needs", {flow.link(tail)} - known))
        for verb, variables in wanted:
            for variable in sorted(variables - flow.fixed):
                name = _shown(flow, index, variable)
                yield step.line, f"{verb} {name}, which may not be set, or a call has overwritten"


def _undeclared_writes(flow: Flow, procedure: Procedure) -> Iterator[Complaint]:
    allowed = procedure.outputs | procedure.locals | set(filter(procedure.owns, procedure.inputs))
    for index in procedure.indices:
        for callee in flow.callees(index):
            allowed |= {flow.link(callee), *filter(callee.owns, callee.inputs)}
    # Its callers rely on these, so what it overwrites through a call counts too.
    relied_on = flow.fixed | procedure.inputs if procedure in flow.returning else set()
    for index in procedure.indices:
        step = flow.steps[index]
        written = step.writes | flow.overwritten_by_callees(index) & relied_on
        for variable in sorted(written - allowed):
            name = _shown(flow, index, variable)
            yield step.line, f"{procedure.name} overwrites {name}, and has no .out or .local for it"
