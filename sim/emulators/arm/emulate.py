"""Run a guest program under QEMU, with or without the meter."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cruet.errors import DeviceError
from cruet.toolchain import tools
from sim.emulators.arm import builds, job
from sim.emulators.arm.builds import M4, Target

_JOB_ADDRESS = 0x21000000  # job_start in guest/m4.ld
_TIMEOUT_SECONDS = 1800


@dataclass(frozen=True)
class Reading:
    """What ran between meter_start and meter_stop. Cycles and addresses are for the M4 only."""

    instructions: int
    cycles: int
    instruction_trace: int  #: a hash of the address of every instruction, in order
    address_trace: int  #: the same for every load and store
    profile: dict[str, int]  #: by function: cycles on the M4, otherwise instructions


def execute(
    target: Target, program: Path, job_bytes: bytes = b"\0", *, metered: bool = False
) -> tuple[bytes, list[Reading]]:
    """Return what the program replied, and the meter's readings."""
    with tempfile.TemporaryDirectory(prefix="cruet-") as name:
        folder = Path(name)
        (folder / "job.bin").write_bytes(job_bytes)
        (folder / "readings").touch()
        command: list[str | Path] = [tools.find(target.emulator)]
        bare_metal = target.backend == M4.backend
        if metered:
            (folder / "meter.so").symlink_to(builds.meter(target))
            command += ["-plugin", "./meter.so,out=readings" + (",model=m4" if bare_metal else "")]
        if bare_metal:
            command += ["-M", "mps2-an386", "-nodefaults", "-display", "none", "-semihosting"]
            command += ["-device", f"loader,file=job.bin,addr={_JOB_ADDRESS},force-raw=on"]
            command += ["-kernel", program]
        else:
            command += [
                "-cpu",
                "cortex-a9" if target.emulator == "qemu-arm" else "cortex-a72",
                program,
            ]
        result = subprocess.run(
            command, cwd=folder, input="", capture_output=True, text=True, timeout=_TIMEOUT_SECONDS
        )
        if result.returncode:
            last_words = "".join(result.stderr.splitlines()[-1:])
            raise DeviceError(f"{program} ended with status {result.returncode}: {last_words}")
        lines = (folder / "readings").read_text().splitlines()
        return (folder / "reply.bin").read_bytes(), [Reading(**json.loads(each)) for each in lines]


def run(target: Target, requests: Sequence[job.Request], misalignment: int = 0) -> list[job.Reply]:
    """Have libcruet serve the requests."""
    encoded = job.encode(requests, target.backend, misalignment)
    return list(job.decode(execute(target, builds.cruet_server(target), encoded)[0]))


def measure(
    target: Target, requests: Sequence[job.Request], server: Path | None = None
) -> list[tuple[job.Reply, Reading]]:
    """The same under the meter, where a request that fails is an error."""
    program = server or builds.cruet_server(target)
    stream, readings = execute(target, program, job.encode(requests, target.backend), metered=True)
    replies = list(job.decode(stream))
    for request, reply in zip(requests, replies, strict=True):
        if reply.status:
            raise DeviceError(f"{target.name}: {request} gave status {reply.status}")
    return list(zip(replies, readings, strict=True))
