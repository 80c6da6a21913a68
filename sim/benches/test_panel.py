"""cruet_panel: its vectors turn each of the panel's columns into a unit vector, in one step."""

import random

import cocotb
from cocotb.clock import Clock

from sim.benches import primitives
from sim.benches.common import PERIOD_NS, step
from sim.benches.runner import run_bench

LANES, COLUMNS = 32, 8


def column_access(signal):
    """The column and the beat, or None."""
    valid, rest = divmod(int(signal.value), 1 << 9)
    return (rest & 255, rest >> 8) if valid else None


async def reduce(dut, columns, bits, held_for=0):
    """Each column's pivot, as the number of its element or None; its vector; and the cycles."""
    size, beats = len(columns[0]), range(-(-len(columns[0]) // LANES))
    format_ = (bits == 4) << 1 | (size > LANES)
    for value, width in ((size, 8), (min(size, LANES), 7), (size - beats[-1] * LANES, 7), (0, 20)):
        format_ = format_ << width | value
    for solving in (0, 0, 1):
        await step(dut, solving_i=solving, format_i=format_, load_i=0, start_i=0, may_finish_i=0)
    for beat in beats:
        for index, column in enumerate(columns):
            data = (column + random.randbytes(2 * LANES))[beat * LANES :][:LANES]
            word = int.from_bytes(data, "little")
            await step(dut, load_i=(2 | beat) << 8 | index, load_data_i=word)
    await step(dut, load_i=0)
    await step(dut, start_i=1, panel_i=len(columns))

    pivots, parts, cycles = [], {}, 0
    while len(parts) < len(columns) * len(beats):
        await step(dut, start_i=0, may_finish_i=cycles >= held_for)
        cycles += 1
        if column_access(dut.pivot_column_o):
            pivot = column_access(dut.pivot_o)  # its layout is the same
            pivots.append(pivot and (pivot[0] + 2 * LANES * pivot[1]) * 4 // bits)
        if eta := column_access(dut.eta_o):
            assert cycles > held_for
            parts[eta] = dut.eta_data_o.value.to_bytes(byteorder="little")
    etas = [b"".join(parts[index, beat] for beat in beats)[:size] for index in range(len(columns))]
    return pivots, etas, cycles


def applied(pivots, etas, column, bits):
    value = int.from_bytes(column, "little")
    entries = bytes(0 if at is None else (value >> bits * at) % 2**bits for at in pivots)
    return int.from_bytes(primitives.add_dot_product(column, etas, entries, bits), "little")


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(bits=[4, 8], size=[20, LANES + 9], count=[3, COLUMNS])
async def the_vectors_reduce_every_column_in_constant_time(dut, bits, size, count):
    Clock(dut.clk_i, PERIOD_NS, "ns", impl="gpi").start(start_high=False)
    times = set()
    for zeros in (0, size - 16, size - 10):  # the last straddles the beats of a wide cell
        columns = [bytes(zeros) + random.randbytes(size - zeros) for _ in range(count)]
        if zeros:
            columns[1] = columns[0]
        pivots, etas, cycles = await reduce(dut, columns, bits)
        assert [at is None for at in pivots] == [bool(zeros) and i == 1 for i in range(count)]
        assert int(dut.rank_o.value) == len(set(pivots) - {None}) == count - bool(zeros)
        for column, at, eta in zip(columns, pivots, etas, strict=True):
            if at is None:
                assert eta == bytes(size)
            else:
                assert applied(pivots, etas, column, bits) == 1 << bits * at
        times.add(cycles)
    assert len(times) == 1
    assert (await reduce(dut, columns, bits, held_for=200))[:2] == (pivots, etas)


def test_panel():
    run_bench(__file__, "cruet_panel", {"LANES": LANES, "COLUMNS": COLUMNS})
