"""Prove the stream handshakes and FIFOs with SymbiYosys, for all time and any input."""

import subprocess
from pathlib import Path

import pytest
from migen.fhdl import verilog

from cruet.hdl.builds import core_sources
from cruet.toolchain import tools
from rtl.soc.uart import ForgetfulFIFO

HERE = Path(__file__).parent
PROOFS = sorted(path.stem for path in HERE.glob("prove_*.sv"))

#: `prove` is unbounded. `cover` shows that the assumptions leave the interesting states reachable.
SCRIPT = """\
[tasks]
prove
cover

[options]
timeout 300
prove: mode prove
prove: aigsmt none
cover: mode cover
cover: depth 24

[engines]
prove: abc pdr
cover: smtbmc --unroll z3

[script]
read_slang --top {top} {names}
prep -top {top}

[files]
{files}
"""


def uart_fifo_verilog():
    fifo = ForgetfulFIFO(depth=4)
    ports = set()
    for side, endpoint in (("in", fifo.sink), ("out", fifo.source)):
        for name in ("data", "valid", "ready"):
            getattr(endpoint, name).name_override = f"{side}_{name}"
            ports.add(getattr(endpoint, name))
    return str(verilog.convert(fifo, ports, name="uart_fifo"))


def prove(top, folder, tasks=("prove", "cover"), plant=("", "")):
    """The verdict of each task. `plant` is a replacement to make in the sources."""
    texts = {path.name: path.read_text() for path in [*core_sources(), *HERE.glob("*.sv")]}
    texts["uart_fifo.v"] = uart_fifo_verilog()
    assert any(plant[0] in text for text in texts.values())
    for name, text in texts.items():
        (folder / name).write_text(text.replace(*plant))
    script = SCRIPT.format(top=top, names=" ".join(texts), files="\n".join(texts))
    (folder / "proof.sby").write_text(script)

    bin_folder = tools.find("yosys").parent
    programs = {"yosys": "yosys", "abc": "yosys-abc", "smtbmc": "yosys-smtbmc"}
    programs["witness"] = "yosys-witness"
    flags = [f"--{flag}={bin_folder / name}" for flag, name in programs.items()]
    command = [tools.find("yowasp-sby"), *flags, "--sequential", "proof.sby", *tasks]
    subprocess.run(command, cwd=folder, env=tools.environment(), check=False)
    return {(folder / f"proof_{task}" / "status").read_text().split()[0] for task in tasks}


@pytest.mark.parametrize("top", PROOFS)
def test_proof(top, tmp_path):
    assert prove(top, tmp_path) == {"PASS"}


@pytest.mark.parametrize(
    ("top", "plant"),
    [
        ("prove_fifo", ("level_t'(DEPTH - 1)", "level_t'(DEPTH)")),
        ("prove_stream_out", ("= ROOM_LATENCY + OUTPUT_IN_FLIGHT", "= OUTPUT_IN_FLIGHT")),
        ("prove_mover", ("IN_FLIGHT = MOVE_LATENCY", "IN_FLIGHT = MOVE_LATENCY - 1")),
    ],
)
def test_a_proof_fails_when_a_queue_has_too_little_room(top, plant, tmp_path):
    assert prove(top, tmp_path, tasks=["prove"], plant=plant) == {"FAIL"}
