"""cruet_fill against libcruet's AES-CTR stream, for every way of sharing out the blocks."""

import random
from math import ceil

import cocotb
import pytest

from sim.benches import primitives
from sim.benches.common import assert_same_bytes, chance, parameter, start, step
from sim.benches.runner import run_bench

PAGE_BYTES = 256 * 16
LIMIT = {"timeout_time": 10, "timeout_unit": "ms"}


class Bench:
    def __init__(self, dut, rounds, stall):
        self.dut, self.rounds, self.stall = dut, rounds, stall
        self.key, self.iv = random.randbytes(16), random.randbytes(16)

    async def start(self):
        idle = dict.fromkeys(["key_valid_i", "fill_valid_i", "hold_i", "port_taken_next_i"], 0)
        await start(self.dut, four_rounds_i=self.rounds == 4, **idle)
        for word in range(4):
            data = int.from_bytes((self.key + self.iv)[8 * word :][:8], "little")
            await step(self.dut, key_valid_i=1, key_word_i=word, key_data_i=data)
        while self.dut.rekeying_o.value:
            await step(self.dut, key_valid_i=0)
        return self

    def stream(self, offset, size):
        blocks = range(offset // 16, ceil((offset + size) / 16))
        data = b"".join(primitives.aes_ctr_block(self.key, self.iv, b, self.rounds) for b in blocks)
        return data[offset % 16 :][:size]

    async def check(self, size, fills):
        """Run these (offset, count, gap) back to back, check each cell, and return the cycles."""
        dut, lanes = self.dut, parameter("LANES")
        waiting, offsets = [], []
        for offset, count, gap in fills:
            ports = {"offset_i": offset, "count_i": count, "gap_i": gap, "result_i": len(offsets)}
            waiting.append(ports)
            for cell in range(count):
                offsets.append(offset)
                offset += gap - cell * size if gap else size

        cells, cycles = [b""] * len(offsets), 0
        while waiting or int(dut.backlog_o.value):
            stalls = {"hold_i": chance(self.stall / 4), "port_taken_next_i": chance(self.stall)}
            ports = waiting.pop(0) if waiting else {}
            await step(dut, bytes_i=size, fill_valid_i=bool(ports), **ports, **stalls)
            cycles += 1
            if dut.valid_o.value:
                cell = int(dut.addr_o.value)
                assert len(cells[cell]) == lanes * int(dut.beat_o.value)
                cells[cell] += dut.write_data_o.value.to_bytes(byteorder="little")
        for cell, offset in zip(cells, offsets, strict=True):
            wanted = self.stream(offset, size)
            assert_same_bytes(cell[:size], wanted, f"the cell of {size} bytes at {offset}")
        return cycles


@cocotb.test(**LIMIT)
@cocotb.parametrize((("rounds", "stall"), [(10, 0), (4, 0.3)]))
async def cuts_the_stream_into_cells(dut, rounds, stall):
    bench, lanes = await Bench(dut, rounds, stall).start(), parameter("LANES")
    for size in (4, 16, 17, 32, lanes - 3, lanes, lanes + 1, lanes + 24, 2 * lanes):
        # Near the ends of pages, where the counter carries into its second or third byte.
        ends = [PAGE_BYTES * page for page in (1, 256, 512, 1000, *random.sample(range(1, 999), 6))]
        fills = [(end - random.randrange(2 * size), random.randint(1, 4), 0) for end in ends]
        fills += [(16 * random.randrange(999), 2, 0), (random.randrange(999), 5, 9 * size)]
        await bench.check(size, fills)


@cocotb.test(**LIMIT)
async def keeps_its_rate(dut):
    """A cell a cycle if the blocks are as wide as it, and two more for each page."""
    bench, size = await Bench(dut, 10, 0).start(), parameter("LANES") - 3
    few, many = [await bench.check(size, [(5, count, 0)]) for count in (1, 161)]
    requests = ceil(ceil(size / 16) / parameter("AES_BLOCKS"))
    per_request = 1 if parameter("AES_STAGES") == 10 else 5
    assert many - few <= 160 * requests * per_request + 2 * (161 * size // PAGE_BYTES)


@pytest.mark.parametrize(
    "shape",
    [
        (48, 3, 10, 5),
        *(
            pytest.param(shape, marks=pytest.mark.slow)
            for shape in [
                (32, 1, 2, 1),
                (32, 4, 10, 0),
                (40, 1, 10, 9),
                (48, 2, 10, 0),
                (72, 5, 10, 40),
                (88, 4, 10, 32),
                (96, 3, 10, 24),
                (96, 6, 10, 24),
            ]
        ),
    ],
    ids=str,
)
def test_fill(shape):
    parameters = dict(
        zip(["LANES", "AES_BLOCKS", "AES_STAGES", "AES_RAM_ROUNDS"], shape, strict=True)
    )
    run_bench(__file__, "fill_bench", parameters)
