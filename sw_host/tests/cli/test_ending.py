"""A command that is told to end cleans up first, and one that crashes dumps no secret."""

import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cruet
from cruet.link.frames import take_frame
from cruet.link.protocol import Command
from sw_host.tests.agent import services
from sw_host.tests.keys import pair_for
from sw_host.tests.links import TINY
from sw_host.tests.sealed.samples import SECRET

ENDINGS = pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP], ids=["term", "hup"])


@ENDINGS
def test_no_temporary_file_is_left(run, ending):
    run(f"keygen --out k --alg {TINY}")
    before = sorted(Path().iterdir())
    script = f"import os, signal, cruet.cli\nos.fsync = lambda _: signal.raise_signal({ending:d})\n"
    command = [sys.executable, "-c", script + "cruet.cli.main()", "sign", "message", "--key=k.key"]
    assert subprocess.call(command) == -ending
    assert sorted(Path().iterdir()) == before


@ENDINGS
def test_a_sealed_key_is_closed(run, ending):
    cruet.write_keys(SECRET.seal(pair_for(TINY).secret, touch=True), "k")
    script = """
import cruet.cli, cruet.link.ports as ports
write = ports.SerialPort.write
ports.SerialPort.write = lambda port, data: [print(data.hex()), write(port, data)]
cruet.cli.main()
"""
    with services.board("--press", "never") as board, Path("sent").open("w") as sent:
        line = f"sign message --key k.key --device {board.address} --timeout 300"
        command = [sys.executable, "-c", script, *line.split()]
        with subprocess.Popen(command, stdout=sent, stderr=subprocess.PIPE, text=True) as signer:
            assert "waiting for a press" in signer.stderr.readline()
            signer.send_signal(ending)
    last = take_frame(bytearray.fromhex(Path("sent").read_text().split()[-1]))
    assert (signer.returncode, last.code) == (-ending, Command.CLOSE)


def test_a_signal_that_was_ignored_stays_ignored(run):
    run(f"keygen --out k --alg {TINY}")
    script = (
        "import os, signal, cruet.cli\nos.fsync = lambda _: signal.raise_signal(signal.SIGHUP)\n"
    )
    command = ["nohup", sys.executable, "-c", script + "cruet.cli.main()"]
    subprocess.run([*command, "sign", "message", "--key=k.key"], capture_output=True, check=True)
    assert Path("message.sig").exists()


@pytest.mark.parametrize(
    "start", [services.board, lambda: services.agent("cpu")], ids=["sim", "agent"]
)
def test_core_dumps_are_off(start):
    with start() as service:
        assert resource.prlimit(service.process.pid, resource.RLIMIT_CORE) == (0, 0)
        assert int(Path(f"/proc/{service.process.pid}/coredump_filter").read_text(), 16) == 0
