"""Where a verb's results go: standard output, or a file that it may replace."""

import sys
from dataclasses import dataclass
from pathlib import Path

import click

from cruet.cli.inputs import STANDARD_STREAM, refuse_input
from cruet.io.files import Output, check_writable, write_files
from cruet.io.replaceable import Recogniser

force_option = click.option("--force", is_flag=True, help="Overwrite any file but an input.")


@dataclass(frozen=True)
class Destinations:
    force: bool
    #: What may be replaced without `force`. With none, an output must be new.
    replaces: Recogniser | None = None
    #: The parameter whose file the verb converts.
    in_place: str | None = None

    def check(self, name: str) -> None:
        """Fail before the work, rather than after it."""
        if name != STANDARD_STREAM:
            refuse_input(name, self.in_place)
            check_writable(Path(name), self.replaces, force=self.force)

    def write(self, name: str, data: bytes, *, secret: bool = False) -> None:
        if name == STANDARD_STREAM:
            sys.stdout.buffer.write(data)
        else:
            write_files([Output(Path(name), data, secret, self.replaces)], force=self.force)
