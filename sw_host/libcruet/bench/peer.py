"""Time libcruet beside liboqs."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from cruet.crypto import library
from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build, files_under

from . import liboqs

HERE = Path(__file__).parent
OPS = ("keygen", "sign", "verify")

UOV_SETS = ("Ip", "Is", "III", "V")
#: What liboqs 0.13.0 has.
ROUND_2 = [
    *(f"uov-r2-{name}-{form}" for name in UOV_SETS for form in ("classic", "pkc", "pkc-skc")),
    *(f"mayo-r2-{name}" for name in "1235"),
]


@dataclass(frozen=True)
class Row:
    alg: str
    op: str
    backend: str
    ours_us: float
    peer_us: float
    turns: int

    @property
    def speedup(self) -> float:
        return self.peer_us / self.ours_us


def _program() -> Path:
    peer, ours, headers = liboqs.native(), library.location(), library.SOURCE / "include"
    sources = [HERE / "peer.c", HERE / "turns.c"]
    options = ["-O2", "-pthread", f"-I{headers}", f"-I{peer / 'include'}"]
    libraries = [str(ours), f"-Wl,-rpath,{ours.parent}", str(peer / "lib/liboqs.a")]

    def build(folder: Path) -> None:
        command = ["cc", *options, *map(str, sources), *libraries]
        tools.run([*command, "-o", folder / "peer"], folder / "build.log")

    watched = [*sources, HERE / "turns.h", *files_under(headers)]
    return cached_build("bench-peer", watched, build, " ".join(libraries)) / "peer"


def measure(instance: str, backend: str, seconds: float) -> list[Row]:
    """A row for each of OPS, which gets about `seconds`, and enough turns to use every message."""
    output = subprocess.check_output([_program(), backend, str(seconds), instance])
    return [Row(**json.loads(line)) for line in output.splitlines()]
