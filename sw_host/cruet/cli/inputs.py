"""The files that a command reads, so that none of its outputs can replace one."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from cruet.errors import UsageError

STANDARD_STREAM = "-"

#: What all the names of one regular file have in common.
Identity = tuple[int, int]


class _InputName(click.types.StringParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx and param:
            _roles(ctx).setdefault(identity(value), set()).add(param.name)
        return value


#: The type of every option or argument that names a file to read.
INPUT = _InputName()


def note_inputs(names: Iterable[str | Path]) -> None:
    """For files that no option names."""
    for name in names:
        _roles().setdefault(identity(name), set()).add(None)


def forget_inputs(names: Iterable[str], parameter: str) -> None:
    for name in names:
        _roles().get(identity(name), set()).discard(parameter)


def refuse_input(output: str, in_place: str | None = None) -> None:
    """`in_place` is the one parameter whose file the verb converts, and so may replace."""
    if (found := identity(output)) and _roles().get(found, set()) - {in_place or ""}:
        raise UsageError(f"the output would overwrite {output}, which is an input")


def identity(name: str | Path) -> Identity | None:
    """Of the file that `Path(name)` names, which drops a final `/` or `/.`."""
    place = Path(name) if str(name).endswith((os.sep, os.curdir)) else name  # a Path is slow
    try:
        status = os.stat(sys.stdin.fileno() if name == STANDARD_STREAM else place)  # noqa: PTH116
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _roles(context: click.Context | None = None) -> dict[Identity | None, set[str | None]]:
    """The parameters that name each file."""
    meta = (context or click.get_current_context()).meta
    roles: dict[Identity | None, set[str | None]] = meta.setdefault(__name__, {})
    return roles
