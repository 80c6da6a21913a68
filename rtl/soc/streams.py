"""Registers through which the CPU reaches the coprocessor's two streams."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSRField, CSRStatus, CSRStorage
from migen import Cat, If


class StreamBridge(LiteXModule):
    """It holds no beat back, so an operation that ends early leaves nothing for the next."""

    def __init__(self) -> None:
        self.to_core = to_core = stream.Endpoint([("data", 64), ("keep", 8)])
        self.from_core = from_core = stream.Endpoint([("data", 64), ("keep", 8), ("id", 3)])

        self.in_low = CSRStorage(32, write_from_dev=True)
        self.in_high = CSRStorage(32, write_from_dev=True)
        self.in_offer = CSRStorage(
            description="A write offers the beat, once, and wipes its data.",
            fields=[CSRField("keep", size=8), CSRField("last")],
        )
        self.in_taken = CSRStatus(description="1 if the core took the last offer.")
        self.out_status = CSRStatus(
            fields=[CSRField("keep", size=8), CSRField("last"), CSRField("valid")]
        )
        self.out_item = CSRStatus(3, description="The item of the beat taken last.")
        self.out_low = CSRStatus(32)
        self.out_high = CSRStatus(32, description="A read takes the beat.")

        offered = self.in_offer.re
        self.comb += [
            # An offer is not held, so AXI allows it only when it is sure to be taken.
            to_core.valid.eq(offered & to_core.ready),
            to_core.data.eq(Cat(self.in_low.storage, self.in_high.storage)),
            to_core.keep.eq(self.in_offer.fields.keep),
            to_core.last.eq(self.in_offer.fields.last),
            self.in_low.we.eq(offered),
            self.in_high.we.eq(offered),
        ]
        self.sync += If(offered, self.in_taken.status.eq(to_core.ready))

        self.comb += [
            self.out_status.fields.keep.eq(from_core.keep),
            self.out_status.fields.last.eq(from_core.last),
            self.out_status.fields.valid.eq(from_core.valid),
            Cat(self.out_low.status, self.out_high.status).eq(from_core.data),
        ]
        self.sync += [
            from_core.ready.eq(self.out_high.we),
            If(from_core.ready, self.out_item.status.eq(from_core.id)),
        ]
