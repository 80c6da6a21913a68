"""The clocks that each family's PLL can make from a board's oscillator."""

import functools
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from cruet.errors import UsageError

SLOWEST_MHZ, FASTEST_MHZ = 50, 125

#: The slowest that either family's phase detector may run.
DETECTOR_MHZ = 10


@dataclass(frozen=True)
class Limits:
    """Of the slowest speed grade. The multiplier and the output divider count in `1 / steps`."""

    vco_mhz: tuple[int, int]
    most_multiply: int
    steps: int


LIMITS = {"xc7": Limits((600, 1200), 64, steps=8), "ecp5": Limits((400, 800), 128, steps=1)}


class Setting(NamedTuple):
    """The parameters of cruet_pll: clock = oscillator / divide_in * multiply / divide_out."""

    divide_in: int
    multiply: int
    divide_out: int


@functools.cache
def settings(family: str, oscillator_mhz: int) -> dict[int, Setting]:
    """Each whole clock that can be made exactly, slowest first, and how."""
    limits = LIMITS[family]

    def jitter(setting: Setting) -> tuple[int, int, int]:
        """Fractions add to it, and a fast phase detector and a fast VCO take from it."""
        fractions = sum(each % limits.steps != 0 for each in setting[1:])
        return fractions, setting.divide_in, -setting.multiply

    found: dict[int, list[Setting]] = {}
    for divide_in in range(1, oscillator_mhz // DETECTOR_MHZ + 1):
        for multiply in range(2 * limits.steps, limits.most_multiply * limits.steps + 1):
            vco = Fraction(oscillator_mhz * multiply, divide_in * limits.steps)
            if limits.vco_mhz[0] <= vco <= limits.vco_mhz[1]:
                for clock in range(SLOWEST_MHZ, FASTEST_MHZ + 1):
                    divide_out, rest = divmod(oscillator_mhz * multiply, divide_in * clock)
                    if not rest:
                        found.setdefault(clock, []).append(Setting(divide_in, multiply, divide_out))
    return {clock: min(found[clock], key=jitter) for clock in sorted(found)}


def choose(text: str, possible: list[int]) -> int:
    """The clock that the user typed, if it is one of `possible`."""
    try:
        wanted = float(text)
    except ValueError:
        wanted = math.nan
    if not math.isfinite(wanted):
        raise UsageError(f"CLOCK_MHZ is a number from {SLOWEST_MHZ} to {FASTEST_MHZ}, not {text!r}")
    nearest = min(possible, key=lambda clock: abs(clock - wanted))
    if nearest != wanted:
        raise UsageError(f"this board cannot run at {text} MHz; the nearest is CLOCK_MHZ={nearest}")
    return nearest
