"""Measure key generation, signing and verification on any device."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from cruet.crypto.algorithms import Algorithm, find_algorithm
from cruet.crypto.context import Context
from cruet.crypto.keys import SecretKey
from cruet.device.base import Device
from cruet.device.tasks import Report
from cruet.errors import FaultError
from cruet.figures.compare import first_difference
from cruet.typecheck import typechecked

MESSAGE_BYTES = 32

#: A batch of this many bytes of signatures is long enough to reach its steady pace.
_BATCH_BYTES = 12_000


@typechecked
def bench(device: Device, alg: Algorithm | str | None = None, runs: int = 1) -> Iterator[Report]:
    """Report each operation, for a 32-byte message and one attempt. Of `runs`, the median."""
    return measure(device, find_algorithm(alg), runs)


def measure(
    device: Device, algorithm: Algorithm, runs: int, board_clock: Callable[[], float] | None = None
) -> Iterator[Report]:
    """As `bench`. `board_clock` tells the time that has passed on a modelled board."""

    def median(operation: Callable[[], object]) -> Report:
        reports = []
        for _ in range(runs):
            started = board_clock() if board_clock else 0
            with _keeping_warm(device, False):
                operation()
            device.last_report.board_seconds = board_clock() - started if board_clock else None
            reports.append(device.last_report)
        return sorted(reports, key=lambda each: each.board_seconds or each.seconds)[runs // 2]

    device.require(algorithm)
    seed = _fixed_bytes("seed", algorithm.keygen_random_bytes)
    random = _fixed_bytes("random", algorithm.sign_random_bytes)
    pair = Context(algorithm).keygen(seed)
    message, signature = _first_attempt(pair.secret, random)

    def expect(item: str, made: bytes, wanted: bytes) -> None:
        if difference := first_difference(made, wanted):
            raise FaultError(
                f"the device's {algorithm} {item} differs from libcruet's: {difference}"
            )

    def keygen() -> None:
        made = device.keygen(algorithm, seed=seed, allow_broken=True)
        expect("public key", made.public.data, pair.public.data)
        expect("secret key", made.secret.data, pair.secret.data)

    def sign() -> None:
        made = device.sign(pair.secret, message, random=random, allow_broken=True)
        expect("signature", made, signature)

    def verify() -> None:
        if not device.verify(pair.public, message, signature):
            raise FaultError(f"the device refuses libcruet's {algorithm} signature")

    def cold_and_warm(operation: Callable[[], object], *, compact: bool) -> Report:
        cold = median(operation)
        if cold.cycles and compact:
            with _keeping_warm(device, True):
                operation()
            if (warm := device.last_report).cached:
                cold.cached_cycles, cold.cached_check_cycles = warm.cycles, warm.check_cycles
                cold.cache_build_cycles = warm.load_cycles
        return cold

    yield median(keygen)
    signed = cold_and_warm(sign, compact=algorithm.compact_secret_key)
    if board_clock:
        with _keeping_warm(device, True):
            signed.board_per_second = _steady_rate(device, pair.secret, random, board_clock)
    yield signed
    yield cold_and_warm(verify, compact=algorithm.compact_public_key)


@contextmanager
def _keeping_warm(device: Device, keep_warm: bool) -> Iterator[None]:
    before, device.keep_warm = device.keep_warm, keep_warm
    try:
        yield
    finally:
        device.keep_warm = before


def _steady_rate(
    device: Device, key: SecretKey, random: bytes, clock: Callable[[], float]
) -> float:
    """Signatures a second in a batch, from the end of its first reply to the end of its last."""
    numbers = range(max(8, _BATCH_BYTES // key.algorithm.signature_bytes))
    messages = (_fixed_bytes(f"batch {number}", MESSAGE_BYTES) for number in numbers)
    times = [clock() for _ in device.sign_many(key, messages, random=random)]
    return (len(times) - times.count(times[0])) / (times[-1] - times[0])


def _first_attempt(key: SecretKey, random: bytes) -> tuple[bytes, bytes]:
    """A message that libcruet signs at the first attempt, and its signature."""
    context, numbers = Context(key.algorithm), count()
    while True:
        message = _fixed_bytes(f"message {next(numbers)}", MESSAGE_BYTES)
        context.absorb(message)
        signature = context.sign(key, random)
        if context.attempts == 1:
            return message, signature


def _fixed_bytes(label: str, length: int) -> bytes:
    return hashlib.shake_256(label.encode()).digest(length)
