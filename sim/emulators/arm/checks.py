"""Checks that every emulated build has to pass."""

import hashlib
from collections.abc import Callable, Sequence

from sim import vectors
from sim.emulators.arm import emulate
from sim.emulators.arm.builds import Target
from sim.emulators.arm.job import INVALID_SIGNATURE, Op, Reply, Request

#: Has a guest carry out requests.
Serve = Callable[[Sequence[Request]], list[Reply]]


def flip_bit(data: bytes, bit: int) -> bytes:
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def check_cases(target: Target, cases: Sequence[vectors.Case], misalignment: int = 0) -> None:
    check_server(lambda requests: emulate.run(target, requests, misalignment), cases)


def check_server(serve: Serve, cases: Sequence[vectors.Case]) -> None:
    """Generate, sign and verify each case, and reject it with one bit changed."""
    alg = cases[0].alg
    seeds = list(dict.fromkeys(case.seed for case in cases))
    requests = [Request(Op.KEYGEN, alg, random=seed) for seed in seeds]
    pairs = dict(zip(seeds, serve(requests), strict=True))

    for case in cases:
        pair = pairs[case.seed]
        assert pair.status == 0
        assert hashlib.sha256(pair.public_key).hexdigest() == case.public_key_sha256
        assert hashlib.sha256(pair.secret_key).hexdigest() == case.secret_key_sha256

    for seed, pair in pairs.items():
        chosen = [case for case in cases if case.seed == seed]
        _check_signatures(serve, pair, chosen, forge=seed == seeds[0])


def _check_signatures(
    serve: Serve, pair: Reply, cases: Sequence[vectors.Case], forge: bool
) -> None:
    alg, count = cases[0].alg, len(cases)
    claims = [(case.message, case.signature) for case in cases]
    if forge:
        claims.append((cases[0].message, flip_bit(cases[0].signature, 5)))
    requests = [Request(Op.SIGN, alg, pair.secret_key, case.message, case.random) for case in cases]
    requests += [Request(Op.VERIFY, alg, pair.public_key, m, signature=s) for m, s in claims]
    replies = serve(requests)
    signed = [(reply.signature, reply.attempts) for reply in replies[:count]]
    assert signed == [(case.signature, case.attempts) for case in cases]
    assert [reply.status for reply in replies[count:]] == [0] * count + [INVALID_SIGNATURE] * forge


def check_vectors(target: Target, alg: str) -> None:
    check_cases(target, vectors.cases(alg))
