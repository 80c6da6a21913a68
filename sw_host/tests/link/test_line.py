"""The serial line: its speed, an adapter's latency, and ports that fail, return or are forked."""

import fcntl
import os
import subprocess
import sys
import termios
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from types import SimpleNamespace

import pytest
import serial

import cruet
from cruet.device.coprocessor import Coprocessor
from cruet.hdl.builds import find_build
from cruet.link import latency, link
from cruet.link.link import Link
from cruet.link.ports import ProcessPort, SerialPort
from cruet.link.protocol import Command
from cruet.sim import serve, start_simulator, verilate
from sim.tap import Tap
from sw_host.tests import firmware
from sw_host.tests.links import TINY


@pytest.mark.parametrize("error", [-0.02, 0.02])
@pytest.mark.parametrize(
    ("baud", "messages"), [(115_200, 0), (921_600, 1), (3_000_000, 1), (12_000_000, 60)]
)
def test_each_speed_at_the_pins_with_the_clock_off(cpu, baud, messages, error):
    """Nothing paces the host, and a lost byte is not sent again."""
    command = [verilate.soc_simulator(find_build()), f"+baud={baud}", f"+clock_error={error}"]
    pair = cpu.keygen(TINY)
    with closing(ProcessPort(command)) as soc:
        device = Coprocessor("soc", Link(soc, "soc", 120, baud))
        assert device.slots() == []
        results = device.sign_many(pair.secret, [b"\0\xff\x55" * 20] * messages)
        assert len([each.signature for each in results]) == messages


class Cp2102(ProcessPort):
    """A line to the SoC's pins that stays at 921,600 baud."""

    def __init__(self):
        slow_by = f"+clock_error={10**6 / 921_600 - 1}"
        super().__init__([verilate.soc_simulator(find_build()), "+baud=1000000", slow_by])

    def set_baud(self, baud):
        return baud == 10**6

    def send_break(self):
        pass

    def was_unplugged(self):
        return False


def test_an_adapter_whose_megabaud_is_921600_works_in_session_after_session(cpu):
    pair = cpu.keygen(TINY)
    with closing(Cp2102()) as line:
        # The first request comes while the firmware boots. After that nothing is sent twice.
        for patience in (1, ProcessPort.patience):
            line.patience, message = patience, b"\0\xff\x55" * 20
            session = Link(line, "line", 60)
            signature = Coprocessor("line", session).sign(pair.secret, message)
            assert cpu.verify(pair.public, message, signature)
            session.request(Command.CLOSE)


@pytest.mark.parametrize(("baud", "works"), [(500_000, True), (777_777, True), (3_000_000, False)])
def test_a_speed_that_the_driver_replaces_in_silence_is_noticed(monkeypatch, baud, works):
    real = termios.tcsetattr

    def as_for_a_cp2102(terminal, when, settings):
        speeds = [min(each, termios.B1000000) for each in settings[4:6]]
        real(terminal, when, [*settings[:4], *speeds, settings[6]])

    monkeypatch.setattr(termios, "tcsetattr", as_for_a_cp2102)
    with closing(serve.Terminal()) as terminal, closing(SerialPort(terminal.address)) as port:
        assert port.set_baud(baud) == works


def test_a_windows_port_is_an_unknown_device(run):
    run("info --device COM4").assert_fails(2, "/dev/serial/by-id")


class Adapter(Tap):
    """A line to the mock device that carries nothing unless both ends agree on a usable speed."""

    patience = 0.5

    def __init__(self, port, fastest):
        super().__init__(port)
        self.fastest, self.baud, self.device_baud, self.now = fastest, 10**6, 10**6, 0.0
        self.heard = False

    def monotonic(self):
        return self.now

    def write(self, data):
        self.heard = self.baud == self.device_baud <= self.fastest
        if self.heard:
            super().write(data)

    def read(self, timeout):
        self.now += 0.001 if self.heard else timeout
        return super().read(60) if self.heard else b""

    def set_baud(self, baud):
        self.baud = baud
        self.device_baud = max(baud, self.device_baud)
        return True

    def send_break(self):
        self.device_baud = 10**6

    def was_unplugged(self):
        return False


@contextmanager
def adapter(monkeypatch, fastest=3_000_000):
    with closing(ProcessPort([firmware.mock_device()])) as process:
        line = Adapter(process, fastest)
        monkeypatch.setattr(link, "time", line)
        yield line


def test_the_host_finds_a_device_left_at_another_speed_and_follows_its_fall(monkeypatch):
    with adapter(monkeypatch) as line:
        line.device_baud = 2_000_000
        device = Coprocessor("line", Link(line, "line", 10, 3_000_000))
        assert (device.slots(), line.baud) == ([], 3_000_000)
        line.device_baud = 10**6
        assert (device.slots(), line.baud) == ([], 10**6)
        assert (device.slots(), line.baud) == ([], 3_000_000)
        device.close()
        assert line.baud == 10**6


@pytest.mark.parametrize(
    ("baud", "advice"), [(12_000_000, "nearest it can is 7500000"), (6_000_000, "try 3000000")]
)
def test_a_speed_past_the_clock_or_the_adapter_is_refused(monkeypatch, baud, advice):
    with adapter(monkeypatch) as line, pytest.raises(cruet.UsageError, match=advice):
        Coprocessor("line", Link(line, "line", 10, baud)).info()


@pytest.mark.parametrize(("baud", "nearest"), [(9600, 115200), (50_000_000, 12_000_000)])
def test_a_speed_past_every_device_is_refused_at_once(run, baud, nearest):
    run(f"info --device sim --baud {baud}").assert_fails(2, f"nearest it can is {nearest}")


@pytest.mark.parametrize("driver_obeys", [True, False])
def test_the_latency_timer_is_set_or_the_user_is_told_how(
    tmp_path, monkeypatch, caplog, driver_obeys
):
    timer = tmp_path / "ttyUSB7" / "latency_timer"
    timer.parent.mkdir()
    timer.write_text("16\n")

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(latency, "ADAPTERS", tmp_path)
    monkeypatch.setattr(type(timer), "write_text", refuse)
    port = SimpleNamespace(port=str(tmp_path / "ttyUSB7"))
    port.set_low_latency_mode = lambda on: driver_obeys and timer.write_bytes(b"1\n")
    latency.shorten_latency(port)
    assert (f"echo 1 | sudo tee {timer}" in caplog.text) != driver_obeys


def test_a_port_that_fails_while_it_is_set_up_is_a_link_error(run, monkeypatch):
    def fail(*_, **__):
        raise termios.error(5, "Input/output error")

    monkeypatch.setattr(serial, "serial_for_url", fail)
    run("info --device /dev/null").assert_fails(3, "Input/output error")


@contextmanager
def plugged_in(name):
    """The mock device on a new terminal, under a name that stays the same."""

    def relay():
        with suppress(cruet.LinkError, OSError, ValueError):
            serve.relay(terminal, process)

    with closing(serve.Terminal()) as terminal:
        with closing(ProcessPort([firmware.mock_device()])) as process:
            name.symlink_to(terminal.address)
            thread = threading.Thread(target=relay, daemon=True)
            thread.start()
            yield
            name.unlink()
        thread.join(60)


@pytest.mark.parametrize("used_meanwhile", [False, True])
def test_the_same_object_reconnects_after_a_replug(tmp_path, cpu, used_meanwhile):
    name, pair = tmp_path / "board", cpu.keygen(TINY)
    with plugged_in(name):
        device = cruet.open_device(str(name), timeout=120)
        device.sign(pair.secret, b"before")
    if used_meanwhile:
        with pytest.raises(cruet.LinkError, match="unplugged"):
            device.sign(pair.secret, b"meanwhile")
    with plugged_in(name), device:
        assert cpu.verify(pair.public, b"after", device.sign(pair.secret, b"after"))


def is_exclusive(terminal):
    return any(fcntl.ioctl(terminal, serve.TIOCGEXCL, bytes(4)))


def test_a_port_is_exclusive_until_its_user_closes_it_or_is_killed(tmp_path):
    script = "import cruet, sys; d = cruet.open_device(sys.argv[1]); print(flush=True); input()"
    with plugged_in(name := tmp_path / "board"), ExitStack() as stack:
        watcher = os.open(name, os.O_RDWR | os.O_NOCTTY)
        stack.callback(os.close, watcher)
        with cruet.open_device(str(name), timeout=120):
            assert is_exclusive(watcher)
        assert not is_exclusive(watcher)

        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", script, name], **pipes) as user:
            user.stdout.readline()
            assert is_exclusive(watcher)
            user.kill()
        assert any(time.sleep(0.05) or not is_exclusive(watcher) for _ in range(1200))


def test_a_daemon_takes_the_port_over_from_its_parent(tmp_path):
    with plugged_in(name := tmp_path / "board"):
        device = cruet.open_device(str(name), timeout=120)
        device.info()
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                os.read(reader, 1)
                os._exit(len(device.slots()))
            finally:
                os._exit(1)
        device.close()
        os.write(writer, b".")
        assert os.waitpid(child, 0)[1] == 0
        os.close(reader)
        os.close(writer)


@contextmanager
def forked(device):
    """A child that closes its copy of the device, if given one, and lives through the block."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            if device:
                device.close()
            os.write(writer, b".")
            time.sleep(600)
        finally:
            os._exit(0)
    try:
        os.read(reader, 1)
        yield
    finally:
        os.kill(child, 9)
        os.waitpid(child, 0)
        os.close(reader)
        os.close(writer)


@pytest.mark.parametrize("child_closes", [False, True])
def test_a_forked_child_neither_holds_nor_ends_a_simulator(child_closes):
    simulator = start_simulator("rtl", None)
    device = Coprocessor("rtl", Link(simulator, "rtl", 300))
    device.info()
    with forked(child_closes and device):
        assert device.slots() == []
        device.close()
        assert simulator._process.returncode == 0  # it ended by itself, and was not killed


def test_a_forked_child_does_not_keep_the_port_locked(tmp_path):
    with plugged_in(name := tmp_path / "board"):
        device = cruet.open_device(str(name), timeout=120)
        with forked(None):
            device.close()
            with cruet.open_device(str(name), timeout=120) as again:
                assert again.slots() == []
