"""The check of a signature, against what the upset campaign cannot do: bits that stay stuck."""

import random

import pytest

from cruet import find_algorithm
from cruet.isa.assembler import assemble_file
from cruet.model import Machine
from sim.benches.core import Command, Error, Item
from sim.faulty_microcode import with_instruction
from sw_host.tests.model.loading import flip, loaded, mayo_words

UOV = "uov-r3-q256n32m12-pkc-skc"


def stick(machine, address, bit):
    """From now on the cell's first byte has this bit wrong, at first, and never changes it."""
    write, stuck = machine.state.write_cell, []

    def write_cell(at, cell):
        if at == address and cell:
            stuck.append(~cell[0] & bit)
            cell = bytes([cell[0] & ~bit | stuck[0]]) + cell[1:]
        write(at, cell)

    machine.state.write_cell = write_cell


def outcomes(alg, commands, cells):
    """For each cell, whether the commands gave the exact signature, nothing or another."""
    machine, items = loaded(alg)
    write = machine.state.write_cell
    for address in cells:
        machine.state.write_cell = write
        assert machine.run(Command.LOAD_SECRET, items).error == Error.NONE
        stick(machine, address, 1 << address % 8)
        signature = [machine.run(command, items) for command in commands][-1].outputs
        exact = signature == {Item.SIGNATURE: items[Item.SIGNATURE]}
        yield "exact" if exact else "wrong" if signature else "nothing"


def test_a_stuck_bit_in_a_cache_or_beside_it_releases_nothing():
    cells = random.Random(0).sample(range(474), 10) + list(range(474, 580, 3))
    found = list(outcomes(UOV, [Command.EXPAND, Command.SIGN], cells))
    assert (found.count("wrong"), found.count("nothing") > 25) == (0, True)


@pytest.mark.parametrize(("alg", "step"), [(UOV, 3), ("mayo-nibble-1", 30)])
def test_a_stuck_bit_in_the_working_space_releases_nothing(alg, step):
    algorithm = find_algorithm(alg)
    after_oil = algorithm.o * -(-(algorithm.n - algorithm.o) // algorithm.m)
    found = list(outcomes(alg, [Command.SIGN], range(after_oil, after_oil + 90, step)))
    assert (found.count("wrong"), found.count("nothing") > 30 / step) == (0, True)


@pytest.mark.parametrize("command", [Command.SIGN, Command.SIGN_HASHED])
def test_a_flipped_bit_in_any_cell_of_a_cache_is_a_fault(command):
    machine, items = loaded(UOV)
    for address in [0, 209, 210, 449, 450, 473, 474]:  # the ends of P1, S and O, and the checksum
        for step in (Command.LOAD_SECRET, Command.EXPAND):
            assert machine.run(step, items).error == Error.NONE
        flip(machine, address)
        outcome = machine.run(command, items)
        assert (outcome.error, outcome.outputs) == (Error.FAULT, {})


def warm_mayo():
    """With v = 32 and o = 5, its key has 528 cells of P1, 160 of S, 15 of O, and the checksum."""
    machine = Machine()
    items = {Item.SECRET_KEY: bytes(24), Item.RANDOM: bytes(24), Item.MESSAGE: b"m"}
    machine.write_parameters(mayo_words(37, 14, 5, 3))
    for step in (Command.LOAD_SECRET, Command.EXPAND):
        assert machine.run(step, items).error == Error.NONE
    return machine, items


@pytest.mark.parametrize("address", [0, 527, 528, 687, 688, 702, 703])
def test_a_flipped_bit_in_a_warm_mayo_key_is_a_fault(address):
    machine, items = warm_mayo()
    flip(machine, address)
    outcome = machine.run(Command.SIGN, items)
    assert (outcome.error, outcome.outputs) == (Error.FAULT, {})


def test_a_stray_write_to_a_warm_mayo_keys_oil_is_a_fault():
    """Parity cannot see it, and round 3's linear term reads O from scalar memory."""
    machine, items = warm_mayo()
    machine.state.scalars[machine.state.registers[machine.program.registers["oil"]]] ^= 1
    outcome = machine.run(Command.SIGN, items)
    assert (outcome.error, outcome.outputs) == (Error.FAULT, {})


def test_a_stuck_bit_beside_a_warm_mayo_key_releases_nothing():
    machine, items = warm_mayo()
    exact, found = machine.run(Command.SIGN, items).outputs, []
    for address in range(728, 940, 16):  # from past A, where a stuck bit can fail every attempt
        machine, _ = warm_mayo()
        stick(machine, address, 1 << address % 8)
        outputs = machine.run(Command.SIGN, items).outputs
        assert outputs in (exact, {})
        found.append(outputs)
    assert found.count({}) > 4


@pytest.mark.parametrize(
    ("line", "replacement", "length"),
    [
        ("bge length, block, absorb_long_message", "jump {absorb_long_message}", 32),
        ("andi length, length, RECEIVED_MASK", "addi r{length}, r{length}, 8", 300),
        ("andi length, length, RECEIVED_MASK", "addi r{length}, r{length}, -8", 300),
    ],
)
def test_a_message_cannot_gain_or_lose_zeros(line, replacement, length):
    program = assemble_file()
    names = {**program.labels, "length": program.registers["absorb_long_message.length"]}
    machine, items = loaded(UOV, with_instruction(line, replacement.format_map(names)))
    outcome = machine.run(Command.SIGN, items | {Item.MESSAGE: bytes(length)})
    assert (outcome.error, outcome.outputs) == (Error.FAULT, {})
