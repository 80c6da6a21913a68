"""The module `cruet_soc`. It is the same in simulation and on every board but for two rates."""

from types import SimpleNamespace
from typing import ClassVar

from litex.build.generic_platform import GenericPlatform, Pins
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import axi, wishbone
from litex.soc.interconnect.csr import AutoCSR, CSRStorage
from migen import ClockDomain, ClockSignal, Instance, Module, ResetSignal, Signal

from cruet.hdl.builds import Build
from cruet.hdl.registers import register_map
from rtl.soc.uart import Uart

ROM_BYTES = 32 * 1024
RAM_BYTES = 16 * 1024
CORE_BASE = 0x8000_0000

#: A board ties `core_clk` to `clk` and leaves the last three open. They let a simulator stop the
#: coprocessor's clock while nothing happens there, and pace the bytes that it sends.
PORTS = {
    "clk": 1,
    "core_clk": 1,
    "rst": 1,
    "uart_rx": 1,
    "uart_tx": 1,
    "leds": 4,
    "uart_rx_ready": 1,
    "core_addressed": 1,
    "core_quiescent": 1,
}

STREAM = {"tdata": 64, "tkeep": 8, "tlast": 1, "tvalid": 1, "tready": 1}
TID = {"tid": register_map().enums["item"].bits}


class Leds(Module, AutoCSR):
    def __init__(self, pads: Signal) -> None:
        self.out = CSRStorage(len(pads))
        self.comb += pads.eq(self.out.storage)


class CruetSoC(SoCCore):
    mem_map: ClassVar[dict[str, int]] = {"rom": 0, "sram": 0x1000_0000, "csr": 0xF000_0000}
    csr_map: ClassVar[dict[str, int]] = {"uart": 0, "leds": 1}
    interrupt_map: ClassVar[dict[str, int]] = {"core": 0}

    def __init__(self, build: Build, rom: bytes, clock_hz: int, baud: int) -> None:
        if len(rom) > ROM_BYTES:
            raise ValueError(f"the firmware takes {len(rom)} bytes, and the ROM has {ROM_BYTES}")
        platform = GenericPlatform("any", [(name, 0, Pins(n)) for name, n in PORTS.items()])
        pins = SimpleNamespace(**{name: platform.request(name) for name in PORTS})
        self.cd_sys = ClockDomain()
        self.comb += [self.cd_sys.clk.eq(pins.clk), self.cd_sys.rst.eq(pins.rst)]

        rom = rom.ljust(ROM_BYTES, b"\0")
        super().__init__(
            platform,
            clock_hz,
            cpu_type="vexriscv",
            cpu_variant="lite",
            integrated_rom_size=ROM_BYTES,
            integrated_rom_init=[
                int.from_bytes(rom[i : i + 4], "little") for i in range(0, ROM_BYTES, 4)
            ],
            integrated_sram_size=RAM_BYTES,
            bus_timeout=None,
            with_ctrl=False,
            with_timer=False,
            with_uart=False,
        )
        self.uart = Uart(SimpleNamespace(rx=pins.uart_rx, tx=pins.uart_tx), clock_hz, baud)
        self.leds = Leds(pins.leds)
        self.comb += pins.uart_rx_ready.eq(self.uart.rx_ready)
        self._add_core(build, pins)

    def _add_core(self, build: Build, pins: SimpleNamespace) -> None:
        into = {name: Signal(bits, name=f"into_{name}") for name, bits in STREAM.items()}
        out = {name: Signal(bits, name=f"out_{name}") for name, bits in (STREAM | TID).items()}
        bus = self._add_axi_lite("core", CORE_BASE)
        irq = Signal()
        self.comb += self.cpu.interrupt.eq(irq << self.interrupt_map["core"])
        self.specials += Instance(
            "cruet_core",
            name="u_core",
            i_clk_i=pins.core_clk,
            i_rst_i=ResetSignal(),
            o_irq_o=irq,
            o_quiescent_o=pins.core_quiescent,
            **{f"p_{k}": Instance.PreformattedParam(v) for k, v in build.parameters.items()},
            **axi_lite_ports(bus),
            **stream_ports(sink=into, source=out),
        )
        on_bus = bus.aw.valid | bus.w.valid | bus.b.valid | bus.ar.valid | bus.r.valid
        self.comb += pins.core_addressed.eq(on_bus | into["tvalid"] | out["tready"])

        bridge_base = CORE_BASE + register_map().constants["BRIDGE_OFFSET"]
        self.specials += Instance(
            "cruet_bridge",
            name="u_bridge",
            i_clk_i=ClockSignal(),
            i_rst_i=ResetSignal(),
            **axi_lite_ports(self._add_axi_lite("bridge", bridge_base)),
            **stream_ports(sink=out, source=into),
        )

    def _add_axi_lite(self, name: str, origin: int) -> axi.AXILiteInterface:
        slave, inner = (wishbone.Interface(32, address_width=32, addressing="word") for _ in "12")
        # The reply is registered: it would otherwise reach all through the CPU in the same cycle.
        self.comb += slave.connect(inner, omit={"stb", "ack", "err", "dat_r"})
        self.comb += inner.stb.eq(slave.stb & ~slave.ack)
        self.sync += [slave.ack.eq(inner.ack), slave.dat_r.eq(inner.dat_r)]
        bus = axi.AXILiteInterface(data_width=32, address_width=32)
        self.submodules += axi.Wishbone2AXILite(inner, bus)
        size = 1 << register_map().address_bits
        self.bus.add_slave(name, slave, SoCRegion(origin, size, cached=False))
        return bus


def axi_lite_ports(bus: axi.AXILiteInterface) -> dict[str, Signal]:
    """Connections for an `Instance` with an s_axil port."""
    address_bits = register_map().address_bits
    ports = {
        "i_s_axil_awaddr": bus.aw.addr[:address_bits],
        "i_s_axil_wdata": bus.w.data,
        "i_s_axil_wstrb": bus.w.strb,
        "o_s_axil_bresp": bus.b.resp,
        "i_s_axil_araddr": bus.ar.addr[:address_bits],
        "o_s_axil_rdata": bus.r.data,
        "o_s_axil_rresp": bus.r.resp,
    }
    for channel in ("aw", "w", "b", "ar", "r"):
        valid, ready = "oi" if channel in ("b", "r") else "io"
        ports[f"{valid}_s_axil_{channel}valid"] = getattr(bus, channel).valid
        ports[f"{ready}_s_axil_{channel}ready"] = getattr(bus, channel).ready
    return ports


def stream_ports(sink: dict[str, Signal], source: dict[str, Signal]) -> dict[str, Signal]:
    """Connections for an `Instance` with an s_axis and an m_axis port."""
    ports = {f"{'o' if name == 'tready' else 'i'}_s_axis_{name}": sink[name] for name in sink}
    ports |= {f"{'i' if name == 'tready' else 'o'}_m_axis_{name}": source[name] for name in source}
    return ports
