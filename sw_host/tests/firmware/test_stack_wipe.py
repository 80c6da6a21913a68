"""Under an operating system, too, the firmware leaves no secret on its stack."""

import subprocess
from pathlib import Path

import pytest

from cruet.soc import firmware
from cruet.toolchain import tools


@pytest.mark.parametrize(
    ("compiler", "emulator"),
    [("cc", []), ("arm-linux-gnueabihf-gcc", ["qemu-arm"])],
    ids=["host", "zynq"],
)
def test_the_wipe_reaches_every_frame(compiler, emulator, tmp_path):
    sources = [Path(__file__).with_name("stack_main.c"), firmware.STDIO, firmware.APP / "bytes.c"]
    flags = [*firmware.c_flags("test", 1), "-static", "-o", tmp_path / "program"]
    tools.run([compiler, *flags, *sources], tmp_path / "build.log")
    output = subprocess.check_output([*map(tools.find, emulator), tmp_path / "program"])
    assert output.split() == [b"24576", b"0"]
