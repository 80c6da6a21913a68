"""A secret key that is damaged, or that could sign under two rounds, does not sign."""

import random
from pathlib import Path

import pytest

import cruet
from cruet import KeyFileError, SecretKey, encode_key
from cruet.keyfile import der
from sw_host.tests.keys import armour, pair_for

WITH_SEED = ["uov-r3-Ip-classic", "uov-r2-q16n32m12-pkc", "rainbow-I-classic"]
WITHOUT = ["uov-paper-q16n32m12-classic", "uov-paper-q256n28m12-pkc", "rainbow-I-circumzenithal"]


def spoilt(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def places(key):
    """The first byte after the seed, the last, and some others."""
    start, end = key.algorithm.secret_seed_bytes, len(key.data)
    return [start, end - 1, *random.Random(0).sample(range(start, end), 6)]


@pytest.mark.parametrize("alg", WITH_SEED)
def test_a_key_that_carries_its_seed_is_refused_as_damaged(run, cpu, alg):
    key = pair_for(alg).secret
    for at in [0, 31] * (key.algorithm.scheme == "uov") + places(key):
        Path("k").write_bytes(spoilt(key.data, at))
        outcome = run(f"sign message --key k --alg {alg} --allow-broken")
        assert (outcome.status, "damaged" in outcome.err) == (2, True)
        with pytest.raises(KeyFileError, match="damaged"):
            cpu.sign(SecretKey(alg, spoilt(key.data, at)), b"m", allow_broken=True)
    with pytest.raises(KeyFileError, match="damaged"):
        cruet.read_secret_key("k", alg)


def test_so_is_one_in_pem_with_no_public_part():
    key = pair_for(WITH_SEED[0]).secret
    with pytest.raises(KeyFileError, match="damaged"):
        cruet.decode_secret_key(encode_key(SecretKey(key.algorithm, spoilt(key.data, 9000))))


@pytest.mark.parametrize("alg", [*WITHOUT, "mayo-r3-1"])
def test_any_other_is_held_to_the_public_key_beside_it(run, alg):
    pair, line = pair_for(alg), f"sign message --key k.key --alg {alg} --allow-broken"
    cruet.write_keys(pair, "k", "raw")
    for at in places(pair.secret) if alg in WITHOUT else [0]:
        Path("k.key").write_bytes(spoilt(pair.secret.data, at))
        outcome = run(line)
        assert (outcome.status, "damaged" in outcome.err) == (2, True)
    Path("k.key").write_bytes(pair.secret.data)
    assert not Path("message.sig").exists()
    assert run(line).status == run(f"verify message --pub k.pub --alg {alg}").status == 0
    Path("k.pub").unlink()
    assert ("only its public key can show damage" in run(line).err) == (alg in WITHOUT)


def test_a_raw_seed_is_not_sealed_under_another_round_than_its_public_keys(run):
    cruet.write_keys(pair_for("uov-r3-III-pkc-skc"), "k", "raw")
    cruet.provision("s")
    for verb in ("sign message --key", "slot load --key", "key seal --secret s --out new"):
        run(f"{verb} k.key --alg uov-r2-III-pkc-skc").assert_fails(2, "does not belong")


def test_a_key_that_no_seed_made_signs_unless_its_public_key_shows_damage(run):
    alg = "uov-r3-q16n32m12-classic"
    pair, line = pair_for(alg), f"sign message --key k.key --alg {alg}"
    seedless = bytes(32) + pair.secret.data[32:]
    Path("k.key").write_bytes(seedless)
    alone = run(line)
    assert (alone.status, "only its public key can show damage" in alone.err) == (0, True)
    cruet.write_keys(pair.public, "k")
    assert run(line).status == run("verify message --pub k.pub").status == 0
    Path("k.key").write_bytes(spoilt(seedless, 1000))
    run(line).assert_fails(2, "damaged")


@pytest.mark.parametrize("size", ["Ip", "III"])
@pytest.mark.parametrize("round", [2, 3])
def test_a_seed_alone_signs_only_once_it_is_bound_to_a_round(run, size, round):
    alg, other = (f"uov-r{each}-{size}-pkc-skc" for each in (round, 5 - round))
    secret = pair_for(alg).secret
    alone = der.encode_secret(secret.algorithm.oid, secret.data)
    for file in (alone, armour("PRIVATE KEY", alone)):
        Path("k").write_bytes(file)
        for options in ("", f"--alg {alg}", f"--alg {other}"):
            run(f"sign message --key k {options}").assert_fails(2, "cruet key convert")
            run(f"slot load --key k {options}").assert_fails(2, "cruet key convert")
        with pytest.raises(KeyFileError, match="round is unknown"):
            cruet.decode_secret_key(file, alg)

        assert run(f"key convert k --alg {alg} --format der --out k --force").status == 0
        assert cruet.read_secret_key("k") == secret
        run(f"sign message --key k --alg {other}").assert_fails(2, "must not be used as")
