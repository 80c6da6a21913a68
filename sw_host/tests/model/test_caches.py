"""The microcode's caches and hashed messages on the model, where each cache only just fits too."""

import hashlib

import pytest

from sim.benches.core import Command, Error, Item
from sw_host.tests.model.loading import loaded


def signs_once_warm(alg):
    """Returns whether the matrices fitted."""
    machine, items = loaded(alg)
    outcome = machine.run(Command.EXPAND)
    assert (outcome.error in (Error.NONE, Error.PARAMETERS), outcome.outputs) == (True, {})
    assert machine.run(Command.SIGN, items).outputs == {Item.SIGNATURE: items[Item.SIGNATURE]}
    return outcome.error == Error.NONE


@pytest.mark.parametrize(
    ("alg", "fitted"), [("uov-paper-q16n48m20-pkc-skc", True), ("mayo-r3-2", False)]
)
def test_a_cache_changes_no_signature(alg, fitted):
    assert signs_once_warm(alg) == fitted


@pytest.mark.slow
def test_the_largest_set_that_gets_a_cache():
    low, high = 64, 200
    while high - low > 1:
        middle = (low + high) // 2
        fits = signs_once_warm(f"uov-r3-q256n{middle}m48-pkc-skc-aes4")
        low, high = (middle, high) if fits else (low, middle)
    assert 120 < low < 199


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
