"""Long messages take constant memory, and show progress on a terminal."""

import os
import select
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from sw_host.tests.links import TINY

CRUET = [sys.executable, "-m", "cruet"]
MEGABYTE = 10**6

#: A child starts with its parent's peak, so the command is started from a process that is small.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


def peak_memory_of_signing(length, device):
    with Path("long").open("wb") as file:
        file.truncate(length)
    command = [*CRUET, "sign", "long", "--key", "k.key", "--device", device]
    command += ["--hash-on", "device"]
    return int(subprocess.check_output([sys.executable, "-c", MEASURE, *command]))


def test_a_gigabyte_on_the_cpu(run):
    run("keygen --out k")
    assert peak_memory_of_signing(1000 * MEGABYTE, "cpu") < 100 * MEGABYTE


@pytest.mark.slow
def test_ten_megabytes_on_the_rtl(run):
    run("keygen --out k --device rtl")
    short, long = (peak_memory_of_signing(size * MEGABYTE, "rtl") for size in (1, 10))
    assert long < short + MEGABYTE


def test_progress_is_reported_up_to_the_end(rtl):
    pair, calls = rtl.keygen(TINY), []
    rtl.progress = lambda *call: calls.append(call)
    rtl.sign(pair.secret, bytes(70_000))
    assert [call[1:] for call in calls if call[0] == "message"] == [
        (65536, 70_000),
        (70_000, 70_000),
    ]


def test_a_terminal_shows_progress(run):
    run("keygen --out k")
    near, far = os.openpty()
    termios.tcsetwinsize(far, (24, 80))
    os.set_blocking(near, False)
    command = [*CRUET, "sign", "-", "--key", "k.key", "--out", "piped.sig"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=far) as signer:
        for _ in range(2000):
            signer.stdin.write(bytes(MEGABYTE))
            if select.select([near], [], [], 0)[0]:
                break
        assert b"message:" in os.read(near, 4096)
    os.close(near)
    os.close(far)
    assert signer.returncode == 0
