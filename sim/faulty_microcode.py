"""Microcode with a fault in it, for the model and the RTL."""

import dataclasses

from cruet.isa.assembler import Program, assemble, assemble_file


def with_instruction(old: str, new: str) -> Program:
    """The microcode, with one instruction changed as a fault might change it."""
    program = assemble_file()
    (address,) = (at for at, line in enumerate(program.lines) if line.text.split() == old.split())
    words = list(program.words)
    words[address] = assemble(new).words[0] if new else 0
    return dataclasses.replace(program, words=tuple(words))
