"""A polled UART whose buffers forget what has passed through them."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.cores.uart import RS232PHY
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSRField, CSRStatus, CSRStorage
from migen import If, Memory, Mux, Signal

RX_DEPTH = 64
TX_DEPTH = 16


class ForgetfulFIFO(LiteXModule):
    """A byte FIFO that zeroes one word of its memory in each cycle that it spends empty.

    Seeds pass through the UART, and would otherwise outlive a wipe.
    """

    autocsr_exclude = frozenset({"words"})  # or LiteX would map it into the address space

    def __init__(self, depth: int) -> None:
        self.sink = sink = stream.Endpoint([("data", 8)])
        self.source = source = stream.Endpoint([("data", 8)])
        self.level = level = Signal(max=depth + 1)

        self.words = Memory(8, depth)
        self.writer = writer = self.words.get_port(write_capable=True, async_read=True)
        self.reader = reader = self.words.get_port(async_read=True)
        head, tail = Signal(max=depth), Signal(max=depth)
        push, pop, scrub = Signal(), Signal(), Signal()

        self.comb += [
            sink.ready.eq(level != depth),
            source.valid.eq(level != 0),
            source.data.eq(reader.dat_r),
            push.eq(sink.valid & sink.ready),
            pop.eq(source.valid & source.ready),
            scrub.eq(~source.valid & ~sink.valid),
            writer.adr.eq(head),
            writer.dat_w.eq(Mux(sink.valid, sink.data, 0)),
            writer.we.eq(push | scrub),
            reader.adr.eq(tail),
        ]
        self.sync += [
            If(push | scrub, head.eq(head + 1)),
            If(pop | scrub, tail.eq(tail + 1)),
            If(push != pop, level.eq(Mux(push, level + 1, level - 1))),
        ]


class Uart(LiteXModule):
    """8 data bits, no parity, one stop bit."""

    def __init__(self, pads: Any, clock_hz: int, baud: int) -> None:
        self.rx = CSRStatus(
            description="A read takes one byte, if there is one.",
            fields=[CSRField("data", size=8), CSRField("empty")],
        )
        self.tx = CSRStorage(8, description="A write sends one byte, unless `tx_full`.")
        self.tx_full = CSRStatus()
        self.overrun = CSRStatus(description="1 if a received byte has been lost since reset.")

        self.phy = phy = RS232PHY(pads, clock_hz, baud)
        self.rx_fifo = rx_fifo = ForgetfulFIFO(RX_DEPTH)
        self.tx_fifo = tx_fifo = ForgetfulFIFO(TX_DEPTH)
        self.rx_ready = Signal()

        self.comb += [
            phy.source.connect(rx_fifo.sink),
            self.rx.fields.data.eq(rx_fifo.source.data),
            self.rx.fields.empty.eq(~rx_fifo.source.valid),
            rx_fifo.source.ready.eq(self.rx.we),
            self.rx_ready.eq(rx_fifo.level < RX_DEPTH // 2),
            tx_fifo.sink.valid.eq(self.tx.re),
            tx_fifo.sink.data.eq(self.tx.storage),
            self.tx_full.status.eq(~tx_fifo.sink.ready),
            tx_fifo.source.connect(phy.sink),
        ]
        self.sync += If(rx_fifo.sink.valid & ~rx_fifo.sink.ready, self.overrun.status.eq(1))
