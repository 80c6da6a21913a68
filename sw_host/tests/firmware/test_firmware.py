"""The firmware's rules, with a mock core that can be made to fail."""

import io
import random
import subprocess
from contextlib import closing

import pytest

from cruet import (
    DeviceSecret,
    FaultError,
    KeyFileError,
    LinkError,
    UnsupportedError,
    find_algorithm,
)
from cruet.device.coprocessor import Coprocessor
from cruet.hdl.parameters import parameter_words
from cruet.link import protocol
from cruet.link.frames import Frame, take_frame
from cruet.link.link import Link
from cruet.link.ports import ProcessPort
from cruet.link.protocol import Command, CoreError, DataFlag, Item, Operation, StartFlag, Status
from cruet.sim.panel import Event
from sim.tap import Tap
from sw_host.tests import firmware
from sw_host.tests.hostile import WORD, RawHost, batch
from sw_host.tests.links import TINY, connect
from sw_host.tests.sealed.boards import board

SEED = bytes(range(100, 132))
SALT = bytes(range(200, 216))


@pytest.fixture
def port():
    with closing(ProcessPort([firmware.mock_device()])) as process:
        yield Tap(process)


@pytest.fixture
def link(port):
    link = Link(port, "test", 60)
    link.connect()
    return link


def start(operation, alg=None, **fields):
    request = protocol.Start(operation=operation, **fields).pack()
    return request + (protocol.Instance(words_for(alg)).pack() if alg else b"")


def words_for(alg):
    return parameter_words(find_algorithm(alg))


def data(item, contents, flags=1):
    return protocol.Data(item=item, flags=flags).pack() + contents


FAILURES = [b"damage", b"fault", b"hang", b"spin", b"leak", b"long", b"upset signature"]


@pytest.mark.parametrize("message", FAILURES)
def test_an_upset_costs_one_signature(port, message):
    device = connect(port)
    slot, public = device.keygen_slot(TINY, seed=SEED)
    for _ in range(3):
        device.sign(slot, b"cold, and then warm")
        with pytest.raises(FaultError, match="try again"):
            device.sign(slot, message, random=SALT)
        assert device.verify(public, b"next", device.sign(slot, b"next"))
        list(device.sign_many(slot, [b"cold", b"warm"]))
    assert SALT not in port.received
    assert SEED[:7] not in port.received


@pytest.mark.parametrize("message", FAILURES)
@pytest.mark.parametrize("between", [[], [b"a cold key signs well"]])
def test_a_failure_that_persists_wipes_the_slots(port, message, between):
    device = connect(port)
    slot, _ = device.keygen_slot(TINY, seed=SEED)
    for error in ("try again", "every key is wiped"):
        list(device.sign_many(slot, between))
        with pytest.raises(FaultError, match=error):
            device.sign(slot, message, random=SALT)
    assert SALT not in port.received
    assert device.slots() == []
    pair = device.keygen(TINY)
    assert device.verify(pair.public, b"next", device.sign(pair.secret, b"next"))


@pytest.mark.parametrize("message", FAILURES)
def test_a_key_that_has_failed_signs_no_more(port, message):
    host = RawHost(port)
    host.store(0, words_for(TINY), SEED)
    host.operate(Operation.LOAD_SECRET, flags=StartFlag.FROM_SLOT)
    reply = host.request(Command.BATCH, batch(Operation.SIGN, [(SALT, message), (SALT, b"next")]))
    assert (reply[0], SALT in port.received) == (Status.OK, False)
    assert host.operate(Operation.SIGN, {Item.RANDOM: SALT}).status == Status.OUT_OF_TURN
    assert host.request(Command.RESUME_SLOT, b"\0") == (Status.OK, b"")


def test_attempts_without_end_are_cut_short_and_cost_no_slot(port):
    host = RawHost(port)
    host.store(0, words_for(TINY), SEED)
    for _ in range(3):
        host.operate(Operation.LOAD_SECRET, flags=StartFlag.FROM_SLOT)
        ending = host.operate(Operation.SIGN, {Item.RANDOM: SALT, Item.MESSAGE: b"retry"})
        assert (ending.error, SALT in port.received) == (CoreError.ATTEMPTS, False)


def test_a_load_that_skips_the_key_is_an_upset(port):
    device = connect(port)
    slot, public = device.keygen_slot(TINY, seed=SEED)
    device.keep_warm = False
    device.sign(slot, b"skip")
    with pytest.raises(FaultError, match="try again"):
        device.sign(slot, b"m")
    assert device.verify(public, b"m", device.sign(slot, b"m"))


def test_an_upset_in_the_firmwares_memory_is_a_fault(port):
    device = connect(port)
    slot, _ = device.keygen_slot(TINY, seed=SEED)
    device.sign(slot, b"upset slot")
    with pytest.raises(FaultError, match="every key is wiped"):
        connect(port).sign(slot, b"m")


def test_the_host_discards_a_wrong_signature_and_wipes_the_device(port):
    device = connect(port)
    slot, public = device.keygen_slot(TINY)
    with pytest.raises(FaultError, match="invalid signature"):
        device.sign(slot, b"corrupt", public=public)
    assert device.slots() == []


def test_the_core_is_wiped_before_it_takes_another_key(port):
    """The mock ends the program if it is not."""
    device = connect(port)
    slot, public = device.keygen_slot(TINY)
    pair = device.keygen(TINY)
    for key in (slot, pair.secret, slot):
        signature = device.sign(key, b"m")
        assert device.verify(public, b"m", signature) == (key == slot)


def test_start_up_stops_and_wipes_a_core_that_a_trap_left_running():
    with closing(ProcessPort(["env", "MOCK_TRAPPED=1", firmware.mock_device()])) as process:
        assert connect(process).info()["selftest"] == "passed"


def test_a_wrong_public_key_discards_the_signature_and_keeps_the_slots(port, cpu):
    host = RawHost(port)
    host.store(0, words_for(TINY), SEED)
    for _ in range(2):
        host.operate(Operation.LOAD_SECRET, flags=StartFlag.FROM_SLOT)
        host.operate(Operation.SIGN, {Item.RANDOM: SALT}, flags=StartFlag.HOLD)
        ending = host.operate(Operation.CHECK, {Item.PUBLIC_KEY: cpu.keygen(TINY).public.data})
        assert ending.error == CoreError.INVALID_SIGNATURE
    assert SALT not in port.received
    host.operate(Operation.LOAD_SECRET, flags=StartFlag.FROM_SLOT)
    assert host.operate(Operation.SIGN, {Item.RANDOM: SALT}).items[Item.SIGNATURE].endswith(SALT)


@pytest.mark.parametrize(
    ("alg", "seed", "stated_length", "status"),
    [
        ("uov-paper-Ip-pkc-skc", SEED + SALT, 32, Status.OK),
        ("uov-paper-Ip-pkc-skc", SEED + bytes(16), 32, Status.SEED_IN_USE),
        ("uov-paper-Is-pkc-skc", SEED + SALT, 32, Status.SEED_IN_USE),
        ("uov-r3-Ip-pkc-skc", SEED, 32, Status.SEED_IN_USE),
        ("mayo-r3-3", SEED, 32, Status.SEED_IN_USE),
        # A right guess at a part of the seed must look like a wrong one.
        *[("mayo-r3-1", SEED[:length], length, Status.OK) for length in (1, 15, 16, 24, 31)],
        *[("mayo-r3-1", SEED[:31] + b"?", length, Status.OK) for length in (0, 1, 16, 31, 33)],
    ],
)
def test_only_a_whole_secret_seed_under_another_key_is_refused(
    port, alg, seed, stated_length, status
):
    host = RawHost(port)
    host.store(0, words_for("uov-paper-Ip-pkc-skc"), SEED + SALT)
    words = words_for(alg)
    words[WORD["SEED_BYTES"]] = stated_length
    assert host.store(1, words, seed) == status


def test_a_slot_whose_label_lies_costs_no_slot(port, cpu):
    other = cpu.keygen(TINY).public
    RawHost(port).store(0, words_for(TINY), SEED, bytes.fromhex(other.fingerprint) + TINY.encode())
    device = connect(port)
    (slot,) = device.slots()
    with pytest.raises(KeyFileError, match="label"):
        device.sign(slot, b"m", public=other)
    assert device.slots() == [slot]


def test_a_label_that_this_host_does_not_know_leaves_the_other_slots_in_use(port):
    RawHost(port).store(0, words_for(TINY), SEED, bytes(32) + b"uov-r9-\xff")
    device = connect(port)
    slot, public = device.keygen_slot(TINY)
    assert (slot.number, device.slots(), list(device.foreign_slots())) == (1, [slot], [0])
    assert device.verify(public, b"m", device.sign(slot, b"m"))
    with pytest.raises(UnsupportedError, match="uov-r9"):
        device.slot(0)
    device.erase_slot(0)
    assert device.foreign_slots() == {}


def test_a_failed_selftest_takes_the_device_out_of_service(port):
    device = connect(port)
    slot, _ = device.keygen_slot(TINY)
    device.sign(slot, b"break")
    for attempt in (device.selftest, lambda: device.keygen(TINY)):
        with pytest.raises(FaultError, match="self-test"):
            attempt()
    assert (device.info()["selftest"], device.slots()) == ("failed", [])


def test_a_link_error_keeps_the_slots(port):
    device = connect(port)
    slot, public = device.keygen_slot(TINY)

    class Unplugs:
        def read(self, _size):
            port.plugged_in = False
            return bytes(4000)

    with pytest.raises(LinkError):
        device.sign(slot, Unplugs(), hash_on="device")
    port.plugged_in = True
    assert device.verify(public, b"again", device.sign(slot, b"again"))


def test_a_new_session_cannot_sign_with_the_key_of_the_last(port):
    first = connect(port)
    pair = first.keygen(TINY)
    second = Link(port, "test", 60)
    second.connect()
    assert second.request(Command.START, start(Operation.SIGN))[0] == Status.OUT_OF_TURN
    with pytest.raises(LinkError, match="another program"):
        first.sign(pair.secret, b"")
    assert first.verify(pair.public, b"", first.sign(pair.secret, b""))


def test_a_held_signature_leaves_only_through_its_check(port, link):
    link.request(Command.START, start(Operation.LOAD_SECRET, TINY))
    link.request(Command.DATA, data(Item.SECRET_KEY, SEED))
    link.request(Command.START, start(Operation.SIGN, flags=StartFlag.HOLD))
    link.request(Command.DATA, data(Item.RANDOM, SALT))
    assert link.request(Command.DATA, data(Item.MESSAGE, b""))[1][0] == protocol.StepState.DONE
    assert link.request(Command.START, start(Operation.EXPORT))[0] == Status.OK
    assert link.request(Command.START, start(Operation.CHECK))[0] == Status.OUT_OF_TURN
    assert SALT not in port.received


@pytest.mark.parametrize(
    ("command", "payload", "status"),
    [
        (0x7F, b"", Status.UNKNOWN_COMMAND),
        (Command.INFO, b"x", Status.MALFORMED),
        (Command.POLL, b"", Status.OUT_OF_TURN),
        (Command.DATA, b"x", Status.MALFORMED),
        (Command.DATA, data(Item.MESSAGE, b""), Status.OUT_OF_TURN),
        (Command.START, start(Operation.KEYGEN), Status.MALFORMED),
        (Command.START, start(Operation.ZEROIZE), Status.MALFORMED),
        (Command.START, start(16), Status.MALFORMED),
        (Command.START, start(Operation.SIGN, reserved=1), Status.MALFORMED),
        (Command.START, start(Operation.SIGN, TINY), Status.MALFORMED),
        (Command.START, start(Operation.LOAD_SECRET, TINY, flags=1), Status.MALFORMED),
        (Command.START, start(Operation.LOAD_SECRET, flags=1, slot=8), Status.SLOT_EMPTY),
        (Command.SLOT_STORE, protocol.SlotStore(seed_bytes=65).pack(), Status.MALFORMED),
        (Command.SLOT_STORE, protocol.SlotStore(seed_bytes=1, slot=8).pack(), Status.MALFORMED),
        (Command.SLOT_ERASE, b"\x08", Status.MALFORMED),
        (Command.START, start(14), Status.MALFORMED),
        (Command.BATCH, batch(Operation.SIGN, [(SALT, b"no key")]), Status.OUT_OF_TURN),
        (Command.BATCH, batch(Operation.SIGN, [(SALT, b"cut")])[:-1], Status.MALFORMED),
        (Command.BATCH, batch(Operation.KEYGEN, [(SALT, b"")]), Status.MALFORMED),
        (Command.BATCH, batch(Operation.SIGN, [(SALT, b"")], reserved=1), Status.MALFORMED),
        (Command.RESUME_SLOT, b"\x08", Status.SLOT_EMPTY),
        (Command.SET_BAUD, protocol.Baud(baud=115_199).pack(), Status.MALFORMED),
        (Command.SET_BAUD, protocol.Baud(baud=7_500_001).pack(), Status.MALFORMED),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_bad_request_is_refused(link, command, payload, status):
    assert link.request(command, payload) == (status, b"")
    assert link.request(Command.INFO)[0] == Status.OK


def test_data_must_be_whole_beats_of_the_item_asked_for(link):
    link.request(Command.START, start(Operation.KEYGEN, TINY))
    assert link.request(Command.DATA, data(Item.SEED, b"odd", flags=0))[0] == Status.MALFORMED
    assert link.request(Command.DATA, data(Item.SECRET_KEY, SEED))[0] == Status.OUT_OF_TURN
    assert link.request(Command.START, start(Operation.KEYGEN, TINY))[0] == Status.OUT_OF_TURN
    assert link.request(Command.DATA, data(Item.SEED, SEED))[0] == Status.OK


def begin_a_message(link):
    link.request(Command.START, start(Operation.LOAD_SECRET, TINY))
    link.request(Command.DATA, data(Item.SECRET_KEY, SEED))
    link.request(Command.START, start(Operation.SIGN))
    link.request(Command.DATA, data(Item.RANDOM, SALT))


def piece(contents, flags=0):
    return Command.DATA, data(Item.MESSAGE, contents, flags)


@pytest.mark.parametrize(
    ("before", "taken"),
    [
        ([piece(bytes(8))], True),
        ([piece(bytes(8)), piece(bytes(8), DataFlag.FOLLOWS), (Command.INFO, b"")], True),
        ([], False),
        ([piece(b"slow" * 300)], False),
        ([piece(b"slow" * 300), piece(bytes(8), DataFlag.FOLLOWS)], False),
        ([piece(bytes(8)), piece(b"odd")], False),
        ([piece(bytes(8)), (Command.POLL, b"")], False),
    ],
    ids=["whole", "a run", "first", "in part", "refused", "malformed", "a poll"],
)
def test_data_that_was_sent_ahead_follows_only_a_piece_that_was_consumed_whole(link, before, taken):
    begin_a_message(link)
    for request in before:
        link.request(*request)
    status, _ = link.request(*piece(b"the end", DataFlag.FOLLOWS | DataFlag.LAST))
    assert status == (Status.OK if taken else Status.OUT_OF_TURN)


def test_a_core_that_pauses_gets_each_byte_of_a_message_once(port, cpu):
    key, message = cpu.keygen(TINY).secret, b"slow" + random.Random(0).randbytes(4080)
    signature = connect(port).sign(key, io.BytesIO(message), random=SALT, hash_on="device")
    assert signature == cpu.sign(key, message, random=SALT)
    assert Status.OUT_OF_TURN in [each.code for each in frames_of(port.received)]


def test_a_host_that_sends_nothing_ahead_is_served_as_ever(port, cpu):
    key, message = cpu.keygen(TINY, seed=SEED).secret, b"slow" + random.Random(0).randbytes(4080)
    host = RawHost(port)
    host.operate(Operation.LOAD_SECRET, {Item.SECRET_KEY: SEED}, words_for(TINY))
    ending = host.operate(Operation.SIGN, {Item.RANDOM: SALT, Item.MESSAGE: message})
    assert ending.items[Item.SIGNATURE] == cpu.sign(key, message, random=SALT)


def frames_of(stream):
    return list(iter(lambda: take_frame(stream), None))


def exchange(port, request):
    """Send raw bytes, and return the next reply."""
    port.write(request)
    while not (reply := take_frame(port.received)):
        assert port.read(60)
    return reply


def test_a_frame_with_any_bit_flipped_is_ignored(port):
    clean = Frame(Command.HELLO, 1, 5, b"payload").encode()
    for bit in range(8 * len(clean)):
        flipped = int.from_bytes(clean, "big") ^ 1 << bit
        port.write(flipped.to_bytes(len(clean), "big") + bytes(2064))
    assert exchange(port, Frame(Command.HELLO, 2, 6).encode()).session == 6


def test_a_repeated_or_stale_request_is_not_carried_out_again(port):
    hello = Frame(Command.HELLO, 0, 5).encode()
    session = int.from_bytes(exchange(port, hello).payload, "little")
    erase = Frame(Command.SLOT_ERASE, 1, session, b"\0").encode()
    store = Frame(Command.SLOT_STORE, 2, session, protocol.SlotStore(seed_bytes=1).pack())
    begin = Frame(Command.START, 3, session, start(Operation.KEYGEN, TINY)).encode()
    replies = [exchange(port, each) for each in (erase, store.encode(), begin, begin)]
    assert [reply.code for reply in replies] == [Status.OK] * 4
    listing = exchange(port, erase + hello + Frame(Command.SLOT_LIST, 4, session).encode())
    assert (listing.sequence, len(listing.payload)) == (4, protocol.SlotEntry.SIZE)


def test_the_last_three_batches_are_answered_again_and_not_run_again(port):
    host = RawHost(port)
    host.operate(Operation.LOAD_SECRET, {Item.SECRET_KEY: SEED}, words_for(TINY))
    port.sent.clear()
    port.received.clear()
    for number in range(4):
        host.request(Command.BATCH, batch(Operation.SIGN, [(SALT, bytes([number]))]))
    requests = [take_frame(port.sent).encode() for _ in range(4)]
    replies = [take_frame(port.received) for _ in range(4)]
    assert exchange(port, requests[0] + requests[1]) == replies[1]
    assert [exchange(port, each) for each in requests[:0:-1]] == replies[:0:-1]


def test_the_last_three_steps_are_answered_again_and_not_run_again(port, link):
    begin_a_message(link)
    port.cost()
    for request in (piece(bytes(8)), piece(bytes(16)), (Command.POLL, b""), piece(bytes(24))):
        link.request(*request)
    requests, replies = [each.encode() for each in frames_of(port.sent)], frames_of(port.received)
    assert exchange(port, requests[0] + requests[1]) == replies[1]
    assert [exchange(port, each) for each in requests[:0:-1]] == replies[:0:-1]


def test_a_fault_wipes_the_replies_that_are_kept(port, link):
    for _ in range(2):
        begin_a_message(link)
        status, _ = link.request(*piece(b"fault", DataFlag.LAST))
    assert status == Status.FAULT
    before_the_last = frames_of(port.sent)[-2].encode()
    port.received.clear()
    again = exchange(port, before_the_last)
    assert (again.code, again.payload) == (Status.FAULT, b"")


def test_a_slots_secret_never_crosses_the_link(port):
    device = connect(port)
    slot, public = device.keygen_slot(TINY, seed=SEED)
    assert device.public_key(slot) == public
    assert SEED[:7] not in port.received


def test_another_version_of_the_protocol_is_told_ours(port):
    reply = exchange(port, Frame(Command.HELLO, 0, 5, version=2).encode())
    assert (reply.code, reply.version) == (Status.VERSION, 1)


def as_fuzzer_input(sent):
    """After each DATA, it asks for the reply before that one again."""
    return b"".join(
        bytes([each.code])
        + len(each.payload).to_bytes(2, "little")
        + each.payload
        + b"\x41\0\0" * (each.code == Command.DATA)
        for each in frames_of(sent)
    )


def sealed_session():
    """The requests of a host that makes, seals, opens and uses keys on the fuzzer's device."""
    with board("mock", DeviceSecret(b"the fuzzed device's secret bytes")) as simulator:
        simulator.send(Event.PRESS_ALWAYS)
        port = Tap(simulator)
        device = connect(port)
        device.sign(device.keygen_sealed(TINY, touch=True), b"touch", check=True)
        device.sign(device.seal(device.keygen(TINY, seed=SEED).secret, pin="1234"), b"PIN")
    return port.sent


@pytest.mark.parametrize("runs", [10_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
def test_fuzzing_finds_nothing(port, cpu, tmp_path, runs):
    device = connect(port)
    slot, public = device.keygen_slot(TINY, seed=SEED)
    device.verify(public, b"seed", device.sign(slot, b"seed", check=True, random=SALT))
    list(device.sign_many(slot, [b"a", b"b", bytes(300)]))
    device.sign(slot, b"in steps" * 300, hash_on="device", check=True)
    fast = Coprocessor("test", Link(port, "test", 60, baud=3_000_000))
    fast.sign(slot, b"resumed")
    fast.verify(public, bytes(300), bytes(44))
    connect(port).verify(public, b"", bytes(44))
    connect(port).erase_slot(0)
    (tmp_path / "session").write_bytes(as_fuzzer_input(port.sent))
    port.cost()
    connect(port).sign(cpu.keygen(TINY, seed=SEED).secret, b"slow" * 700, hash_on="device")
    (tmp_path / "window").write_bytes(as_fuzzer_input(port.sent))
    (tmp_path / "sealed").write_bytes(as_fuzzer_input(sealed_session()))
    (tmp_path / "raw").write_bytes(b"\x80\x10\x00" + Frame(Command.HELLO, 0, 1).encode())

    command = [firmware.fuzzer(), f"-runs={runs}", "-seed=1", "-max_len=8000", "."]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr[-4000:]
    assert f"Done {runs} runs" in finished.stderr
