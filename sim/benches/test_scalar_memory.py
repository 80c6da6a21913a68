"""cruet_scalar_memory: eight bytes at any address, each with its parity."""

import random

import cocotb

from sim.benches.common import start, step
from sim.benches.runner import run_bench

BYTES = 64


async def write(dut, address, data):
    banks = sum(1 << (address + at) % 8 for at in range(len(data)))
    word = sum(byte << 8 * ((address + at) % 8) for at, byte in enumerate(data))
    await step(dut, write_i=banks << 78 | address << 64 | word)
    await step(dut, write_i=0)


async def read(dut, address):
    """The bytes, and whether their parity was wrong."""
    await step(dut, read_i=1, read_addr_i=address)
    await step(dut, read_i=0)
    banks = dut.read_data_o.value.to_bytes(byteorder="little")
    await step(dut)
    return bytes(banks[(address + at) % 8] for at in range(8)), bool(dut.parity_error_o.value)


async def filled(dut):
    await start(dut, write_i=0, read_i=0, wide_i=0)
    contents = bytearray(random.randbytes(BYTES))
    for address in range(0, BYTES, 8):
        await write(dut, address, contents[address : address + 8])
    return contents


@cocotb.test()
async def keeps_what_is_written(dut):
    contents = await filled(dut)
    for _ in range(200):
        address, data = random.randrange(BYTES - 7), random.randbytes(random.randint(1, 8))
        await write(dut, address, data)
        contents[address : address + len(data)] = data
        address = random.randrange(BYTES - 7)
        assert await read(dut, address) == (contents[address : address + 8], False)


@cocotb.test()
async def notices_any_flipped_bit(dut):
    await filled(dut)
    for bank in range(8):
        word = dut.g_bank[bank].u_ram.words[2]
        for bit in range(9):
            word.value = (good := int(word.value)) ^ 1 << bit
            assert (await read(dut, 16 + bank - random.randrange(8)))[1]
            word.value = good
            assert not (await read(dut, 16))[1]


def test_scalar_memory():
    run_bench(__file__, "cruet_scalar_memory", public=["cruet_ram.words"])
