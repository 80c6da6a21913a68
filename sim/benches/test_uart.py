"""The UART's registers, and its way back to a host at another speed. In Migen's simulator."""

import random
import zlib
from types import SimpleNamespace

import pytest
from migen import Signal, run_simulation
from migen.fhdl.tools import list_targets

from cruet.link.constants import NEAR_BAUD
from cruet.link.frames import MAGIC
from rtl.soc import uart

CLOCK_HZ, FIRST_BAUD = 8_000_000, 1_000_000
BREAK_CYCLES = int(CLOCK_HZ * uart.BREAK_SECONDS)


def characters(data, baud, stop=1):
    ending = [1] if stop else [0, 1]
    levels = [level for byte in data for level in (0, *(byte >> i & 1 for i in range(8)), *ending)]
    return [levels[cycle * baud // CLOCK_HZ] for cycle in range(len(levels) * CLOCK_HZ // baud)]


def step_of(baud):
    return (baud << 32) // CLOCK_HZ


@pytest.fixture(autouse=True)
def _small_buffers(monkeypatch):
    monkeypatch.setattr(uart, "RX_DEPTH", 16)
    monkeypatch.setattr(uart, "TX_DEPTH", 16)


def step_after(levels, baud):
    """Where a UART that was at `baud` ends up, once it has received these levels."""
    pads = SimpleNamespace(rx=Signal(reset=1), tx=Signal())
    dut, steps = uart.Uart(pads, CLOCK_HZ, FIRST_BAUD), []

    def host():
        yield from dut.step.write(step_of(baud))
        for level in [1] * 4 + levels + [1] * 200:
            yield pads.rx.eq(level)
            yield
        steps.append((yield dut.bit_step))

    run_simulation(dut, host())
    return steps[0]


@pytest.mark.parametrize(
    ("levels", "falls_back"),
    [
        (characters(b"\0\xff\0", 500_000), False),
        (characters(b"U", 500_000, stop=0) * 2, False),
        (characters(b"U", 500_000, stop=0) * 3, True),
        ((characters(b"U", 500_000, stop=0) + characters(bytes(17), 500_000)) * 3, False),
        ([0] * (BREAK_CYCLES // 2), False),
        ([0] * (BREAK_CYCLES + 10), True),
    ],
    ids=["right speed", "two errors", "a run", "errors far apart", "a short low", "a break"],
)
def test_falling_back(levels, falls_back):
    assert step_after(levels, 500_000) == step_of(FIRST_BAUD if falls_back else 500_000)


@pytest.mark.parametrize("host", [FIRST_BAUD, NEAR_BAUD])
@pytest.mark.parametrize("device", [FIRST_BAUD, NEAR_BAUD, 2_000_000])
def test_zeros_bring_it_to_either_meeting_speed(device, host):
    assert step_after(characters(bytes(16), host), device) == step_of(host)


@pytest.mark.parametrize("device", [FIRST_BAUD, NEAR_BAUD])
def test_a_break_always_gives_the_first_speed(device):
    assert step_after([0] * (BREAK_CYCLES + 10), device) == step_of(FIRST_BAUD)


def run_looped_back(firmware):
    """Run a generator on a UART that hears what it sends."""
    line = Signal(reset=1)
    dut = uart.Uart(SimpleNamespace(rx=line, tx=line), CLOCK_HZ, FIRST_BAUD)
    run_simulation(dut, firmware(dut))


def send(dut, pieces):
    """As fast as the registers allow. Returns the level."""
    for piece in pieces:
        yield from (dut.tx_word if len(piece) == 4 else dut.tx).write(
            int.from_bytes(piece, "little")
        )
        yield
        assert (yield dut.tx_level.fields.busy)
        while (yield dut.tx_level.fields.busy):
            yield
    return (yield dut.tx_level.fields.bytes)


def receive(dut):
    """All that comes until the line is idle."""
    while (yield dut.sending.status):
        yield
    received = bytearray()
    for _ in range((yield dut.rx_level.status)):
        received.append((yield dut.rx.fields.data))
        yield dut.rx.we.eq(1)
        yield
        yield dut.rx.we.eq(0)
        yield
    yield
    return bytes(received)


@pytest.mark.parametrize("sizes", [[1], [4], [4, 4, 1, 1, 4, 1], [1, 4, 4, 4]])
def test_bytes_and_words_leave_in_order_and_both_ways_are_summed(sizes):
    pieces = [random.Random(seed).randbytes(size) for seed, size in enumerate(sizes)]
    data = b"".join(pieces)

    def firmware(dut):
        assert (yield from send(dut, pieces)) == len(data)
        assert (yield dut.crc.w) == zlib.crc32(MAGIC + data)
        yield from dut.crc.write(0)
        assert (yield from receive(dut)) == data
        assert (yield dut.crc.w) == zlib.crc32(MAGIC + data)
        assert (yield dut.tx_level.fields.bytes) == (yield dut.rx_level.status) == 0
        yield from dut.rx.read()  # of nothing
        for _ in range(3):
            yield
        assert (yield dut.crc.w) == zlib.crc32(MAGIC + data)

    run_looped_back(firmware)


def test_no_register_on_the_way_keeps_anything_of_a_key():
    def what_is_left_of(key):
        line, left = Signal(reset=1), []
        dut = uart.Uart(SimpleNamespace(rx=line, tx=line), CLOCK_HZ, FIRST_BAUD)
        registers = sorted(
            list_targets(dut.unpacker._fragment.sync["sys"] + dut.checksum._fragment.sync["sys"]),
            key=hash,
        )

        def firmware():
            yield from send(dut, [key[:4], key[4:]])
            yield from receive(dut)
            yield from dut.crc.write(0)
            yield
            for register in registers:
                left.append((yield register))

        run_simulation(dut, firmware())
        return left

    assert what_is_left_of(b"\xa5\x5a\xc3\x3c\xff") == what_is_left_of(bytes(5)) != []
