"""Key files as people really have them."""

import base64
import random
import subprocess
import sys
import textwrap

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given, settings
from hypothesis import strategies as st

import cruet
from cruet import KeyFileError, SecretKey, decode_public_key, decode_secret_key, encode_key
from cruet.keyfile import MAX_KEY_FILE_BYTES
from sim import vectors
from sw_host.tests.keys import pair_for

ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
BEGIN, END = b"-----BEGIN PRIVATE KEY-----\n", b"-----END PRIVATE KEY-----\n"

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def without_public_part(key):
    return SecretKey(key.algorithm, key.data)


@pytest.mark.parametrize("format", ["pem", "raw"])
@pytest.mark.parametrize(
    "alg",
    [
        "uov-r3-Ip-classic",
        "uov-r2-Is-pkc-skc",
        "uov-r3-Ip-pkc-aes4",
        "uov-paper-Ip-pkc-skc",
        "mayo-r3-2",
        "mayo-bitsliced-1",
        "rainbow-I-classic",
    ],
)
def test_round_trip(alg, format):
    pair, stated = pair_for(alg), alg if format == "raw" else None
    expected = pair.secret if format == "pem" else without_public_part(pair.secret)
    assert decode_secret_key(encode_key(pair.secret, format), stated) == expected
    assert decode_public_key(encode_key(pair.public, format), stated) == pair.public


@pytest.mark.parametrize("alg", vectors.names("*-I[ps-]*") + vectors.names("mayo-*"))
def test_every_form_of_key_is_found_intact(cpu, alg):
    pair = pair_for(alg)
    assert decode_secret_key(encode_key(pair.secret)) == pair.secret
    if pair.secret.algorithm.compact_secret_key:
        assert cpu.public_key(without_public_part(pair.secret)) == pair.public


@pytest.mark.parametrize(
    ("alg", "public", "secret"),
    [
        (
            "mayo-r3-1",
            "308205bf300806062bce0f080105038205b100",
            "308205dd020100300806062bce0f080105048205cc048205c8",
        ),
        (
            "uov-r3-Ip-classic",
            "308304e724300806062bce0f090201038304e71500",
            "3083092572020100300806062bce0f0902010483092560048309255b",
        ),
    ],
)
def test_der_layout(alg, public, secret):
    pair = pair_for(alg)
    assert encode_key(pair.public, "der") == bytes.fromhex(public) + pair.public.data
    keys = pair.secret.data + pair.public.data
    assert encode_key(pair.secret, "der") == bytes.fromhex(secret) + keys


@pytest.mark.parametrize("name", ["mayo-r2-3", "uov-r2-Is-pkc-skc"])
def test_files_from_openssl(cpu, name):
    secret_file, public_file, signature = (
        (vectors.INTEROP / f"{name}.{suffix}").read_bytes()
        for suffix in ("key.der", "pub.pem", "sig")
    )
    message = (vectors.INTEROP / "message.txt").read_bytes()
    secret, public = decode_secret_key(secret_file), decode_public_key(public_file)
    assert cpu.verify(public, message, signature)
    assert encode_key(secret, "der") == secret_file
    assert encode_key(public).partition(b"\n")[2] == public_file
    bare = decode_secret_key(encode_key(without_public_part(secret), "der"))
    assert cpu.verify(public, message, cpu.sign(bare, message))


@pytest.mark.parametrize("round", ["r2", "r3"])
def test_the_round_of_a_der_key_is_found_or_asked_for(round):
    for alg in (f"uov-{round}-Ip-pkc-skc", f"uov-{round}-III-pkc-skc"):
        pair = pair_for(alg)
        assert decode_secret_key(encode_key(pair.secret, "der")) == pair.secret
        assert decode_secret_key(encode_key(without_public_part(pair.secret), "der")) == pair.secret
    with pytest.raises(KeyFileError, match="round is unknown"):
        decode_public_key(encode_key(pair.public, "der"))


@pytest.mark.parametrize("format", ["pem", "der"])
@pytest.mark.parametrize(
    ("alg", "other"),
    [
        ("mayo-r2-3", "mayo-r3-3"),
        ("uov-r2-III-pkc-skc", "uov-r3-III-pkc-skc"),
        ("uov-r3-Ip-pkc-skc", "uov-r3-Ip-pkc-skc-aes4"),
    ],
)
def test_a_secret_key_is_bound_to_its_instance(alg, other, format):
    secret = pair_for(alg).secret
    with pytest.raises(KeyFileError, match="must not be used as"):
        decode_secret_key(encode_key(secret, format), other)
    with pytest.raises(KeyFileError, match=r"mislabelled|another kind"):
        decode_secret_key(encode_key(secret).replace(alg.encode(), other.encode()))


def foreign_key(encoding, password=None):
    protection = serialization.NoEncryption()
    if password:
        protection = serialization.BestAvailableEncryption(password)
    key = ec.derive_private_key(7, ec.SECP256R1())
    return key.private_bytes(encoding, serialization.PrivateFormat.PKCS8, protection)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda pair: b"", "empty"),
        (lambda pair: encode_key(pair.secret)[:-100], "truncated"),
        (lambda pair: encode_key(pair.secret)[100:], "truncated"),
        (lambda pair: encode_key(pair.secret)[:24], "truncated"),
        (lambda pair: encode_key(pair.secret, "der")[:24], "truncated"),
        (lambda pair: pair.secret.data[:-1], "truncated"),
        (lambda pair: pair.secret.data + b"\n", "bytes added"),
        (lambda pair: encode_key(pair.public), "public key"),
        (lambda pair: encode_key(pair.public, "der"), "public key"),
        (lambda pair: pair.public.data, "public key"),
        (
            lambda pair: encode_key(pair.secret).replace(b"-r3-", b"-r4-"),
            "unknown algorithm or round",
        ),
        (lambda pair: encode_key(pair.secret) + encode_key(pair_for("mayo-r3-2").secret), "2 keys"),
        (lambda pair: foreign_key(serialization.Encoding.PEM, b"x"), "encrypted"),
        (lambda pair: foreign_key(serialization.Encoding.DER, b"x"), "encrypted"),
        (lambda pair: foreign_key(serialization.Encoding.PEM), "unknown algorithm"),
    ],
)
def test_the_cause_is_named(spoil, cause):
    with pytest.raises(KeyFileError, match=cause):
        decode_secret_key(spoil(pair_for("mayo-r3-1")), "mayo-r3-1")


@pytest.mark.parametrize(
    "alg",
    [
        "uov-r3-Is-pkc-skc",
        "uov-r3-Is-pkc",
        "mayo-r3-2",
        "uov-r3-q16n32m12-classic",
        "uov-paper-q16n32m12-pkc",
        "uov-paper-q16n32m12-classic",
        "rainbow-I-circumzenithal",
    ],
)
def test_one_changed_letter_is_always_refused_as_damage(alg):
    clean, generator = encode_key(pair_for(alg).secret), random.Random(0)
    assert decode_secret_key(clean) == pair_for(alg).secret
    start, end = clean.index(b"-----\n") + 6, len(clean[: clean.rindex(b"\n-----END")].rstrip(b"="))
    # The start has the seed, and the end has the public part and base64's spare bits.
    anywhere = generator.sample(range(start, end), 20 if len(clean) > 10**5 else 200)
    for position in [
        *range(start, start + 120, 1 if len(clean) < 10**5 else 7),
        *anywhere,
        end - 1,
    ]:
        letter = clean[position : position + 1]
        if letter != b"\n":
            other = ALPHABET[ALPHABET.index(letter) ^ 1 :][:1]
            with pytest.raises(KeyFileError, match="damaged"):
                decode_secret_key(clean[:position] + other + clean[position + 1 :])


def test_a_damaged_public_key_does_not_pass_for_a_raw_keys_own(cpu):
    pair = pair_for("uov-r3-q16n32m12-classic")
    no_seed = SecretKey(pair.secret.algorithm, bytes(32) + pair.secret.data[32:])
    assert cpu.verify(pair.public, b"", cpu.sign(no_seed, b"", public=pair.public))
    for position in range(0, len(pair.public.data), 31):
        data = bytearray(pair.public.data)
        data[position] ^= 1
        with pytest.raises(KeyFileError, match="does not belong"):
            cpu.sign(no_seed, b"", public=cruet.PublicKey(pair.public.algorithm, bytes(data)))


def test_the_largest_key_that_we_write_is_within_the_limit():
    largest = cruet.find_algorithm("uov-r3-q256n512m256-classic")
    with pytest.raises(cruet.UsageError):
        cruet.find_algorithm("uov-r3-q256n513m256-classic")
    lines = (largest.secret_key_bytes + largest.public_key_bytes) // 48 + 100
    assert lines * len(b"%64b\r\n" % b"") < MAX_KEY_FILE_BYTES


@pytest.mark.slow
def test_the_largest_key_is_read_back(cpu, tmp_path):
    pair = cpu.keygen("uov-r3-q256n512m256-classic")
    cruet.write_keys(pair, tmp_path / "k", passphrase="x")
    assert cruet.read_secret_key(tmp_path / "k.key", passphrase="x") == pair.secret


@pytest.mark.parametrize(
    ("before", "junk", "after"),
    [
        (BEGIN, b"ab\n", END),
        (BEGIN, "\N{GRINNING FACE}\r".encode(), END),
        (b"", b"Algorithm:x\n", BEGIN + END),
        (b"", BEGIN + END, b""),
    ],
    ids=["lines", "wide", "names", "blocks"],
)
def test_junk_is_refused_in_little_memory(tmp_path, before, junk, after):
    (tmp_path / "junk").write_bytes(before + junk * (31_000_000 // len(junk)) + after)
    script = 'ulimit -v 600000; exec "$0" -m cruet sign junk --key junk'
    ended = subprocess.run(["sh", "-c", script, sys.executable], cwd=tmp_path, capture_output=True)
    (tmp_path / "junk").unlink()
    assert (ended.returncode, ended.stderr[:13]) == (2, b"cruet: junk: ")


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**40)
    with pytest.raises(KeyFileError, match="over 100 MB"):
        cruet.read_secret_key(tmp_path / "huge")


@seeded
@given(
    alg=st.sampled_from(["mayo-r3-1", "mayo-nibble-1"]),
    width=st.integers(1, 3000),
    line_end=st.sampled_from(["\n", "\r\n", "\r", " \n", "\n\n", "\n  "]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    before=st.text(st.characters(codec="utf-8", exclude_characters="-:")),
    after=st.text(st.characters(codec="utf-8", exclude_characters="-")),
    named=st.booleans(),
)
def test_any_layout_of_pem_gives_the_same_key(alg, width, line_end, encoding, before, after, named):
    secret = pair_for(alg).secret
    name, begin, *body, end = encode_key(secret).decode().splitlines()
    lines = [before, name * named, begin, *textwrap.wrap("".join(body), width), end, after]
    assert decode_secret_key(line_end.join(lines).encode(encoding)) == secret


@seeded
@given(format=st.sampled_from(["pem", "der"]), data=st.data())
def test_a_damaged_secret_key_is_refused_or_unchanged(format, data):
    secret = pair_for("mayo-r3-1").secret
    clean = encode_key(secret, format)
    start = data.draw(st.integers(0, 120) | st.integers(0, len(clean)))
    end = start + data.draw(st.integers(0, 4) | st.integers(0, len(clean)))
    try:
        key = decode_secret_key(clean[:start] + data.draw(st.binary(max_size=4)) + clean[end:])
    except KeyFileError:
        return
    assert key == secret


@seeded
@given(
    st.sampled_from([b"", b"\x30", b"\x30\x82", b"\x30\x80", b"\x30\x0c\x30\x08\x06"]), st.binary()
)
def test_arbitrary_bytes_are_refused(head, tail):
    body = base64.b64encode(head + tail)
    files = [head + tail] + [
        b"-----BEGIN %s-----\n%s\n-----END %s-----" % (label, body, label)
        for label in (b"PUBLIC KEY", b"CRUET PUBLIC KEY")
    ]
    for file in files:
        with pytest.raises(KeyFileError):
            decode_public_key(file)
