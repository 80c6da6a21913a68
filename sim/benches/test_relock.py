"""The 7-series clock: no edge of an MMCM that is out of step reaches the design."""

import random

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge, Timer

from rtl.board.boards import find_board
from sim.benches import outage
from sim.benches.runner import run_bench


async def only_good_edges(dut):
    while True:
        await RisingEdge(dut.clk_o)
        assert dut.u_mmcm.in_step.value


@cocotb.test(timeout_time=2, timeout_unit="ms")
async def the_clock_comes_back_after_every_outage(dut):
    oscillator = outage.Oscillator(dut.oscillator_i, dut.u_mmcm, 8000)
    cocotb.start_soon(only_good_edges(dut))
    await ClockCycles(dut.clk_o, 10)
    for _ in range(40):
        await oscillator.stop(random.randrange(1, 3000))
        await oscillator.recover()
        await ClockCycles(dut.clk_o, random.randrange(8, 30))


@cocotb.test(timeout_time=2, timeout_unit="ms")
async def an_mmcm_that_does_not_lock_is_reset_again(dut):
    outage.Oscillator(dut.oscillator_i, dut.u_mmcm, 8000)
    dut.u_mmcm.upset.value = 1
    await Timer(5, "us")
    await RisingEdge(dut.u_mmcm.RST)
    dut.u_mmcm.upset.value = 0
    await ClockCycles(dut.clk_o, 10)
    assert dut.u_mmcm.in_step.value


def test_relock():
    sources = [path for path in find_board("pynq-z2").top_sources if path.parent.name == "xc7"]
    sources.append(outage.XC7_CLOCKING)
    run_bench(
        __file__, "cruet_pll", sources=sources, public=outage.PUBLIC, watch=["MMCME2_BASE.RST"]
    )
