"""Rainbow on the Cortex-M4, against the published cycles."""

import dataclasses
import random

from scripts.figures.arm import rainbow
from scripts.figures.arm.rainbow import CLASSIC


def tower_product(x, y, bits=4):
    if bits == 1:
        return x & y
    half = bits // 2
    (x1, x0), (y1, y0) = divmod(x, 1 << half), divmod(y, 1 << half)
    lows, highs = tower_product(x0, y0, half), tower_product(x1, y1, half)
    upper = tower_product(x0 ^ x1, y0 ^ y1, half) ^ lows
    return upper << half | lows ^ tower_product(half, highs, half)


def direct_product(x, y):
    product = 0
    for bit in range(4):
        product ^= x * (y >> bit & 1)
        x = x << 1 ^ 0x13 * (x >> 3)
    return product


def as_planes(elements):
    return tuple(sum((e >> k & 1) << i for i, e in enumerate(elements)) for k in range(4))


def test_both_multiplications_are_right_and_take_a_fixed_time():
    assert "".join(f"{tower_product(4, x):x}" for x in range(16)) == "048c62eabf37d951"
    total, cell = random.Random(1).choices(range(16), k=32), [*range(16)] * 2
    measured = rainbow.multiply(as_planes(total), as_planes(cell))
    for form, times in (("tower", tower_product), ("direct", direct_product)):
        sums = ([t ^ times(s, c) for t, c in zip(total, cell, strict=True)] for s in range(16))
        assert [product.planes for product in measured[form]] == list(map(as_planes, sums))
        (cycles,) = {product.cycles for product in measured[form]}
        assert 0 < cycles <= rainbow.PUBLISHED_MULTIPLICATIONS[form]


def test_m4_meets_its_targets():
    costs = {(CLASSIC, op): cost for op, cost in rainbow.measure(CLASSIC, 100).items()}
    assert rainbow.misses(costs) == []
    assert costs[CLASSIC, "sign-prepared"].outputs == costs[CLASSIC, "sign"].outputs

    costs[CLASSIC, "verify"] = dataclasses.replace(costs[CLASSIC, "verify"], cycles=251_000)
    assert rainbow.misses(costs) == [f"{CLASSIC} verify: 251000 cycles, over 250950"]
