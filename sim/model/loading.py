"""For the tests: a model that is ready to sign, and microcode with a fault in it."""

import dataclasses

from cruet import find_algorithm
from cruet.context import Context
from cruet.device.protocol import CoreError, Item, Operation, parameter_words
from cruet.isa.assembler import Program, assemble, assemble_file
from cruet.model import Machine


def with_instruction(old: str, new: str) -> Program:
    """The microcode, with one instruction changed as a fault might change it."""
    program = assemble_file()
    (address,) = (at for at, line in enumerate(program.lines) if line.text.split() == old.split())
    words = list(program.words)
    words[address] = assemble(new).words[0] if new else 0
    return dataclasses.replace(program, words=tuple(words))


def loaded(alg: str, program: Program | None = None) -> tuple[Machine, dict[int, bytes]]:
    """The machine with a secret key, and all that it may ask for."""
    algorithm, machine = find_algorithm(alg), Machine(program=program)
    context = Context(algorithm)
    pair = context.keygen(bytes(algorithm.keygen_random_bytes))
    context.absorb(b"m")
    items: dict[int, bytes] = {Item.SECRET_KEY: pair.secret.data, Item.PUBLIC_KEY: pair.public.data}
    items |= {Item.MESSAGE: b"m", Item.DIGEST: context.hashed_message()}
    items[Item.RANDOM] = bytes(algorithm.sign_random_bytes)
    items[Item.SIGNATURE] = context.sign(pair.secret, items[Item.RANDOM])
    machine.write_parameters(parameter_words(algorithm))
    assert machine.run(Operation.LOAD_SECRET, items).error == CoreError.NONE
    return machine, items
