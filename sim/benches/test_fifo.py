"""cruet_fifo against a queue."""

import random
from collections import deque

import cocotb
import pytest

from sim.benches.common import chance, parameter, start, step
from sim.benches.runner import run_bench


@cocotb.test()
@cocotb.parametrize(rates=[(1, 1), (0.9, 0.2), (0.2, 0.9), (0.5, 0.5)])
async def follows_a_queue(dut, rates):
    await start(dut, in_valid_i=0, out_ready_i=0)
    queue = deque()
    for _ in range(600):
        room = len(queue) < parameter("DEPTH")
        assert int(dut.level_o.value) == len(queue)
        assert bool(dut.in_ready_o.value) == room
        assert bool(dut.out_valid_o.value) == bool(queue)
        if queue:
            assert int(dut.out_data_o.value) == queue[0]

        word = random.getrandbits(parameter("WIDTH"))
        push, pop, reset = chance(rates[0]), chance(rates[1]), chance(0.005)
        await step(dut, in_data_i=word, in_valid_i=push, out_ready_i=pop, rst_i=reset)
        if pop and queue:
            queue.popleft()
        if push and room:
            queue.append(word)
        if reset:
            queue.clear()


@pytest.mark.parametrize(("width", "depth"), [(8, 2), (73, 16)])
def test_fifo(width, depth):
    run_bench(__file__, "cruet_fifo", {"WIDTH": width, "DEPTH": depth})
