"""The simulated devices: `sim`, the whole SoC, and `rtl`, the coprocessor alone."""

from pathlib import Path

from cruet.device.ports import ProcessPort
from cruet.files import check_writable
from cruet.hdl.builds import find_build
from cruet.sim import verilate


def start_simulator(kind: str, build: str | None, waveform: Path | None = None) -> ProcessPort:
    """Start `sim` or `rtl`, building it first if need be."""
    if waveform:
        check_writable(waveform, overwrite=True)
    simulator = verilate.soc_simulator if kind == "sim" else verilate.core_simulator
    program = simulator(find_build(build), waveform=waveform is not None)
    return ProcessPort([program, waveform.absolute()] if waveform else [program])
