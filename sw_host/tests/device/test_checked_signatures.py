"""Every signature is checked: by the core, or by the host if the key streams."""

import dataclasses

import pytest

import cruet
from cruet import FaultError
from cruet.device.coprocessor.core import Core
from cruet.device.coprocessor.session import Outcome
from cruet.link.protocol import Item
from sw_host.tests.links import TINY

SALT = bytes(16)

#: Its matrices do not fit on the default build.
STREAMING = "uov-r3-q16n172m32-classic-aes4"


@pytest.mark.parametrize("alg", ["uov-r3-q256n40m16-classic", "mayo-nibble-1"])
def test_the_core_takes_a_message_in_pieces(rtl, cpu, alg):
    """The first piece has 136 bytes and the others 1,088, and the core counts modulo 2,048."""
    key = cpu.keygen(alg).secret
    salt = bytes(key.algorithm.sign_random_bytes)
    for length in (0, 1, 135, 136, 137, 144, 1223, 1224, 1225, 2047, 2048, 2312, 4400):
        for message in (bytes(length), (b"abc" * length)[:length]):
            assert rtl.sign(key, message, random=salt) == cpu.sign(key, message, random=salt)


def test_the_check_takes_the_same_time_for_every_signature(rtl, cpu):
    counts = set()
    for _ in range(2):
        key = cpu.keygen("mayo-nibble-1").secret
        reports = [each.report for each in rtl.sign_many(key, [bytes([n]) for n in range(8)])]
        firsts = (each for each in reports if each.attempts == 1)
        counts |= {(each.cached, each.cycles, each.check_cycles) for each in firsts}
    assert len(counts) == len({cached for cached, _, _ in counts})
    assert all(check_cycles > cycles for _, cycles, check_cycles in counts)


def test_a_seed_is_never_taken_for_a_key_that_streams(cpu, monkeypatch):
    """An upset can set that bit of the status."""
    status, pair = Outcome.status.fget, cpu.keygen(TINY)
    with cruet.open_device("rtl") as device:
        slot = device.load_slot(pair.secret)
        upset = property(lambda outcome: status(outcome)._replace(key_streams=1))
        monkeypatch.setattr(Outcome, "status", upset)
        assert device.sign(slot, b"m", random=SALT) == cpu.sign(pair.secret, b"m", random=SALT)


@pytest.fixture
def spoiled(monkeypatch):
    """Every signature that the core makes has a bit wrong."""
    run = Core.run

    def spoiling(*arguments, **options):
        outcome = run(*arguments, **options)
        if signature := outcome.items[Item.SIGNATURE]:
            signature[0] ^= 1
        return outcome

    return lambda: monkeypatch.setattr(Core, "run", spoiling)


@pytest.mark.parametrize("hash_on", ["auto", "host"])
@pytest.mark.parametrize("made_from", ["its seed", "no seed"])
def test_the_host_vouches_for_a_key_that_streams(cpu, spoiled, made_from, hash_on):
    pair = cpu.keygen(STREAMING)
    data = pair.secret.data if made_from == "its seed" else bytes(32) + pair.secret.data[32:]
    key = dataclasses.replace(pair.secret, data=data, public=None)
    with cruet.open_device("rtl") as device:
        signature = device.sign(key, bytes(1000), hash_on=hash_on)
        assert device.last_report.streamed
        assert cpu.verify(pair.public, bytes(1000), signature)
        spoiled()
        with pytest.raises(FaultError):
            device.sign(key, bytes(1000), hash_on=hash_on)


def test_check_has_the_core_verify_with_a_key_that_streams(rtl, cpu):
    key, cycles = cpu.keygen(STREAMING).secret, {}
    for check in (False, True):
        assert rtl.sign(key, b"m", check=check, random=SALT) == cpu.sign(key, b"m", random=SALT)
        cycles[check] = rtl.last_report.check_cycles
    assert cycles[True] > 100 * cycles[False]
