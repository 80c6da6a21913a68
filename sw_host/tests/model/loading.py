"""Parameter words, and a model that is ready to sign."""

import random

from cruet import find_algorithm
from cruet.crypto.context import Context
from cruet.hdl.parameters import parameter_words
from cruet.isa.assembler import Program
from cruet.isa.table import members
from cruet.link.protocol import CoreError, Item, Operation
from cruet.model import Machine

WORD = members("param")


def words_of(alg, **changes):
    words = parameter_words(find_algorithm(alg))
    for name, value in changes.items():
        words[WORD[name]] = value
    return words


def mayo_words(n, m, o, k, **changes):
    pairs = [i + 16 * j for j in range(k) for i in range(j + 1)]
    random.Random(k).shuffle(pairs)
    words = words_of("mayo-r3-2", N=n, M=m, O=o, K=k, **changes)
    return [*words[: WORD["PAIRS"]], *pairs]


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


def flip(machine: Machine, address: int) -> None:
    """One bit of this cell."""
    cell = machine.state.cells[address]
    machine.state.cells[address] = cell[:-1] + bytes([cell[-1] ^ 0x10])
