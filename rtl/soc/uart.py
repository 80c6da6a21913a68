"""A polled UART whose speed the firmware sets, and whose buffers forget what has passed through."""

import zlib
from functools import reduce
from operator import xor
from typing import Any

from litex.gen import LiteXModule
from litex.soc.cores.uart import RS232PHYTX
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSR, CSRField, CSRStatus, CSRStorage
from migen import READ_FIRST, Array, Cat, If, Memory, Mux, Signal
from migen.genlib.cdc import MultiReg

from cruet.link import constants
from cruet.link.constants import MAGIC_0, MAGIC_1, MAX_PAYLOAD

#: The next requests arrive, and the last reply leaves, while the firmware works.
RX_DEPTH = constants.WINDOW_BYTES
TX_DEPTH = MAX_PAYLOAD

#: This many framing errors are a run, unless GOOD_BYTES in a row come between two of them.
FRAMING_ERRORS = 3
GOOD_BYTES = 16

#: A line that is low for two whole characters of the slowest speed is in a break.
BREAK_SECONDS = 20 / constants.MIN_BAUD


class ForgetfulFIFO(LiteXModule):
    """A byte FIFO in block RAM that zeroes one word of it in each cycle that it spends empty.

    Seeds pass through the UART, and would otherwise outlive a wipe. `depth` is a power of two.
    The simulator's harness finds the memory, its two ends and the level by `name`.
    """

    autocsr_exclude = frozenset({"words"})  # or LiteX would map it into the address space

    def __init__(self, depth: int, name: str = "fifo") -> None:
        self.sink = sink = stream.Endpoint([("data", 8)])
        self.source = source = stream.Endpoint([("data", 8)])
        self.level = level = Signal(max=depth + 1, name_override=f"{name}_level")

        self.words = Memory(8, depth, name=f"{name}_words")
        self.writer = writer = self.words.get_port(write_capable=True, mode=READ_FIRST)
        self.reader = reader = self.words.get_port(mode=READ_FIRST)
        head, tail = (Signal(max=depth, name_override=f"{name}_{end}") for end in ("head", "tail"))
        push, pop, scrub, pushed = Signal(), Signal(), Signal(), Signal()

        self.comb += [
            sink.ready.eq(level != depth),
            source.valid.eq(level != pushed),  # a word can be read a cycle after it is written
            source.data.eq(reader.dat_r),
            push.eq(sink.valid & sink.ready),
            pop.eq(source.valid & source.ready),
            scrub.eq((level == 0) & ~sink.valid),
            writer.adr.eq(head),
            writer.dat_w.eq(Mux(sink.valid, sink.data, 0)),
            writer.we.eq(push | scrub),
            reader.adr.eq(tail + pop),
        ]
        self.sync += [
            pushed.eq(push),
            If(push | scrub, head.eq(head + 1)),
            If(pop | scrub, tail.eq(tail + 1)),
            If(push != pop, level.eq(Mux(push, level + 1, level - 1))),
        ]


class Unpacker(LiteXModule):
    """Gives out a byte, or a word's four from the lowest up, one a cycle. Then it forgets them."""

    def __init__(self, byte: CSR, word: CSR) -> None:
        self.valid = valid = Signal()
        self.data = Signal(8)

        held, lane, whole, done = Signal(32), Signal(2), Signal(), Signal()
        self.comb += [
            self.data.eq(Array(held[at : at + 8] for at in range(0, 32, 8))[lane]),
            done.eq(valid & (~whole | (lane == 3))),
        ]
        self.sync += [
            If(valid, lane.eq(lane + 1)),
            If(byte.re | word.re, valid.eq(1), whole.eq(word.re)),
            If(byte.re, held[:8].eq(byte.r)),
            If(word.re, held.eq(word.r)),
            If(done, valid.eq(0), lane.eq(0), held.eq(0)),
        ]


class Checksum(LiteXModule):
    """`value` is zlib's CRC-32 of a frame's magic, and then of each byte since `restart`.

    A byte counts two cycles after it is `valid`; in the cycle between, it is `pending`.
    """

    def __init__(self) -> None:
        self.valid, self.data, self.restart = Signal(), Signal(8), Signal()
        self.pending = Signal()
        self.value = value = Signal(
            32, reset=zlib.crc32(bytes([MAGIC_0, MAGIC_1])), name_override="uart_checksum"
        )

        # One step is affine in the bits of the byte and of the value, so zlib can give its matrix.
        byte = Signal(8)
        offset = zlib.crc32(b"\0", 0)
        columns = [(byte[i], zlib.crc32(bytes([1 << i]), 0) ^ offset) for i in range(8)]
        columns += [(value[i], zlib.crc32(b"\0", 1 << i) ^ offset) for i in range(32)]
        stepped = Cat(
            reduce(xor, (bit for bit, column in columns if column >> row & 1)) for row in range(32)
        )
        self.sync += [
            self.pending.eq(self.valid),
            byte.eq(Mux(self.valid, self.data, 0)),
            If(self.pending, value.eq(stepped ^ offset)),
            If(self.restart, value.eq(value.reset)),
        ]


class Receiver(LiteXModule):
    """Samples each bit at its middle. LiteX's is two cycles late, too much for a bit of eight."""

    def __init__(self, pin: Signal, step: Signal) -> None:
        self.source = source = stream.Endpoint([("data", 8)])
        self.framing_error = Signal()
        self.line = line = Signal(reset=1)

        phase, tick, receiving = Signal(32), Signal(), Signal()
        sample, was_high, bits_taken = Signal(reset=1), Signal(), Signal(4)
        byte = source.data
        at_stop_bit = receiving & tick & (bits_taken == 9)

        self.specials += MultiReg(pin, line, reset=1)
        self.comb += [
            source.valid.eq(at_stop_bit & sample),
            self.framing_error.eq(at_stop_bit & ~sample),
        ]
        self.sync += [
            sample.eq(line),
            Cat(phase, tick).eq(Mux(receiving, phase, 2**31) + step),
            If(~receiving, bits_taken.eq(0), was_high.eq(line), receiving.eq(was_high & ~line))
            .Elif(at_stop_bit, was_high.eq(sample), receiving.eq(0))
            .Elif(tick, bits_taken.eq(bits_taken + 1), byte.eq(Cat(byte[1:], sample))),
        ]


class WrongSpeed(LiteXModule):
    """Pulses `seen` at a break or a run of framing errors: the host is at another speed.

    `in_break` says which of the two it was.
    """

    def __init__(self, receiver: Receiver, clock_hz: int) -> None:
        self.seen = Signal()
        self.in_break = Signal()

        break_cycles = int(clock_hz * BREAK_SECONDS)
        low_for = Signal(max=break_cycles + 1)
        errors, good = Signal(max=FRAMING_ERRORS + 1), Signal(max=GOOD_BYTES + 1)

        self.comb += [
            self.in_break.eq(low_for == break_cycles),
            self.seen.eq(self.in_break | (errors == FRAMING_ERRORS)),
        ]
        self.sync += [
            low_for.eq(Mux(receiver.line | self.seen, 0, low_for + 1)),
            If(self.seen | (good == GOOD_BYTES), errors.eq(0), good.eq(0))
            .Elif(receiver.source.valid, good.eq(good + 1))
            .Elif(receiver.framing_error, errors.eq(errors + 1), good.eq(0)),
        ]


class Uart(LiteXModule):
    """8 data bits, no parity, one stop bit. It starts at `baud`, and falls back to it.

    Framing errors at `baud` itself make it try NEAR_BAUD, at which a CP2102 runs when it is asked
    for 1 Mbaud. Zeros at either speed are framing errors at the other, so they settle the matter.
    """

    def __init__(self, pads: Any, clock_hz: int, baud: int) -> None:
        self.rx = CSRStatus(
            description="A read takes one byte, if there is one.",
            fields=[CSRField("data", size=8), CSRField("empty")],
        )
        self.rx_level = CSRStatus(RX_DEPTH.bit_length(), description="The bytes that `rx` has.")
        self.tx = CSR(8)
        self.tx.description = "A write sends one byte. Without room in `tx_level` it is lost."
        self.tx_word = CSR(32)
        self.tx_word.description = "The same for four bytes, lowest first. It takes five cycles."
        self.tx_level = CSRStatus(
            description=f"Bytes waiting to be sent, up to {TX_DEPTH:,}. "
            "`busy` until a write shows here and in `crc`.",
            fields=[CSRField("bytes", size=TX_DEPTH.bit_length()), CSRField("busy")],
        )
        self.crc = CSR(32)
        self.crc.description = (
            "CRC-32 of a frame's magic and of each byte read or sent since. A write restarts it."
        )
        self.overrun = CSRStatus(description="1 if a received byte has been lost since reset.")
        self.sending = CSRStatus(description="1 until the last stop bit has left.")
        self.step = CSRStorage(32, description="A write sets the speed, in 2^-32 bits a cycle.")

        first_step = (baud << 32) // clock_hz
        near_step = (constants.NEAR_BAUD << 32) // clock_hz
        #: The simulator's harness knows this register by name.
        self.bit_step = step = Signal(32, reset=first_step, name_override="uart_bit_step")
        self.sender = sender = RS232PHYTX(pads, step)
        self.receiver = receiver = Receiver(pads.rx, step)
        self.wrong_speed = wrong_speed = WrongSpeed(receiver, clock_hz)
        try_near = (step == first_step) & ~wrong_speed.in_break
        self.rx_fifo = rx_fifo = ForgetfulFIFO(RX_DEPTH, "uart_rx")
        self.tx_fifo = tx_fifo = ForgetfulFIFO(TX_DEPTH, "uart_tx")
        self.unpacker = unpacker = Unpacker(self.tx, self.tx_word)
        self.checksum = checksum = Checksum()
        #: The firmware has taken nearly all that has come.
        self.rx_ready = Signal()
        #: For the harness: the firmware looks for a byte, and there is none.
        self.starved = Signal(name_override="uart_starved")

        self.comb += [
            receiver.source.connect(rx_fifo.sink),
            self.rx.fields.data.eq(rx_fifo.source.data),
            self.rx.fields.empty.eq(~rx_fifo.source.valid),
            rx_fifo.source.ready.eq(self.rx.we),
            self.rx_ready.eq(rx_fifo.level < 4),
            self.rx_level.status.eq(rx_fifo.level),
            self.starved.eq(self.rx_level.we & (rx_fifo.level == 0)),
            tx_fifo.sink.valid.eq(unpacker.valid),
            tx_fifo.sink.data.eq(unpacker.data),
            self.tx_level.fields.bytes.eq(tx_fifo.level),
            self.tx_level.fields.busy.eq(unpacker.valid | checksum.pending),
            self.sending.status.eq((tx_fifo.level != 0) | unpacker.valid),
            tx_fifo.source.connect(sender.sink),
            checksum.valid.eq(unpacker.valid | (rx_fifo.source.valid & self.rx.we)),
            checksum.data.eq(Mux(unpacker.valid, unpacker.data, rx_fifo.source.data)),
            checksum.restart.eq(self.crc.re),
            self.crc.w.eq(checksum.value),
        ]
        self.sync += [
            If(rx_fifo.sink.valid & ~rx_fifo.sink.ready, self.overrun.status.eq(1)),
            If(self.step.re, step.eq(self.step.storage)),
            If(wrong_speed.seen, step.eq(Mux(try_near, near_step, first_step))),
        ]
