"""What every cocotb bench needs."""

import os
import random
from collections.abc import Iterator

from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge

from cruet.figures.compare import first_difference

PERIOD_NS = 10


def parameter(name: str) -> int:
    """An RTL parameter that was given to `run_bench`."""
    return int(os.environ[name])


async def start(dut, **inputs: int) -> None:
    """Set `inputs`, start clk_i and pulse rst_i. Returns on a falling edge, out of reset."""
    drive(dut, rst_i=1, **inputs)
    Clock(dut.clk_i, PERIOD_NS, "ns", impl="gpi").start(start_high=False)
    await ClockCycles(dut.clk_i, 2)
    await step(dut)
    dut.rst_i.value = 0


def drive(dut, **inputs: int) -> None:
    for name, value in inputs.items():
        getattr(dut, name).value = int(value)


async def step(dut, **inputs: int) -> None:
    """Set `inputs` and go to the next falling edge, where registered outputs are steady."""
    drive(dut, **inputs)
    await FallingEdge(dut.clk_i)


def assert_same_bytes(actual: bytes, expected: bytes, what: str) -> None:
    """Fail with the offset of the first wrong byte."""
    __tracebackhide__ = True
    if difference := first_difference(actual, expected):
        raise AssertionError(f"{what}: {difference}")


def chance(probability: float) -> bool:
    return random.random() < probability


def pauses(probability: float) -> Iterator[bool]:
    """Random gaps or back-pressure, for cocotbext-axi's `set_pause_generator`."""
    while True:
        yield chance(probability)
