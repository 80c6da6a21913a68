"""The microcode's caches and hashed messages on the model, where each cache only just fits too."""

import hashlib

import pytest

from cruet.hdl.builds import find_build
from cruet.model import Machine
from sim.benches.core import Command, Error, Item
from sw_host.tests.model.loading import flip, loaded, mayo_words

slow = pytest.mark.slow


def signs_once_warm(alg):
    """Returns whether the matrices fitted."""
    machine, items = loaded(alg)
    outcome = machine.run(Command.EXPAND)
    assert (outcome.error in (Error.NONE, Error.PARAMETERS), outcome.outputs) == (True, {})
    assert machine.run(Command.SIGN, items).outputs == {Item.SIGNATURE: items[Item.SIGNATURE]}
    return outcome.error == Error.NONE


@pytest.mark.parametrize(
    ("alg", "fitted"),
    [
        ("uov-paper-q16n48m20-pkc-skc", True),
        ("uov-r3-q256n40m16-classic", False),
        ("mayo-r3-2", True),
        pytest.param("mayo-r3-1", True, marks=slow),
        pytest.param("mayo-nibble-3", True, marks=slow),
        pytest.param("mayo-r3-3", False, marks=slow),
    ],
)
def test_a_cache_changes_no_signature(alg, fitted):
    assert signs_once_warm(alg) == fitted


def mayo_becomes_warm(machine, words):
    """If it does, its signatures must be those of the cold key."""
    machine.write_parameters(words)
    if machine.run(Command.LOAD_SECRET, {Item.SECRET_KEY: bytes(range(24))}).error:
        return False

    def sign(number):
        return machine.run(Command.SIGN, {Item.MESSAGE: bytes([number]), Item.RANDOM: bytes(24)})

    cold = sign(0)
    error = machine.run(Command.EXPAND).error
    assert (error in (Error.NONE, Error.PARAMETERS), cold.error) == (True, Error.NONE)
    assert [sign(0), sign(0)] == [cold, cold]  # the two start in different cells
    return error == Error.NONE


@pytest.mark.parametrize(
    ("v", "o", "warm"),
    [
        (30, 5, False),
        (31, 4, False),  # O has too few elements to weigh the cache with
        *((v, 5, True) for v in (31, 32, 46, 47, 48, 63)),  # with and without each group of rows
        pytest.param(160, 4, True, marks=slow),
        pytest.param(161, 4, False, marks=slow),
    ],
)
def test_each_shape_of_band(v, o, warm):
    words = mayo_words(v + o, 8, o, 2, VERSION=2 + v % 2)
    assert mayo_becomes_warm(Machine(find_build("z7020-is")), words) == warm


def test_a_warm_mayo_key_retries_as_a_cold_one_does():
    machine, items = Machine(), {Item.SECRET_KEY: bytes(24), Item.RANDOM: bytes(24)}
    machine.write_parameters(mayo_words(38, 10, 5, 2))
    assert machine.run(Command.LOAD_SECRET, items).error == Error.NONE
    for number in range(256):
        items[Item.MESSAGE] = bytes([number])
        if (cold := machine.run(Command.SIGN, items)).attempts > 1:
            break
    assert (cold.attempts > 1, machine.run(Command.EXPAND).error) == (True, Error.NONE)
    assert machine.run(Command.SIGN, items) == cold


def largest(fits, low, high):
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


@slow
@pytest.mark.parametrize(("m", "o", "k"), [(8, 4, 12), (24, 12, 2), (60, 32, 6), (100, 10, 10)])
def test_the_largest_mayo_set_that_gets_a_cache(m, o, k):
    machine = Machine(find_build("z7020" if m > 96 else "z7020,depth=512"))
    v = largest(lambda v: mayo_becomes_warm(machine, mayo_words(v + o, m, o, k)), 32, 96)
    assert 32 < v < 95


def verifies_once_warm(machine, items):
    """Returns whether the matrices fitted."""
    assert machine.run(Command.LOAD_PUBLIC, items).error == Error.NONE
    cold_name = machine.run(Command.FINGERPRINT)
    errors = {machine.run(Command.EXPAND).error for _ in range(2)}
    assert errors in ({Error.NONE}, {Error.PARAMETERS})
    for command in (Command.VERIFY, Command.VERIFY_HASHED):
        assert machine.run(command, items).error == Error.NONE
    assert machine.run(Command.VERIFY, items | {Item.MESSAGE: b""}).error == Error.INVALID_SIGNATURE
    assert machine.run(Command.FINGERPRINT) == cold_name
    return errors == {Error.NONE}


@pytest.mark.parametrize(
    ("alg", "fitted"),
    [
        ("uov-r3-q16n48m20-pkc", True),
        ("uov-r3-q256n64m48-pkc-skc-aes4", True),  # P3 is larger than P1 and P2 together
        ("uov-r3-q256n40m16-classic", False),
        ("mayo-r3-2", True),
        pytest.param("uov-r3-Is-pkc-skc", False, marks=slow),
    ],
)
def test_a_public_cache_changes_no_verdict_and_no_fingerprint(alg, fitted):
    assert verifies_once_warm(*loaded(alg)) == fitted


@slow
def test_the_largest_public_key_that_gets_a_cache():
    n = largest(lambda n: verifies_once_warm(*loaded(f"uov-r3-q256n{n}m8-pkc-aes4")), 64, 200)
    assert n == 122  # the triangle's 7,503 cells, and 614 beside them


def test_a_damaged_public_cache_has_no_fingerprint():
    machine, items = loaded("uov-r3-q256n40m16-pkc-skc")
    for address in (0, 683, 820):  # the ends of P1 and P2, and the checksum
        assert verifies_once_warm(machine, items)
        flip(machine, address)
        outcome = machine.run(Command.FINGERPRINT)
        assert (outcome.error, outcome.outputs) == (Error.SEQUENCE, {})


@slow
def test_the_largest_uov_set_that_gets_a_cache():
    assert (
        120 < largest(lambda n: signs_once_warm(f"uov-r3-q256n{n}m48-pkc-skc-aes4"), 64, 200) < 199
    )


@pytest.mark.parametrize(
    "alg", ["uov-r3-q16n48m20-pkc-skc", "uov-r3-q256n40m16-classic", "mayo-r3-2"]
)
def test_hashed_messages_and_the_fingerprint(alg):
    machine, items = loaded(alg)
    items |= machine.run(Command.SIGN_HASHED, items).outputs
    for command in (Command.CHECK, Command.LOAD_PUBLIC, Command.VERIFY, Command.VERIFY_HASHED):
        assert machine.run(command, items).error == Error.NONE
    fingerprint = hashlib.shake_256(items[Item.PUBLIC_KEY]).digest(32)
    assert machine.run(Command.FINGERPRINT).outputs == {Item.DIGEST: fingerprint}
