"""Numbers that stand where an instruction reads a register."""

import re
from collections.abc import Callable

from cruet.isa.source import split_operands
from cruet.isa.table import instruction_set

_ADDRESSED = re.compile(r"(\w+)\[\s*(\S.*?)\s*\]")


def replace_reads(
    mnemonic: str, texts: list[str], replace: Callable[[str], str]
) -> tuple[str, list[str]]:
    """Spell an alias out, and `replace` each operand that is only read, as a register.

    A statement that is no instruction comes back as it is, for the second pass to judge.
    """
    isa = instruction_set()
    template = isa.aliases.get(mnemonic)
    if template and len(texts) == template.count("{"):
        mnemonic, operands = template.format(*texts).split(None, 1)
        texts = split_operands(operands)
    definition = isa.definitions.get(mnemonic.partition(".")[0])
    if definition is None or len(texts) != len(definition.operands):
        return mnemonic, texts
    replaced = []
    for operand, text in zip(definition.operands, texts, strict=True):
        written = definition.writes_d and operand.field.name == "d"
        if operand.kind == "register" and not written:
            replaced.append(replace(text))
        elif operand.address and (end := _ADDRESSED.fullmatch(text)):
            replaced.append(f"{end[1]}[{replace(end[2])}]")
        else:
            replaced.append(text)
    return mnemonic, replaced
