"""The simulated devices: `sim`, the whole SoC, and `rtl`, the coprocessor alone."""

import os
from pathlib import Path

from cruet.errors import UsageError
from cruet.hdl.builds import find_build
from cruet.io import replaceable
from cruet.io.files import Output, write_files
from cruet.link.ports import ProcessPort
from cruet.sealed.secret import DeviceSecret
from cruet.sim import verilate
from cruet.sim.panel import Simulator

#: An FST file starts with a block of type 0 and 329 bytes.
_FST = rb"\0{7}\x01\x49"

_COVERAGE_FLAGS = ["--coverage-line", "--coverage-toggle", "--coverage-max-width", "8192"]


def start_simulator(
    kind: str, build: str | None, waveform: Path | None = None, secret: DeviceSecret | None = None
) -> Simulator:
    """Start `sim` or `rtl`, building it first if need be."""
    if waveform and secret:
        raise UsageError("a waveform would hold the device secret; leave one of them out")
    if waveform:
        write_files([Output(waveform, b"", secret=True, replaces=replaceable.matching(_FST))])
    chosen, traces = find_build(build), waveform is not None
    if kind == "sim":
        program = verilate.soc_simulator(chosen, waveform=traces)
    elif os.environ.get("CRUET_COVERAGE"):  # the folder that the counts are written to
        program = verilate.core_simulator(
            chosen, waveform=traces, variant="coverage", extra=_COVERAGE_FLAGS
        )
    else:
        program = verilate.core_simulator(chosen, waveform=traces)
    return Simulator([program, f"+waveform={waveform}"] if waveform else [program], secret)


class DeferredSimulator:
    """A port that starts its simulator at the first byte, so that a refusal waits for no build."""

    patience = ProcessPort.patience

    def __init__(self, kind: str, build: str | None, waveform: Path | None) -> None:
        self._settings = (kind, find_build(build).name, waveform)
        self._port: ProcessPort | None = None

    def write(self, data: bytes) -> None:
        self._port = self._port or start_simulator(*self._settings)
        self._port.write(data)

    def read(self, timeout: float) -> bytes:
        return self._port.read(timeout) if self._port else b""

    def close(self) -> None:
        if self._port:
            self._port.close()
