"""A failed assertion fails its bench, except while the state at power-up settles."""

import cocotb
import pytest
from cocotb.triggers import ClockCycles

from sim.benches.common import start, step
from sim.benches.runner import run_bench


@cocotb.test()
async def wrong_at_power_up(dut):
    await start(dut, wrong_i=1)
    await step(dut)
    await step(dut, wrong_i=0)
    await ClockCycles(dut.clk_i, 100)


@cocotb.test()
async def wrong_later(dut):
    await start(dut, wrong_i=0)
    await ClockCycles(dut.clk_i, 100)
    await step(dut, wrong_i=1)
    await step(dut)


def test_power_up_raises_no_alarm():
    run_bench(__file__, "planted_assertion", tests="wrong_at_power_up")


def test_a_failed_assertion_fails_the_bench(capfd):
    with pytest.raises(pytest.fail.Exception, match="The bench failed"):
        run_bench(__file__, "planted_assertion", tests="wrong_later")
    assert "the planted fault" in capfd.readouterr().err
