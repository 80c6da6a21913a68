"""cruet_beat_packer: the same bytes come out, in beats that a DMA engine takes."""

import random

import cocotb
from cocotb.triggers import RisingEdge

from sim.benches.common import chance, drive, start, step
from sim.benches.runner import run_bench


async def collect(dut, items, stall):
    """Appends each item's id and bytes."""
    data = b""
    while True:
        await RisingEdge(dut.clk_i)
        if dut.m_axis_tvalid.value and dut.m_axis_tready.value:
            length = int(dut.m_axis_tkeep.value).bit_count()
            assert length == 8 or (length and dut.m_axis_tlast.value)
            data += int(dut.m_axis_tdata.value).to_bytes(8, "little")[:length]
            if dut.m_axis_tlast.value:
                items.append((int(dut.m_axis_tid.value), data))
                data = b""
        dut.m_axis_tready.value = not chance(stall)


async def send(dut, item, data, last=False):
    """Returns the cycles that the beat took. The bytes above it are noise, as the core's are."""
    word = int.from_bytes(data + random.randbytes(8 - len(data)), "little")
    drive(dut, s_axis_tdata=word, s_axis_tkeep=2 ** len(data) - 1, s_axis_tlast=last)
    drive(dut, s_axis_tid=item, s_axis_tvalid=1)
    cycles = 1
    await RisingEdge(dut.clk_i)
    while not dut.s_axis_tready.value:
        cycles += 1
        await RisingEdge(dut.clk_i)
    await step(dut, s_axis_tvalid=0)
    return cycles


async def begin(dut, stall):
    await start(dut, s_axis_tvalid=0, m_axis_tready=0, core_busy_i=1)
    items = []
    cocotb.start_soon(collect(dut, items, stall))
    return items


async def drain(dut):
    for _ in range(60):
        await step(dut)


@cocotb.test()
@cocotb.parametrize(stall=[0, 0.6])
async def items_keep_their_bytes_even_if_aborted(dut, stall):
    items, expected = await begin(dut, stall), []
    for _ in range(300):
        item = random.randrange(1, 8)
        pieces = [
            random.randbytes(random.choice([8, *range(9)])) for _ in range(random.randrange(6))
        ]
        for piece in pieces:
            await send(dut, item, piece)
        if chance(0.2):
            await step(dut, core_busy_i=0)
            await step(dut, core_busy_i=1)
        else:
            await send(dut, item, b"", last=True)
        expected += [(item, b"".join(pieces))] if any(pieces) else []
    await drain(dut)
    assert items == expected
    assert dut.m_axis_tdata.value == 0


@cocotb.test()
async def full_beats_pass_at_one_a_cycle(dut):
    items = await begin(dut, stall=0)
    assert [await send(dut, 1, bytes([i]) * 8) for i in range(20)] == [1] * 20
    await send(dut, 1, b"", last=True)
    await drain(dut)
    assert items == [(1, b"".join(bytes([i]) * 8 for i in range(20)))]


def test_beat_packer():
    run_bench(__file__, "cruet_beat_packer")
