"""The microcode on the model, which also checks that it waits wherever it must."""

import hashlib

import pytest

from cruet import find_algorithm
from cruet.hdl.builds import find_build
from cruet.hdl.parameters import parameter_words
from cruet.isa.assembler import assemble
from cruet.model import Machine, MissingWaitError, ProgramError
from sim import vectors
from sim.benches.core import Command, Error, Item

slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("build", "alg"),
    [
        ("z7020", "uov-r3-Ip-classic"),
        ("z7020", "uov-paper-Is-pkc-skc"),
        ("z7020", "mayo-r3-1"),
        ("z7020", "mayo-r3-2"),
        ("z7020-is", "uov-r2-Ip-classic-aes4"),
        pytest.param("z7020", "uov-r3-V-pkc-skc", marks=slow),
        pytest.param("z7020", "mayo-r3-5", marks=slow),
        pytest.param("a200t-iii", "uov-r2-III-pkc", marks=slow),
    ],
)
def test_the_microcode_reproduces_a_vector(build, alg):
    case, machine = vectors.hardest(alg), Machine(find_build(build))
    machine.write_parameters(parameter_words(find_algorithm(alg)))
    parts = [machine.run(Command.KEYGEN, {Item.SEED: case.seed}), machine.run(Command.EXPORT)]
    items = {
        item: b"".join(part.outputs.get(item, b"") for part in parts)
        for item in (Item.PUBLIC_KEY, Item.SECRET_KEY)
    }
    digests = [hashlib.sha256(key).hexdigest() for key in items.values()]
    assert digests == [case.public_key_sha256, case.secret_key_sha256]

    items |= {Item.MESSAGE: case.message, Item.RANDOM: case.random, Item.SIGNATURE: case.signature}
    machine.run(Command.LOAD_SECRET, items)
    signed = machine.run(Command.SIGN, items)
    assert (signed.outputs, signed.attempts) == ({Item.SIGNATURE: case.signature}, case.attempts)
    for command in (Command.CHECK, Command.LOAD_PUBLIC, Command.VERIFY):
        assert machine.run(command, items).error == Error.NONE
    items[Item.MESSAGE] += b"!"
    assert machine.run(Command.VERIFY, items).error == Error.INVALID_SIGNATURE


def run(*lines):
    start = ["seti WIDTH, 8", "li r1, 1", "li r2, 2", "shape r1, r1"]
    return Machine(program=assemble("\n".join([*start, *lines, "halt 0"]))).run(0)


@pytest.mark.parametrize(
    ("first", "second", "wait"),
    [
        ("fill r1, zero, r1", "mac r2, r1, zero", "wait_fill"),
        ("fill r1, zero, r1", "move test, cells[r1], r1", "wait_fill"),
        ("mac r2, r1, zero", "mac r1, r2, zero", "wait_mac"),
        ("mac r2, r1, zero", "fill r1, zero, r1", "wait_mac"),
        ("mac r2, r1, zero", "move scalars[zero], value[r1], r1", "wait_mac"),
        ("mac r2, r1, zero", "move cells[r1], value[r1], r1", "wait_mac"),
    ],
)
def test_a_missing_wait_is_found(first, second, wait):
    with pytest.raises(MissingWaitError, match=f"source:6: .*{wait}"):
        run(first, second)
    assert run(first, f"{wait} zero", second).error == Error.NONE


@pytest.mark.parametrize(
    "line", ["fill zero, zero, zero", "solve zero, zero, zero", "move sponge, state, r1"]
)
def test_undefined_operands_are_found(line):
    with pytest.raises(ProgramError, match="source:5"):
        run(line)
