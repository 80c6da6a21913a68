"""Bouncy Castle judges every form of CMS. It has round 2."""

import email
import hashlib
from pathlib import Path

import pytest

import cruet
from sw_host.provider.tests import programs

SIGNERS = {"mayo": "mayo-r2-1", "uov": "uov-r2-Ip-pkc-skc"}
SIGN = "cms -sign -md sha512 -binary -in message -outform DER"
VERIFY = "cms -verify -binary -inform DER -CAfile roots.pem -content"
NO_DIGEST = "never its digest"

WITH_ATTRIBUTES = [
    "",
    "-nodetach",
    "-nodetach -stream",
    "-outform SMIME",
    "-outform SMIME -nodetach -stream",
    "-md sha256",
    "-md sha384 -nodetach",
    "-md sha3-256",
    "-keyid -nosmimecap",
    "-cades",
    "-econtent_type 1.2.840.113549.1.9.16.1.16 -nodetach",
]
WITHOUT_ATTRIBUTES = ["-noattr", "-noattr -nodetach", "-noattr -md sha256"]
STREAMED_WITHOUT_ATTRIBUTES = ["-noattr -nodetach -stream", "-noattr -outform SMIME"]

each_release = pytest.mark.parametrize("kind", ["3.2", "recent", "4.0"])


@pytest.fixture(autouse=True)
def _signers(_empty_folder, monkeypatch):
    monkeypatch.setenv("CRUET_LAYOUT", "bouncy-castle")
    openssl = programs.openssl("system")
    for name, alg in SIGNERS.items():
        openssl(f"genpkey -algorithm {alg} -out {name}.key")
        openssl(f"req -x509 -key {name}.key -subj /CN={name} -out {name}.pem")
    Path("roots.pem").write_text("".join(Path(f"{name}.pem").read_text() for name in SIGNERS))


def by(*names):
    return " ".join(f"-signer {name}.pem -inkey {name}.key" for name in names)


def sign(openssl, options, file):
    openssl(f"{SIGN} {options} -out {file}")
    if "SMIME" in options:
        parts = email.message_from_bytes(Path(file).read_bytes()).walk()
        signature = next(part for part in parts if "pkcs7" in part.get_content_type())
        Path(file).write_bytes(signature.get_payload(decode=True))
    return file


def judge(*files):
    return programs.bouncy_castle("judge", *files, program="Cms").splitlines()


@each_release
def test_every_form_is_valid_in_bouncy_castle(kind):
    openssl = programs.openssl(kind)
    forms = WITH_ATTRIBUTES + WITHOUT_ATTRIBUTES * (kind == "4.0")
    cases = [f"{form} {by(name)}" for form in forms for name in SIGNERS]
    files = [sign(openssl, case, f"{number}.der") for number, case in enumerate(cases)]
    assert dict(zip(cases, judge(*files), strict=True)) == dict.fromkeys(cases, "valid")
    for file in files:
        assert openssl(VERIFY, "message", "-in", file) == Path("message").read_text()
    openssl.refuses("CMS Verification failure", VERIFY, "roots.pem", "-in", files[0])
    Path("message").write_bytes(b"another")
    assert set(judge(*files)) == {"invalid", "other-content"}


@each_release
def test_several_signers_and_a_given_digest(kind):
    openssl = programs.openssl(kind)
    files = [sign(openssl, by("mayo", "uov"), "both.der"), "added.der"]
    sign(openssl, by("mayo"), "first.der")
    resign = "cms -resign -md sha512 -binary -inform DER -in first.der -outform DER"
    openssl(f"{resign} {by('uov')} -out added.der")
    digest = hashlib.sha512(Path("message").read_bytes()).hexdigest()
    given = f"cms -sign -md sha512 -digest {digest} -outform DER {by('mayo', 'uov')} -out"
    openssl(given, "given.der")
    files.append("given.der")
    openssl.refuses("operation unsupported", given, "refused.der", "-noattr")
    if kind == "4.0":
        files.append(sign(openssl, f"-noattr {by('mayo', 'uov')}", "direct.der"))
    assert judge(*files) == ["valid valid"] * len(files)
    for file in files:
        openssl(VERIFY, "message", "-in", file)


@pytest.mark.parametrize("kind", ["system", "3.2", "recent", "4.0"])
def test_a_form_that_passes_only_the_digest_is_refused(kind):
    openssl = programs.openssl(kind)
    for name in SIGNERS:
        for form in WITHOUT_ATTRIBUTES * (kind != "4.0"):
            openssl.refuses(NO_DIGEST, f"{SIGN} {form} {by(name)}")
        for form in STREAMED_WITHOUT_ATTRIBUTES:
            cause = {"4.0": "no content", "system": "error"}.get(kind, NO_DIGEST)
            openssl.refuses(cause, f"{SIGN} {form} {by(name)}")
        for form in ("", "-noattr"):
            openssl.refuses(
                "not supported", f"smime -sign -md sha512 -in message {form} {by(name)}"
            )


def test_a_signature_over_the_digest_verifies_nowhere(cpu):
    """It is a signature of another message: the 64 bytes of that digest."""
    message, secret = Path("message").read_bytes(), cruet.read_secret_key("mayo.key")
    sound = Path(sign(programs.openssl("4.0"), f"-noattr {by('mayo')}", "sound.der")).read_bytes()
    signature = cpu.sign(secret, hashlib.sha512(message).digest())
    Path("forged.der").write_bytes(sound[: -len(signature)] + signature)
    assert judge("sound.der", "forged.der") == ["valid", "invalid"]
    for kind in ("system", "3.2", "recent", "4.0"):
        for verify in (VERIFY, VERIFY.replace("cms", "smime")):
            programs.openssl(kind).refuses("failure", verify, "message", "-in", "forged.der")


@pytest.mark.parametrize("alg", ["MAYO-1", "UOV-IP-PKC-SKC"])
def test_what_bouncy_castle_signs(alg):
    programs.bouncy_castle("make", alg)
    programs.bouncy_castle("sign", alg, program="Cms")
    Path("0.pem").replace("roots.pem")
    for kind in ("3.2", "recent", "4.0"):
        openssl = programs.openssl(kind)
        openssl(VERIFY, "message", "-in", "attributes.der")
        if kind == "4.0":
            openssl(VERIFY, "message", "-in", "direct.der")
        else:
            openssl.refuses(NO_DIGEST, VERIFY, "message", "-in", "direct.der")


@each_release
@pytest.mark.parametrize("alg", ["mayo-r3-1", "uov-r3-Ip-pkc-skc"])
def test_round_3_which_bouncy_castle_lacks(monkeypatch, kind, alg):
    monkeypatch.delenv("CRUET_LAYOUT")
    openssl = programs.openssl(kind)
    openssl(f"req -x509 -newkey {alg} -noenc -keyout roots.key -subj /CN=signer -out roots.pem")
    sign(openssl, by("roots"), "signed.der")
    assert openssl(VERIFY, "message", "-in", "signed.der") == Path("message").read_text()
    openssl.refuses("CMS Verification failure", VERIFY, "roots.key", "-in", "signed.der")
