"""Turn instruction words back into source that assembles to the same words."""

from cruet.isa.table import Instruction, Operand, instruction_set


def _operand(operand: Operand, instruction: Instruction) -> str:
    value = instruction.values[operand.field.name]
    if operand.kind == "register":
        return f"r{value}"
    if operand.kind in ("signed", "target"):
        return str(value)
    member = instruction_set().enums[operand.kind].members[value]
    if operand.address is None:
        return member.name
    register = f"[r{instruction.values[operand.address.name]}]" if member.addressed else ""
    return member.name.lower() + register


def disassemble(word: int) -> str:
    """One line of source; a comment if the word is no instruction."""
    instruction = instruction_set().decode(word)
    if instruction is None:
        return f"; {word:08x} is not an instruction"
    definition = instruction.definition
    flags = [flag.name for flag in definition.flags if flag.name in instruction.flags]
    operands = ", ".join(_operand(operand, instruction) for operand in definition.operands)
    return f"{'.'.join([definition.name, *flags])} {operands}".rstrip()
