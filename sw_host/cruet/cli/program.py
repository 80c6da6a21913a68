"""The verb that runs a program of the user's own."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from cruet.cli import output
from cruet.cli.destinations import Destinations, force_option
from cruet.cli.inputs import INPUT, STANDARD_STREAM, note_inputs
from cruet.cli.microcode import read_program
from cruet.cli.options import json_option, reading
from cruet.errors import DeviceError, UsageError
from cruet.hdl.builds import find_build
from cruet.hdl.registers import register_map
from cruet.io import replaceable
from cruet.io.streams import read_up_to
from cruet.isa.assembler import Program
from cruet.isa.table import member_name, members
from cruet.model import Machine, Outcome

if TYPE_CHECKING:
    from cruet.sim.machine import RtlMachine

_MAX_INPUT_BYTES = 2**26
_ITEMS = {name.lower(): code for name, code in members("item").items() if name != "NONE"}
_SECRET_ITEMS = {_ITEMS["secret_key"], _ITEMS["seed"]}
_ERRORS = members("error")


@click.command(epilog=f"ITEM is one of {', '.join(_ITEMS)}.")
@click.argument("file", type=INPUT)
@click.option("--device", default="model", metavar="model|rtl[:BUILD]", show_default=True)
@click.option(
    "--command",
    "commands",
    type=click.IntRange(0, (1 << register_map().enums["command"].bits) - 1),
    multiple=True,
    default=[1],
    metavar="N",
    help="Start at this address. Repeat it to run several operations in turn.  [default: 1]",
)
@click.option("--in", "sources", multiple=True, metavar="ITEM=FILE", help="An item to offer.")
@click.option("--out", "sinks", multiple=True, metavar="ITEM=FILE", help="An item to keep.")
@click.option("--alg", metavar="ALG", help="Write this algorithm's parameter words first.")
@click.option(
    "--limit",
    type=click.IntRange(1, 2**62),
    default=3_000_000,
    show_default=True,
    metavar="N",
    help="Give up after this many instructions of the model, or cycles of the RTL.",
)
@force_option
@json_option
def run(
    file: str,
    device: str,
    commands: Sequence[int],
    sources: Sequence[str],
    sinks: Sequence[str],
    alg: str | None,
    limit: int,
    force: bool,
    as_json: bool,
) -> int:
    """Assemble FILE and run it on a core that has just been wiped."""
    input_files, output_files = _by_item(sources), _by_item(sinks)
    if [file, *input_files.values()].count(STANDARD_STREAM) > 1:
        raise UsageError("standard input can be read only once")
    if len(set(output_files.values())) < len(output_files):
        raise UsageError("two items would go to one file")
    if as_json and STANDARD_STREAM in output_files.values():
        raise UsageError("--json and an item cannot share standard output")
    program, words = read_program(file), _parameter_words(alg)
    note_inputs(input_files.values())
    for name in output_files.values():  # what it may replace is known only with its length
        Destinations(force=True).check(name)
    inputs = {item: _read_item(name) for item, name in input_files.items()}

    outputs = dict.fromkeys(output_files, b"")
    with _machine(device, program, limit) as machine:
        machine.write_parameters(words)
        for command in commands:
            outcome = machine.run(command, inputs)
            _report(command, outcome, device, as_json)
            if outcome.error:
                return (
                    1 if outcome.error == _ERRORS["INVALID_SIGNATURE"] else DeviceError.exit_status
                )
            for item in outputs:
                outputs[item] += outcome.outputs.get(item, b"")
    places = {item: Destinations(force, replaceable.same_length(outputs[item])) for item in outputs}
    for item, name in output_files.items():
        places[item].check(name)
    for item, name in output_files.items():
        places[item].write(name, outputs[item], secret=item in _SECRET_ITEMS)
    return 0


def _by_item(arguments: Sequence[str]) -> Mapping[int, str]:
    files = {}
    for argument in arguments:
        name, _, file = argument.partition("=")
        item = _ITEMS.get(name.lower().replace("-", "_"))
        if item is None or not file:
            raise UsageError(f"{argument!r} is not ITEM=FILE; the items are {', '.join(_ITEMS)}")
        if item in files:
            raise UsageError(f"{name} is given twice")
        files[item] = file
    return files


def _read_item(name: str) -> bytes:
    with reading(name) as file:
        data = read_up_to(file, _MAX_INPUT_BYTES + 1)
    if len(data) > _MAX_INPUT_BYTES:
        raise UsageError(f"{name} is too long; an item has at most {_MAX_INPUT_BYTES:,} bytes")
    return data


def _parameter_words(alg: str | None) -> list[int]:
    if alg is None:
        return [0] * register_map().parameter_count
    from cruet.crypto.algorithms import find_algorithm
    from cruet.hdl.parameters import parameter_words

    algorithm = find_algorithm(alg)
    if algorithm.scheme == "rainbow" or algorithm.bitsliced:
        raise UsageError(f"the core has no parameter words for {algorithm}")
    return parameter_words(algorithm)


@contextmanager
def _machine(device: str, program: Program, limit: int) -> Iterator["Machine | RtlMachine"]:
    kind, _, build = device.partition(":")
    if kind == "model":
        yield Machine(find_build(build), program, limit=limit)
    elif kind == "rtl":
        from cruet.sim.machine import RtlMachine

        with RtlMachine(find_build(build), program, limit=limit) as machine:
            yield machine
    else:
        raise UsageError(f"cannot run a program on {device}; use --device model, rtl or rtl:BUILD")


def _report(command: int, outcome: Outcome, device: str, as_json: bool) -> None:
    error = member_name("error", outcome.error)
    sent = {member_name("item", item).lower(): len(data) for item, data in outcome.outputs.items()}
    cycles = {} if outcome.cycles is None else {"cycles": outcome.cycles}
    if outcome.error == _ERRORS["ABORTED"]:
        raise UsageError("the program was aborted: it asks for an item that --in does not give")
    if as_json:
        ending = {"error": outcome.error, "error_name": error}
        output.print_json({"command": command, "device": device, **ending, **cycles, "sent": sent})
        return
    parts = [f"command {command} on {device} ended with ERROR_{error}"]
    parts += [f"took {count:,} cycles" for count in cycles.values()]
    parts += [f"sent {length:,} bytes of {item}" for item, length in sent.items()]
    output.say(", ".join(parts))
