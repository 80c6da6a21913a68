"""`cruet run`, and `cruet asm --check`."""

from pathlib import Path

import pytest

from cruet import find_algorithm
from cruet.hdl.builds import find_build
from cruet.isa.assembler import MICROCODE
from cruet.isa.table import symbols
from cruet.paths import ROOT
from cruet.sim.verilate import program_simulator
from sw_host.tests.links import TINY

SOLVE = ROOT / "examples" / "solve.s"
LAST_WORD = symbols()["PROGRAM_WORDS"] - 1
IDENTITY = b"".join(bytes(at) + b"\1" + bytes(15 - at) for at in range(16))


@pytest.fixture(scope="module", params=["model", "rtl"])
def device(request):
    if request.param == "rtl":
        program_simulator(find_build())  # building it prints a line
    return request.param


def test_the_example(device, run):
    Path("system").write_bytes(IDENTITY + bytes(range(16)))
    line = f"run --device {device} --in message=system --out signature=x --json"
    (report,) = run(line, SOLVE).objects
    assert (report["error"], Path("x").read_bytes()) == (0, bytes(range(16)))
    assert (report.get("cycles", 0) > 100) == (device == "rtl")

    Path("system").write_bytes(bytes(16 * 17))
    singular = run(line, SOLVE)
    assert (singular.status, singular.objects[0]["error_name"]) == (3, "ATTEMPTS")
    assert Path("x").read_bytes() == bytes(range(16))


def test_the_microcode_is_a_program_like_any_other(device, run, cpu):
    seed = bytes(range(find_algorithm(TINY).keygen_random_bytes))
    Path("seed").write_bytes(seed)
    line = f"run --device {device} --alg {TINY} --command 1 --command 2 --in seed=seed"
    assert run(f"{line} --out public_key=- --out secret_key=sk", MICROCODE).out == (
        cpu.keygen(TINY, seed=seed).public.data
    )
    assert Path("sk").stat().st_mode & 0o077 == 0


def test_a_program_that_never_halts_or_lacks_its_input(device, run):
    Path("loop.s").write_text("halt 0\njump HERE")
    run(f"run loop.s --device {device} --limit 5000").assert_fails(2, "has not halted after 5,000")
    run(f"run --device {device}", SOLVE).assert_fails(2, "asks for")


@pytest.mark.parametrize(
    ("target", "error"),
    [(LAST_WORD, "LENGTH"), (LAST_WORD - 512, "SEQUENCE"), (LAST_WORD + 512, "INSTRUCTION")],
)
def test_a_program_may_fill_the_rom_but_not_leave_it(device, run, target, error):
    lines = ["halt 0", f"jump {target}", *["halt ERROR_SEQUENCE"] * (LAST_WORD - 2)]
    Path("full.s").write_text("\n".join([*lines, "halt ERROR_LENGTH"]))
    (report,) = run(f"run full.s --device {device} --json").objects
    assert report["error_name"] == error


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--in letter=message", "ITEM=FILE"),
        ("--in message", "ITEM=FILE"),
        ("--in message=absent", "cannot read"),
        ("--in message=message --in message=message", "twice"),
        ("--in message=message --out signature=message", "overwrite"),
        ("--out signature=x --out message=x", "one file"),
        ("--device cpu", "cannot run"),
        ("--command 16", "16"),
        ("--alg rainbow-I-classic", "no parameter words"),
    ],
)
def test_refusals(run, options, cause):
    run(f"run {options}", SOLVE).assert_fails(2, cause)


def test_the_checker_gives_each_broken_rule_a_line(run):
    assert run("asm --check").status == 0
    Path("bad.s").write_text("mov r1, r2\nmov r1, r3\nhalt 0\n")
    assert run("asm bad.s").status == 0
    checked = run("asm bad.s --check")
    assert (checked.status, checked.out) == (2, b"")
    assert [line.split()[1] for line in checked.err.splitlines()] == ["bad.s:1:", "bad.s:2:"]
