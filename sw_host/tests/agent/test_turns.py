"""The order in which jobs get the device, on a stand-in that records what it is asked."""

import gc
import itertools
import socket
import threading
from contextlib import closing

import pytest

import cruet
from cruet.agent.listener import listening
from cruet.agent.server import Server
from cruet.agent.turns import Job, SharedDevice
from cruet.device.cpu import Cpu, CpuControl, CpuSigner
from sw_host.tests.agent.services import PATIENCE, short_folder
from sw_host.tests.links import TINY


class Recorder(Cpu):
    def __init__(self, log):
        super().__init__("cpu", None)
        self.log = log
        log.append("open")

    def forget_keys(self):
        self.log.append("forget")


@pytest.fixture
def log():
    return []


@pytest.fixture
def shared(log):
    with closing(SharedDevice(lambda: Recorder(log))) as device:
        yield device


def finish(shared, client, work):
    job = Job(client, work)
    shared.submit(job)
    assert job.done.wait(PATIENCE)
    return job


def test_keys_go_between_clients_and_when_one_leaves(shared, log):
    for client in ["a", "a", "b"]:
        finish(shared, client, lambda device, client=client: log.append(client))
    shared.release("a")
    finish(shared, "b", lambda device: log.append("b"))
    shared.release("b")
    shared.close()
    assert log == ["open", "a", "a", "forget", "b", "b", "forget"]


def test_a_wait_for_a_pin_holds_up_no_other_client(shared):
    pin_is_due, waiting = threading.Event(), threading.Event()

    def wait_for_pin(device):
        device.notify("waiting 60 s until the device takes a PIN")
        while not pin_is_due.wait(0.01):
            waiting.set()
            device.waiting("pin", 60)
        return "signed"

    waiter = Job("a", wait_for_pin)
    shared.submit(waiter)
    assert waiting.wait(PATIENCE)
    finish(shared, "b", lambda device: pin_is_due.set())
    assert waiter.done.wait(PATIENCE)
    assert (waiter.result, waiter.notices.qsize()) == ("signed", 1)


def test_a_press_is_for_the_first_who_asked_and_others_go_ahead(shared, monkeypatch):
    monkeypatch.setattr("cruet.agent.turns._PRESS_TURN_SECONDS", 0)
    presses = threading.Semaphore(0)

    def sign_on_press(device, timeout=PATIENCE):
        while True:
            device.waiting("press", timeout)
            device.notify("press the button")
            if presses.acquire(timeout=0.01):
                return

    first, second = Job("a", sign_on_press), Job("b", sign_on_press)
    shared.submit(first)
    first.notices.get(timeout=PATIENCE)
    shared.submit(second)
    finish(shared, "c", lambda device: None)
    assert second.notices.get(timeout=PATIENCE).startswith("do not press the button yet: a asked")
    assert second.notices.empty()
    presses.release()
    assert first.done.wait(PATIENCE)
    second.notices.get(timeout=PATIENCE)
    assert not second.done.is_set()
    presses.release()
    assert second.done.wait(PATIENCE)

    never_pressed = Job("a", lambda device: sign_on_press(device, timeout=0.2))
    shared.submit(never_pressed)
    while not never_pressed.done.is_set():  # starting again does not start its time again
        finish(shared, "c", lambda device: None)
    assert isinstance(never_pressed.error, cruet.TouchError)


def test_a_job_behind_another_at_the_button_keeps_its_own_time_or_can_leave(shared, monkeypatch):
    monkeypatch.setattr("cruet.agent.turns._PRESS_TURN_SECONDS", 0)

    def waiting_for(timeout):
        def wait(device):
            while True:
                device.waiting("press", timeout)
                device.notify("press the button")

        return wait

    first, impatient, leaver = (
        Job(n, waiting_for(t)) for n, t in [("a", 1e6), ("b", 0.1), ("c", 1e6)]
    )
    for job in (first, impatient, leaver):
        shared.submit(job)
        job.notices.get(timeout=60)
    leaver.abandoned = True
    assert impatient.done.wait(60)
    assert leaver.done.wait(60)
    assert "while a was waiting for the button" in str(impatient.error)
    assert not first.done.is_set()


def test_a_bug_fails_one_job_and_starts_a_new_session(shared, log):
    assert isinstance(finish(shared, "a", lambda device: 1 / 0).error, cruet.DeviceError)
    assert finish(shared, "a", lambda device: "fine").result == "fine"
    assert log == ["open", "open"]


def test_a_device_that_is_dropped_hangs_up_at_once():
    with short_folder() as folder, listening(folder / "agent") as listener:
        gc.disable()
        try:
            cruet.open_device(f"agent:{folder}/agent")
            with listener.accept()[0] as connection:
                assert connection.recv(1, socket.MSG_DONTWAIT) == b""
        finally:
            gc.enable()


def test_a_failure_in_a_batch_loses_no_earlier_signature(cpu):
    class Unplugged(CpuSigner):
        def sign(self, key, tasks, options):
            yield from itertools.islice(super().sign(key, tasks, options), 2)
            raise cruet.LinkError("unplugged")

    unplugged = cruet.Device("cpu", CpuControl("cpu", None), Unplugged(None))
    pair, messages = cpu.keygen(TINY), [b"one", b"two", b"three"]
    with (
        short_folder() as folder,
        listening(folder / "agent") as listener,
        closing(SharedDevice(lambda: unplugged)) as shared,
        cruet.open_device(f"agent:{folder}/agent") as device,
    ):
        Server(listener, shared).admit(listener.accept()[0])
        results = device.sign_many(pair.secret, messages)
        for message in messages[:2]:
            assert cpu.verify(pair.public, message, next(results).signature)
        with pytest.raises(cruet.LinkError, match="unplugged"):
            next(results)
