"""The firmware's waits, its button and its checks of a request, with the mock core."""

import itertools

import pytest

from cruet.hdl.parameters import parameter_words
from cruet.link import constants
from cruet.link.protocol import Command, Item, Operation, StartFlag, Status
from cruet.sim.panel import Event
from sw_host.tests.sealed.boards import PIN, SealingHost, board, opening, skip, terms
from sw_host.tests.sealed.samples import SECRET


@pytest.fixture
def simulator():
    with board("mock") as started:
        yield started


@pytest.fixture
def host(simulator):
    return SealingHost(simulator)


def seconds_to_wait(host):
    """Sits the wait out. The first look has already taken WATCH_MS."""
    return (host.wait_for_pin() + constants.WATCH_MS) // 1000


def test_each_wrong_pin_doubles_the_wait_up_to_a_minute_and_only_time_heals(simulator, host, plain):
    key = SECRET.seal(plain, pin=PIN)
    waits = []
    for _ in range(8):
        waits.append(seconds_to_wait(host))
        assert host.open(key.with_pin("wrong")) == Status.WRONG_SEAL
    assert waits == [1, 2, 4, 8, 16, 32, 60, 60]

    waits = []
    for idle_seconds in (0, 0, 90, 230, 10_000):  # 1, 2, 4 and 8 minutes after, and much later
        skip(simulator, idle_seconds)
        assert host.open(key) == Status.OK
        waits.append(seconds_to_wait(host))
    assert waits == [60, 32, 16, 4, 1]


def test_no_command_shortens_the_wait(host, plain):
    key = SECRET.seal(plain, pin=PIN)
    for _ in range(3):
        host.open(key.with_pin("wrong"))
    payloads = [b"", b"\0", bytes(4), opening(SECRET.seal(plain)), terms() + bytes(32)]
    for command, payload in itertools.product(range(2, 0x80), payloads):
        if command != Command.PIN_WAIT:
            host.request(command, payload)
    host.link.connect()
    assert host.request(Command.SEAL_OPEN, opening(key))[0] == Status.TOO_SOON
    assert seconds_to_wait(host) == 8
    assert host.open(key) == Status.OK
    assert seconds_to_wait(host) == 8


def test_every_request_with_a_pin_takes_its_turn_and_no_other_does(host, plain):
    requests = {
        Command.SEAL_NEW: lambda pin: terms(pin) + bytes(32),
        Command.SEAL_OPEN: lambda pin: opening(SECRET.seal(plain, pin=pin)),
        Command.SEAL: lambda pin: terms(pin) + plain.data.ljust(64, b"\0"),
    }
    for command, payload in requests.items():
        assert host.request(command, payload(PIN))[0] == Status.TOO_SOON
        assert host.request(command, payload(None))[0] == Status.OK
        assert seconds_to_wait(host) == 1
        assert host.request(command, payload(PIN))[0] == Status.OK


def test_recorded_random_bytes_never_make_the_key_again_and_making_keys_costs_no_more_wait(host):
    made = set()
    for _ in range(8):
        assert seconds_to_wait(host) == 1
        status, sealed = host.request(Command.SEAL_NEW, terms(PIN) + bytes(32))
        assert status == Status.OK
        made.add(sealed)
    assert len(made) == 8


def test_the_terms_go_into_a_new_seed():
    """Each device makes its key from the same bytes, at the same time on its clock."""

    def public_key(pin, touch):
        with board("mock") as simulator:
            host = SealingHost(simulator)
            host.wait_for_pin()
            host.request(Command.SEAL_NEW, terms(pin, touch) + bytes(32))
            return host.load(Operation.KEYGEN).items[Item.PUBLIC_KEY]

    policies = [(PIN, True), (PIN, False), ("4321", True), (None, True), (PIN, True)]
    keys = [public_key(*each) for each in policies]
    assert (len(set(keys)), keys[0]) == (4, keys[-1])


def test_sealing_a_known_seed_counts_as_a_wrong_pin_even_if_the_result_is_opened(host, plain):
    waits = []
    for guess in ("0000", "0001", PIN, "0002"):
        host.in_turn(Command.SEAL, terms(guess) + plain.data.ljust(64, b"\0"))
        assert host.open(SECRET.seal(plain, pin=guess)) == Status.OK
        waits.append(seconds_to_wait(host))
    assert waits == [2, 4, 8, 16]


def test_a_press_counts_once_and_only_after_it_is_asked_for(simulator, host, plain):
    key = SECRET.seal(plain, touch=True)

    def reopen():
        assert (host.open(key), host.load().status) == (Status.OK, Status.OK)

    reopen()
    assert host.sign().status == Status.NEEDS_TOUCH
    assert not host.sees_press()

    simulator.send(Event.HOLD)  # one press, which then goes on
    assert host.sees_press()
    assert [host.sign().status, host.sign().status] == [Status.OK, Status.NEEDS_TOUCH]
    assert not host.sees_press()
    reopen()
    assert not host.sees_press()

    simulator.send(Event.LET_GO, Event.PRESS)  # over before the LED asks
    assert not host.sees_press()
    simulator.send(Event.PRESS)
    assert host.sees_press()
    reopen()  # a press is for the key that was open
    assert host.sign().status == Status.NEEDS_TOUCH


def test_a_request_out_of_shape_is_refused(host, plain):
    good = opening(SECRET.seal(plain))
    changes = {"version": (0, 2), "policy": (1, 4), "reserved": (3, 1), "padding": (-1, 1)}
    changes |= {"short seed": (2, 15), "long seed": (2, 65), "no PIN": (1, 1), "a PIN": (260, 1)}
    for name, (at, value) in changes.items():
        bad = bytearray(good)
        bad[at] = value
        assert host.request(Command.SEAL_OPEN, bytes(bad))[0] == Status.MALFORMED, name
    assert host.request(Command.SEAL_OPEN, good[:-1])[0] == Status.MALFORMED
    assert (host.load().status, host.request(Command.TOUCH)[0]) == (Status.NOT_OPEN,) * 2

    assert host.request(Command.SEAL_OPEN, good)[0] == Status.OK
    both = StartFlag.FROM_SEALED | StartFlag.FROM_SLOT
    assert host.operate(Operation.LOAD_SECRET, flags=both).status == Status.MALFORMED
    words = parameter_words(plain.algorithm)
    with_instance = host.operate(Operation.LOAD_SECRET, words=words, flags=StartFlag.FROM_SEALED)
    assert with_instance.status == Status.MALFORMED


def test_a_device_with_no_secret_has_no_default_one():
    with board("mock", None) as simulator:
        host = SealingHost(simulator)
        sizes = {Command.SEAL_NEW: 32, Command.SEAL: 64, Command.SEAL_OPEN: 96}
        for command, size in sizes.items():
            assert host.request(command, terms() + bytes(size)) == (Status.NO_SECRET, b"")


@pytest.mark.parametrize("message", [b"fault", b"upset slot"])
def test_a_fault_or_an_upset_seed_closes_the_key(host, plain, message):
    host.open(SECRET.seal(plain))
    host.load()
    statuses = []
    for _ in range(2):
        signed = host.operate(Operation.SIGN, {Item.RANDOM: bytes(16), Item.MESSAGE: message})
        statuses += [signed.status, host.load().status]
    assert (Status.FAULT in statuses, statuses[-1]) == (True, Status.NOT_OPEN)
