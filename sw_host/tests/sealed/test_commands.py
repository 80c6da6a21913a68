"""Sealed keys from the command line, with `cruet sim` as the board."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import cruet
from cruet import paths
from sw_host.tests.keys import pair_for
from sw_host.tests.links import TINY

CRUET = [sys.executable, "-m", "cruet"]


@contextmanager
def served(options, stdin=subprocess.DEVNULL):
    """Yields the server, whose `device` holds the options that reach it."""
    command = [*CRUET, "sim", *options.split()]
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.address = server.stdout.readline().strip()
            assert server.address
            server.device = f"--device {server.address} --timeout 120"
            yield server
        finally:
            server.terminate()


@pytest.fixture
def secret(run):
    run("provision --out board.secret")
    Path("pin").write_text("1234\n")
    Path("other-pin").write_text("4321\r\n")
    return cruet.read_device_secret("board.secret")


@pytest.fixture
def sealed(run, secret):
    """plain.key, and k.key, which is that key under a PIN."""
    run(f"keygen --out plain --alg {TINY}")
    assert run("key seal plain.key --out k.key --secret board.secret --pin-file pin").status == 0


def test_a_key_outlives_power_cycles_and_simulators(run, secret):
    options = "--secret board.secret --press always"
    with served(f"{options} --device rtl") as board:
        assert run(f"info --json {board.device}").objects[0]["secret_id"] == secret.id
        made = run(f"keygen --sealed --pin-file pin --touch --out k --alg {TINY} {board.device}")
        assert (made.status, "takes a PIN" in made.err) == (0, True)
        assert "short enough to guess" in made.err
        assert "Back up k.key" in made.err
    assert "BEGIN CRUET SEALED KEY" in Path("k.key").read_text()
    assert Path("k.key").stat().st_mode & 0o777 == 0o600

    Path("long").write_bytes(bytes(20_000))
    with served(options) as board:
        signed = run(f"sign message long --key k.key --pin-file pin --check {board.device}")
        assert (signed.status, signed.err.count("waiting for a press")) == (0, 2), signed.err
    assert run("verify message long --pub k.pub").status == 0


def test_a_wrong_pin_is_tried_once_and_no_press_times_out(run, sealed):
    run("key seal plain.key --out touch.key --secret board.secret --touch")
    with served("--secret board.secret --press never --device rtl") as board:
        wrong = run(f"sign message pin --key k.key --pin-file other-pin {board.device}")
        assert (wrong.status, wrong.err.count("PIN is wrong")) == (2, 1)
        idle = run(f"sign message --key touch.key --device {board.address} --timeout 4")
        assert (idle.status, "nobody pressed" in idle.err) == (3, True), idle.err
    assert not list(Path().glob("*.sig"))


def test_enter_is_the_button(run, sealed):
    run("key seal plain.key --out touch.key --secret board.secret --touch")
    with served("--secret board.secret", stdin=subprocess.PIPE) as board:
        command = [*CRUET, *f"sign message pin --key touch.key {board.device}".split()]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as signer:
            presses = 0
            for line in signer.stderr:
                if "waiting for a press" in line:
                    presses += 1
                    print(file=board.stdin, flush=True)
        assert (signer.returncode, presses) == (0, 2)
    assert run("verify message pin --pub plain.pub").status == 0


def test_sealing_on_the_device_and_off_it_give_one_file(run, sealed):
    with served("--secret board.secret --device rtl") as board:
        assert run(f"key seal plain.key --out d.key --pin-file pin {board.device}").status == 0
    assert Path("d.key").read_bytes() == Path("k.key").read_bytes()


def test_recovery_and_a_new_pin(run, sealed):
    offline = "--secret board.secret --pin-file"
    renewed = run(f"key seal k.key --out new.key --old-pin-file pin {offline} other-pin")
    assert (renewed.status, "PIN, no touch" in renewed.err) == (0, True)
    run(f"key unseal new.key --out back.key {offline} pin").assert_fails(2, "PIN is wrong")
    assert run(f"key unseal new.key --out back.key {offline} other-pin").status == 0
    assert Path("back.key").read_bytes() == Path("plain.key").read_bytes()
    assert Path("back.key").stat().st_mode & 0o777 == 0o600
    assert run(f"key unseal k.key --out e.key {offline} pin --passphrase-file message").status == 0
    recovered = cruet.read_secret_key("e.key", passphrase="oil and vinegar")
    assert recovered == cruet.read_secret_key("plain.key")


@pytest.mark.parametrize(
    ("options", "pin", "touch"),
    [
        ("", "1234", True),
        ("--pin-file other-pin", "4321", True),
        ("--no-touch", "1234", False),
        ("--no-pin", None, True),
        ("--no-pin --no-touch", None, False),
    ],
)
def test_sealing_again_keeps_every_policy_that_is_not_dropped(run, secret, options, pin, touch):
    plain = pair_for(TINY).secret
    cruet.write_keys(secret.seal(plain, pin="1234", touch=True), "k")
    line = "key seal k.key --out new --secret board.secret --old-pin-file pin"
    assert run(f"{line} {options}").status == 0
    key = cruet.read_sealed_key("new")
    assert (key.needs_pin, key.needs_touch) == (pin is not None, touch)
    assert secret.unseal(key.with_pin(pin)) == plain


def test_python_keeps_a_policy_too(secret):
    key = secret.seal(pair_for(TINY).secret, pin="1234", touch=True)
    assert secret.seal(key) == key
    assert secret.seal(key, pin="4321").needs_touch
    assert not secret.seal(key, touch=False).needs_touch
    assert not secret.seal(key, keep_pin=False).needs_pin


@pytest.mark.parametrize(("pin", "is_short"), [("\xe9" * 11, True), ("oil, vinegar", False)])
def test_a_new_pin_that_can_be_guessed_is_called_so(run, sealed, pin, is_short):
    Path("new-pin").write_text(pin)
    sealing = run("key seal plain.key --out n.key --secret board.secret --pin-file new-pin")
    assert (sealing.status, "short enough to guess" in sealing.err) == (0, is_short)


@pytest.mark.parametrize("pin", ["1234\n", "12\r34", "\ufeff1234"])
def test_a_pin_that_no_file_could_give_is_not_set(secret, pin):
    with pytest.raises(cruet.PinError, match="could not be entered again"):
        secret.seal(pair_for(TINY).secret, pin=pin)


def test_sealing_in_place_does_not_say_that_the_old_file_works(run, sealed):
    line = "key seal plain.key --secret board.secret --force --out"
    assert "the old file still works" in run(line, "other.key").err
    assert "replaces the old file" in run(line, "./plain.key").err


def test_refusals(run, sealed):
    run("provision --out other.secret")
    offline = "--secret board.secret --pin-file pin"
    cases = {
        "keygen --sealed --pin --out n": "cpu has no device secret",
        "keygen --sealed --pin --out n --device rtl": "rtl has no device secret",
        "sign message --key k.key": "cpu has no device secret",
        "key seal plain.key --out n.key --pin": "cpu has no device secret",
        "keygen --touch --out n": "add --sealed",
        "keygen --pin-file pin --out n": "add --sealed",
        "keygen --sealed --slot 0 --out n": "choose one",
        "keygen --sealed --seed 00 --out n": "device chooses",
        "keygen --sealed --encrypt --out n": "no passphrase",
        "keygen --sealed --format raw --out n": "always PEM",
        "slot load --key k.key": "sealed key",
        f"key seal slot:0 --out n.key {offline}": "never leaves",
        f"key seal plain.pub --out n.key {offline}": "public key",
        f"key seal k.key --out n.key --no-pin {offline}": "choose one",
        "key seal k.key --out n.key --touch --no-touch": "choose one",
        "key seal k.key --out n.key": "needs --secret",
        f"key seal plain.key --out k.key {offline}": "--force",
        f"key unseal k.key --out plain.key {offline}": "--force",
        f"key unseal k.key --out other.secret --force {offline}": "device secret",
        f"key unseal plain.key --out n.key {offline}": "not a CRUET SEALED KEY",
        "key unseal k.key --out n.key --secret other.secret": "another device",
        "key unseal k.key --out n.key --secret k.key": "not a CRUET DEVICE SECRET",
        "sim --secret board.secret --waveform w.fst": "would hold the device secret",
        "sim --secret missing": "cannot read",
    }
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for line, cause in cases.items():
        run(line).assert_fails(2, cause)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_secret_that_others_can_read_draws_a_warning(run, sealed):
    Path("board.secret").chmod(0o644)
    assert "chmod 600" in run("key seal plain.key --out n.key --secret board.secret").err


def test_reading_enter_does_not_stop_a_background_job(run, secret):
    near, far = os.openpty()
    script = '(echo $BASHPID; exec "$@" sim --secret board.secret --device rtl) & wait'
    command = ["setsid", "--ctty", "bash", "-mc", script, "-", *CRUET]
    with subprocess.Popen(command, stdin=far, stderr=far, stdout=subprocess.PIPE) as shell:
        job = int(shell.stdout.readline())
        try:
            address = shell.stdout.readline().decode().strip()
            assert run("info --timeout 120 --device", address).status == 0
        finally:
            os.kill(job, signal.SIGKILL)
    os.close(near)
    os.close(far)


@pytest.mark.parametrize("kind", ["sim", "rtl"])
def test_a_simulator_keeps_the_secret_out_of_files_arguments_and_caches(run, secret, kind):
    words = (secret.data[at : at + 4][::-1].hex() for at in range(0, 32, 4))
    forms = [secret.data, secret.data.hex().encode(), *(f"32'h{word}".encode() for word in words)]
    forms.append(Path("board.secret").read_bytes().splitlines()[2])
    with served(f"--secret board.secret --device {kind}") as board:
        assert run(f"keygen --sealed --out k --alg {TINY} {board.device}").status == 0
        hashes = {
            run(f"info --json {device}").objects[0]["firmware_hash"]
            for device in (board.device, "--device rtl")
        }
        children = Path(f"/proc/{board.pid}/task/{board.pid}/children").read_text().split()
        files = [
            Path(f"/proc/{pid}/{name}")
            for pid in (board.pid, *children)
            for name in ("cmdline", "environ")
        ]
        files += Path().iterdir()
        for built in ("models/*-z7020", f"simulators/*-z7020-{kind}", "firmware/z7020-*"):
            assert any(paths.BUILD.glob(built))
            files += paths.BUILD.glob(f"{built}/*")
        contents = ((file, file.read_bytes()) for file in files if file.is_file())
        holders = [file.name for file, data in contents if any(form in data for form in forms)]
    assert (holders, len(hashes), len(children)) == (["board.secret"], 1, 1)
