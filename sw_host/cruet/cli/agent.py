"""cruet agent."""

import gc
import re
import sys
from contextlib import closing, suppress
from pathlib import Path

import click

from cruet import paths
from cruet.agent import wire
from cruet.cli import output
from cruet.cli.options import Target, uses_device
from cruet.cli.process import Terminated
from cruet.errors import UsageError


@click.command()
@click.option(
    "--socket",
    metavar="PATH",
    help="[default: $CRUET_AGENT, else $XDG_RUNTIME_DIR/cruet/agent.sock]",
)
@click.option("--print-unit", is_flag=True, help="Print a systemd user unit that runs this agent.")
@uses_device
def agent(socket: str | None, print_unit: bool, target: Target, as_json: bool) -> None:
    """Share a device with your other programs, until Ctrl-C. Prints its socket's path first."""
    if target.name.partition(":")[0] == "agent":
        raise UsageError("an agent needs a device of its own; name it with --device")
    if print_unit:
        click.echo(_unit(target, socket), nl=False)
        return
    path = wire.socket_path(socket).absolute()

    from cruet.agent.listener import listening
    from cruet.agent.server import Server
    from cruet.agent.turns import SharedDevice

    with (
        suppress(Terminated),  # that is how a service is stopped, and no failure
        listening(path) as listener,
        closing(SharedDevice(target.connect)) as device,
    ):
        gc.freeze()  # so that collecting after each request is quick
        if as_json:
            output.print_json({"op": "agent", "device": target.name, "socket": str(path)})
        else:
            click.echo(path)
        Server(listener, device).serve_forever()


def _unit(target: Target, socket: str | None) -> str:
    words = [sys.executable, "-m", "cruet", "agent", "--device", target.name]
    words += ["--baud", str(target.baud)]
    words += ["--timeout", str(target.timeout)] if target.timeout else []
    words += ["--socket", str(Path(socket).absolute())] if socket else []
    command = " ".join(map(_quoted, words))
    template = (paths.PACKAGE / "agent" / "cruet-agent.service").read_text()
    return re.sub(r"(?m)^ExecStart=.*", lambda _: f"ExecStart={command}", template)


def _quoted(word: str) -> str:
    """As systemd.service(5) reads a command line."""
    if re.fullmatch(r"[\w./:,=+-]+", word):
        return word
    escaped = re.sub(r'[\x00-\x1f"\\]', lambda found: f"\\x{ord(found[0]):02x}", word)
    return '"' + escaped.replace("%", "%%").replace("$", "$$") + '"'
