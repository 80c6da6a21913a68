"""The model stops where a secret would show."""

import dataclasses

import pytest

from cruet import find_algorithm
from cruet.hdl.parameters import parameter_words
from cruet.isa.assembler import assemble, assemble_file
from cruet.model import LeakError, Machine
from sim.benches.core import Command, Error, Item

SET_UP = """
    seti WIDTH, 8
    seti OUTPUT, ITEM_SIGNATURE
    li r1, 1
    li r2, 2
    li r8, 8
    shape r1, r1
    move cells[zero], value[zero], r8
    open ITEM_SECRET_KEY
    move scalars[r1], input, r1
"""
FOLDED = "move test, scalars[r1], r1 | get r3, FOLD | addi r4, r3, 1"


def run(lines):
    source = SET_UP + lines.replace("|", "\n") + "\nhalt 0"
    return Machine(program=assemble(source)).run(0, {Item.SECRET_KEY: b"\7"})


@pytest.mark.parametrize(
    ("before", "leak", "how"),
    [
        ("", "move output, scalars[zero], r2", "output"),
        ("move sponge, scalars[r1], r1 | pad", "move output, sponge, r1", "output"),
        ("mac r1, zero, r1", "move output, cells[r1], r1", "output"),
        (
            "move aes, scalars[r1], r8 | fill r1, zero, r1 | wait_fill zero",
            "move output, cells[r1], r1",
            "output",
        ),
        (  # what the first move left in the mover
            "move cells[r1], scalars[zero], r8 | move cells[r2], value[zero], r1",
            "move output, cells[r2], r2",
            "output",
        ),
        (FOLDED, "move output, value[r4], r1", "output"),
        (FOLDED, "beqz r4, HERE + 1", "a branch"),
        (FOLDED, "move test, scalars[r4], r1", "an address"),
        (FOLDED, "shape r1, r4", "a length"),
        ("mac r1, zero, r1 | solve r8, zero, r1 | get r3, RANK", "beqz r3, HERE + 1", "a branch"),
    ],
)
def test_a_leak_is_stopped_unless_it_is_declassified(before, leak, how):
    with pytest.raises(LeakError, match=how) as caught:
        run(f"{before} | {leak}")
    assert caught.value.line.text == leak
    assert run(f"{before} | .declassify it is a test | {leak}").error == Error.NONE


@pytest.mark.parametrize(
    "lines",
    [
        "move output, scalars[zero], r1 | move output, scalars[r2], r8",
        "move scalars[r1], value[zero], r1 | move output, scalars[zero], r8",
        "move sponge, scalars[r1], r1 | clear | pad | move output, sponge, r1",
        f"{FOLDED} | li r4, 1 | move output, value[r4], r1",
    ],
)
def test_what_lies_beside_a_secret_or_replaces_it_is_public(lines):
    assert run(lines).outputs


@pytest.mark.parametrize(
    "text", ["get rank, RANK", "move.elements output, scalars[signature], elements"]
)
def test_the_microcode_needs_its_reasons(text):
    program = assemble_file()
    reasons = program.declassified.items()
    kept = {at: why for at, why in reasons if program.lines[at].text.split() != text.split()}
    machine = Machine(program=dataclasses.replace(program, declassified=kept))
    machine.write_parameters(parameter_words(find_algorithm("uov-r3-q256n29m11-pkc-skc")))
    machine.run(Command.LOAD_SECRET, {Item.SECRET_KEY: bytes(32)})
    with pytest.raises(LeakError, match=r"^(uov/sign|common/release)\.s"):
        machine.run(Command.SIGN, {Item.MESSAGE: b"", Item.RANDOM: bytes(16)})
