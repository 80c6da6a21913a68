"""A pair of keys is replaced whole or not at all, and no new key is thrown away."""

import itertools
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import cruet
from cruet.io import files
from cruet.link.frames import take_frame
from cruet.link.protocol import Command
from sw_host.tests.links import TINY, connect

ALG = "mayo-r3-1"


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def is_matched(name="k"):
    return cruet.read_secret_key(f"{name}.key").public == cruet.read_public_key(f"{name}.pub")


def interfere(monkeypatch, step, action):
    """Do `action` just before, or just after, one of the calls that rename or link a file."""
    steps = itertools.count()

    def wrap(function):
        def wrapped(*arguments, **named):
            if next(steps) == step:
                action()
            function(*arguments, **named)
            if next(steps) == step:
                action()

        return wrapped

    for name in ("replace", "rename", "link"):
        monkeypatch.setattr(os, name, wrap(getattr(os, name)))


def throw(error):
    raise error


@pytest.mark.parametrize("existing", [True, False])
@pytest.mark.parametrize(
    "action",
    [
        lambda: throw(KeyboardInterrupt),
        lambda: throw(OSError(5, "Input/output error")),
        lambda: signal.raise_signal(signal.SIGINT),
    ],
    ids=["exception", "disk", "signal"],
)
def test_an_interrupted_keygen_leaves_one_whole_pair(run, monkeypatch, action, existing):
    statuses = set()
    for step in range(10):
        for path in Path().glob("k.*"):
            path.unlink()
        if existing:
            run(f"keygen --out k --alg {ALG}")
        before = contents()
        with monkeypatch.context() as patch:
            interfere(patch, step, action)
            statuses.add(run(f"keygen --out k --alg {ALG} --force").status)
        if contents() != before:
            assert contents().keys() == {"message", "k.key", "k.pub"}
            assert is_matched()
    assert len(statuses) == 2


def test_a_power_cut_leaves_no_mismatch_and_loses_no_key(run, monkeypatch):
    for step in range(8):
        run(f"keygen --out k --alg {ALG} --force")
        old, seen = Path("k.key").read_bytes(), {}
        with monkeypatch.context() as patch:
            interfere(patch, step, lambda seen=seen: seen.update(contents()))
            run(f"keygen --out k --alg {ALG} --force")
        assert old in seen.values()
        public = cruet.decode_secret_key(seen["k.key"]).public
        assert "k.pub" not in seen or cruet.decode_public_key(seen["k.pub"]) == public


def test_a_signal_to_end_waits_for_the_whole_pair(run):
    run(f"keygen --out k --alg {ALG}")
    script = (
        "import os, signal, cruet.cli; replace = os.replace\n"
        "os.replace = lambda *names: [replace(*names), signal.raise_signal(signal.SIGTERM)]\n"
        "cruet.cli.main()"
    )
    command = [sys.executable, "-c", script, "keygen", "--out", "k", "--alg", ALG, "--force"]
    assert subprocess.call(command) == -signal.SIGTERM
    assert contents().keys() == {"message", "k.key", "k.pub"}
    assert is_matched()


def test_a_file_may_vanish_while_it_is_inspected(run, monkeypatch):
    run(f"keygen --out k --alg {ALG}")
    inspect = files.holds_device_secret
    monkeypatch.setattr(files, "holds_device_secret", lambda path: path.unlink() or inspect(path))
    cruet.write_keys(cruet.open_device("cpu").keygen(ALG), "k", force=True)
    assert is_matched()


def test_writers_of_one_pair_take_turns(run):
    script = (
        "import os, sys, time, cruet; replace = os.replace\n"
        "os.replace = lambda *names: [replace(*names), time.sleep(os.urandom(1)[0] / 50_000)]\n"
        "for _ in sys.stdin:\n"
        f"    cruet.write_keys(cruet.open_device('cpu').keygen('{ALG}'), 'k', force=True)\n"
        "    print(flush=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with ExitStack() as stack:
        command = [sys.executable, "-c", script]
        writers = [stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(3)]
        for _ in range(40):
            for writer in writers:
                writer.stdin.write(b"\n")
            assert all(writer.stdout.readline() for writer in writers)
            assert contents().keys() == {"message", "k.key", "k.pub"}
            assert is_matched()


@pytest.mark.parametrize("comes_back", [True, False])
@pytest.mark.parametrize("arrives", [True, False])
def test_a_link_that_is_cut_while_a_slot_is_stored(run, tap, monkeypatch, arrives, comes_back):
    run(f"keygen --out k --alg {TINY}")
    old = connect(tap).load_slot(cruet.read_secret_key("k.key"), 0)
    before, write = contents(), tap.write

    def cut_at_the_store(data):
        if take_frame(bytearray(data)).code != Command.SLOT_STORE:
            return write(data)
        write(data * arrives)
        tap.plugged_in = comes_back
        raise cruet.LinkError("unplugged")

    with monkeypatch.context() as patch:
        patch.setattr("cruet.cli.options.open_device", lambda *_, **__: connect(tap))
        patch.setattr(tap, "write", cut_at_the_store)
        outcome = run(f"keygen --out k --alg {TINY} --slot 0 --force")
    tap.plugged_in = True
    (slot,), after = connect(tap).slots(), contents()
    assert (slot == old, outcome.status) == (not arrives, 0 if arrives and comes_back else 3)
    if comes_back:
        assert after == before if not arrives else after.keys() == {"message", "k.pub"}
    else:
        assert (after["k.key.old"], after["k.pub.old"]) == (before["k.key"], before["k.pub"])
        assert "k.pub.old" in outcome.err
    is_its_key = cruet.read_public_key("k.pub").fingerprint == slot.fingerprint
    assert is_its_key == (arrives or comes_back)


@pytest.fixture
def in_slot(run, rtl, monkeypatch):
    """Every command uses one device, whose slot 0 and the files k.key and k.pub hold one key."""
    run(f"keygen --out k --alg {TINY}")
    slot = rtl.load_slot(cruet.read_secret_key("k.key"), 0)
    with monkeypatch.context() as patch:
        patch.setattr("cruet.cli.options.open_device", lambda *_, **__: rtl)
        patch.setattr(rtl, "close", lambda: None)
        yield slot, f"keygen --out k --alg {TINY} --slot 0 --force"


def test_a_slot_keeps_its_key_unless_the_new_public_key_is_saved(run, rtl, in_slot, monkeypatch):
    slot, keygen = in_slot
    before = contents()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: throw(OSError(28, "No space left on device")))
        assert run(keygen).status == 2
    assert (rtl.slots(), contents()) == ([slot], before)

    # The device refuses a seed that another slot holds under another algorithm.
    other, _ = rtl.keygen_slot(f"{slot.algorithm}-aes4", 1, seed=bytes(32))
    assert run(keygen, "--seed", "00" * 32).status == 2
    assert (rtl.slots(), contents()) == ([slot, other], before)


def test_a_key_in_a_slot_leaves_no_stale_secret_key(run, rtl, in_slot):
    slot, keygen = in_slot
    assert run(keygen).status == 0
    assert contents().keys() == {"message", "k.pub"}
    fingerprint = cruet.read_public_key("k.pub").fingerprint
    assert rtl.slot(0).fingerprint == fingerprint != slot.fingerprint
    assert run("key fingerprint slot:0").out.decode() == f"{fingerprint}\n"
    assert run("key public slot:0").out == Path("k.pub").read_bytes()


def test_signing_many_files_again_is_no_more_work_for_each(run, monkeypatch):
    def calls_to_stat(count):
        names = [f"{count}-{number}" for number in range(count)]
        for name in names:
            Path(name).touch()
            Path(f"{name}.sig").write_bytes(b"\xff" * 135)
        calls, real = [], os.stat
        with monkeypatch.context() as patch:
            patch.setattr(os, "stat", lambda *a, **k: calls.append(None) or real(*a, **k))
            assert run("sign --key k.key", *names).status == 0
        return len(calls)

    run("keygen --out k")
    calls_to_stat(1)  # the first run also finds its modules
    assert calls_to_stat(60) <= 4 * calls_to_stat(15)
