"""`cruet` reads what OpenSSL writes, or says what it is and how to convert it."""

import gzip
import re
from pathlib import Path

import pytest

import cruet
from sw_host.provider.tests import programs

PASSWORDS = "-passin pass:sesame -passout pass:sesame"


@pytest.fixture(params=["system", "recent"])
def openssl(request):
    """It has made a key with `req`'s default encryption, and a certificate."""
    program = programs.openssl(request.param)
    program("req -x509 -newkey mayo-r3-1 -subj /CN=x -passout pass:sesame -keyout key -out cert")
    return program


def read_secret(name):
    return cruet.read_secret_key(name, passphrase="sesame")


def test_the_key_that_req_encrypts_by_default(openssl):
    assert read_secret("key").public == cruet.read_public_key("cert")


def test_a_passphrase_file_from_windows(openssl):
    Path("windows").write_bytes(b"\xef\xbb\xbfsesame\r\n")
    openssl("pkey -in key -passin pass:sesame -aes256 -passout file:windows -out again")
    assert read_secret("again") == read_secret("key")


REQUEST = "req -new -key key -passin pass:sesame -subj /CN=x"
KINDS = {
    "PKCS#12": [f"pkcs12 -export -inkey key -in cert {PASSWORDS}"],
    "unsupported method": [
        f"pkcs8 -topk8 -in key {PASSWORDS} {method}"
        for method in ("-v1 PBE-SHA1-3DES", "-v2 aria-128-cbc")
    ],
    "certificate request": [REQUEST, f"{REQUEST} -outform der"],
    "trust settings": ["x509 -in cert -addtrust serverAuth"],
    "PKCS#7": [f"crl2pkcs7 -nocrl -certfile cert -outform {form}" for form in ("pem", "der")],
}


@pytest.mark.parametrize("kind", KINDS)
def test_another_kind_of_file_is_named_with_a_command_that_converts_it(openssl, kind):
    is_secret = kind in ("PKCS#12", "unsupported method")
    read = (lambda name: read_secret(name).public) if is_secret else cruet.read_public_key
    for line in KINDS[kind]:
        openssl(f"{line} -out FILE")
        with pytest.raises(cruet.KeyFileError, match=kind) as refusal:
            read("FILE")
        assert "damaged" not in str(refusal.value)
        (advice,) = re.findall("`openssl (.*)`", str(refusal.value))
        # The fixture names the providers itself, with their folder.
        openssl(re.sub(r"-provider \w+", "", advice), *PASSWORDS.split() * is_secret)
        assert read(advice.split()[-1]) == cruet.read_public_key("cert")


def test_files_that_hold_none_of_our_keys_are_not_called_damaged(openssl):
    openssl("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out ec")
    openssl("pkey -in ec -traditional -out old")
    openssl("pkey -in ec -outform der -out old.der")
    openssl("pkcs8 -topk8 -nocrypt -in ec -outform der -out ec.der")
    Path("ssh").write_text("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI me@example.org\n")
    Path("store").write_bytes(b"\xfe\xed\xfe\xed\0\0\0\2")
    Path("packed").write_bytes(gzip.compress(Path("key").read_bytes()))
    Path("issued").touch()
    Path("ca.cnf").write_text("[a]\ndatabase = issued\ndefault_md = default\n")
    signer = "-cert cert -keyfile key -passin pass:sesame"
    openssl(f"ca -config ca.cnf -name a -gencrl -crldays 1 {signer} -out crl.pem")
    openssl("crl -in crl.pem -outform der -out crl")
    causes = {
        "crl": "revocation list",
        "ec": "for EC",
        "ec.der": "for EC",
        "old": "EC key",
        "old.der": "EC",
    }
    for name, cause in (causes | {"ssh": "SSH", "store": "Java", "packed": "gunzip"}).items():
        for alg in (None, "mayo-r3-1"):
            with pytest.raises(cruet.KeyFileError, match=cause):
                cruet.read_secret_key(name, alg)
