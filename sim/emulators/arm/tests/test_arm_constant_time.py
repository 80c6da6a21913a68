"""Traces of whole operations do not depend on secrets."""

import pytest

from cruet import find_algorithm
from sim.emulators.arm import emulate
from sim.emulators.arm.builds import M4, NEON
from sim.emulators.arm.golden import golden_model
from sim.emulators.arm.job import Op, Request
from sim.emulators.arm.workload import seeded

RUNS = 4
MESSAGE = bytes(32)
PORTABLE = golden_model("portable")


def signing_requests(alg, seeds, attempts=1):
    """One request for each seed, with a salt that takes that many attempts."""
    requests = []
    for index, seed in enumerate(seeds):
        _, secret = PORTABLE.keygen(alg, seed)
        length = find_algorithm(alg).sign_random_bytes
        salts = (seeded(f"salt {index} {number}", length) for number in range(1000))
        salt = next(s for s in salts if PORTABLE.sign(alg, secret, MESSAGE, s)[1] == attempts)
        requests.append(Request(Op.SIGN, alg, secret, MESSAGE, salt))
    return requests


def seeds_for(alg):
    length = find_algorithm(alg).keygen_random_bytes
    return [seeded(f"key {index}", length) for index in range(RUNS)]


def readings(target, requests):
    """Each request runs alone, so that its inputs always have the same addresses."""
    assert len(set(requests)) == RUNS
    return [emulate.measure(target, [request])[0][1] for request in requests]


def distinct(runs, *fields):
    return len({tuple(getattr(run, field) for field in fields) for run in runs})


@pytest.mark.parametrize("target", [M4, NEON], ids=lambda target: target.name)
@pytest.mark.parametrize(
    ("alg", "attempts"),
    [
        ("uov-r2-Ip-classic", 1),
        ("uov-r2-Is-classic", 1),
        ("uov-r2-Is-classic", 2),
        ("uov-r2-Ip-pkc-skc", 1),
        ("uov-r2-Is-pkc-skc", 2),
        ("uov-r3-Ip-pkc-skc", 1),
        ("mayo-r2-1", 1),
        ("mayo-r3-1", 2),
        ("mayo-r3-2", 1),
    ],
)
def test_signing_runs_the_same_instructions_for_every_key(target, alg, attempts):
    runs = readings(target, signing_requests(alg, seeds_for(alg), attempts))
    assert distinct(runs, "instruction_trace", "instructions", "cycles") == 1


@pytest.mark.parametrize("alg", ["uov-paper-Ip-classic", "uov-paper-Is-pkc-skc"])
def test_m4_addresses_depend_only_on_the_public_seed(alg):
    """These instances draw the public seed apart, so the secret can change while it stays."""
    seeds = [seed[:32] + bytes(16) for seed in seeds_for(alg)]
    generating = [Request(Op.KEYGEN, alg, random=seed) for seed in seeds]
    for requests in (generating, signing_requests(alg, seeds)):
        assert distinct(readings(M4, requests), "instruction_trace", "address_trace") == 1


def test_m4_mayo_addresses_do_not_depend_on_the_vinegar():
    requests = signing_requests("mayo-r2-1", seeds_for("mayo-r2-1")[:1] * RUNS)
    assert distinct(readings(M4, requests), "instruction_trace", "address_trace") == 1


def test_m4_mayo_addresses_do_not_depend_on_the_secret_part_of_an_expanded_key():
    alg, p1 = "mayo-r2-1", seeded("P1", 39 * 78 * 79 // 2)
    keys = [seeded(f"O {i}", 24 + 312) + p1 + seeded(f"L {i}", 39 * 78 * 8) for i in range(RUNS)]
    requests = [Request(Op.SIGN_EXPANDED, alg, key, MESSAGE, bytes(24)) for key in keys]
    assert distinct(readings(M4, requests), "instruction_trace", "address_trace") == 1


def test_traces_show_a_dependence_on_public_data():
    alg = "uov-r2-Is-pkc-skc"
    signing = signing_requests(alg, seeds_for(alg))
    assert distinct(readings(M4, signing), "address_trace") == RUNS

    verifying = []
    for request in signing:
        public, _ = PORTABLE.keygen(alg, request.key)
        signature, _ = PORTABLE.sign(alg, request.key, MESSAGE, request.random)
        verifying.append(Request(Op.VERIFY, alg, public, MESSAGE, signature=signature))
    assert distinct(readings(M4, verifying), "instruction_trace") == RUNS
