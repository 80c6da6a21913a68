"""`verify` takes several public keys. No option drops a value without a word."""

import subprocess
import sys
from pathlib import Path

import click
import pytest

from cruet import cli
from cruet.cli.lazy import all_commands
from sw_host.tests.links import TINY

ONE_VALUE = [
    (context.command_path.removeprefix("cruet "), option.opts[0])
    for context in all_commands(click.Context(cli.cruet, info_name="cruet"))
    for option in context.command.params
    if isinstance(option, click.Option) and not (option.is_flag or option.multiple)
]


def test_every_option_of_one_value_is_refused_when_repeated(run):
    assert {("sign", "--pub"), ("slot load", "--key"), ("key seal", "--out")} <= set(ONE_VALUE)
    for verb, option in ONE_VALUE:
        run(f"{verb} {option} 1 {option}=2 --help").assert_fails(2, f"{option} takes one value")


def test_a_repeated_flag_or_a_file_that_is_named_like_an_option_is_no_repeat(run):
    run("keygen --out k")
    Path("--key").touch()
    assert run("sign --json --json --key k.key -- --key").status == 0


@pytest.fixture
def keys(run):
    for name, alg in {"old": TINY, "new": "mayo-r3-1", "stranger": TINY}.items():
        run(f"keygen --out {name} --alg {alg}")
        Path(name).write_text(name)
        run(f"sign {name} --key {name}.key")


@pytest.mark.parametrize("device", ["cpu", "rtl"])
@pytest.mark.parametrize("options", ["--pub old.pub --pub new.pub", "--pub new.pub --pub old.pub"])
def test_a_signature_by_any_of_the_keys_is_valid(run, keys, options, device):
    line = f"verify {options} --device {device}"
    outcome = run(f"{line} --json new absent stranger old")
    told = [(each["file"], each["valid"], each["pub"]) for each in outcome.objects]
    assert told == [("new", True, "new.pub"), ("stranger", False, None), ("old", True, "old.pub")]
    assert (outcome.status, run(f"{line} old stranger").status) == (2, 1)
    said = run(f"{line} old")
    assert (said.status, "by the key in old.pub" in said.err) == (0, True)


@pytest.mark.parametrize("streamed", ["- --sig old.sig", "/dev/stdin --sig old.sig", "old --sig -"])
def test_a_stream_serves_every_key(run, keys, streamed):
    line = f"verify {streamed} --pub stranger.pub --pub new.pub --pub old.pub"
    data = Path("old.sig" if streamed.endswith("-") else "old").read_bytes()
    command = [sys.executable, "-m", "cruet", *line.split()]
    assert subprocess.run(command, input=data).returncode == 0
