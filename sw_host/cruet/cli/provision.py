"""cruet provision."""

import stat
from pathlib import Path

import click

from cruet.cli import output
from cruet.cli.inputs import STANDARD_STREAM
from cruet.cli.options import json_option, source
from cruet.errors import UsageError
from cruet.keyfile import sealed
from cruet.sealed.secret import DeviceSecret


@click.command()
@click.option("--out", required=True, metavar="FILE", help="A new file, such as board.secret.")
@json_option
def provision(out: str, as_json: bool) -> None:
    """Make a device secret, for sealed keys. It never overwrites a file."""
    if out == STANDARD_STREAM:
        raise UsageError("a device secret goes only to a file that nobody else can read; name one")
    secret = sealed.provision(out)
    if as_json:
        output.print_json({"op": "provision", "file": out, "secret_id": secret.id})
    else:
        output.say(
            f"wrote {out} (secret {secret.id}); it opens any sealed key's file: keep it offline"
        )


def load_secret(name: str) -> DeviceSecret:
    """Read the file of a --secret option."""
    secret = sealed.read_device_secret(source(name))
    path = Path(name)
    if path.is_file() and path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        output.complain(f"warning: others can read {name}; `chmod 600` it")
    return secret
