"""Count the instructions that libcruet's Neon build and liboqs's execute for the same work."""

import sys
from dataclasses import dataclass

from cruet import CruetError
from cruet.errors import DeviceError
from scripts import markdown
from scripts.figures.arm import publish
from sim.emulators.arm import builds, workload
from sim.emulators.arm.builds import NEON, NEON_WITHOUT_AES, Target
from sim.emulators.arm.workload import OPS, Cost

MESSAGES = 20

#: Each round-2 instance of level 1, with its name in liboqs.
LIBOQS_NAMES = {
    **{
        f"uov-r2-{name}{form or '-classic'}": f"OV-{name}{form}"
        for name in ("Ip", "Is")
        for form in ("", "-pkc", "-pkc-skc")
    },
    **{f"mayo-r2-{name}": f"MAYO-{name}" for name in "12"},
}


@dataclass(frozen=True)
class Comparison:
    op: str
    ours: Cost
    peer: Cost


def compare(target: Target, alg: str, messages: int) -> list[Comparison]:
    """Both libraries get the same randomness, so they must make the same keys and signatures."""
    ours = workload.measure(target, alg, messages)
    peer = workload.measure(target, alg, messages, builds.liboqs_server(target), LIBOQS_NAMES[alg])
    for op in OPS:
        if ours[op].outputs != peer[op].outputs:
            raise DeviceError(f"{alg} {op}: libcruet and liboqs disagree")
    return [Comparison(op, ours[op], peer[op]) for op in OPS]


def _benchmark() -> None:
    report, lines = [], []
    for target in (NEON, NEON_WITHOUT_AES):
        for alg in LIBOQS_NAMES:
            line = [alg, "instructions" if target is NEON else "software"]
            for each in compare(target, alg, MESSAGES):
                ours, peer = each.ours.instructions, each.peer.instructions
                line.append(f"{publish.count(ours)} ({ours / peer:.2f})")
                report.append(
                    {
                        "alg": alg,
                        "op": each.op,
                        "aes_instructions": target is NEON,
                        "ours_instructions": ours,
                        "peer_instructions": peer,
                    }
                )
            lines.append(line)
    publish.write_report("neon", report)
    publish.write_table("neon", markdown.table(["instance", "AES", *OPS], lines))


if __name__ == "__main__":
    try:
        _benchmark()
    except CruetError as error:
        sys.exit(str(error))
