"""The array, the solver, `fill` and the mover, each worked alone by a short program."""

import hashlib
import random

import cocotb

from cruet.isa.assembler import assemble
from cruet.model.field import unpack
from sim.benches import primitives
from sim.benches.core import PROLOGUE, Core, Error, Item, build_under_test
from sim.benches.runner import run_core_bench

LIMIT = {"timeout_time": 10, "timeout_unit": "ms"}
SET_UP = """
.reg r1, one, size, count, at, from, to
    li      one, 1
    li      size, {size}
    seti    NIBBLES, {nibbles}
    seti    WIDTH, {width}
    seti    OUTPUT, ITEM_SIGNATURE
    li      count, 1024
    move    scalars[zero], value[zero], count
    open    ITEM_MESSAGE
"""
READ_CELLS = """
    li      count, {cells}
    li      at, {first}
    shape   count, zero
    steps   one, one, zero
    move.records cells[at], input, size
"""


async def output_of(core, body, data, bits=8, size=8):
    set_up = SET_UP.format(size=size, nibbles=int(bits == 4), width=size * 8 // bits)
    result = await core.run_source(set_up + body + "\nclose\nend\nhalt 0", message=data)
    assert result.error == Error.NONE
    return result.outputs[Item.SIGNATURE], result.cycles


def cell_sizes():
    lanes = build_under_test().lanes
    return [4, lanes - 3, lanes, lanes + 1, 2 * lanes]


@cocotb.test(**LIMIT)
@cocotb.parametrize(bits=[4, 8])
async def the_array_multiplies_as_libcruet_does(dut, bits):
    core = await Core.start(dut, assemble(PROLOGUE))
    for size, terms in zip(cell_sizes() * 2, [0, 1, 7, 8, 9, 15, 16, 17, 30, 3], strict=True):
        first, scalars_at = random.randrange(16), random.randrange(16)
        *cells, start = (random.randbytes(size) for _ in range(terms + 1))
        scalars = bytes(random.getrandbits(bits) for _ in range(terms + 1))
        body = (
            READ_CELLS.format(cells=terms + 1, first=first)
            + f"""
            li      from, {scalars_at}
            move    scalars[from], input, count
            addi    count, count, -1
            add     to, at, count
            shape   one, count
            mac.acc to, at, from
            move    output, cells[to], size
        """
        )
        output, _ = await output_of(core, body, b"".join([*cells, start, scalars]), bits, size)
        assert output == primitives.add_dot_product(start, cells, scalars, bits)


async def solved(core, columns, bits):
    """The rank, the unknowns and the cycles."""
    body = (
        READ_CELLS.format(cells=len(columns), first=5)
        + """
        addi    count, count, -1
        solve   one, at, count
        get     from, RANK
        move    output, value[from], one
        move.elements output, scalars[one], count
    """
    )
    output, cycles = await output_of(core, body, b"".join(columns), bits, len(columns[0]))
    return output[0], output[1:], cycles


@cocotb.test(**LIMIT)
@cocotb.parametrize(shape=[(8, 8, 0), (8, 13, 0), (4, 5, 0), (4, 8, 7), (8, 51, 0), (4, 50, 3)])
async def the_solver_agrees_with_libcruet_in_constant_time(dut, shape):
    bits, size, spare_columns = shape
    equations = size * 8 // bits
    unknowns = equations + spare_columns
    core = await Core.start(dut, assemble(PROLOGUE), stall=0)
    dense = [random.randbytes(size) for _ in range(unknowns + 1)]
    repeated = [dense[0], dense[0], bytes(size), *dense[3:]]
    reversed_identity = [(1 << bits * at).to_bytes(size, "little") for at in range(equations)][::-1]
    times = set()
    for columns in (dense, repeated, reversed_identity + dense[equations:]):
        rank, solution, cycles = await solved(core, columns, bits)
        expected = primitives.solve(columns, bits)
        assert (solution if rank == equations else None) == expected
        times.add(cycles)
    assert expected is not None
    assert len(times) == 1


@cocotb.test(**LIMIT)
@cocotb.parametrize(rounds=[4, 10])
async def fill_cuts_libcruets_stream_into_cells(dut, rounds):
    core = await Core.start(dut, assemble(PROLOGUE))
    for size in cell_sizes():
        key, iv, page, skip = random.randbytes(16), random.randbytes(16), 1999, random.randrange(64)
        body = f"""
            seti    FOUR_ROUNDS, {int(rounds == 4)}
            li      count, 32
            move    aes, input, count
            li      from, {page}
            mul     from, from, from
            addi    from, from, {skip}
            li      count, 9
            fill    one, from, count
            wait_fill zero
            shape   count, zero
            steps   zero, one, zero
            move.records output, cells[one], size
        """
        block, skip = divmod(page * page + skip, 16)
        blocks = (primitives.aes_ctr_block(key, iv, block + at, rounds) for at in range(size + 2))
        output, _ = await output_of(core, body, key + iv, size=size)
        assert output == b"".join(blocks)[skip : skip + 9 * size]


@cocotb.test(**LIMIT)
async def the_mover_hashes_and_unpacks_at_any_alignment(dut):
    core = await Core.start(dut, assemble(PROLOGUE))
    for length in (4, 134, 135, 136, 137, 271, 272, 500):
        message = random.randbytes(length)
        body = f"""
            clear
            li      count, 3
            move    sponge, input, count
            move    sponge, message, zero
            pad
            move    output, sponge, count
            li      at, {random.randrange(8)}
            li      count, 555
            move.elements scalars[at], sponge, count
            move    output, scalars[at], count
        """
        output, _ = await output_of(core, body, message, bits=4)
        digest = hashlib.shake_256(message).digest(281)
        assert digest == primitives.shake256(message, 281)
        assert output == digest[:3] + unpack(digest[3:])[:555]


def test_units():
    run_core_bench(__file__)
