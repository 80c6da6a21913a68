"""OpenSSL's commands, with key files."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import cruet
from sim import vectors
from sw_host.provider.tests import programs

WITH_OID = [each.name for each in cruet.list_algorithms() if each.oid]
MAYO = [name for name in WITH_OID if name.startswith("mayo")]


def sign_and_certify(openssl, cpu, alg):
    message = Path("message").read_bytes()
    openssl(f"genpkey -algorithm {alg} -out ca.key")
    openssl("pkey -in ca.key -pubout -out ca.pub")
    secret = cruet.read_secret_key("ca.key")
    assert secret.algorithm.name == alg
    assert cruet.read_public_key("ca.pub").data == secret.public.data

    openssl("pkeyutl -sign -rawin -inkey ca.key -in message -out signature")
    assert cpu.verify(secret.public, message, Path("signature").read_bytes())
    Path("signature").write_bytes(cpu.sign(secret, message))
    verify = "pkeyutl -verify -rawin -pubin -inkey ca.pub -sigfile signature -in"
    openssl(verify, "message")
    openssl.refuses("Verification Failure", verify, "ca.pub")

    openssl("req -x509 -key ca.key -subj /CN=root -out ca.pem")
    openssl(f"req -newkey {alg} -noenc -keyout leaf.key -subj /CN=leaf -out leaf.csr")
    openssl("x509 -req -in leaf.csr -CA ca.pem -CAkey ca.key -outform DER -out leaf.der")
    openssl("verify -check_ss_sig -CAfile ca.pem leaf.der")
    Path("forged.der").write_bytes(Path("leaf.der").read_bytes().replace(b"leaf", b"loaf", 1))
    openssl.refuses("certificate signature failure", "verify -CAfile ca.pem forged.der")


@pytest.mark.parametrize(
    "alg",
    [
        pytest.param(name, marks=[pytest.mark.slow] * name.endswith(("III-classic", "V-classic")))
        for name in WITH_OID
    ],
)
def test_every_instance_on_the_systems_openssl(cpu, alg):
    sign_and_certify(programs.openssl("system"), cpu, alg)


@pytest.mark.parametrize("kind", ["recent", "sanitized"])
@pytest.mark.parametrize("alg", ["mayo-r3-1", "uov-r2-Ip-pkc-skc"])
def test_each_scheme_on_other_builds(cpu, kind, alg):
    sign_and_certify(programs.openssl(kind), cpu, alg)


@pytest.mark.parametrize("alg", ["mayo-r3-2", "uov-r3-III-pkc-skc", "uov-r2-III-pkc-skc"])
def test_known_signatures_verify(cpu, alg):
    """Both rounds of III have public keys of one length, so the signature settles the round."""
    case = vectors.cases(alg)[0]
    Path("key.der").write_bytes(cruet.encode_key(cpu.keygen(alg, seed=case.seed).public, "der"))
    Path("message").write_bytes(case.message)
    Path("signature").write_bytes(case.signature)
    openssl = programs.openssl("system")
    verify = "pkeyutl -verify -rawin -pubin -inkey key.der -in message -sigfile signature"
    openssl(verify)
    for length in (200, 209, 1):
        Path("signature").write_bytes(case.signature[:-1].ljust(length, b"?")[:length])
        openssl.refuses("Verification Failure", verify)


def test_every_instance_is_listed(openssl):
    listed = openssl("list -signature-algorithms").replace(",", " ").split()
    assert set(WITH_OID) <= set(listed)


def test_a_digest_is_refused(openssl):
    openssl("genpkey -algorithm mayo-r3-1 -out key")
    openssl.refuses("name no digest", "dgst -sha256 -sign key -out signature message")


def test_other_algorithms_work_as_before(openssl):
    openssl("req -x509 -newkey ed25519 -passout pass:word -keyout key -subj /CN=a -out a.pem")
    openssl("pkey -in key -passin pass:word -outform DER -out key.der")
    assert "ED25519" in openssl("pkey -in key.der -noout -text")
    openssl("verify -check_ss_sig -CAfile a.pem a.pem")


@pytest.mark.parametrize("alg", MAYO)
def test_tls_1_3_with_both_sides_authenticated(alg):
    shake_hands(programs.openssl("recent"), alg)


def shake_hands(openssl, alg):
    openssl(f"req -x509 -newkey {alg} -noenc -keyout key -subj /CN=localhost -out own.pem")
    options = "-tls1_3 -cert own.pem -key key -CAfile own.pem -verify_return_error -auth_level 2"
    serve = openssl.command(f"s_server -accept 127.0.0.1:0 -naccept 1 -www -Verify 1 {options}")
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL) as server:
        try:
            address = next(line for line in server.stdout if b"ACCEPT" in line).split()[1].decode()
            connect = openssl.command(f"s_client -connect {address} -ign_eof {options}")
            client = subprocess.run(connect, input=b"GET /\n", capture_output=True, timeout=120)
        finally:
            server.kill()
    assert client.returncode == 0, client.stderr
    ours, _, servers_page = client.stdout.decode().partition("HTTP/1.0 200 ok")
    assert re.search(f"Peer signature type: ({alg}|ourKey)", ours)
    assert "Verification: OK" in ours
    assert "Client certificate" in servers_page


@pytest.mark.parametrize(("alg", "level"), [("mayo-r3-1", 3), ("mayo-r3-2", 2), ("mayo-r2-2", 2)])
def test_a_set_below_its_level_is_rated_lower(alg, level):
    openssl = programs.openssl("recent")
    openssl(f"req -x509 -newkey {alg} -noenc -keyout key -subj /CN=a -out a.pem")
    openssl(f"verify -auth_level {level} -CAfile a.pem a.pem")
    openssl.refuses("too weak", f"verify -auth_level {level + 1} -CAfile a.pem a.pem")


def configure(monkeypatch, openssl, names):
    """The provider is loaded by a configuration file, after that has named some OIDs."""
    Path("named.cnf").write_text(
        "openssl_conf = init\nconfig_diagnostics = 1\nextensions = none\n[none]\n"
        "[req]\ndistinguished_name = none\nx509_extensions = ca\n[ca]\nbasicConstraints = CA:true\n"
        "[init]\noid_section = oids\nproviders = providers\n"
        f"[oids]\n{names}\n[providers]\ndefault = default_provider\ncruet = cruet_provider\n"
        "[default_provider]\nactivate = 1\n"
        f"[cruet_provider]\nmodule = {openssl.modules}/cruet.so\nactivate = 1\n"
    )
    monkeypatch.setenv("OPENSSL_CONF", "named.cnf")


@pytest.mark.parametrize("kind", ["sanitized", "3.2", "recent", "4.0"])
@pytest.mark.parametrize(
    ("alg", "long_name"),
    [("mayo-r3-1", ""), ("uov-r3-Ip-pkc-skc", f"Our {'very ' * 12}long name, ")],
    ids=["one name", "two names"],
)
def test_an_oid_that_the_configuration_has_named(monkeypatch, cpu, kind, alg, long_name):
    openssl = programs.openssl(kind)
    configure(monkeypatch, openssl, f"ourKey = {long_name}{cruet.find_algorithm(alg).oid}")
    sign_and_certify(openssl, cpu, alg)
    if kind != "sanitized":
        openssl("cms -sign -md sha512 -signer ca.pem -inkey ca.key -in message -out signed")
        assert "vinegar" in openssl("cms -verify -CAfile ca.pem -in signed")
        shake_hands(openssl, "mayo-r3-1")


@pytest.mark.parametrize(
    ("cause", "line"),
    [
        ("cannot be called 'a: b'", "ours = a: b, 1.3.9999.8.1.5"),
        ("cannot be called 'uov-r2-Ip-pkc-skc'", "uov-r2-Ip-pkc-skc = 1.3.9999.9.10.1"),
        ("mayo-r3-1 is already another OID's name", "mayo-r3-1 = 1.2.3.4.5"),
    ],
)
def test_a_name_that_cannot_work_is_named(monkeypatch, cause, line):
    openssl = programs.openssl("recent")
    configure(monkeypatch, openssl, line)
    openssl.refuses(cause, "list -providers")


@pytest.mark.parametrize("kind", ["3.2", "recent", "4.0"])
def test_speed_knows_every_name(kind):
    """It stops at the first name that it does not know, before it measures anything."""
    programs.openssl(kind).refuses("Unknown algorithm the-last", "speed", *WITH_OID, "the-last")


def test_speed_runs_the_default_algorithm():
    default = cruet.find_algorithm().name
    assert default in programs.openssl("recent")("speed -seconds 1", default).splitlines()[-1]


def test_cmake_installs_where_openssl_looks(tmp_path):
    programs.run("cmake", "--install", programs.release_build(), env=os.environ | {"DESTDIR": "."})
    system = shutil.which("openssl")
    modules = tmp_path / programs.run(system, "info", "-modulesdir").strip().lstrip("/")
    assert [path for path in tmp_path.glob("*/**/*") if path.is_file()] == [modules / "cruet.so"]
    listed = programs.run(
        system, "list", "-providers", "-provider-path", modules, "-provider", "cruet"
    )
    assert "Cruet: UOV and MAYO" in listed


def test_a_module_refuses_an_openssl_of_another_major_version():
    """It would bring a second libcrypto into the process, which then crashes as it ends."""
    mismatched = replace(programs.openssl("4.0"), modules=programs.release_build())
    mismatched.refuses("build it again", "genpkey -algorithm mayo-r3-1")


def test_the_module_exports_one_name():
    symbols = programs.run("nm", "-D", "--defined-only", programs.release_build() / "cruet.so")
    assert [line.split()[-1] for line in symbols.splitlines()] == ["OSSL_provider_init"]
