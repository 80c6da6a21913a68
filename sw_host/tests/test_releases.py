"""Each release's host works today's device, and today's host refuses each release's device."""

import itertools
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import cruet
from cruet import paths
from cruet.agent.turns import Job, SharedDevice
from cruet.crypto import library
from cruet.link import ports
from cruet.link.frames import take_frame
from cruet.link.protocol import Command
from cruet.sim.panel import Event, Simulator
from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build
from sim.tap import Tap
from sw_host.tests.links import TINY, connect
from sw_host.tests.sealed.boards import PIN, board
from sw_host.tests.sealed.samples import SECRET, SECRET_FILE
from sw_host.tests.sim.test_simulated_soc import served

RELEASES = {"0.1.0": "1776240", "0.2.0": "c370e73"}


@pytest.fixture(params=RELEASES, scope="module")
def release(request):
    """Its source tree, from the history."""
    commit = RELEASES[request.param]

    def unpack(folder):
        log, archive = folder / "build.log", folder / "tree.tar"
        tools.run(["git", "archive", "-o", archive, commit], log, paths.ROOT)
        tools.run(["tar", "-xf", archive], log, folder)
        (folder / ".tools").symlink_to(paths.TOOLS)

    return cached_build(f"releases/{commit}", [], unpack)


def run_released(release, *arguments):
    environment = os.environ | {
        "PYTHONPATH": f"{release}/sw_host:{release}",
        "CRUET_LIBRARY": str(library.location()),
    }
    command = [sys.executable, "-P", *arguments]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True)


def test_a_released_host_works_todays_device(release, run, cpu):
    Path("long").write_bytes(bytes(5000))
    with served("--device=rtl") as server:
        device = ["--device", server.address, "--timeout", "120"]
        run(f"keygen --out warm --alg {TINY} --slot 1", *device)
        assert run("sign message long --key slot:1 --baud 3000000", *device).status == 0
        script = f"""
import cruet, sys
from cruet import cli
assert cruet.__file__.startswith("{release}")
for line in [
    "info", "slot list", "keygen --out k --alg {TINY}", "keygen --out s --alg mayo-r3-1 --slot 0",
    "sign message long --key k.key --check", "verify message long --pub k.pub",
    "sign message long --key slot:1 --check", "verify message long --pub warm.pub",
    "sign message --key slot:0", "verify message --pub s.pub", "slot erase 0", "zeroize",
]:
    assert cli.run(line.split() + sys.argv[1:]) == 0, line
"""
        assert "z7020" in run_released(release, "-c", script, *device).stdout
    assert run("verify long --pub warm.pub").status == 0


@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
@pytest.mark.parametrize("alg", [TINY, "mayo-r3-1"])
def test_a_released_host_signs_with_slots_and_sealed_keys(release, run, alg):
    Path("short").write_bytes(b"short")
    Path("long").write_bytes(bytes(5000))
    Path("pin").write_text("oil and vinegar")
    script = f"""
import itertools, sys
from cruet import cli

def run(line, device=sys.argv[1:]):
    assert cli.run(line.split() + device) == 0, line

for name, making, key in [
    ("slot", "--slot 0", "slot:0"),
    ("sealed", "--sealed --pin-file pin", "sealed.key --pin-file pin"),
    ("touch", "--sealed --touch", "touch.key"),
]:
    run(f"keygen --alg {alg} --out {{name}} {{making}}")
    for files, check in itertools.product(["message", "message short long"], ["", "--check"]):
        run(f"sign {{files}} --key {{key}} --force {{check}}")
        run(f"verify {{files}} --pub {{name}}.pub", ["--device", "cpu"])
"""
    with served("--device=rtl", f"--secret={SECRET_FILE}", "--press=always") as server:
        run_released(release, "-c", script, "--device", server.address, "--timeout", "120")
    assert run("verify message short long --pub touch.pub").status == 0


def released_device(release):
    """The program of its firmware, on the mock core."""
    script = "from sw_host.tests.firmware import mock_device; print(mock_device())"
    return run_released(release, "-c", script).stdout.strip()


@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
def test_a_key_that_a_released_device_made_opens_on_todays(release, cpu):
    script = f"""
import cruet, sys
from cruet.sim.panel import Simulator
from sw_host.tests.links import connect

port = Simulator([sys.argv[1]], cruet.read_device_secret("{SECRET_FILE}"))
with connect(port) as device:
    key = device.keygen_sealed("{TINY}", pin="{PIN}", touch=True)
sys.stdout.buffer.write(cruet.encode_sealed_key(key))
"""
    stored = run_released(release, "-c", script, released_device(release)).stdout
    key = cruet.decode_sealed_key(stored.encode()).with_pin(PIN)
    with board("rtl") as simulator:
        simulator.send(Event.PRESS_ALWAYS)
        assert cpu.verify(key.public, b"m", connect(Tap(simulator)).sign(key, b"m"))


REBUILD = "rebuild the bitstream (build mock, "


@pytest.fixture
def outdated(release, monkeypatch):
    """A released device behind the port /old, which must get no request that does anything."""
    with closing(Simulator([released_device(release)], SECRET)) as simulator:
        tap = Tap(simulator)
        monkeypatch.setattr(ports, "SerialPort", lambda name, timeout: tap)
        yield tap
    sent = {frame.code for frame in iter(lambda: take_frame(tap.sent), None)}
    assert sent == {Command.HELLO, Command.INFO}


def test_every_verb_refuses_a_released_device(outdated, run):
    run(f"keygen --alg {TINY} --out k")
    run("sign message --key k.key")
    run(f"key seal k.key --out sealed.key --secret {SECRET_FILE}")
    for line in [
        *("info", "info --json", "info --baud 3000000", "selftest", "zeroize", "agent --socket a"),
        *("slot list", "slot erase 0", "slot load --key k.key", "key seal k.key --out new.key"),
        *(f"keygen --alg {TINY} --out new {how}" for how in ("", "--slot 0", "--sealed")),
        *(f"sign message --key {key} --out new.sig" for key in ("k.key", "slot:0", "sealed.key")),
        "verify message --pub k.pub",
        f"bench --alg {TINY}",
    ]:
        run(line, "--device", "/old").assert_fails(3, REBUILD)
    assert not list(Path().glob("new*"))


@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
def test_the_refusal_names_the_secret_to_rebuild_with(outdated, run):
    run("info --device /old").assert_fails(3, f"secret id {SECRET.id}")


def test_the_library_and_a_running_agent_refuse_a_released_device(outdated, cpu):
    pair, device = cpu.keygen(TINY), connect(outdated)
    calls = [
        lambda device: device.sign(pair.secret, b"m"),
        lambda device: list(device.sign_many(pair.secret, [b"m", b"n"])),
        lambda device: device.verify(pair.public, b"m", b""),
        lambda device: device.forget_keys(),
    ]
    with board("mock") as simulator:
        first = Tap(simulator)
        plugged = itertools.chain([first], itertools.repeat(outdated))
        with closing(SharedDevice(lambda: connect(next(plugged)))) as shared:
            first.plugged_in = False
            jobs = [Job("a client", call) for call in [calls[0], *calls]]
            for job in jobs:
                shared.submit(job)
                job.done.wait()
    for call, job in zip(calls, jobs[1:], strict=True):
        with pytest.raises(cruet.DeviceError, match=re.escape(REBUILD)) as refusal:
            call(device)
        assert str(job.error) == str(refusal.value)
