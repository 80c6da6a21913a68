"""Write a batch's signatures in groups, since waiting for the disk costs more than signing."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from cruet.cli.destinations import Destinations
from cruet.device.tasks import Result

#: A group's files are all open at once.
_MOST_FILES = 16

#: Slow work is written, and told of, as it goes.
_LONGEST_SECONDS = 0.1


def saved(
    results: Iterable[Result], names: Sequence[str], outputs: Destinations, taken: Callable[[], int]
) -> Iterator[Result]:
    """Yield each result once its signature is in its file, or with the error that prevented that.

    `taken` counts the messages that the device has asked for.
    """
    for group in _groups(zip(names, results, strict=True), taken):
        signed = [(name, each.signature) for name, each in group if each.signature is not None]
        errors = iter(outputs.write_each(signed))
        for _, result in group:
            error = None if result.signature is None else next(errors)
            yield replace(result, error=error) if error else result


def _groups(
    named: Iterable[tuple[str, Result]], taken: Callable[[], int]
) -> Iterator[list[tuple[str, Result]]]:
    """A result waits only for the next that is under way. A failure loses none before it."""
    group: list[tuple[str, Result]] = []
    due = time.monotonic() + _LONGEST_SECONDS
    try:
        for count, each in enumerate(named, 1):
            group.append(each)
            if len(group) == _MOST_FILES or count == taken() or time.monotonic() > due:
                yield group
                group, due = [], time.monotonic() + _LONGEST_SECONDS
    except Exception:
        yield group
        raise
    yield group
