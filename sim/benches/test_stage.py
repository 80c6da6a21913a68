"""cruet_stage: a sum of products in each cycle, in the dual basis."""

import random

import cocotb
import pytest
from cocotb.clock import Clock

from sim.benches import primitives
from sim.benches.common import PERIOD_NS, parameter, step
from sim.benches.runner import run_bench

LANES = 16

#: The bits of an element whose XOR is L, the map that defines the dual basis.
L_BITS = {4: 0b1, 8: 0b111}


def dual(cell, bits):
    """Bit k of each element p becomes L(p x^k)."""
    value = 0
    for k in range(bits):
        product = primitives.add_dot_product(bytes(LANES), [cell], bytes([1 << k]), bits)
        for at in range(0, 8 * LANES, bits):
            element = int.from_bytes(product, "little") >> at
            value |= (element & L_BITS[bits]).bit_count() % 2 << at + k
    return value


@cocotb.test()
@cocotb.parametrize(bits=[4, 8])
async def every_row_multiplies_by_every_scalar_as_libcruet_does(dut, bits):
    rows = range(parameter("ROWS"))
    Clock(dut.clk_i, PERIOD_NS, "ns", impl="gpi").start(start_high=False)
    await step(dut, active_i=1, nibbles_i=bits == 4)
    await step(dut)
    waiting = None
    for scalars in [*zip(*(random.sample(range(256), 256) for _ in rows), strict=True), [0] * 4]:
        cells, flow = [random.randbytes(LANES) for _ in rows], random.getrandbits(8 * LANES)
        for row in rows:
            dut.scalar_i[row].value = scalars[row]
            dut.operand_i[row].value = int.from_bytes(cells[row], "little")
        await step(dut, flow_i=flow)
        if waiting:
            total = primitives.add_dot_product(bytes(LANES), cells, waiting, bits)
            assert int(dut.flow_o.value) == flow ^ dual(total, bits)
        waiting = bytes(scalar % 2**bits for scalar in scalars)


@pytest.mark.parametrize("rows", [pytest.param(2, marks=pytest.mark.slow), 4])
def test_stage(rows):
    run_bench(__file__, "cruet_stage", {"LANES": LANES, "ROWS": rows})
