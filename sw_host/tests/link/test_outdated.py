"""The host refuses the bitstream of each release that can give a key away."""

import itertools
import re
import struct
from contextlib import closing
from pathlib import Path

import pytest

import cruet
from cruet.agent.turns import Job, SharedDevice
from cruet.link import ports
from cruet.link.frames import Frame, take_frame
from cruet.link.protocol import Command, Status
from sim.tap import Tap
from sw_host.tests.links import TINY, connect
from sw_host.tests.sealed.boards import board
from sw_host.tests.sealed.samples import SECRET, SECRET_FILE

#: Each release's reply to INFO, in its own layout. The second adds a secret's id and a revision.
FIRST_INFO = struct.pack("<4IH2B32s64s", 10**8, 1 << 16, 0, 1024, 2048, 8, 1, b"old", b"0" * 64)
INFO = {
    "0.1.0": FIRST_INFO,
    "0.2.0": FIRST_INFO + bytes.fromhex(SECRET.id) + struct.pack("<2I", 2, 12_000_000),
}

REBUILD = "rebuild the bitstream (build old, "


class ReleasedDevice:
    """A port that accepts every request, and notes its command."""

    patience = 1.0

    def __init__(self, info):
        self._payloads = {Command.HELLO: b"\1\0\0\0", Command.INFO: info}
        self._replies = b""
        self.commands = set()

    def write(self, data):
        request = take_frame(bytearray(data))
        self.commands.add(request.code)
        payload = self._payloads.get(request.code, b"")
        self._replies += Frame(Status.OK, request.sequence, request.session, payload).encode()

    def read(self, timeout):
        replies, self._replies = self._replies, b""
        return replies

    def close(self):
        """It stays plugged in."""


@pytest.fixture(params=INFO)
def outdated(request, monkeypatch):
    """A released device behind the port /old, which must get no request that does anything."""
    device = ReleasedDevice(INFO[request.param])
    monkeypatch.setattr(ports, "SerialPort", lambda name, timeout: device)
    yield device
    assert device.commands == {Command.HELLO, Command.INFO}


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


@pytest.mark.parametrize(
    ("outdated", "secret"),
    [("0.1.0", "no secret"), ("0.2.0", f"secret id {SECRET.id}")],
    indirect=["outdated"],
)
def test_the_refusal_names_the_secret_to_rebuild_with(outdated, run, secret):
    run("info --device /old").assert_fails(3, f"{REBUILD}{secret})")


def test_a_safe_device_that_has_no_window_for_data_is_refused_as_too_old():
    device = ReleasedDevice(FIRST_INFO + bytes(8) + struct.pack("<2I", 3, 12_000_000))
    with pytest.raises(cruet.DeviceError, match=re.escape(f"too old for this host; {REBUILD}")):
        connect(device).info()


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
