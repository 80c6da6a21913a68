"""Keys as other tools lay them out."""

import hashlib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cruet import KeyFileError, SecretKey, decode_public_key, decode_secret_key, encode_key
from sim import vectors
from sw_host.tests.keys import armour, oid, pair_for, sequence, tlv

BOUNCY_CASTLE = vectors.INTEROP / "bouncy-castle"
EVERY_SET = json.loads((BOUNCY_CASTLE / "every-set.json").read_text())
MAYO_1 = sequence(oid("1.3.9999.8.1.5"))
#: A friendlyName, and a key usage as Windows adds it.
ATTRIBUTES = tlv(
    0xA0,
    sequence(oid("1.2.840.113549.1.9.20"), tlv(0x31, tlv(0x1E, "key".encode("utf-16-be")))),
    sequence(oid("2.5.29.15"), tlv(0x31, tlv(0x03, b"\0\x80"))),
)


@pytest.mark.parametrize("sample", EVERY_SET, ids=lambda sample: sample["alg"])
def test_every_set_of_bouncy_castle(cpu, sample):
    pair = cpu.keygen(sample["alg"], seed=bytes.fromhex(sample["seed"]))
    secret_file = bytes.fromhex(sample["secret_prefix"]) + pair.secret.data
    public_file = bytes.fromhex(sample["public_prefix"]) + pair.public.data
    assert hashlib.sha256(secret_file).hexdigest() == sample["secret_sha256"]
    assert hashlib.sha256(public_file).hexdigest() == sample["public_sha256"]

    assert decode_secret_key(secret_file) == SecretKey(pair.secret.algorithm, pair.secret.data)
    assert decode_public_key(public_file) == pair.public
    message = (BOUNCY_CASTLE / "message.txt").read_bytes()
    assert cpu.verify(pair.public, message, bytes.fromhex(sample["signature"]))


def test_bouncy_castles_files_on_the_command_line(run):
    key, pub, sig = (BOUNCY_CASTLE / f"mayo-r2-1.{end}" for end in ("key.der", "pub.pem", "sig"))
    assert run("verify --pub", pub, "--sig", sig, BOUNCY_CASTLE / "message.txt").status == 0
    assert run("sign message --check --key", key).status == 0
    assert run("verify message --pub", pub).status == 0


@pytest.mark.parametrize(("arc", "round", "other"), [("", 2, 3), (".2", 2, 3), (".3", 3, 2)])
def test_bouncy_castles_oid_binds_a_seed_to_one_round(arc, round, other):
    identifier = sequence(oid(f"1.3.6.1.4.1.22554.2.14.9{arc}"))
    file = sequence(tlv(2, b"\0"), identifier, tlv(4, bytes(32)))
    assert decode_secret_key(file).algorithm.name == f"uov-r{round}-III-pkc-skc"
    with pytest.raises(KeyFileError, match="must not be used as"):
        decode_secret_key(file, f"uov-r{other}-III-pkc-skc")


def pkcs8(key, attributes=b"", public=None, identifier=MAYO_1):
    field = b"" if public is None else tlv(0x81, b"\0", public)
    return sequence(tlv(2, bytes([bool(field)])), identifier, tlv(4, key), attributes, field)


@pytest.mark.parametrize("attributes", [b"", tlv(0xA0), ATTRIBUTES], ids=["none", "empty", "two"])
@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("public_part", ["", "joined", "field", "joined field", "wrapped field"])
def test_all_that_rfc_5958_allows(attributes, nested, public_part):
    pair = pair_for("mayo-r3-1")
    key = pair.secret.data + pair.public.data * ("joined" in public_part)
    public = tlv(4, pair.public.data) if "wrapped" in public_part else pair.public.data
    file = pkcs8(
        tlv(4, key) if nested else key, attributes, public if "field" in public_part else None
    )
    expected = pair.secret if public_part else SecretKey(pair.secret.algorithm, pair.secret.data)
    assert decode_secret_key(file) == decode_secret_key(armour("PRIVATE KEY", file)) == expected


def test_a_seed_that_looks_like_an_octet_string_is_read_whole():
    seed = tlv(4, bytes(22))
    assert (
        decode_secret_key(pkcs8(seed)).data == decode_secret_key(pkcs8(tlv(4, seed))).data == seed
    )


def test_the_public_keys_own_field_settles_the_round():
    pair = pair_for("uov-r2-Ip-pkc-skc")
    identifier = sequence(oid(pair.public.algorithm.oid), tlv(5))
    file = pkcs8(pair.secret.data, public=pair.public.data, identifier=identifier)
    assert decode_secret_key(file) == pair.secret


@pytest.mark.parametrize("joined", [False, True])
@pytest.mark.parametrize("spoil", [lambda key: key[:-1], lambda key: key[::-1], lambda key: b""])
def test_a_wrong_public_key_in_its_own_field_is_damage(joined, spoil):
    pair = pair_for("mayo-r3-1")
    file = pkcs8(pair.secret.data + pair.public.data * joined, public=spoil(pair.public.data))
    with pytest.raises(KeyFileError, match="damaged"):
        decode_secret_key(file)


def certificate(alg, version_3=True):
    """Its signature is nonsense, which nothing here looks at."""
    name = sequence(tlv(0x31, sequence(oid("2.5.4.3"), tlv(0x0C, b"test"))))
    validity = sequence(tlv(0x17, b"260101000000Z"), tlv(0x17, b"270101000000Z"))
    key = encode_key(pair_for(alg).public, "der")
    fields = [tlv(2, b"\x07"), MAYO_1, name, validity, name, key]
    if version_3:
        extensions = sequence(sequence(oid("2.5.29.19"), tlv(4, sequence())))
        fields = [tlv(0xA0, tlv(2, b"\x02")), *fields, tlv(0xA3, extensions)]
    return sequence(sequence(*fields), MAYO_1, tlv(3, bytes(465)))


@pytest.mark.parametrize(
    "make",
    [
        lambda: certificate("mayo-r3-1"),
        lambda: certificate("mayo-r3-1", version_3=False),
        lambda: b"  Signature Algorithm: x\n" + armour("CERTIFICATE", certificate("mayo-r3-1")),
        lambda: b"".join(armour("CERTIFICATE", certificate(f"mayo-r3-{n}")) for n in (1, 2)),
    ],
    ids=["der", "version 1", "pem", "chain"],
)
def test_verify_takes_a_certificate(run, cpu, make):
    pair = pair_for("mayo-r3-1")
    Path("cert").write_bytes(make())
    Path("message.sig").write_bytes(cpu.sign(pair.secret, Path("message").read_bytes()))
    outcome = run("verify message --pub cert --json")
    assert (outcome.status, outcome.objects[0]["valid"]) == (0, True)
    assert "checked no chain" in outcome.err
    assert run("verify cert --pub cert --sig message.sig").status == 1
    assert run("key fingerprint cert").out.decode() == f"{pair.public.fingerprint}\n"
    run("sign message --key cert").assert_fails(2, "this is a certificate")


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.booleans(), st.lists(st.tuples(st.integers(0, 200), st.integers(0, 255)), max_size=3))
def test_a_spoilt_wrapping_is_refused_or_gives_a_whole_key(secret, changes):
    pair = pair_for("mayo-r3-1")
    clean = pkcs8(pair.secret.data, ATTRIBUTES, pair.public.data)
    file = bytearray(clean if secret else certificate("mayo-r3-1"))
    for position, value in changes:
        file[position] = value
    try:
        key = decode_secret_key(file) if secret else decode_public_key(file)
    except KeyFileError:
        return
    assert key == pair.secret if secret else key.data in file
