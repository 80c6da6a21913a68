"""The STM32L4R5 example links for the chip, and its application runs on a stand-in board."""

import hashlib
import subprocess
from pathlib import Path

from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build, files_under
from sim import vectors
from sim.emulators.arm import builds, emulate
from sim.emulators.arm.builds import GUEST, LIBCRUET, M4

EXAMPLE = LIBCRUET / "examples" / "stm32l4r5"
CASE = vectors.cases("uov-r3-Is-classic")[0]


def run_application(name, worn_out_offset):
    inputs = [Path(__file__).with_name("mock_board.c"), EXAMPLE / "example.c", builds.library(M4)]
    flags = [f"-I{EXAMPLE}", f"-DWORN_OUT_OFFSET={worn_out_offset}"]
    reply, _ = emulate.execute(M4, builds.guest(M4, name, inputs, flags), CASE.seed + CASE.random)
    return bool(reply[0]), reply[1:]


def test_secret_key_reaches_flash_and_signs_from_there():
    passed, flash = run_application("example", "SIZE_MAX")
    assert passed
    assert hashlib.sha256(flash).hexdigest() == CASE.secret_key_sha256


def test_a_flash_failure_stops_key_generation():
    passed, flash = run_application("example-worn", 4096)
    assert not passed
    assert flash.endswith(b"\xff" * 100_000)


def test_links_for_the_chip_with_no_heap():
    def build(folder):
        builds.cmake(folder, EXAMPLE, M4.toolchain, [], "example.elf")

    sources = [*files_under(EXAMPLE), builds.library(M4)]
    image = cached_build("arm/stm32l4r5", sources, build, incremental=True) / "example.elf"
    listing = subprocess.check_output([tools.find("arm-none-eabi-nm"), image], text=True)
    addresses = {name: int(value, 16) for value, _, name in map(str.split, listing.splitlines())}
    assert addresses["vectors"] == 0x08000000
    assert addresses["bss_end"] <= 0x20000000 + 640 * 1024
    assert "cruet_m4_lookup16" in addresses
    assert not {"malloc", "_sbrk"} & addresses.keys()


def test_start_up_enables_the_floating_point_unit_for_hard_float(tmp_path):
    """The board's own start-up code, linked for QEMU's machine."""
    compiler = [tools.find("arm-none-eabi-gcc"), "-mcpu=cortex-m4", "-mfloat-abi=hard", "-O2"]
    link = ["-nostartfiles", "-ffunction-sections", "-Wl,--gc-sections", "-T", GUEST / "m4.ld"]
    sources = [f"-I{EXAMPLE}", EXAMPLE / "board.c", Path(__file__).with_name("report_fpu.c")]
    subprocess.run([*compiler, *link, *sources, "-o", tmp_path / "a.elf"], check=True)
    machine = [tools.find(M4.emulator), "-M", "mps2-an386", "-nodefaults", "-display", "none"]
    command = [*machine, "-semihosting", "-kernel", tmp_path / "a.elf"]
    assert subprocess.run(command, input="", timeout=300, check=False).returncode == 15


def test_a_new_float_abi_reaches_an_old_build_folder(tmp_path):
    for abi in ("soft", "hard", "soft"):
        objects = [
            f"CMakeFiles/cruet_objects.dir/src/{name}.obj" for name in ("wipe.c", "m4/keccak.S")
        ]
        for each in objects:
            builds.cmake(tmp_path, LIBCRUET, M4.toolchain, [f"-DCRUET_FLOAT_ABI={abi}"], each)
        readelf = [tools.find("arm-none-eabi-readelf"), "-A"]
        c, assembly = (subprocess.check_output([*readelf, tmp_path / each]) for each in objects)
        assert (b"VFP registers" in c) == (b"Tag_FP_arch" in assembly) == (abi == "hard")


def test_library_needs_only_memory_functions():
    listing = subprocess.check_output([tools.find("arm-none-eabi-nm"), "-g", builds.library(M4)])
    symbols = [line.split()[-2:] for line in listing.decode().splitlines() if " " in line]
    undefined = {name for kind, name in symbols if kind == "U"}
    defined = {name for kind, name in symbols if kind != "U"}
    assert undefined - defined <= {"memcpy", "memmove", "memset", "memcmp"}
