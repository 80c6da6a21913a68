"""A hostile host, or someone with a key's file, tries the whole simulated SoC."""

import hashlib
import itertools
from contextlib import closing

import pytest

import cruet
from cruet.device.coprocessor import batches
from cruet.hdl.builds import find_build
from cruet.link import constants
from cruet.link.protocol import Command, CoreError, Item, Operation, StartFlag, Status
from cruet.sim import verilate
from cruet.sim.panel import Event, Simulator
from sim.tap import Tap
from sw_host.tests.hostile import batch
from sw_host.tests.links import TINY, connect
from sw_host.tests.sealed import samples
from sw_host.tests.sealed.boards import PIN, SealingHost, board, opening, skip, terms

#: The samples' secret counts upwards, as a table in the firmware might.
SECRET = cruet.DeviceSecret(hashlib.sha256(b"a secret to look for").digest())
THREE_MESSAGES = batch(Operation.SIGN, [(bytes(16), b"m")] * 3)


@pytest.fixture
def soc():
    with board("sim", SECRET) as started:
        yield started


@pytest.fixture(scope="module")
def plain(cpu):
    return cpu.keygen(TINY, seed=hashlib.sha256(b"a seed to look for").digest()).secret


def shows(data, secret, run=4):
    return any(secret[at : at + run] in data for at in range(len(secret) - run + 1))


def test_neither_the_seed_nor_the_secret_crosses_the_link(soc, cpu):
    soc.send(Event.PRESS_ALWAYS)
    tap = Tap(soc)
    key = connect(tap).keygen_sealed(TINY, pin=PIN, touch=True)
    device = connect(tap)
    for check, message in [(False, b"m"), (True, bytes(3000))]:
        assert cpu.verify(key.public, message, device.sign(key, message, check=check))
    wire, seed = bytes(tap.sent + tap.received), SECRET.unseal(key).data
    assert shows(wire, key.sealed_seed, run=32)
    assert not shows(wire, seed, run=5)
    assert not shows(wire, SECRET.data, run=5)


def test_a_change_to_any_field_is_refused_and_costs_nothing(soc, cpu, plain):
    soc.send(Event.PRESS_ALWAYS)
    device = connect(Tap(soc))
    slot, slot_public = device.keygen_slot(TINY)
    # Most cases have no PIN, which spares them its waits.
    key, guarded = SECRET.seal(plain, touch=True), SECRET.seal(plain, pin=PIN)
    body, guarded_body = (samples.body_of(cruet.encode_sealed_key(each)) for each in (key, guarded))

    def flipped(at, bits=1, body=body):
        return body[:at] + bytes([body[at] ^ bits]) + body[at + 1 :]

    def posing_as(alg):
        """The instance, the name and the public key all changed to fit each other."""
        other = SECRET.seal(cpu.keygen(alg, seed=plain.data).secret, touch=True)
        fitting = samples.body_of(cruet.encode_sealed_key(other))
        return fitting[:268] + body[268:332] + fitting[332:]

    cases = {
        "version": (flipped(0, 2), "later Cruet"),
        "no PIN": (flipped(1, 1, guarded_body), "tag does not match"),
        "a PIN": (flipped(1, 1), "PIN is wrong"),
        "no touch": (flipped(1, 2), "tag does not match"),
        "seed length": (flipped(2), "sealed key"),
        "reserved": (flipped(3), "header"),
        "parameter word": (flipped(10), "header"),
        "instance": (posing_as(f"{TINY}-aes4"), "tag does not match"),
        "id": (flipped(260), "another device"),
        "tag": (flipped(299), "tag does not match"),
        "sealed seed": (flipped(331), "tag does not match"),
        "name": (body.replace(b"uov-r3", b"uov-r2"), "header"),
        "public key": (flipped(len(body) - 1), "not its own"),
    }

    def sign_with(file):
        altered = cruet.decode_sealed_key(file)
        return device.sign(altered.with_pin(PIN if altered.needs_pin else None), b"m", check=True)

    for altered, cause in cases.values():
        with pytest.raises(cruet.KeyFileError, match=cause):
            sign_with(samples.file_of(altered))
    assert cpu.verify(key.public, b"m", sign_with(samples.file_of(body)))
    assert cpu.verify(slot_public, b"m", device.sign(slot, b"m"))


def test_the_device_itself_binds_every_parameter_word(plain):
    """The host's own checks of the header are not what protects it."""
    with board("rtl", SECRET) as simulator:
        host, good = SealingHost(simulator), opening(SECRET.seal(plain))
        for at in [*range(4, 260), *range(324, 388)]:
            bad = good[:at] + bytes([good[at] ^ 1 << at % 8]) + good[at + 1 :]
            assert host.request(Command.SEAL_OPEN, bad) == (Status.WRONG_SEAL, b"")
        assert host.load().status == Status.NOT_OPEN
        assert host.request(Command.SEAL_OPEN, good)[0] == Status.OK


def test_a_replayed_keygen_gives_another_key(soc):
    host, random = SealingHost(soc), bytes(range(32))

    def public_key(pin, touch):
        assert host.in_turn(Command.SEAL_NEW, terms(pin, touch) + random)[0] == Status.OK
        parts = host.load(Operation.KEYGEN).items, host.operate(Operation.EXPORT).items
        assert not any(part[Item.SECRET_KEY] for part in parts)
        return b"".join(part[Item.PUBLIC_KEY] for part in parts)

    policies = [(PIN, True), (PIN, False), ("4321", True), (None, True), (PIN, True)]
    assert len({public_key(*each) for each in policies}) == len(policies)


def test_a_reset_leaves_a_second_to_wait(soc, plain):
    host, key = SealingHost(soc), SECRET.seal(plain, pin=PIN)
    assert host.open(key.with_pin("wrong")) == Status.WRONG_SEAL
    for looks_first in (True, False):
        soc.send(Event.RESET)
        with pytest.raises(cruet.LinkError, match="was reset"):
            host.request(Command.INFO)
        host.link.connect()
        if looks_first:
            # The device's own work in that look may have used a few milliseconds more.
            assert host.wait_for_pin() >= 1000 - constants.WATCH_MS - 10
        expected = Status.OK if looks_first else Status.TOO_SOON
        assert host.request(Command.SEAL_OPEN, opening(key))[0] == expected


def test_no_released_command_reaches_an_opened_key(soc, plain):
    host, key = SealingHost(soc), SECRET.seal(plain, pin=PIN, touch=True)
    assert host.open(key) == Status.OK
    assert host.request(Command.SLOT_LIST) == (Status.OK, b"")
    for number in (*range(10), 0x80, 0xFF):
        named = host.operate(Operation.LOAD_SECRET, flags=StartFlag.FROM_SLOT, slot=number)
        assert named.status == Status.SLOT_EMPTY

    # In this session, however the key came to be in the core, nothing signs without a press.
    bringing = {Operation.KEYGEN, Operation.LOAD_SECRET}
    signing = {Operation.SIGN, Operation.SIGN_HASHED}
    others = set(Operation) - {Operation.ZEROIZE, *bringing, *signing}
    for way_in in sorted(bringing):
        assert host.load(way_in).status == Status.OK
        for operation in sorted(others):
            tried = host.sign(operation)
            assert tried.items[Item.SIGNATURE] + tried.items[Item.SECRET_KEY] == b""
        for operation, flags in itertools.product(sorted(signing), (0, StartFlag.HOLD)):
            assert host.sign(operation, flags=flags).status == Status.NEEDS_TOUCH
        assert host.request(Command.BATCH, THREE_MESSAGES) == (Status.NEEDS_TOUCH, b"")


def test_one_press_is_one_signature_of_a_batch(soc, plain):
    soc.send(Event.PRESS_ALWAYS)
    host = SealingHost(soc)
    host.open(SECRET.seal(plain, touch=True))
    host.load()
    assert host.sees_press()
    status, reply = host.request(Command.BATCH, THREE_MESSAGES)
    assert (status, len(list(batches.outcomes(reply)))) == (Status.OK, 1)


@pytest.mark.parametrize("ending", ["hello", "close", "zeroize"])
def test_the_next_session_needs_the_pin_again(soc, plain, ending):
    host = SealingHost(soc)
    assert host.open(SECRET.seal(plain, pin=PIN)) == Status.OK
    host.load()
    assert host.operate(Operation.EXPAND).error == CoreError.NONE
    assert host.sign().items[Item.SIGNATURE]
    if ending == "hello":
        host.link.connect()
    else:
        host.request(Command[ending.upper()])
    assert host.request(Command.RESUME_SLOT, b"\0")[0] == Status.SLOT_EMPTY
    assert (host.sign().status, host.load().status) == (Status.OUT_OF_TURN, Status.NOT_OPEN)


@pytest.mark.parametrize("ending", ["zeroize", "close", "wrong PIN", "a minute", "nothing"])
def test_the_soc_keeps_nothing_of_a_closed_key(tmp_path, plain, ending):
    """The RISC-V's registers, its RAM and the UART. sim/benches/test_board.py scans the rest."""
    command = [verilate.soc_simulator(find_build()), f"+state={tmp_path}"]
    pin = b"a PIN to look for"
    key = SECRET.seal(plain, pin=pin)
    with closing(Simulator(command, SECRET)) as simulator:
        simulator.send(Event.STOP_CLOCK)
        device = connect(Tap(simulator))
        device.sign(key, b"m", check=True)
        if ending == "wrong PIN":
            with pytest.raises(cruet.PinError):
                device.sign(key.with_pin("wrong"), b"m")
        elif ending == "a minute":
            skip(simulator, 61)
        elif ending != "nothing":
            {"zeroize": device.zeroize, "close": device.close_sealed}[ending]()

    last, after_reset = ((tmp_path / name).read_bytes() for name in ("last", "after-reset"))
    assert (shows(last, plain.data), shows(after_reset, plain.data)) == (ending == "nothing", False)
    for state in (last, after_reset):
        assert not shows(state, SECRET.data)
        assert not shows(state, pin)
