"""The flash and the modelled cycles of a Cortex-M4 build that only verifies, with one algorithm."""

import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

from cruet import encode_key, find_algorithm
from cruet.crypto.context import Context
from cruet.crypto.keys import KeyPair
from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build, files_under
from sim.emulators.arm import builds, emulate
from sim.emulators.arm.builds import LIBCRUET, M4, Target
from sim.emulators.arm.job import Op, Request
from sim.emulators.arm.workload import seeded

EXAMPLE = LIBCRUET / "examples" / "bootloader"
ALGORITHMS = ("uov-r3-Ip-pkc-skc", "mayo-r3-1")
IMAGE_BYTES = 256 * 1024


@dataclass(frozen=True)
class Verification:
    cycles: int
    slowdown: float  #: over the build that has everything
    memory_bytes: int


def verifier(alg: str) -> Target:
    options = (f"-DCRUET_INSTANCES={alg}", "-DCRUET_OPERATIONS=verify")
    return replace(M4, name=f"m4-verify-{alg}", options=options)


def key_pair(alg: str) -> KeyPair:
    algorithm = find_algorithm(alg)
    return Context(algorithm).keygen(seeded("key", algorithm.keygen_random_bytes))


def program(alg: str) -> Path:
    """The example, linked with the public key of `key_pair`."""

    def build(folder: Path) -> None:
        (folder / "vendor.pub").write_bytes(encode_key(key_pair(alg).public))
        options = [f"-DCRUET_INSTANCES={alg}", f"-DPUBLIC_KEY={folder / 'vendor.pub'}"]
        builds.cmake(folder, EXAMPLE, M4.toolchain, [*options, "-DCRUET_WERROR=ON"])

    sources = [*files_under(EXAMPLE), *builds.library_sources()]
    folder = cached_build(f"arm/bootloader-{alg}", sources, build, incremental=True)
    return folder / "bootloader.elf"


def flash_bytes(alg: str) -> int:
    """All of the example but the public key."""
    listing = subprocess.check_output([tools.find("arm-none-eabi-size"), program(alg)], text=True)
    text, data = map(int, listing.splitlines()[1].split()[:2])
    return text + data - find_algorithm(alg).public_key_bytes


def verification(alg: str, message_bytes: int) -> Verification:
    pair, message = key_pair(alg), seeded("image", message_bytes)
    algorithm = pair.public.algorithm
    context = Context(algorithm)
    context.absorb(message)
    signature = context.sign(pair.secret, seeded("salt", algorithm.sign_random_bytes))
    requests = [Request(Op.VERIFY, alg, pair.public.data, message, signature=signature)]
    (reply, small), (_, whole) = (emulate.measure(t, requests)[0] for t in (verifier(alg), M4))
    memory = reply.stack_bytes + reply.workspace_bytes
    return Verification(small.cycles, small.cycles / whole.cycles - 1, memory)
