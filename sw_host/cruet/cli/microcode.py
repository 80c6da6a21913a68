"""The verbs for looking inside the coprocessor: asm, disasm, trace and timeline."""

import re
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from cruet.cli import output
from cruet.cli.destinations import Destinations, force_option
from cruet.cli.inputs import INPUT, STANDARD_STREAM, note_inputs
from cruet.cli.options import alg_option, reading
from cruet.crypto.algorithms import find_algorithm
from cruet.errors import ToolError, UsageError
from cruet.io import replaceable
from cruet.io.streams import read_up_to
from cruet.isa.assembler import MICROCODE, Program, assemble
from cruet.isa.checker import BrokenRulesError
from cruet.isa.disassembler import disassemble
from cruet.isa.source import MAX_SOURCE_BYTES, decode_source

_PICTURE_FORMATS = ("svg", "png", "pdf")

#: How each verb's output starts, so that it can replace an earlier one.
_WORDS = rb"([0-9a-f]{8}( +// .*)?\n)+\Z"
_DISASSEMBLY = rb"    \S.* ; 0\n(    \S.* ; \d+\n)*\Z"
_TRACE = rb" +cycle +took addr "
_PICTURE = rb"(?s)(<\?xml|\x89PNG|%PDF).*Matplotlib"

_out_option = click.option(
    "--out", default=STANDARD_STREAM, metavar="FILE", help="[default: standard output]"
)


@click.command()
@click.argument("file", type=INPUT, required=False)
@_out_option
@force_option
@click.option("--listing", is_flag=True, help="Follow each word with its address and source.")
@click.option(
    "--check",
    is_flag=True,
    help="Refuse unset registers, undeclared writes and regions that overlap.",
)
def asm(file: str | None, out: str, force: bool, listing: bool, check: bool) -> None:
    """Assemble FILE, or the built-in microcode, into one hexadecimal word a line."""
    program = read_program(str(MICROCODE) if file is None else file, check=check)
    lines = (
        f"{word:08x}" + f"  // {address:4}  {line!s:23} {line.text}" * listing
        for address, (word, line) in enumerate(zip(program.words, program.lines, strict=True))
    )
    _destinations(out, force, _WORDS).write(out, _as_text(lines))


@click.command()
@click.argument("file", type=INPUT, required=False)
@_out_option
@force_option
def disasm(file: str | None, out: str, force: bool) -> None:
    """Turn the words in FILE, or the built-in microcode, into source."""
    words = read_program(str(MICROCODE)).words if file is None else _parse_words(file)
    lines = (f"    {disassemble(word):40} ; {address}" for address, word in enumerate(words))
    _destinations(out, force, _DISASSEMBLY).write(out, _as_text(lines))


def _runs_an_operation(verb: Callable[..., Any]) -> Callable[..., Any]:
    device = click.option("--device", default="rtl", metavar="rtl[:BUILD]", show_default=True)
    operation = click.argument("op", type=click.Choice(["keygen", "sign", "verify"]))
    return operation(alg_option(device(verb)))


@click.command()
@_runs_an_operation
@_out_option
@force_option
def trace(op: str, alg: str | None, device: str, out: str, force: bool) -> None:
    """List the instructions that the RTL runs for an operation, with their source lines."""
    from cruet.sim import activity

    destinations = _destinations(out, force, _TRACE)
    recorded = activity.record(op, find_algorithm(alg), _build(device))
    destinations.write(out, _as_text(activity.instruction_trace(recorded)))


@click.command()
@_runs_an_operation
@click.option("--out", type=Path, default="timeline.svg", metavar="PICTURE", show_default=True)
@force_option
def timeline(op: str, alg: str | None, device: str, out: Path, force: bool) -> None:
    """Draw how busy the array, AES and SHAKE are during an operation on the RTL."""
    format = out.suffix.lower().removeprefix(".")
    if format not in _PICTURE_FORMATS:
        raise UsageError(f"the picture's name must end in one of {', '.join(_PICTURE_FORMATS)}")
    destinations = _destinations(str(out), force, _PICTURE)
    if not find_spec("matplotlib"):
        raise ToolError("matplotlib is missing; install it with `pip install matplotlib`")
    from cruet.sim import activity
    from cruet.sim.timeline import draw

    recorded = activity.record(op, find_algorithm(alg), _build(device))
    destinations.write(str(out), draw(recorded, format))
    output.announce(recorded.report, f"wrote {out}", as_json=False)


def _build(device: str) -> str:
    kind, _, build = device.partition(":")
    if kind != "rtl":
        raise UsageError(f"cannot look inside {device}; use --device rtl or rtl:BUILD")
    return build


def read_program(name: str, *, check: bool = False) -> Program:
    """Assemble a file. Each rule that it breaks gets a line."""
    try:
        program = assemble(_read_text(name), Path(name), check=check)
    except BrokenRulesError as error:
        for complaint in error.complaints[:-1]:
            output.complain(complaint)
        raise UsageError(error.complaints[-1]) from None
    note_inputs(program.files)
    return program


def _read_text(name: str) -> str:
    with reading(name) as file:
        return decode_source(read_up_to(file, MAX_SOURCE_BYTES + 1), name)


def _parse_words(name: str) -> tuple[int, ...]:
    words = []
    for number, line in enumerate(_read_text(name).splitlines(), 1):
        for word in line.partition("//")[0].split():
            if not re.fullmatch(r"(0x)?[0-9a-f]{1,8}", word, re.IGNORECASE):
                raise UsageError(f"{name}:{number}: {word[:20]!r} is not a hexadecimal word")
            words.append(int(word, 16))
    return tuple(words)


def _as_text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _destinations(out: str, force: bool, pattern: bytes) -> Destinations:
    destinations = Destinations(force, replaceable.matching(pattern))
    destinations.check(out)
    return destinations
