"""Which algorithms an object identifier may mean. The provider's table is generated from this."""

import functools
import itertools

from cruet.crypto.algorithms import Algorithm, algorithms_with_oid, find_algorithm

_BOUNCY_CASTLE_UOV = "1.3.6.1.4.1.22554.2.14"

#: Bouncy Castle numbers these forms within these sets, from 1.
_FORMS = ("classic", "pkc", "pkc-skc")
#: For each set, what may follow that number, and the rounds that are then meant.
_ROUNDS: dict[str, dict[str, tuple[int, ...]]] = {
    "Is": {"": (2, 3), ".2": (2, 3), ".3": (3, 2)},  # one scheme in both rounds
    "Ip": {"": (2,), ".2": (2,), ".3": (3,)},
    "III": {"": (2,), ".2": (2,), ".3": (3,)},
    "V": {"": (2,), ".2": (2,), ".3": (3,)},
}


@functools.cache
def bouncy_castle_oids() -> dict[str, list[str]]:
    """The names of the algorithms that each may mean."""
    return {
        f"{_BOUNCY_CASTLE_UOV}.{number}{arc}": [f"uov-r{round}-{size}-{form}" for round in rounds]
        for number, (size, form) in enumerate(itertools.product(_ROUNDS, _FORMS), 1)
        for arc, rounds in _ROUNDS[size].items()
    }


def algorithms_meant_by(oid: str) -> list[Algorithm]:
    """A key that fits several is read as the first. oqs-provider has one OID for two rounds."""
    latest_first = sorted(algorithms_with_oid(oid), key=lambda each: -each.round)
    return latest_first or [find_algorithm(name) for name in bouncy_castle_oids().get(oid, [])]


def spans_rounds(algorithms: list[Algorithm]) -> bool:
    return len({each.n for each in algorithms}) > 1  # Is, with one n, is one scheme in both rounds
