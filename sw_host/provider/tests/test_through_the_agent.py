"""Sealed keys and slots in OpenSSL."""

import os
import pty
import termios
import time
from pathlib import Path

import pytest

import cruet
from sw_host.provider.tests import programs
from sw_host.provider.tests.chains import check_in_bouncy_castle, check_in_openssl, issue_chain
from sw_host.provider.tests.mock_agent import mock_agent
from sw_host.tests.agent import services
from sw_host.tests.sealed.samples import OTHER_SECRET, SECRET

ALG = "mayo-r3-2"
SIGN = "pkeyutl -sign -rawin -in message -out signature -inkey"


@pytest.fixture(scope="module")
def _agent():
    with services.board("--press", "always") as board, services.agent(board.address) as agent:
        yield agent


@pytest.fixture
def device(_agent, _empty_folder, monkeypatch):
    monkeypatch.setenv("CRUET_AGENT", _agent.address)
    with cruet.open_device("agent") as opened:
        opened.zeroize()
        yield opened


@pytest.fixture
def pair(cpu):
    return cpu.keygen(ALG)


def seal(pair, secret=SECRET, **terms):
    Path("sealed.key").write_bytes(cruet.encode_sealed_key(secret.seal(pair.secret, **terms)))


def assert_signed_by(pair):
    signature, message = Path("signature").read_bytes(), Path("message").read_bytes()
    assert cruet.open_device("cpu").verify(pair.public, message, signature)


def test_a_slot(openssl, device, pair):
    device.load_slot(pair.secret, 3)
    openssl(SIGN, "cruet:slot=3")
    assert_signed_by(pair)
    assert openssl("pkey -pubin -in cruet:slot=3").encode() == cruet.encode_key(pair.public)
    openssl.refuses("does not leave the coprocessor", "pkey -in cruet:slot=3")
    openssl.refuses("holds no key", SIGN, "cruet:slot=0")
    for uri in [
        "cruet:",
        "cruet:slot=",
        "cruet:slot=-1",
        "cruet:slot=3;x",
        "cruet:slot=99999999999",
    ]:
        openssl.refuses("write a slot as", SIGN, uri)


def test_a_sealed_key(openssl, device, pair):
    seal(pair)
    openssl(SIGN, "sealed.key")
    assert_signed_by(pair)
    seal(pair, OTHER_SECRET)
    openssl.refuses("sealed by another device", SIGN, "sealed.key")


def test_with_no_agent(openssl, pair, monkeypatch):
    seal(pair)
    with services.short_folder() as folder:
        monkeypatch.setenv("CRUET_AGENT", str(folder / "none"))
        openssl.refuses("is `cruet agent` running?", SIGN, "sealed.key")
    monkeypatch.setenv("CRUET_AGENT", "x" * 200)
    openssl.refuses("too long", SIGN, "cruet:slot=0")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"", "it hung up"),
        (b"HTTP/1.1 400", "not an agent"),
        (b"\0\0\0\7\1a\xff\xff\xff\xffb" + services.frame(status="ok"), "not valid"),
        (services.frame(status="ok", signature=bytes(239)), "not valid"),
    ],
    ids=["nothing", "junk", "no signature", "a wrong signature"],
)
def test_a_bad_answer_gives_no_signature(pair, monkeypatch, answer, cause):
    seal(pair)
    with mock_agent(monkeypatch, lambda *_: answer, hang_up=True):
        programs.openssl("sanitized").refuses(cause, SIGN, "sealed.key")
    assert not Path("signature").exists() or Path("signature").read_bytes() == b""


@pytest.mark.parametrize("kind", ["system", "recent"])
def test_the_pin_comes_through_openssls_prompt(device, pair, kind):
    seal(pair, pin="s\xe9same", touch=True)
    command = programs.openssl(kind).command(SIGN, "sealed.key")
    process, terminal = pty.fork()
    if not process:
        os.execv(command[0], command)
    with os.fdopen(terminal, "r+b", buffering=0) as screen:
        shown = b""
        while not shown.endswith(b":"):
            shown += screen.read(1)
        assert b"PIN" in shown
        while termios.tcgetattr(terminal)[3] & termios.ECHO:
            time.sleep(0.01)
        screen.write("se\u0301same\n".encode())  # as a Mac would spell it
        while b"button" not in shown:
            shown += screen.read(100)
        assert os.waitpid(process, 0)[1] == 0
    assert b"same" not in shown
    assert_signed_by(pair)


def test_one_pin_file_serves_cruet_and_openssl(device, pair):
    """This PIN has 64 bytes in normal form, and 96 as the file spells it."""
    Path("pin").write_bytes(("\ufeff" + 32 * "e\u0301" + "\r\n").encode())
    cruet.write_keys(pair, "clear")
    sealing = ["key", "seal", "clear.key", "--pin-file", "pin", "--out", "sealed.key"]
    assert services.cruet(*sealing, "--device", "agent").returncode == 0
    programs.openssl("sanitized")(SIGN, "sealed.key", "-passin", "file:pin")
    assert_signed_by(pair)


def test_only_the_pin_itself_reaches_the_agent(openssl, monkeypatch, cpu, pair):
    def answer(_, message):
        return services.frame(status="ok", signature=cpu.sign(pair.secret, message))

    seal(pair, pin="1234")
    sound = ["1234", "1234\n", "1234\r\n", "1234\rmore\r", "\ufeff1234\r\nmore"]
    unsound = [
        ("is not UTF-8", "\ufeff1234\r\n".encode("utf-16-le")),
        ("is not UTF-8", "\ufeff1234\r\n".encode("utf-16-be")),
        ("is not UTF-8", "s\xe9same\n".encode("latin-1")),
        ("Error reading password", "1234\r\n".encode("utf-16-be")),
        ("is empty", "\ufeff\r\n".encode()),
        ("is over 64 bytes", 65 * b"1"),
    ]
    with mock_agent(monkeypatch, answer) as requests:
        for text in sound:
            Path("pin").write_bytes(text.encode())
            openssl(SIGN, "sealed.key", "-passin", "file:pin")
        for cause, data in unsound:
            Path("pin").write_bytes(data)
            openssl.refuses(cause, SIGN, "sealed.key", "-passin", "file:pin")
    assert [head.get("pin") for head, _ in requests] == [b"1234"] * len(sound)


def test_threads_forks_and_a_wrong_pin_under_the_sanitizers(device, pair):
    folder = programs.sanitized_build()
    variables = os.environ | {"OPENSSL_MODULES": str(folder)}
    device.load_slot(pair.secret, 0)
    programs.run(folder / "api", "cruet:slot=0", env=variables)
    seal(pair, pin="1234")
    programs.run(folder / "api", "sealed.key", "wrong", env=variables)


def share(case, key, pin=""):
    folder = programs.sanitized_build()
    variables = os.environ | {"OPENSSL_MODULES": str(folder)}
    programs.run(folder / "sharing", case, key, pin, env=variables, timeout=services.PATIENCE)


SHARING = [
    "threads",
    "nesting",
    "fork-within-a-short-message",
    "fork-within-a-long-message",
    "fork-during-a-turn",
    "reused-process-id",
    "reused-descriptor",
    "cleared-environment",
]


@pytest.mark.parametrize("case", SHARING)
def test_sharing_a_key(device, pair, case):
    device.load_slot(pair.secret, 0)
    share(case, "cruet:slot=0")


def test_a_sealed_key_in_a_worker_with_no_environment(device, pair):
    seal(pair)
    share("cleared-environment", "sealed.key")


def test_threads_and_copies_try_a_wrong_pin_once(monkeypatch, pair):
    seal(pair, pin="1234")
    with mock_agent(
        monkeypatch, lambda *_: services.frame(status="pin", error="wrong")
    ) as requests:
        share("wrong-pin", "sealed.key", "4321")
    assert [head.get("pin") for head, _ in requests] == [b"4321"]


def test_a_reply_that_nobody_asked_for_is_never_taken(monkeypatch, cpu, pair):
    def answer_twice(_, message):
        return 2 * services.frame(status="ok", signature=cpu.sign(pair.secret, message))

    seal(pair)
    with mock_agent(monkeypatch, answer_twice) as requests:
        share("one-after-another", "sealed.key")
    assert len({message for _, message in requests}) == len(requests) == 3


@pytest.mark.slow
def test_a_chain_signed_on_the_soc_verifies_in_bouncy_castle(monkeypatch, cpu):
    """The root's key is made on the device and sealed. The next is in a slot."""
    with (
        services.board(kind="sim") as board,
        services.agent(board.address) as agent,
        cruet.open_device(f"agent:{agent.address}") as device,
    ):
        monkeypatch.setenv("CRUET_AGENT", agent.address)
        monkeypatch.setenv("CRUET_LAYOUT", "bouncy-castle")
        Path("root.key").write_bytes(cruet.encode_sealed_key(device.keygen_sealed("mayo-r2-1")))
        device.keygen_slot("mayo-r2-2", 0)
        cruet.write_keys(cpu.keygen("uov-r2-Ip-pkc-skc"), "leaf")
        openssl = programs.openssl("system")
        chain = issue_chain(openssl, ["root.key", "cruet:slot=0", "leaf.key"])
    check_in_bouncy_castle(chain)
    check_in_openssl(openssl, chain)
