"""What sign and verify share: several files, each with its signature and its own outcome."""

from collections.abc import Callable, Iterable, Sequence
from types import SimpleNamespace
from typing import BinaryIO, TypeVar, cast, get_args

import click

from cruet.cli import output
from cruet.cli.inputs import INPUT, STANDARD_STREAM
from cruet.device.tasks import HashOn, Result
from cruet.errors import UsageError

SUFFIX = ".sig"

_Other = TypeVar("_Other")

files_argument = click.argument("files", nargs=-1, required=True, type=INPUT, metavar="FILE...")

hash_on_option = click.option(
    "--hash-on",
    type=click.Choice(get_args(HashOn)),
    default="auto",
    help="Where a message for a coprocessor is hashed. [default: auto, whichever sends less]",
)


def signature_names(files: Sequence[str], given: str | None, option: str) -> list[str]:
    if given is None:
        return [name if name == STANDARD_STREAM else name + SUFFIX for name in files]
    if len(files) > 1:
        raise UsageError(f"{option} names one signature, so it takes one FILE")
    return [given]


def say_left_out(count: int) -> None:
    if count:
        output.complain(f"note: took {count} of the files for signatures, and not for messages")


def unreadable(error: UsageError) -> BinaryIO:
    """Stands in for a file that cannot be used, so that its error is told in its turn."""

    def read(size: int) -> bytes:
        raise error

    return cast(BinaryIO, SimpleNamespace(read=read))


def for_each(
    files: Sequence[str],
    others: Sequence[_Other],
    results: Iterable[Result],
    work: Callable[[str, _Other, Result], int],
) -> int:
    """One unreadable file does not stop the rest. The worst status is returned."""
    worst = 0
    for name, other, result in zip(files, others, results, strict=True):
        try:
            if isinstance(result.error, OSError):
                raise UsageError(f"cannot read {name}: {result.error.strerror}")
            if result.error:
                raise result.error
            status = work(name, other, result)
        except UsageError as error:
            output.complain(error)
            status = error.exit_status
        worst = max(worst, status)
    return worst
