import json
from contextlib import closing
from dataclasses import dataclass

import pytest

import cruet
from cruet import cli
from cruet.sim import start_simulator
from sim.tap import Tap


@dataclass
class Outcome:
    status: int
    out: bytes
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def assert_fails(self, status, cause):
        assert (self.status, self.out) == (status, b""), self.err
        assert self.err.count("\n") == 1, self.err
        assert cause in self.err


@pytest.fixture(autouse=True)
def _no_default_device(monkeypatch):
    monkeypatch.delenv("CRUET_DEVICE", raising=False)


@pytest.fixture
def run(tmp_path, monkeypatch, capsysbinary):
    """Run a command line in an empty folder that holds one file, `message`."""
    cruet.list_algorithms()  # building libcruet prints a line
    capsysbinary.readouterr()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "message").write_bytes(b"oil and vinegar\n")

    def run_command(line, *more):
        status = cli.run([*line.split(), *map(str, more)])
        captured = capsysbinary.readouterr()
        return Outcome(status, captured.out, captured.err.decode())

    return run_command


@pytest.fixture(scope="session")
def cpu():
    return cruet.open_device("cpu")


@pytest.fixture
def tap():
    """The link of an `rtl` device that outlasts its sessions."""
    with closing(start_simulator("rtl", None)) as simulator:
        yield Tap(simulator)


@pytest.fixture
def rtl():
    with cruet.open_device("rtl") as device:
        yield device
