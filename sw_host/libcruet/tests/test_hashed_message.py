"""What a coprocessor gets in place of a long message, checked against hashlib."""

import hashlib
import random

import pytest

from cruet.crypto.algorithms import find_algorithm
from cruet.crypto.context import Context
from cruet.errors import UnsupportedError

RATE = 136


def hashed(name, *pieces):
    context = Context(find_algorithm(name))
    for piece in pieces:
        context.absorb(piece)
    return context.hashed_message()


@pytest.mark.parametrize("name", ["mayo-r3-1", "mayo-r2-3", "mayo-r3-5"])
def test_mayo_gives_its_digest(name):
    message = random.Random(1).randbytes(1000)
    digest = hashlib.shake_256(message).digest(find_algorithm(name).digest_bytes)
    assert hashed(name, message[:7], message[7:]) == digest


@pytest.mark.parametrize("tail", [0, 1, 8, RATE - 1])
@pytest.mark.parametrize("length", [0, 134, 1000])
def test_uov_gives_the_state_and_position(length, tail):
    """SHAKE256's own padding fills a block, so the state is hashlib's output plus what follows."""
    generator = random.Random(length)
    message, rest = generator.randbytes(length), generator.randbytes(tail)
    padding = b"\x1f" + bytes(-(length + 2) % RATE) + b"\x80"
    state = hashed("uov-r3-Ip-pkc-skc", message, padding, rest)
    output = hashlib.shake_256(message).digest(RATE)
    assert state[:RATE] == bytes(
        a ^ b for a, b in zip(output, rest.ljust(RATE, b"\0"), strict=True)
    )
    assert any(state[RATE:200])
    assert state[200:] == bytes([tail])


def test_rainbow_has_no_such_form():
    with pytest.raises(UnsupportedError):
        hashed("rainbow-I-classic", b"message")
