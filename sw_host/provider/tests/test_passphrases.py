"""One passphrase file serves both cruet and OpenSSL."""

import itertools
from pathlib import Path

import pytest

import cruet
from sw_host.provider.tests import programs

each_release = pytest.mark.parametrize("kind", ["sanitized", "3.2", "recent", "4.0"])
OPEN = "pkey -passin file:passphrase -in"


@pytest.fixture
def secret(cpu, _empty_folder):
    made = cpu.keygen("mayo-r3-1").secret
    Path("clear").write_bytes(cruet.encode_key(made))
    return made


def encrypt_quickly(options, source="clear"):
    programs.openssl("system")(f"pkcs8 -topk8 -iter 1 -in {source} {options}")


@each_release
def test_a_windows_file_opens_what_cruet_encrypted(kind, secret):
    Path("key").write_bytes(cruet.encode_key(secret, passphrase="s\xe9same"))
    Path("passphrase").write_bytes("\ufeffs\xe9same\r\n".encode())
    assert programs.openssl(kind)(OPEN, "key") == Path("clear").read_text()


@each_release
@pytest.mark.parametrize("form", ["PEM", "DER"])
def test_each_ending_and_mark(kind, secret, form):
    openssl = programs.openssl(kind)
    encrypt_quickly(f"-passout pass:word -outform {form} -out key")
    for text in ("word\n", "word\r\n", "word\r", "\ufeffword"):
        Path("passphrase").write_bytes(text.encode())
        assert openssl(OPEN, "key") == Path("clear").read_text()
    Path("passphrase").write_bytes(b"ward\r\n")
    openssl.refuses("Could not", OPEN, "key")


def test_even_when_openssls_try_gives_sound_padding(secret):
    """Here it always does: this cipher has none to check."""
    encrypt_quickly("-v2 aes-128-ofb -passout pass:word -out key")
    Path("passphrase").write_bytes(b"word\r\n")
    for kind in ("system", "recent"):
        assert programs.openssl(kind)(OPEN, "key") == Path("clear").read_text()


@each_release
def test_what_openssl_encrypted_from_a_windows_file_still_opens(kind, secret):
    openssl = programs.openssl(kind)
    Path("passphrase").write_bytes("\ufeffword\r\n".encode())
    openssl("pkey -in clear -aes128 -passout file:passphrase -out key")
    assert openssl(OPEN, "key") == Path("clear").read_text()
    assert cruet.read_secret_key("key", passphrase="\ufeffword\r") == secret


@pytest.mark.parametrize("kind", ["system", "3.2", "recent", "4.0"])
def test_other_keys_and_the_prompts_are_as_they_were(kind, secret):
    openssl = programs.openssl(kind)
    openssl("req -x509 -newkey ed25519 -noenc -keyout other -subj /CN=a -out certificate")
    for source, form in itertools.product(("clear", "other"), ("DER", "PEM")):
        encrypt_quickly(f"-passout pass:word -outform {form} -out key", source)
        assert openssl.prompts("word", "pkey -noout -in key") == (0, 1)
        assert openssl.prompts("ward", "pkey -noout -in key") == (1, 1)
    if kind == "recent":  # it looks for a public key first, and needs no passphrase for that
        assert openssl.prompts("word", "pkey -pubin -noout -in key") == (0, 1)
    Path("both").write_text(Path("key").read_text() + Path("certificate").read_text())
    assert openssl.prompts("word", "x509 -noout -in both") == (0, 0)
    Path("passphrase").write_bytes(b"word\r\n")
    openssl.refuses("Could not", OPEN, "key")


@each_release
def test_a_passphrase_that_could_not_be_entered_again_is_not_set(kind, secret):
    openssl = programs.openssl(kind)
    cases = [
        ("is empty", b""),
        ("is empty", b"\xef\xbb\xbf\r"),
        ("is not UTF-8", b"s\xe9same"),
        ("is not UTF-8", b"\xff\xfew"),
        ("is not UTF-8", b"\xed\xa0\x80"),
        ("is not UTF-8", b"\xc0\xaf"),
        ("holds a line break", b"two\rlines"),
        ("holds a line break", b"word\n"),
        ("is over 1,023 bytes", 1024 * b"a"),
        ("is over 1,023 bytes", 5000 * b"a"),
    ]
    for cause, passphrase in cases:
        openssl.refuses(cause, "pkey -in clear -aes128 -out key -passout", b"pass:" + passphrase)
        assert not Path("key").exists() or Path("key").read_bytes() == b""
    generate = "genpkey -algorithm mayo-r3-1 -aes128 -out key -pass"
    openssl.refuses("is not UTF-8", generate, b"pass:s\xe9same")
    openssl.refuses("is over 1,023 bytes", generate, "pass:" + 2000 * "a")
    openssl(generate, "pass:" + 1023 * "a")
    assert cruet.read_secret_key("key", passphrase=1023 * "a").algorithm == secret.algorithm
