"""Rainbow on the Cortex-M4 and on Neon."""

import hashlib
import itertools

import pytest

from sim import vectors
from sim.emulators.arm import emulate
from sim.emulators.arm.builds import M4, NEON, NEON_WITHOUT_AES
from sim.emulators.arm.checks import check_cases, check_vectors
from sim.emulators.arm.golden import golden_model
from sim.emulators.arm.job import Op, Request
from sim.emulators.arm.workload import seeded

LEVEL_1 = ("rainbow-I-classic", "rainbow-I-circumzenithal", "rainbow-I-compressed")
CLASSIC, CIRCUMZENITHAL, COMPRESSED = LEVEL_1
PORTABLE = golden_model("portable")
BAD_ARGUMENT, WRONG_KEY_LENGTH, UNSUPPORTED = 2, 3, 10


def prepare(target, alg, secret):
    return emulate.run(target, [Request(Op.PREPARE_KEY, alg, secret)])[0].secret_key


@pytest.mark.parametrize("alg", LEVEL_1)
def test_m4_vectors(alg):
    check_vectors(M4, alg)


@pytest.mark.parametrize(
    "alg",
    [
        pytest.param(alg, marks=pytest.mark.slow) if "-V-" in alg else alg
        for alg in vectors.names("rainbow-*")
    ],
)
def test_neon_vectors(alg):
    check_vectors(NEON, alg)


def test_neon_without_aes_instructions():
    check_cases(NEON_WITHOUT_AES, [vectors.hardest(COMPRESSED)])


def test_m4_inputs_at_odd_addresses():
    check_cases(M4, [vectors.hardest(CLASSIC)], misalignment=1)


def test_m4_signs_and_verifies_level_3_with_short_keys():
    case = vectors.hardest("rainbow-III-compressed")
    public, secret = PORTABLE.keygen(case.alg, case.seed)
    signing = Request(Op.SIGN, case.alg, secret, case.message)
    verifying = Request(Op.VERIFY, case.alg, public, case.message, signature=case.signature)
    signed, verified = emulate.run(M4, [signing, verifying])
    assert (signed.signature, verified.status) == (case.signature, 0)


@pytest.mark.parametrize("alg", LEVEL_1)
def test_m4_writer_gets_each_byte_of_both_keys_once(alg):
    case = vectors.cases(alg)[0]
    (pair,) = emulate.run(M4, [Request(Op.KEYGEN_WRITE, alg, random=case.seed)])
    assert hashlib.sha256(pair.public_key).hexdigest() == case.public_key_sha256
    assert hashlib.sha256(pair.secret_key).hexdigest() == case.secret_key_sha256


@pytest.mark.parametrize("alg", [CLASSIC, CIRCUMZENITHAL])
def test_m4_prepared_key_gives_the_same_signatures(alg):
    for case in vectors.cases(alg):
        prepared = prepare(M4, alg, PORTABLE.keygen(alg, case.seed)[1])
        (reply,) = emulate.run(M4, [Request(Op.SIGN_PREPARED, alg, prepared, case.message)])
        assert (reply.signature, reply.attempts) == (case.signature, case.attempts)


def test_prepared_key_is_as_the_manual_says_on_every_back_end():
    secret, map_start = seeded("any bytes will do", 103_648), 2_208
    expected = bytearray(b"RBS1" + secret[:map_start])
    for at in range(map_start, len(secret), 16):
        cell = int.from_bytes(secret[at : at + 16], "little")
        places = itertools.product(range(4), range(8), range(4))
        moved = sum((cell >> 32 * i + 4 * j + k & 1) << 32 * k + 4 * j + i for i, j, k in places)
        expected += moved.to_bytes(16, "little")
    assert prepare(M4, CLASSIC, secret) == prepare(NEON, CLASSIC, secret) == expected


def test_prepared_and_plain_keys_cannot_be_confused():
    _, secret = PORTABLE.keygen(CLASSIC, bytes(32))
    prepared = prepare(M4, CLASSIC, secret)
    refusals = {
        Request(Op.SIGN, CLASSIC, prepared): WRONG_KEY_LENGTH,
        Request(Op.PREPARE_KEY, CLASSIC, prepared): WRONG_KEY_LENGTH,
        Request(Op.SIGN_PREPARED, CLASSIC, secret): WRONG_KEY_LENGTH,
        Request(Op.SIGN_PREPARED, CLASSIC, secret + bytes(4)): BAD_ARGUMENT,
        Request(Op.SIGN_PREPARED, "rainbow-III-classic", prepared): UNSUPPORTED,
        Request(Op.SIGN_PREPARED, "uov-r3-Is-classic", prepared): UNSUPPORTED,
        Request(Op.PREPARE_KEY, "uov-r3-Is-classic", secret): UNSUPPORTED,
    }
    assert [reply.status for reply in emulate.run(M4, list(refusals))] == list(refusals.values())
    (elsewhere,) = emulate.run(NEON, [Request(Op.SIGN_PREPARED, CLASSIC, prepared)])
    assert elsewhere.status == UNSUPPORTED


def secret_seeds(alg):
    """Three secret seeds, with one public seed where the variant has any."""
    return [seeded(f"key {index}", 32) + bytes(32) * (alg != CLASSIC) for index in range(3)]


def traces(requests):
    """Each request runs alone, so that its inputs always have the same addresses."""
    readings = [emulate.measure(M4, [request])[0][1] for request in requests]
    return {(each.instruction_trace, each.address_trace, each.cycles) for each in readings}


@pytest.mark.parametrize("alg", [CLASSIC, CIRCUMZENITHAL])
def test_m4_key_generation_does_not_depend_on_the_secret_seed(alg):
    assert len(traces(Request(Op.KEYGEN, alg, random=seed) for seed in secret_seeds(alg))) == 1


@pytest.mark.parametrize(
    ("alg", "op"), [(CLASSIC, Op.SIGN), (CLASSIC, Op.SIGN_PREPARED), (COMPRESSED, Op.SIGN)]
)
def test_m4_signing_depends_only_on_the_attempts(alg, op):
    def request(seed, attempts):
        _, secret = PORTABLE.keygen(alg, seed)
        texts = (seeded(f"message {index}", 32) for index in itertools.count())
        text = next(t for t in texts if PORTABLE.sign(alg, secret, t, b"")[1] == attempts)
        return Request(op, alg, secret if op is Op.SIGN else prepare(M4, alg, secret), text)

    seeds = secret_seeds(alg)
    first_try = traces(request(seed, 1) for seed in seeds)
    assert len(first_try) == 1
    assert traces([request(seeds[0], 2)]) != first_try
