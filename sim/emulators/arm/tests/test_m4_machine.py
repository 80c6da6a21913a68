"""The emulated Cortex-M4 has an STM32L4R5's limits, and measures its stack."""

import struct
from pathlib import Path

import pytest

from cruet import DeviceError
from sim.emulators.arm import builds, emulate
from sim.emulators.arm.builds import M4

WRITE_LAST_BYTE_OF_RAM, WRITE_PAST_RAM, WRITE_TO_FLASH, USE_STACK = range(4)


def perform(action):
    program = builds.guest(M4, "misbehave", [Path(__file__).with_name("misbehave.c")])
    return struct.unpack("<2I", emulate.execute(M4, program, bytes([action]))[0])


def test_ram_ends_after_640_kb():
    ram_end, _ = perform(WRITE_LAST_BYTE_OF_RAM)
    assert ram_end == 0x20000000 + 640 * 1024


@pytest.mark.parametrize("action", [WRITE_PAST_RAM, WRITE_TO_FLASH])
def test_other_writes_fault(action):
    with pytest.raises(DeviceError, match="faulted"):
        perform(action)


def test_stack_use_is_measured():
    _, stack_bytes = perform(USE_STACK)
    assert 1000 <= stack_bytes <= 1016
