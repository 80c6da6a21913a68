"""Sealed keys and device secrets as files, with no device."""

import codecs
import pickle
import random
import unicodedata
from pathlib import Path

import pytest
from Cryptodome.Hash import KMAC256

import cruet
from cruet.keyfile.sealed import decode_device_secret
from sw_host.tests.links import TINY
from sw_host.tests.sealed import samples
from sw_host.tests.sealed.samples import FOLDER, OTHER_SECRET, POLICIES, SECRET, SECRET_FILE

TINY_FILE = (FOLDER / f"{TINY}.key").read_bytes()


@pytest.mark.parametrize("alg", POLICIES)
def test_version_1_opens_and_is_what_sealing_writes(cpu, alg):
    pin, touch = POLICIES[alg]
    secret = cruet.read_device_secret(SECRET_FILE)
    key = cruet.read_sealed_key(FOLDER / f"{alg}.key")
    pair = cpu.keygen(alg, seed=samples.seed(alg))
    assert (key.needs_pin, key.needs_touch, key.public) == (pin is not None, touch, pair.public)
    assert secret.unseal(key.with_pin(pin)) == pair.secret
    again = cruet.encode_sealed_key(secret.seal(pair.secret, pin=pin, touch=touch))
    assert again == (FOLDER / f"{alg}.key").read_bytes()


def test_the_manual_is_enough_to_recover_a_seed():
    """As docs/file-formats.md has it, with nothing of Cruet's."""

    def kmac(purpose, data, length):
        return KMAC256.new(key=SECRET.data, custom=purpose, data=data, mac_len=length).digest()

    body = samples.body_of((FOLDER / "uov-paper-q16n40m16-pkc.key").read_bytes())
    assert body[:4] == bytes([1, 1, 48, 0])
    terms, tag, sealed = body[:260] + b"1234".ljust(64, b"\0"), body[268:300], body[300:348]
    seed = bytes(a ^ b for a, b in zip(sealed, kmac(b"pad", terms + tag, 48), strict=True))
    assert seed == bytes(range(100, 148))
    assert (tag, body[260:268]) == (kmac(b"tag", terms + seed, 32), kmac(b"id", b"", 8))


SAVED = {
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "bom": lambda text: codecs.BOM_UTF8 + text,
    "utf-16": lambda text: text.decode().encode("utf-16"),
    "in a mail": lambda text: b"Gr\xfc\xdfe\n\n" + text.replace(b"\n", b" \n  ") + b"\n-- \nAda",
    "bare": lambda text: text.split(b"\n", 1)[1].rstrip(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_files_as_users_save_them(saved):
    assert decode_device_secret(SAVED[saved](SECRET_FILE.read_bytes())) == SECRET
    assert cruet.decode_sealed_key(SAVED[saved](TINY_FILE)) == cruet.decode_sealed_key(TINY_FILE)


@pytest.mark.parametrize(
    ("clean", "decode"),
    [(TINY_FILE, cruet.decode_sealed_key), (SECRET_FILE.read_bytes(), decode_device_secret)],
    ids=["key", "secret"],
)
def test_damage_is_refused_or_harmless(clean, decode):
    generator, expected, refused = random.Random(1), decode(clean), 0
    for _ in range(300):
        at, cut = generator.randrange(len(clean)), generator.choice([0, 1, 1, 4, 65, len(clean)])
        noise = bytes(generator.choices(b"Aa0+/=-\n\0\xff", k=generator.choice([0, 1, 1, 4])))
        try:
            assert decode(clean[:at] + noise + clean[at + cut :]) == expected
        except cruet.KeyFileError:
            refused += 1
    assert refused > 150


def test_no_altered_key_unseals():
    body, generator = samples.body_of(TINY_FILE), random.Random(2)
    flips = [(at, 1 << generator.randrange(8)) for at in [*range(380), len(body) - 1]]
    bodies = [body[:at] + bytes([body[at] ^ bit]) + body[at + 1 :] for at, bit in flips]
    for altered in [*bodies, *(body[:end] for end in range(0, 380, 7)), body + b"\0"]:
        with pytest.raises(cruet.UsageError):
            SECRET.unseal(cruet.decode_sealed_key(samples.file_of(altered)))


def test_refusals_name_their_cause(cpu):
    key = cruet.read_sealed_key(FOLDER / "mayo-r3-1.key")
    plain = cpu.keygen(TINY).secret
    cases = {
        "needs its PIN": lambda: SECRET.unseal(key),
        "PIN is wrong": lambda: SECRET.unseal(key.with_pin("1234")),
        "another device": lambda: OTHER_SECRET.unseal(key),
        "1 to 64 bytes, not 0": lambda: key.with_pin(""),
        "1 to 64 bytes, not 66": lambda: key.with_pin("\xe9" * 33),
        "zero byte": lambda: key.with_pin("12\0"),
        "not UTF-8": lambda: key.with_pin(b"\xe9"),
        "has no PIN": lambda: cruet.decode_sealed_key(TINY_FILE).with_pin("1"),
        "must not be used as": lambda: cruet.decode_sealed_key(TINY_FILE, "mayo-r3-1"),
        "later Cruet": lambda: cruet.decode_sealed_key(samples.file_of(b"\2" + bytes(400))),
        "PRIVATE KEY, not": lambda: cruet.decode_sealed_key(cruet.encode_key(plain)),
        "SEALED KEY, not": lambda: decode_device_secret(TINY_FILE),
        "cannot be sealed": lambda: SECRET.seal(cpu.keygen("mayo-bitsliced-1").secret),
        "not all zeros": lambda: cruet.DeviceSecret(bytes(32)),
    }
    for cause, attempt in cases.items():
        with pytest.raises(cruet.UsageError, match=cause):
            attempt()


def test_a_pin_is_the_same_however_its_accents_are_typed_and_is_never_shown():
    pin = POLICIES["mayo-r3-1"][0]
    key = cruet.read_sealed_key(FOLDER / "mayo-r3-1.key")
    ready = key.with_pin(unicodedata.normalize("NFD", pin).encode())
    assert ready == key.with_pin(pin) == pickle.loads(pickle.dumps(ready)) != key
    assert cruet.encode_sealed_key(ready) == cruet.encode_sealed_key(key)
    assert (repr(ready), repr(SECRET)) == (repr(key), "DeviceSecret()")


def test_an_argument_of_the_wrong_type_is_named():
    key = cruet.read_sealed_key(FOLDER / "mayo-r3-1.key")
    cases = [("pin", key.with_pin, 1234), ("key", SECRET.seal, key.public)]
    cases += [("key", SECRET.unseal, TINY_FILE), ("data", cruet.decode_sealed_key, "text")]
    for name, function, argument in cases:
        with pytest.raises(TypeError, match=f"^{name} must be"):
            function(argument)


def test_provision_makes_a_private_file_and_overwrites_nothing(run):
    (made,) = run("provision --out a.secret --json").objects
    assert run("provision --out b.secret").status == 0
    first, second = map(cruet.read_device_secret, ["a.secret", "b.secret"])
    assert made["secret_id"] == first.id != second.id
    assert Path("a.secret").stat().st_mode & 0o777 == 0o600

    Path("dangling").symlink_to("elsewhere")
    for name in ("a.secret", "message", "dangling", "/dev/null"):
        run("provision --out", name).assert_fails(2, "overwrites nothing")
    run("provision --out a.secret --force").assert_fails(2, "--force")
    run("provision --out -").assert_fails(2, "only to a file")
    assert cruet.read_device_secret("a.secret") == first
    assert not Path("elsewhere").exists()
