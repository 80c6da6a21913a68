"""The module `cruet_soc`. It is the same in simulation and on every board but for two rates."""

from types import SimpleNamespace
from typing import ClassVar

from litex.build.generic_platform import GenericPlatform, Pins
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import axi, wishbone
from litex.soc.interconnect.csr import AutoCSR, CSRStorage
from migen import ClockDomain, Instance, Module, ResetSignal, Signal

from cruet.hdl.builds import Build
from cruet.hdl.registers import register_map
from rtl.soc.streams import StreamBridge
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


class Leds(Module, AutoCSR):
    def __init__(self, pads: Signal) -> None:
        self.out = CSRStorage(len(pads))
        self.comb += pads.eq(self.out.storage)


class CruetSoC(SoCCore):
    mem_map: ClassVar[dict[str, int]] = {"rom": 0, "sram": 0x1000_0000, "csr": 0xF000_0000}
    csr_map: ClassVar[dict[str, int]] = {"uart": 0, "streams": 1, "leds": 2}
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
        self.streams = StreamBridge()
        self.leds = Leds(pins.leds)
        self.comb += pins.uart_rx_ready.eq(self.uart.rx_ready)
        self._add_core(build, pins)

    def _add_core(self, build: Build, pins: SimpleNamespace) -> None:
        address_bits = register_map().address_bits
        bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        axil = axi.AXILiteInterface(data_width=32, address_width=32)
        self.submodules += axi.Wishbone2AXILite(bus, axil)
        self.bus.add_slave("core", bus, SoCRegion(CORE_BASE, 1 << address_bits, cached=False))

        into, out = self.streams.to_core, self.streams.from_core
        self.specials += Instance(
            "cruet_core",
            name="u_core",
            **{f"p_{name}": value for name, value in build.parameters.items()},
            i_clk_i=pins.core_clk,
            i_rst_i=ResetSignal(),
            o_irq_o=self.cpu.interrupt[self.interrupt_map["core"]],
            o_quiescent_o=pins.core_quiescent,
            i_s_axil_awaddr=axil.aw.addr[:address_bits],
            i_s_axil_awvalid=axil.aw.valid,
            o_s_axil_awready=axil.aw.ready,
            i_s_axil_wdata=axil.w.data,
            i_s_axil_wstrb=axil.w.strb,
            i_s_axil_wvalid=axil.w.valid,
            o_s_axil_wready=axil.w.ready,
            o_s_axil_bresp=axil.b.resp,
            o_s_axil_bvalid=axil.b.valid,
            i_s_axil_bready=axil.b.ready,
            i_s_axil_araddr=axil.ar.addr[:address_bits],
            i_s_axil_arvalid=axil.ar.valid,
            o_s_axil_arready=axil.ar.ready,
            o_s_axil_rdata=axil.r.data,
            o_s_axil_rresp=axil.r.resp,
            o_s_axil_rvalid=axil.r.valid,
            i_s_axil_rready=axil.r.ready,
            i_s_axis_tdata=into.data,
            i_s_axis_tkeep=into.keep,
            i_s_axis_tlast=into.last,
            i_s_axis_tvalid=into.valid,
            o_s_axis_tready=into.ready,
            o_m_axis_tdata=out.data,
            o_m_axis_tkeep=out.keep,
            o_m_axis_tlast=out.last,
            o_m_axis_tid=out.id,
            o_m_axis_tvalid=out.valid,
            i_m_axis_tready=out.ready,
        )
        on_bus = axil.aw.valid | axil.w.valid | axil.b.valid | axil.ar.valid | axil.r.valid
        self.comb += pins.core_addressed.eq(on_bus | into.valid | out.ready)
