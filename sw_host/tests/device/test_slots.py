"""Key slots, on the RTL."""

import pytest

import cruet
from cruet import SecretKey
from sw_host.tests.links import TINY, connect

SEED = bytes(range(50, 98))


@pytest.mark.parametrize(
    "alg", [TINY, "uov-r3-q256n40m16-classic", "uov-paper-q16n48m20-pkc", "mayo-nibble-1"]
)
def test_a_slot_signs_as_its_key_does_and_never_shows_it(tap, cpu, alg):
    algorithm = cruet.find_algorithm(alg)
    seed, salt = SEED[: algorithm.keygen_random_bytes], bytes(algorithm.sign_random_bytes)
    pair = cpu.keygen(alg, seed=seed)
    with connect(tap) as device:
        generated, public = device.keygen_slot(alg, 5, seed=seed)
        loaded = device.load_slot(pair.secret)
    assert (public, generated.number, loaded.number) == (pair.public, 5, 0)

    tap.sent.clear()
    with connect(tap) as device:
        assert device.slots() == [loaded, generated]
        for slot, check in ((loaded, False), (generated, True), (generated, False)):
            signature = device.sign(slot, b"m", random=salt, check=check)
            assert signature == cpu.sign(pair.secret, b"m", random=salt)
    assert seed[:8] not in tap.received + tap.sent


def test_erase_and_zeroize(rtl):
    first, second = (rtl.keygen_slot(TINY)[0] for _ in range(2))
    rtl.sign(first, b"")
    rtl.erase_slot(first.number)
    with pytest.raises(cruet.UsageError, match="holds no key"):
        rtl.sign(first, b"")
    rtl.keygen_slot(TINY)
    with pytest.raises(cruet.UsageError, match="another key"):
        rtl.sign(first, b"")
    rtl.sign(second, b"")
    rtl.zeroize()
    assert rtl.slots() == []
    with pytest.raises(cruet.UsageError, match="holds no key"):
        rtl.sign(second, b"")


def test_a_refusal_loses_no_key(rtl, cpu):
    slot, _ = rtl.keygen_slot(TINY, 0, seed=SEED[:32])
    other = cpu.keygen(TINY)
    expanded = cruet.find_algorithm("uov-r3-q256n28m12-classic")
    no_seed = SecretKey(expanded, bytes(expanded.secret_key_bytes))
    too_wide = cpu.keygen("uov-r3-q256n120m100-pkc-skc").secret
    refusals = {
        "--force": lambda: rtl.load_slot(other.secret, 0),
        "slots 0 to 7": lambda: rtl.load_slot(other.secret, 8),
        "different algorithm": lambda: rtl.keygen_slot(f"{TINY}-aes4", 1, seed=SEED[:32]),
        "not what its seed generates": lambda: rtl.load_slot(no_seed, 0, force=True),
        "past the limits": lambda: rtl.load_slot(too_wide, 0, force=True),
        "does not belong": lambda: rtl.sign(slot, b"", public=other.public, check=True),
    }
    for cause, attempt in refusals.items():
        with pytest.raises(cruet.UsageError, match=cause):
            attempt()
        assert rtl.slots() == [slot]
    for _ in range(7):
        rtl.load_slot(other.secret)
    with pytest.raises(cruet.UsageError, match="every slot"):
        rtl.load_slot(other.secret)
