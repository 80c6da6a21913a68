"""The fewest cycles that a build's multipliers and AES alone allow."""

from math import ceil

from cruet.crypto.algorithms import Algorithm
from cruet.hdl.builds import Build

_AES_BLOCK_BYTES = 16


def floor(algorithm: Algorithm, build: Build, op: str) -> int:
    """The larger of the array's time and AES's, which fills at most a beat a cycle.

    The solver, hashing and streams count as free.
    """
    o, v = algorithm.o, algorithm.n - algorithm.o
    p1, p2, p3 = v * (v + 1) // 2, v * o, o * (o + 1) // 2  # in cells
    cell_bytes = algorithm.m // 2 if algorithm.field == 16 else algorithm.m
    if op == "keygen":
        p1_products = 1 if algorithm.compact_secret_key else 2  # S needs the transpose as well
        products, expands = (p1_products * p1 + p2) * o, True
    elif op == "sign":
        products, expands = algorithm.k * (p1 + p2), algorithm.compact_secret_key
    else:
        products, expands = algorithm.k * (p1 + p2 + p3), algorithm.compact_public_key
    beats = ceil(cell_bytes / build.lanes)
    array = products * beats / build.rows
    blocks_a_cycle = build.aes_blocks * min(build.aes_stages / algorithm.aes_rounds, 1)
    aes = expands * (p1 + p2) * max(cell_bytes / _AES_BLOCK_BYTES / blocks_a_cycle, beats)
    return ceil(max(array, aes))
