"""cruet key public, fingerprint, inspect and convert, on every form of key."""

import hashlib
import stat
from pathlib import Path

import pytest

import cruet
from cruet import SecretKey, encode_key, paths
from cruet.keyfile import encryption
from sw_host.tests.keys import pair_for

ALG = "mayo-r3-1"
SEALED = paths.ROOT / "testdata" / "sealed" / f"{ALG}.key"
FACTS = {"op", "file", "kind", "format", "alg", "standing", "fingerprint"}
FORMS = {
    "secret pem": lambda pair: encode_key(pair.secret),
    "secret der": lambda pair: encode_key(pair.secret, "der"),
    "secret raw": lambda pair: pair.secret.data,
    "secret der bare": lambda pair: encode_key(SecretKey(ALG, pair.secret.data), "der"),
    "secret pem encrypted": lambda pair: encode_key(pair.secret, passphrase="old"),
    "secret der encrypted": lambda pair: encode_key(pair.secret, "der", passphrase="old"),
    "public pem": lambda pair: encode_key(pair.public),
    "public der": lambda pair: encode_key(pair.public, "der"),
    "public raw": lambda pair: pair.public.data,
}


@pytest.fixture(autouse=True)
def _passphrases(run, monkeypatch):
    monkeypatch.setattr(encryption, "ITERATIONS", 10)
    for name in ("old", "new"):
        Path(name).write_text(name)


@pytest.mark.parametrize("form", FORMS)
def test_every_verb_on_every_form(run, form):
    pair, (kind, format, *_) = pair_for(ALG), form.split()
    Path("k").write_bytes(FORMS[form](pair))
    key = "k --passphrase-file old" + f" --alg {ALG}" * (format == "raw")
    fingerprint = hashlib.sha256(pair.public.data).hexdigest()

    assert run(f"key public {key} --out k.pub").status == 0
    assert Path("k.pub").read_bytes() == encode_key(pair.public)
    assert run(f"key fingerprint {key}").out.decode() == f"{fingerprint}\n"
    (facts,) = run(f"key inspect {key} --json").objects
    assert {"kind": kind, "format": format, "alg": ALG}.items() <= facts.items()
    assert facts["fingerprint"] == fingerprint
    assert facts.keys() - {"encryption"} == FACTS
    assert fingerprint.encode() in run(f"key inspect {key}").out
    for wanted in ("pem", "der", "raw"):
        assert run(f"key convert {key} --decrypt --format {wanted} --out {wanted}").status == 0
        assert Path(wanted).read_bytes() == encode_key(getattr(pair, kind), wanted)
        assert kind == "public" or stat.S_IMODE(Path(wanted).stat().st_mode) == 0o600


@pytest.mark.parametrize("alg", ["uov-r3-Ip-classic", "uov-r2-Ip-pkc", "rainbow-I-classic"])
def test_an_expanded_raw_key_gives_its_public_key_unless_damaged(run, alg):
    pair = pair_for(alg)
    Path("k").write_bytes(pair.secret.data)
    assert run(f"key public k --alg {alg} --format raw").out == pair.public.data
    Path("k").write_bytes(pair.secret.data[:-1] + bytes([pair.secret.data[-1] ^ 1]))
    run(f"key public k --alg {alg}").assert_fails(2, "damaged")


def test_a_sealed_key_needs_no_pin_and_has_no_other_form(run):
    sealed = cruet.read_sealed_key(SEALED)
    assert run("key public", SEALED).out == encode_key(sealed.public)
    assert run("key fingerprint --json", SEALED).objects[0]["fingerprint"] == sealed.fingerprint
    (facts,) = run("key inspect --json", SEALED).objects
    assert (facts["kind"], facts["secret_id"], facts["needs_pin"]) == (
        "sealed",
        sealed.secret_id,
        True,
    )
    assert run("key convert --out -", SEALED).out == SEALED.read_bytes()
    run("key convert --format raw --out x", SEALED).assert_fails(2, "key unseal")


def test_inspect_shows_a_device_secrets_id_and_nothing_more(run):
    secret = cruet.provision("board.secret")
    (facts,) = run("key inspect board.secret --json").objects
    assert (facts["kind"], facts["secret_id"], len(facts)) == ("device secret", secret.id, 5)
    assert secret.id.encode() in run("key inspect board.secret").out


def test_inspect_asks_for_no_passphrase(run):
    cruet.write_keys(pair_for(ALG), "k", passphrase="old")
    (facts,) = run("key inspect k.key --json").objects
    assert (facts["alg"], facts["fingerprint"]) == (ALG, None)
    assert facts["encryption"].startswith("AES-256-CBC, PBKDF2")


def test_convert_keeps_changes_or_drops_the_passphrase(run):
    pair = pair_for(ALG)
    cruet.write_keys(pair, "k", passphrase="old")
    convert = "key convert k.key --passphrase-file old"
    assert run(f"{convert} --format der --out kept").status == 0
    with pytest.raises(cruet.PassphraseError):
        cruet.read_secret_key("kept")
    assert cruet.read_secret_key("kept", passphrase="old") == pair.secret

    run(f"{convert} --format raw --out -").assert_fails(2, "--decrypt")
    assert run(f"{convert} --format raw --decrypt --out -").out == pair.secret.data

    run(f"{convert} --new-passphrase-file new --out k.key").assert_fails(2, "--force")
    assert run(f"{convert} --new-passphrase-file new --out k.key --force").status == 0
    with pytest.raises(cruet.PassphraseError):
        cruet.read_secret_key("k.key", passphrase="old")
    assert cruet.read_secret_key("k.key", passphrase="new") == pair.secret
