"""The firmware closes a key that goes unused, and forgets what it saw of the button."""

import pytest

from cruet.hdl.parameters import parameter_words
from cruet.link import protocol
from cruet.link.frames import MAGIC
from cruet.link.protocol import Command, Item, Operation, StartFlag, Status, TouchState
from cruet.sim.panel import Event
from sw_host.tests.hostile import batch
from sw_host.tests.sealed.boards import SealingHost, board, skip
from sw_host.tests.sealed.samples import SECRET

ONE_MESSAGE = batch(Operation.SIGN, [(bytes(16), b"m")])
NO_MESSAGE = protocol.Batch(operation=Operation.SIGN, fixed_bytes=16).pack()
NO_RANDOM_YET = protocol.Data(item=Item.RANDOM).pack()


@pytest.fixture
def simulator():
    with board("mock") as started:
        yield started


def loaded(simulator, plain, touch=False):
    host = SealingHost(simulator)
    assert (host.open(SECRET.seal(plain, touch=touch)), host.load().status) == (Status.OK,) * 2
    return host


@pytest.mark.parametrize("kind", ["mock", "sim"])
def test_each_use_keeps_the_key_open_for_a_minute_and_no_longer(plain, kind):
    with board(kind) as simulator:
        host = loaded(simulator, plain)
        for _ in range(2):
            skip(simulator, 55)
            assert host.sign().items[Item.SIGNATURE]
            skip(simulator, 55)
            assert host.request(Command.BATCH, ONE_MESSAGE)[0] == Status.OK
        skip(simulator, 61)
        assert (host.sign().status, host.load().status) == (Status.NOT_OPEN,) * 2
        assert host.request(Command.BATCH, ONE_MESSAGE) == (Status.NOT_OPEN, b"")


@pytest.mark.parametrize("is_midway", [False, True])
def test_no_other_request_keeps_it_open(simulator, plain, is_midway):
    host = loaded(simulator, plain, touch=not is_midway)
    if is_midway:
        host.sign(steps=1)
    skip(simulator, 40)
    for command in (Command.INFO, Command.SLOT_LIST, Command.PIN_WAIT, Command.TOUCH, Command.POLL):
        host.request(command)
    host.request(Command.DATA, NO_RANDOM_YET)
    host.request(Command.BATCH, NO_MESSAGE)
    host.request(Command.RESUME_SLOT, b"\0")
    host.sign()  # which is refused
    skip(simulator, 21)
    assert host.request(Command.POLL)[0] == host.load().status == Status.NOT_OPEN


def test_an_operation_lasts_as_long_as_it_moves(simulator, plain):
    host = loaded(simulator, plain)
    host.sign(steps=2)
    for _ in range(3):
        skip(simulator, 59)
        piece = protocol.Data(item=Item.MESSAGE).pack() + bytes(8)
        assert host.request(Command.DATA, piece)[0] == Status.OK


def test_another_key_neither_keeps_it_open_nor_suffers_by_its_closing(simulator, plain):
    host = SealingHost(simulator)
    host.store(0, parameter_words(plain.algorithm), plain.data)
    host.open(SECRET.seal(plain))
    host.operate(Operation.LOAD_SECRET, flags=StartFlag.FROM_SLOT)
    for _ in range(3):
        skip(simulator, 25)
        assert host.sign().items[Item.SIGNATURE]
    assert host.load().status == Status.NOT_OPEN


@pytest.mark.parametrize("seconds", [59, 61])
@pytest.mark.parametrize("left", ["loaded", "midway", "in a frame"])
def test_the_core_is_wiped_though_no_request_ever_comes(
    plain, monkeypatch, tmp_path, left, seconds
):
    monkeypatch.setenv("MOCK_KEPT_SECRET", str(tmp_path / "kept"))
    with board("mock") as simulator:
        host = loaded(simulator, plain)
        if left == "midway":
            host.sign(steps=2)
        elif left == "in a frame":
            simulator.write(MAGIC + b"\1")
        skip(simulator, seconds)
    assert (tmp_path / "kept").exists() == (seconds < 60)


def test_the_minute_is_the_same_when_the_clock_wraps(simulator, plain):
    host, most_at_once = SealingHost(simulator), 60_000
    for left in range(2**32 // 1000 - 30, 0, -most_at_once):
        skip(simulator, min(left, most_at_once))
        host.open(SECRET.seal(plain))  # which looks at the clock, and so empties the panel's pipe
    host = loaded(simulator, plain)
    for seconds in (1, 59):
        skip(simulator, seconds)
        assert host.sign().status == Status.OK
    skip(simulator, 61)
    assert host.sign().status == Status.NOT_OPEN


@pytest.mark.parametrize(("seconds", "status"), [(1, Status.OK), (2, Status.NEEDS_TOUCH)])
def test_a_press_lasts_three_seconds_however_often_it_is_asked_about(
    simulator, plain, seconds, status
):
    host = loaded(simulator, plain, touch=True)
    host.request(Command.TOUCH)
    simulator.send(Event.HOLD)
    assert host.sees_press()
    for _ in range(2):
        skip(simulator, seconds)
        host.request(Command.TOUCH)
    assert host.sign().status == status


def test_a_button_that_went_down_long_after_it_was_asked_for_is_no_press(simulator, plain):
    host = loaded(simulator, plain, touch=True)
    assert host.request(Command.TOUCH)[1] == bytes([TouchState.AWAITS_PRESS])
    skip(simulator, 4)
    simulator.send(Event.HOLD)
    assert not host.sees_press()
