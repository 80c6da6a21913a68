"""The whole SoC, at its UART pins, and `cruet sim` as a stand-in for a board."""

import hashlib
import os
import signal
import subprocess
import sys
import zlib
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import cruet
from cruet.hdl.builds import find_build
from cruet.link.frames import MAGIC, Frame
from cruet.link.ports import ProcessPort
from cruet.link.protocol import Command, Status
from cruet.sim import verilate
from cruet.soc import firmware
from sim import vectors
from sim.tap import Tap
from sw_host.tests.links import TINY, connect

CRUET = [sys.executable, "-m", "cruet"]
PATIENT = "--timeout 120"


@contextmanager
def served(*options):
    with subprocess.Popen([*CRUET, "sim", *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            server.address = server.stdout.readline().strip()
            assert server.address
            yield server
        finally:
            server.terminate()


def test_uov_then_mayo_without_a_restart(rtl):
    with cruet.open_device("sim") as soc:
        info = soc.info()
        assert (info["build"], info["selftest"]) == ("z7020", "passed")
        assert info["firmware_hash"] == firmware.source_hash()
        for alg in ("uov-r3-Ip-pkc-skc", "mayo-r3-1"):
            case = vectors.hardest(alg)
            cycles = []
            for device in (soc, rtl):
                vectors.check_cases(device, [case])
                cycles.append(device.last_report.cycles)
            assert cycles[0] == cycles[1]


@pytest.mark.slow
def test_a_key_that_streams_signs_its_retry_case(cpu):
    case = vectors.hardest("uov-r2-Is-classic")
    pair = cpu.keygen(case.alg, seed=case.seed)
    with cruet.open_device("sim:z7020") as soc:
        assert soc.sign(pair.secret, case.message, random=case.random) == case.signature
        assert (soc.last_report.attempts, soc.last_report.streamed) == (2, True)
        assert soc.verify(pair.public, case.message, case.signature)


@pytest.mark.parametrize("ending", ["zeroize", "erase", "close", "nothing"])
def test_the_soc_keeps_nothing_of_a_wiped_seed(tmp_path, ending):
    """The RISC-V's registers, its RAM and the UART. sim/probe scans the core."""
    seed = hashlib.sha256(b"a seed to look for").digest()
    command = [verilate.soc_simulator(find_build()), f"+state={tmp_path}"]
    with closing(ProcessPort(command)) as simulator:
        device = connect(Tap(simulator))
        key = device.keygen(TINY, seed=seed).secret
        device.sign(key if ending == "close" else device.load_slot(key), b"m", check=True)
        {
            "zeroize": device.zeroize,
            "erase": lambda: device.erase_slot(0),
            "close": device.close,
            "nothing": lambda: None,
        }[ending]()

    def shows_seed(name):
        state = (tmp_path / name).read_bytes()
        return any(seed[at : at + 4] in state for at in range(29))

    assert (shows_seed("last"), shows_seed("after-reset")) == (ending == "nothing", False)


@pytest.mark.parametrize(
    "last",
    [
        Frame(Command.HELLO, 0, 1, b"a key").encode(),
        Frame(Status.OK, 0, 1, b"a key").encode(),
        Frame(Command.HELLO, 0, 1, b"a key").encode()[:-1] + b"?",
        b"a key",
    ],
    ids=["answered", "ignored", "damaged", "debris"],
)
def test_the_uarts_checksum_keeps_nothing_of_what_passed(tmp_path, last):
    command = [verilate.soc_simulator(find_build()), f"+state={tmp_path}", "+lockstep=1"]
    subprocess.run(command, input=last, stdout=subprocess.DEVNULL, check=True)
    assert int((tmp_path / "checksum").read_text()) == zlib.crc32(MAGIC)


@pytest.mark.parametrize("options", ["--pty", "--port 0 --device rtl"])
def test_slots_outlive_a_command(run, options):
    with served(*options.split()) as server:
        device = f"--device {server.address} {PATIENT}"
        assert run(f"keygen --out made --alg {TINY} --slot 3 {device}").status == 0
        assert not Path("made.key").exists()
        run(f"keygen --out loaded --alg {TINY}")
        assert run(f"slot load --key loaded.key --json {device}").objects[0]["slot"] == 0
        assert [each["slot"] for each in run(f"slot list --json {device}").objects] == [0, 3]
        for name, number in (("made", 3), ("loaded", 0)):
            (signed,) = run(f"sign message --key slot:{number} --check --json {device}").objects
            assert (signed["build"], signed["alg"]) == ("z7020", TINY)
            assert min(signed["cycles"], signed["attempts"], signed["check_cycles"]) > 0
            assert run(f"verify message --pub {name}.pub").status == 0
        run(f"sign message --key slot:3 --alg mayo-r3-1 {device}").assert_fails(2, "must not be")
        assert run(f"slot erase 3 {device}").status == 0
        run(f"sign message --key slot:3 {device}").assert_fails(2, "holds no key")
        assert run(f"zeroize {device}").status == 0
        assert run(f"slot list --json {device}").objects == []


@pytest.mark.parametrize("options", ["--pty", "--port=0"])
def test_a_second_program_is_turned_away_and_so_is_a_dead_port(run, options):
    with (
        served(options, "--device=rtl") as server,
        cruet.open_device(server.address, timeout=120) as first,
    ):
        pair = first.keygen(TINY)
        run("info --device", server.address).assert_fails(3, "in use")
        assert first.verify(pair.public, b"", first.sign(pair.secret, b""))
        server.kill()
        server.wait()
        with pytest.raises(cruet.LinkError, match="unplugged"):
            first.sign(pair.secret, b"")


def test_a_silent_port_times_out(run):
    near, far = os.openpty()
    run("keygen --out k --timeout 0.5 --device", os.ttyname(far)).assert_fails(3, "no answer")
    os.close(near)
    os.close(far)
    assert not Path("k.key").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_next_command_works_after_one_is_stopped(run, stop):
    with served("--device=rtl") as server:
        device = f"--device {server.address} {PATIENT}"
        run(f"keygen --out k --alg {TINY} --slot 0 {device}")
        command = [*CRUET, *f"sign - --key slot:0 --out cut.sig --hash-on device {device}".split()]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as signer:
            signer.stdin.write(bytes(300_000))  # more than a pipe holds, so signing has begun
            signer.send_signal(stop)
            signer.wait()
            if stop == signal.SIGINT:
                assert (signer.returncode, signer.stderr.read()) == (130, b"cruet: interrupted\n")
        assert not Path("cut.sig").exists()
        assert run(f"sign message --key slot:0 --pub k.pub {device}").status == 0
