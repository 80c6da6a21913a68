"""What the core keeps of a key between signatures and between sessions, and when that goes."""

import pytest

import cruet
from cruet.hdl.parameters import parameter_words
from cruet.link import protocol
from cruet.link.protocol import Command, CoreError, Item, Operation, StartFlag, Status
from sw_host.tests.hostile import RawHost
from sw_host.tests.links import TINY, connect

SALT = bytes(16)


def sign_in_a_session(tap, key, **options):
    with connect(tap) as device:
        return device.sign(key, b"m", **options), device.last_report


def test_a_slot_stays_warm_and_checks_without_its_public_key(tap, cpu):
    pair = cpu.keygen(seed=bytes(32))
    with connect(tap) as device:
        slot = device.load_slot(pair.secret)
    reports = []
    for _ in range(3):
        tap.cost()
        signature, report = sign_in_a_session(tap, slot, random=SALT)
        assert signature == cpu.sign(pair.secret, b"m", random=SALT)
        assert tap.cost()[0] <= 2000
        reports.append(report)
    assert [each.cached for each in reports] == [False, True, True]
    assert reports[1].load_cycles > 10 * reports[2].cycles
    assert (reports[2].load_cycles, reports[2].cycles <= 2000) == (0, True)
    assert reports[2].check_cycles > 0


@pytest.mark.parametrize(
    ("alg", "cached"),
    [
        ("uov-paper-q16n48m20-pkc-skc", True),
        ("uov-r2-q256n130m50-pkc-skc-aes4", False),  # S does not fit
        ("mayo-r3-2", True),
        ("mayo-nibble-1", True),  # its system is wide
    ],
)
def test_a_warm_key_signs_as_a_cold_one_does(rtl, cpu, alg, cached):
    pair = cpu.keygen(alg, seed=bytes(cruet.find_algorithm(alg).keygen_random_bytes))
    salt = bytes(pair.public.algorithm.sign_random_bytes)
    for number, check in enumerate([False, True, False]):
        signature = rtl.sign(pair.secret, bytes([number]), random=salt, check=check)
        assert signature == cpu.sign(pair.secret, bytes([number]), random=salt)
        assert rtl.last_report.cached == (cached and number > 0)
        assert rtl.last_report.check_cycles > rtl.last_report.cycles / 2


@pytest.mark.parametrize(
    ("alg", "cached"),
    [
        ("uov-r3-q16n48m20-pkc", True),
        ("uov-r3-q256n40m16-classic", False),
        ("uov-r2-q256n130m40-pkc-skc-aes4", False),  # the triangle does not fit
        ("mayo-r3-2", True),
    ],
)
def test_a_warm_public_key_verifies_as_a_cold_one_does(rtl, cpu, alg, cached):
    pair = cpu.keygen(alg)
    signature = cpu.sign(pair.secret, b"m")
    messages = [b"other", b"m", b"other", b"m"]
    results = list(rtl.verify_many(pair.public, [(each, signature) for each in messages]))
    assert [each.valid for each in results] == [False, True, False, True]
    assert [each.report.cached for each in results] == [False, cached, cached, cached]
    assert (results[3].report.cycles < results[0].report.cycles - 100) == cached


def test_a_public_key_stays_warm_between_sessions_until_another_comes(tap, cpu):
    pairs = [cpu.keygen(TINY) for _ in range(2)]
    signature = cpu.sign(pairs[0].secret, b"m")

    def verify(key):
        with connect(tap) as device:
            valid, report = device.verify(key, b"m", signature), device.last_report
        return valid, report.cached, report.load_cycles > 0

    assert [verify(pairs[number].public) for number in (0, 0, 0, 1, 0)] == [
        (True, False, True),
        (True, True, True),
        (True, True, False),
        (False, False, True),
        (True, False, True),
    ]


@pytest.mark.parametrize("event", ["zeroize", "erase", "replace", "another key", "selftest"])
def test_a_cache_goes_with_its_key(tap, cpu, event):
    old, new = cpu.keygen(TINY), cpu.keygen(TINY)
    with connect(tap) as device:
        slot = device.load_slot(old.secret)
        list(device.sign_many(slot, [b"a", b"b"]))
    host = RawHost(tap)
    assert host.request(Command.RESUME_SLOT, b"\0")[1] == bytes([1, 1, 0, 0])
    words = parameter_words(slot.algorithm)
    {
        "zeroize": lambda: host.request(Command.ZEROIZE),
        "erase": lambda: host.request(Command.SLOT_ERASE, b"\0"),
        "replace": lambda: host.store(0, words, new.secret.data),
        "another key": lambda: host.operate(Operation.LOAD_PUBLIC, {}, words),
        "selftest": lambda: host.request(Command.SELFTEST),
    }[event]()
    assert host.request(Command.RESUME_SLOT, b"\0")[1] == b""
    assert Item.SIGNATURE not in host.operate(Operation.SIGN, {Item.RANDOM: SALT}).items


def test_a_key_in_no_slot_goes_with_its_session(tap, cpu):
    key = cpu.keygen(TINY).secret
    device = connect(tap)
    assert [each.report.cached for each in device.sign_many(key, [b""] * 2)] == [False, True]
    assert RawHost(tap).operate(Operation.SIGN).status == Status.OUT_OF_TURN
    assert not sign_in_a_session(tap, key)[1].cached


def test_a_slot_must_be_resumed_by_name_and_serves_no_other(tap, cpu):
    pairs = [cpu.keygen(TINY) for _ in range(2)]
    with connect(tap) as device:
        slots = [device.load_slot(pair.secret) for pair in pairs]
        list(device.sign_many(slots[0], [b""] * 2))
    assert RawHost(tap).operate(Operation.SIGN).status == Status.OUT_OF_TURN
    signature, report = sign_in_a_session(tap, slots[1])
    assert (cpu.verify(pairs[1].public, b"m", signature), report.cached) == (True, False)


def test_a_hosts_matrices_drop_the_caches(tap, cpu):
    pair, host = cpu.keygen(TINY), RawHost(tap)
    inputs = {Item.RANDOM: SALT, Item.PUBLIC_KEY: pair.public.data}

    def cycles_to_sign():
        result = host.operate(Operation.SIGN, inputs, flags=StartFlag.HOLD).items[0x80]
        return protocol.Result.unpack(result).cycles

    host.store(0, parameter_words(pair.public.algorithm), pair.secret.data)
    host.operate(Operation.LOAD_SECRET, flags=StartFlag.FROM_SLOT)
    cold = cycles_to_sign()
    assert host.operate(Operation.EXPAND).error == CoreError.NONE
    assert cycles_to_sign() < cold
    assert host.operate(Operation.CHECK, inputs).error == CoreError.NONE
    assert host.request(Command.RESUME_SLOT, b"\0")[1] == bytes([1, 0, 0, 0])
    assert cycles_to_sign() == cold


@pytest.mark.parametrize("form", ["pkc-skc", "classic"])
def test_a_public_key_is_sent_once_and_stands_for_no_other(tap, cpu, form):
    alg = f"uov-r3-q256n40m16-{form}"
    pair = cpu.keygen(alg)
    signature, data = cpu.sign(pair.secret, b"m"), pair.public.data
    others = [cruet.PublicKey(cruet.find_algorithm(f"{alg}-aes4"), data)]
    for at in (0, len(data) // 2, len(data) - 1):
        changed = data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
        others.append(cruet.PublicKey(pair.public.algorithm, changed))

    def is_sent(key):
        with connect(tap) as device:
            assert device.verify(key, b"m", signature) == cpu.verify(key, b"m", signature)
        return tap.cost()[0] > len(data)

    assert [is_sent(pair.public), is_sent(pair.public)] == [True, False]
    for other in others:
        assert [is_sent(other), is_sent(pair.public)] == [True, True]


def test_bench_counts_cold_and_shows_the_rest_beside_it(rtl):
    for _ in range(2):
        _, sign, verify = cruet.bench(rtl, TINY, runs=3)
        for report in (sign, verify):
            assert (report.cached, report.cached_cycles < report.cycles) == (False, True)
    _, sign, verify = cruet.bench(rtl, "uov-r3-q256n40m16-classic")
    key_bytes = cruet.find_algorithm(sign.alg).secret_key_bytes
    assert min(sign.load_cycles, verify.load_cycles) > key_bytes / 8
