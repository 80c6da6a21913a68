"""Starting and stopping an agent, and losing its board."""

import configparser
import os
import shlex
import stat
import subprocess
from pathlib import Path

import pytest

import cruet
from sw_host.tests.agent import services
from sw_host.tests.links import TINY


@pytest.fixture
def folder():
    with services.short_folder() as path:
        yield path


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_default_socket_is_private_and_goes_with_the_agent(folder, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    path = folder / "cruet" / "agent.sock"
    with subprocess.Popen([*services.COMMAND, "agent"], stdout=subprocess.PIPE, umask=0) as process:
        try:
            assert process.stdout.readline() == b"%s\n" % bytes(path)
            assert (mode(path.parent), mode(path)) == (0o700, 0o600)
            with cruet.open_device("agent") as device:
                assert device.info()["agent_device"] == "cpu"
        finally:
            process.terminate()
    assert process.returncode == 0
    assert not path.exists()


def test_a_second_agent_is_refused_but_a_killed_one_is_replaced(folder):
    path = folder / "agent"
    with services.agent("cpu", path) as first, cruet.open_device(f"agent:{path}") as device:
        second = services.cruet("agent", "--socket", path)
        assert (second.returncode, second.stdout) == (2, "")
        assert "already running" in second.stderr
        device.info()
        first.process.kill()
        first.process.wait()
        with pytest.raises(cruet.LinkError, match="is `cruet agent` running"):
            device.info()
        with services.agent("cpu", path):
            assert device.info()["device"] == f"agent:{path}"


def test_refusals(run, folder):
    run("info --device agent").assert_fails(2, "set CRUET_AGENT")
    run(f"info --device agent:{folder}/none").assert_fails(3, "is `cruet agent` running?")
    Path("file").write_text("precious")
    for words, status, cause in [
        (["--socket", "file"], 2, "is not a socket"),
        (["--socket", folder / ("x" * 200)], 2, "too long"),
        (["--socket", folder / "a", "--device", "agent"], 2, "a device of its own"),
        (["--socket", folder / "a", "--device", folder / "no-port"], 3, "no-port"),
    ]:
        refused = services.cruet("agent", *words)
        assert (refused.returncode, refused.stdout) == (status, "")
        assert cause in refused.stderr
    assert Path("file").read_text() == "precious"
    assert not list(folder.iterdir())


def test_it_outlives_a_replug(folder, cpu):
    port = folder / "ttyUSB"

    def plug_in(board):
        port.unlink(missing_ok=True)
        port.symlink_to(board.address)

    def unplug(board):
        port.unlink()
        board.process.terminate()
        board.process.wait()

    with services.board() as first:
        plug_in(first)
        with services.agent(port) as agent, cruet.open_device(f"agent:{agent.address}") as device:
            key = device.keygen_sealed(TINY)
            unplug(first)
            with services.board() as second:  # no request came in between
                plug_in(second)
                assert cpu.verify(key.public, b"m", device.sign(key, b"m"))
                unplug(second)
            with pytest.raises(cruet.LinkError):
                device.sign(key, b"m")
            with services.board() as third:
                plug_in(third)
                assert cpu.verify(key.public, b"m", device.sign(key, b"m"))


def test_the_systemd_units_command_starts_an_agent(run, folder):
    path = folder / 'a "100%" $ocket'
    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string(run("agent --print-unit --device cpu:portable --socket", path).out.decode())
    assert unit["Install"]["WantedBy"] == "default.target"
    words = [
        word.replace("%%", "%").replace("$$", "$").encode().decode("unicode_escape")
        for word in shlex.split(unit["Service"]["ExecStart"])
    ]
    with subprocess.Popen(words, stdout=subprocess.PIPE, env={"PATH": os.defpath}) as process:
        try:
            assert process.stdout.readline() == b"%s\n" % bytes(path)
            assert run("info --json --device", f"agent:{path}").objects[0]["backend"] == "portable"
        finally:
            process.terminate()
