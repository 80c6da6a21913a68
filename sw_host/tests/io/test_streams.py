"""The standard streams, as shells and other programs really hand them over."""

import io
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

import cruet
from cruet import cli
from sw_host.tests.keys import pair_for

CRUET = [sys.executable, "-m", "cruet"]


@pytest.fixture(autouse=True)
def _signed(run):
    cruet.write_keys(pair_for("mayo-r3-1"), "k")
    run("sign message --key k.key")


def shell(line):
    command = ["sh", "-c", f'"$@" {line}', "sh", *CRUET]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


class Trickle(io.FileIO):
    """A non-blocking pipe, whose writer sends more only after the reader has found it empty."""

    def __init__(self, data):
        reader, self.writer = os.pipe()
        os.set_blocking(reader, False)
        super().__init__(reader)
        self.pieces = [data[:5], data[5:-5], data[-5:]]

    def readinto(self, buffer):
        count = super().readinto(buffer)
        if count is None and self.pieces:
            os.write(self.writer, self.pieces.pop(0))
            if not self.pieces:
                os.close(self.writer)
        return count


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("sign - --key k.key --out message.sig", "message"),
        ("sign message --key -", "k.key"),
        ("verify - --pub k.pub --sig message.sig", "message"),
        ("verify message --pub k.pub --sig -", "message.sig"),
        ("verify message --pub -", "k.pub"),
    ],
)
def test_a_non_blocking_input_is_read_to_its_end(run, monkeypatch, line, file):
    with io.TextIOWrapper(io.BufferedReader(Trickle(Path(file).read_bytes()))) as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert run(line).status == 0
    assert run("verify message --pub k.pub").status == 0


def test_a_non_blocking_output_is_written_to_its_end():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    line = ["keygen", "--out", "-", "--alg", "uov-r3-Ip-classic", "--format", "der"]
    with (
        subprocess.Popen([*CRUET, *line], stdout=writer) as process,
        os.fdopen(reader, "rb") as pipe,
    ):
        while select.select([], [writer], [], 0)[1] and process.poll() is None:
            select.select([], [], [], 0.01)  # until the pipe is full
        os.close(writer)
        assert cruet.decode_secret_key(pipe.read()).public
    assert process.returncode == 0


@pytest.mark.parametrize("way", ["/dev/stdout >>log", "/dev/fd/3 3>>log", "link >>log"])
def test_a_descriptor_is_written_where_it_stands(run, way):
    Path("log").write_text("first line\n")
    Path("link").symlink_to("/dev/stdout")
    assert shell(f"sign message --key k.key --out {way}").returncode == 0
    first, _, signature = Path("log").read_bytes().partition(b"\n")
    Path("message.sig").write_bytes(signature)
    assert (first, run("verify message --pub k.pub").status) == (b"first line", 0)


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("verify message --pub k.pub >&-", 0),
        ("verify message --pub k.pub <&- >&- 2>&-", 0),
        ("verify message --pub k.pub 2>/dev/full", 0),
        ("verify k.pub --sig message.sig --pub k.pub >&- 2>/dev/full", 1),
        ("verify message --pub k.pub --json >&-", 2),
        ("verify message --pub k.pub --json >/dev/full", 2),
        ("verify - --sig message.sig --pub k.pub <&-", 2),
        ("sign message --key k.key --out - >&-", 2),
    ],
)
def test_status_1_is_only_for_an_invalid_signature(line, status):
    finished = shell(line)
    assert (finished.returncode, "Traceback" in finished.stderr) == (status, False)


def test_a_bug_has_a_status_of_its_own():
    script = "import cruet.cli as cli; cli.run = lambda arguments: 1 / 0; cli.main()"
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (finished.returncode, b"ZeroDivisionError" in finished.stderr) == (cli.EXIT_BUG, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sign message --key k.key --out loop", "symbolic links"),
        ("sign message --key k.key --out loop/x", "symbolic links"),
        ("sign message --key loop", "symbolic links"),
        ("keygen --out loop --force", "symbolic links"),
        ("sign message --key k.key --out " + "x" * 300, "too long"),
        ("sign message --key k.key --timeout nan", "timeout"),
        ("sign message --key k.key --timeout inf", "timeout"),
        ("sign /dev/stdin --key - --out x", "only one input"),
        ("sign message --key k.key --out /dev/stdout --json", "--json"),
    ],
    ids=lambda value: value[:50],
)
def test_an_odd_argument_gets_one_line(run, line, cause):
    for name in ("loop", "loop.key"):
        Path(name).symlink_to(name)
    run(line).assert_fails(2, cause)
