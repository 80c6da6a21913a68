"""A model that is ready to sign."""

from cruet import find_algorithm
from cruet.crypto.context import Context
from cruet.hdl.parameters import parameter_words
from cruet.isa.assembler import Program
from cruet.link.protocol import CoreError, Item, Operation
from cruet.model import Machine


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
