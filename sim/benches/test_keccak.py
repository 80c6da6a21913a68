"""cruet_keccak, worked as SHAKE256, against hashlib and libcruet."""

import hashlib
import random

import cocotb

from sim.benches import primitives
from sim.benches.common import chance, start, step
from sim.benches.runner import run_bench

RATE = 136
IDLE = {"clear_i": 0, "xor_i": 0, "permute_i": 0, "final_i": 0}


async def finish_permutation(dut):
    for _ in range(24):
        assert dut.busy_o.value
        await step(dut, xor_i=chance(0.3), permute_i=chance(0.3), final_i=chance(0.5))
    assert not dut.busy_o.value


async def absorb(dut, block, final):
    """Lanes go in any order and with gaps; the last may share a cycle with the start."""
    lanes = random.sample(range(RATE // 8), RATE // 8)
    if chance(0.5):
        lanes.sort()
    together = chance(0.5)
    for lane in lanes:
        while chance(0.2):
            await step(dut, **IDLE, xor_data_i=random.getrandbits(64))
        word = int.from_bytes(block[8 * lane : 8 * lane + 8], "little")
        permute = together and lane == lanes[-1]
        await step(dut, xor_i=1, xor_lane_i=lane, xor_data_i=word, permute_i=permute, final_i=final)
    if not together:
        await step(dut, xor_i=0, permute_i=1, final_i=final)
    await finish_permutation(dut)


async def read_lanes(dut, count):
    data = b""
    for lane in range(count):
        await step(dut, **IDLE, read_lane_i=lane)
        data += dut.read_data_o.value.to_bytes(byteorder="little")
    return data


async def absorb_message(dut, message):
    padded = (message + b"\x1f").ljust((len(message) // RATE + 1) * RATE, b"\0")
    for offset in range(0, len(padded), RATE):
        await absorb(dut, padded[offset : offset + RATE], final=offset + RATE == len(padded))


@cocotb.test()
async def computes_shake256(dut):
    await start(dut, **IDLE, read_lane_i=0)
    for length in [0, 1, 32, 127, 128, *[134, 135] * 4, 136, 137, 272, 500]:
        message = random.randbytes(length)
        await absorb_message(dut, message)
        output = await read_lanes(dut, RATE // 8)
        await step(dut, permute_i=1)
        await finish_permutation(dut)
        output += await read_lanes(dut, RATE // 8)
        assert output == hashlib.shake_256(message).digest(2 * RATE)
        assert output == primitives.shake256(message, 2 * RATE)
        await step(dut, clear_i=1)
        await step(dut, clear_i=0)


@cocotb.test()
async def a_saved_state_can_be_put_back(dut):
    await start(dut, **IDLE, read_lane_i=0)
    await absorb_message(dut, b"saved")
    saved = await read_lanes(dut, 25)
    await step(dut, clear_i=1)
    for lane in range(25):
        word = int.from_bytes(saved[8 * lane : 8 * lane + 8], "little")
        await step(dut, clear_i=0, xor_i=1, xor_lane_i=lane, xor_data_i=word)
    await step(dut, xor_i=0, permute_i=1)
    await finish_permutation(dut)
    assert await read_lanes(dut, RATE // 8) == hashlib.shake_256(b"saved").digest(2 * RATE)[RATE:]


@cocotb.test()
@cocotb.parametrize(wipe=["clear_i", "rst_i"])
async def a_wipe_ends_a_permutation(dut, wipe):
    await start(dut, **IDLE, read_lane_i=0)
    await absorb_message(dut, b"secret")
    await step(dut, xor_i=0, permute_i=1)
    await step(dut, permute_i=0)
    await step(dut, **{wipe: 1})
    assert not dut.busy_o.value
    dut.rst_i.value = 0
    assert await read_lanes(dut, 25) == bytes(200)


def test_keccak():
    run_bench(__file__, "cruet_keccak")
