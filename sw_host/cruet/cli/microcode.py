"""The verbs for looking inside the coprocessor: asm, disasm, trace and timeline."""

import re
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from cruet.algorithms import find_algorithm
from cruet.cli import output
from cruet.cli.options import STANDARD_STREAM, alg_option, reading
from cruet.errors import ToolError, UsageError
from cruet.files import Output, check_writable, write_files
from cruet.isa.assembler import assemble, assemble_file
from cruet.isa.disassembler import disassemble

_MAX_FILE_BYTES = 10**7
_PICTURE_FORMATS = ("svg", "png", "pdf")

_out_option = click.option(
    "--out", default=STANDARD_STREAM, metavar="FILE", help="[default: standard output]"
)


@click.command()
@click.argument("file", required=False)
@_out_option
@click.option("--listing", is_flag=True, help="Follow each word with its address and source.")
def asm(file: str | None, out: str, listing: bool) -> None:
    """Assemble FILE, or the built-in microcode, into one hexadecimal word a line."""
    program = assemble_file() if file is None else assemble(_read_text(file), Path(file))
    lines = (
        f"{word:08x}" + f"  // {address:4}  {line!s:17} {line.text}" * listing
        for address, (word, line) in enumerate(zip(program.words, program.lines, strict=True))
    )
    _write_lines(lines, out, file)


@click.command()
@click.argument("file", required=False)
@_out_option
def disasm(file: str | None, out: str) -> None:
    """Turn the words in FILE, or the built-in microcode, into source."""
    words = assemble_file().words if file is None else _parse_words(file)
    lines = (f"    {disassemble(word):40} ; {address}" for address, word in enumerate(words))
    _write_lines(lines, out, file)


def _runs_an_operation(verb: Callable[..., Any]) -> Callable[..., Any]:
    device = click.option("--device", default="rtl", metavar="rtl[:BUILD]", show_default=True)
    operation = click.argument("op", type=click.Choice(["keygen", "sign", "verify"]))
    return operation(alg_option(device(verb)))


@click.command()
@_runs_an_operation
@_out_option
def trace(op: str, alg: str | None, device: str, out: str) -> None:
    """List the instructions that the RTL runs for an operation, with their source lines."""
    from cruet.sim import activity

    if out != STANDARD_STREAM:
        check_writable(Path(out), overwrite=True)
    recorded = activity.record(op, find_algorithm(alg), _build(device))
    _write_lines(activity.instruction_trace(recorded), out, None)


@click.command()
@_runs_an_operation
@click.option("--out", type=Path, default="timeline.svg", metavar="PICTURE", show_default=True)
def timeline(op: str, alg: str | None, device: str, out: Path) -> None:
    """Draw how busy the array, AES and SHAKE are during an operation on the RTL."""
    format = out.suffix.lower().removeprefix(".")
    if format not in _PICTURE_FORMATS:
        raise UsageError(f"the picture's name must end in one of {', '.join(_PICTURE_FORMATS)}")
    check_writable(out, overwrite=True)
    if not find_spec("matplotlib"):
        raise ToolError("matplotlib is missing; install it with `pip install matplotlib`")
    from cruet.sim import activity
    from cruet.sim.timeline import draw

    recorded = activity.record(op, find_algorithm(alg), _build(device))
    write_files([Output(out, draw(recorded, format))], overwrite=True)
    output.announce(recorded.report, f"wrote {out}", as_json=False)


def _build(device: str) -> str:
    kind, _, build = device.partition(":")
    if kind != "rtl":
        raise UsageError(f"cannot look inside {device}; use --device rtl or rtl:BUILD")
    return build


def _read_text(name: str) -> str:
    with reading(name) as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        raise UsageError(f"{name} is too large to be microcode")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{name} is not UTF-8 text") from None


def _parse_words(name: str) -> tuple[int, ...]:
    words = []
    for number, line in enumerate(_read_text(name).splitlines(), 1):
        for word in line.partition("//")[0].split():
            if not re.fullmatch(r"(0x)?[0-9a-f]{1,8}", word, re.IGNORECASE):
                raise UsageError(f"{name}:{number}: {word[:20]!r} is not a hexadecimal word")
            words.append(int(word, 16))
    return tuple(words)


def _write_lines(lines: Iterable[str], out: str, source: str | None) -> None:
    text = "".join(f"{line}\n" for line in lines)
    if out == STANDARD_STREAM:
        click.echo(text, nl=False)
    elif source and Path(out).resolve() == Path(source).resolve():
        raise UsageError(f"the output would overwrite {source}")
    else:
        write_files([Output(Path(out), text.encode())], overwrite=True)
