"""cruet_queues at its edges: a full queue, an item that closes early, and what is left behind."""

import random

import cocotb
from cocotb.triggers import ClockCycles
from cocotbext.axi import (
    AxiLiteBus,
    AxiLiteMaster,
    AxiStreamBus,
    AxiStreamFrame,
    AxiStreamSink,
    AxiStreamSource,
)

from cruet.hdl.registers import register_map
from sim.benches.common import start
from sim.benches.runner import run_bench

REGISTERS = register_map().queues
BEATS = 64


class Queues:
    @classmethod
    async def start(cls, dut):
        idle = ["s_axil_awvalid", "s_axil_wvalid", "s_axil_arvalid", "s_axis_tvalid"]
        await start(dut, **dict.fromkeys(idle, 0), input_closed_i=0, m_axis_tready=0)
        queues = cls()
        queues.dut = dut
        queues.bus = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk_i)
        queues.sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk_i)
        queues.source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clk_i)
        queues.bus.write_if.log.setLevel("WARNING")
        queues.sink.pause = True
        return queues

    async def state(self):
        return REGISTERS["STATE"].unpack(await self.bus.read_dword(REGISTERS["STATE"].offset))

    async def push(self, data, last=False):
        if last:
            shape = REGISTERS["SHAPE"].pack(keep=2 ** len(data) - 1, last=1)
            await self.bus.write_dword(REGISTERS["SHAPE"].offset, shape)
        await self.bus.write(REGISTERS["PUSH_LOW"].offset, data.ljust(8, b"\0"))

    async def pop(self):
        return (await self.bus.read(REGISTERS["POP_LOW"].offset, 8)).data

    async def assert_wiped(self):
        await ClockCycles(self.dut.clk_i, BEATS + 4)
        for fifo in (self.dut.u_in, self.dut.u_out):
            assert [int(word.value) for word in fifo.words_q] == [0] * BEATS


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def input_fills_the_room_and_an_early_close_drops_it(dut):
    queues = await Queues.start(dut)
    for room in range(BEATS, -2, -1):
        assert (await queues.state())["room"] == max(room, 0)
        await queues.push(b"too late")
    assert dut.m_axis_tvalid.value  # with tready low

    dut.input_closed_i.value = 1
    await queues.push(b"nor this")
    assert (await queues.state())["room"] == 0
    await queues.assert_wiped()

    dut.input_closed_i.value = 0
    await queues.push(b"the next")
    await queues.push(b" item", last=True)
    assert (await queues.state())["room"] == 0
    queues.sink.pause = False
    assert (await queues.sink.recv()).tdata == b"the next item"
    await queues.assert_wiped()


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def output_comes_one_item_at_a_time(dut):
    queues = await Queues.start(dut)
    items = [random.randbytes(length) for length in (1, 8, 8 * BEATS, 8 * BEATS + 3, 1500, 9)]
    for number, data in enumerate(items, 1):
        await queues.source.send(AxiStreamFrame(data, tid=number))
    for number, expected in enumerate(items, 1):
        data, state = b"", {"last": 0}
        while not state["last"]:
            state = await queues.state()
            assert not state["beats"] or state["item"] == number
            for _ in range(state["beats"]):
                data += await queues.pop()
        assert data[: len(data) - 8 + state["keep"].bit_count()] == expected
    assert await queues.pop() == bytes(8)
    await queues.assert_wiped()


def test_queues():
    run_bench(__file__, "cruet_queues", watch=["cruet_fifo.words_q"])
