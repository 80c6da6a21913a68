"""The `rtl` device with a probe in its core, which flips bits, resets it and dumps its state."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cruet import paths
from cruet.cache import cached_build
from cruet.device.coprocessor import Coprocessor
from cruet.device.link import Link
from cruet.device.ports import ProcessPort
from cruet.hdl.builds import core_sources, find_build
from cruet.sim.verilate import core_simulator
from sim.probe.state import state_variables

#: The probe acts while this message is being signed.
MESSAGE = b"PROBE ME".ljust(32, b".")


class TrustedCoprocessor(Coprocessor):
    """The host does not verify its signatures, so what the device releases shows."""

    def _needs_host_check(self, key: object, check: bool) -> bool:
        return False


@functools.cache
def _simulator(build: str | None) -> Path:
    def write_rules(folder: Path) -> None:
        names = (name.split(".") for name in state_variables(core_sources(), "cruet_core"))
        rules = [f'public_flat_rw -module "{module}" -var "{name}"' for module, name in names]
        (folder / "state.vlt").write_text("\n".join(["`verilator_config", *rules, ""]))

    rules = cached_build("probe-rules", core_sources(), write_rules) / "state.vlt"
    probe = paths.ROOT / "sim/probe/probe.cpp"
    extra: list[str | Path] = ["--vpi", "-CFLAGS", "-DHARNESS_OBSERVER", rules, probe]
    extra += ["-DSYNTHESIS"]  # an upset is meant to break what the assertions check
    return core_simulator(find_build(build), variant="probe", extra=extra)


@contextmanager
def probed_device(
    folder: Path,
    action: str = "none",
    cycle: int = 0,
    seed: int = 0,
    *,
    dump: bool = False,
    build: str | None = None,
) -> Iterator[Coprocessor]:
    """A fresh device that reports to `folder`. probe.cpp describes the arguments."""
    settings = [
        f"PROBE={action} {cycle} {seed}",
        f"PROBE_FOLDER={folder}",
        *["PROBE_DUMP=1"] * dump,
    ]
    port = ProcessPort(["env", *settings, _simulator(build)])
    with TrustedCoprocessor("probe", Link(port, "probe", timeout=300), lasting=False) as device:
        yield device


@dataclass
class Events:
    """What the probe saw in its window."""

    #: The cycle and the error code with which each operation ended; the first is SIGN.
    ends: list[tuple[int, int]] = field(default_factory=list)
    #: What the core sent during SIGN.
    signature: bytes = b""
    flipped: str = ""
    hung: bool = False


def read_events(folder: Path) -> Events:
    events = Events()
    for line in (folder / "events").read_text().splitlines():
        match line.split():
            case ["beat", data, keep] if not events.ends:
                events.signature += int(data).to_bytes(8, "little")[: int(keep).bit_count()]
            case ["end", cycle, error]:
                events.ends.append((int(cycle), int(error)))
            case ["flip", place]:
                events.flipped = place
            case ["hang"]:
                events.hung = True
    return events


def read_state(folder: Path, operation: int) -> dict[str, bytes]:
    """Every register and memory as it was when this operation of the window ended."""
    state = {}
    with (folder / f"state-{operation}").open("rb") as dump:
        while heading := dump.readline():
            name, size = heading.decode().split()
            state[name] = dump.read(int(size))
    return state
