"""Every set of parameter words is refused, or gives right results and no fault."""

import hashlib
import random
from contextlib import nullcontext

import pytest

import cruet
from cruet.hdl.builds import find_build
from cruet.hdl.parameters import parameter_words
from cruet.model import Machine, field
from cruet.model.symmetric import aes_stream
from cruet.sim.machine import RtlMachine
from sim.benches.core import Command, Error, Item
from sw_host.tests.model.loading import WORD, mayo_words, words_of

UOV, MAYO = "uov-r3-q256n29m11-pkc-skc", "mayo-r3-2"
LEAST_MEMORY = "z7020,depth=512"
slow = pytest.mark.slow


def is_accepted(machine, words):
    """A key of no bytes is asked for only if the words pass."""
    machine.write_parameters(words)
    empty = dict.fromkeys(Item, b"")
    commands = (Command.KEYGEN, Command.LOAD_SECRET, Command.LOAD_PUBLIC)
    (refused,) = {machine.run(command, empty).error == Error.PARAMETERS for command in commands}
    return not refused


@pytest.fixture(scope="module")
def machine():
    return Machine()


@pytest.mark.parametrize(
    ("alg", "word", "accepted"),
    [
        (UOV, "SCHEME", [0]),
        (UOV, "VERSION", [1, 2, 3]),
        (UOV, "FIELD_BITS", [8]),
        (UOV, "K", [1]),
        (UOV, "O", [11]),
        (UOV, "PUBLIC_COMPACT", [0, 1]),
        (UOV, "SECRET_COMPACT", [0, 1]),
        (UOV, "AES_ROUNDS", [4, 10]),
        (UOV, "SEED_BYTES", [32]),
        (UOV, "SALT_BYTES", [16]),
        (UOV, "DIGEST_BYTES", [0]),
        (UOV, "POLY_LOW", [0]),
        (UOV, "POLY_HIGH", [0]),
        (MAYO, "VERSION", [1, 2, 3]),
        (MAYO, "FIELD_BITS", [4]),
        (MAYO, "K", [5]),  # the pairs are those of 5
        (MAYO, "PUBLIC_COMPACT", [1]),
        (MAYO, "SECRET_COMPACT", [1]),
        (MAYO, "SEED_BYTES", range(16, 41)),
        (MAYO, "SALT_BYTES", range(16, 41)),
        (MAYO, "DIGEST_BYTES", range(16, 65)),
        (MAYO, "POLY_HIGH", range(16)),
    ],
)
def test_the_range_of_each_word(machine, alg, word, accepted):
    edges = {value + step for value in (min(accepted), max(accepted)) for step in (-1, 0, 1)}
    for value in (edges | {0, 2, 256 + min(accepted), 0x8000, 0xFFFF}) - {-1}:
        assert is_accepted(machine, words_of(alg, **{word: value})) == (value in accepted), value


@pytest.mark.parametrize(("on_rtl", "k"), [(False, 3), (True, 2), (True, 12)])
def test_pairs_must_list_each_pair_once(on_rtl, k):
    words, first = mayo_words(40, 8, 4, k), WORD["PAIRS"]
    with RtlMachine() if on_rtl else nullcontext(Machine()) as machine:
        for at in range(first, len(words)):
            assert is_accepted(machine, words)
            neighbour = words[at - 1 if at > first else -1]
            for wrong in (16 * k, 0x01, 0xF0, words[at] + 256, neighbour):
                assert not is_accepted(machine, [*words[:at], wrong, *words[at + 1 :]])


def test_uov_does_not_read_the_pairs(machine):
    assert is_accepted(machine, words_of(UOV)[: WORD["POLY_HIGH"] + 1] + [0xFFFF] * 100)


def mayo_verifies(words, public_key, message, signature):
    """The specification's verification, for parameters that libcruet does not have."""
    n, m, o, k, salt_bytes = (words[WORD[name]] for name in ("N", "M", "O", "K", "SALT_BYTES"))
    v, size = n - o, m // 2
    places = [(a, b) for a in range(v) for b in range(a, v)]
    places += [(a, b) for a in range(v) for b in range(v, n)]
    key = aes_stream(public_key[:16] + bytes(16), 10, 0, len(places) * size) + public_key[16:]
    places += [(a, b) for a in range(v, n) for b in range(a, n)]
    elements = field.unpack(signature[:-salt_bytes])
    s = [elements[i * n : i * n + n] for i in range(k)]
    rows = [[0] * n for _ in s]
    for at, (a, b) in enumerate(places):
        for i in range(k):
            rows[i][a] ^= field.scaled(key[at * size : at * size + size], s[i][b], True)

    def dot(cells, vector):
        total = 0
        for cell, factor in zip(cells, vector, strict=True):
            total ^= field.scaled(cell.to_bytes(size, "little"), factor, True)
        return total

    digest = hashlib.shake_256(message).digest(words[WORD["DIGEST_BYTES"]])
    hashed = hashlib.shake_256(digest + signature[-salt_bytes:]).digest(size + 32)
    stream = aes_stream(hashed[size:], 10, 0, n * size)
    linear = [int.from_bytes(stream[a * size : a * size + size], "little") for a in range(n)]
    total, polynomial = 0, words[WORD["POLY_HIGH"]] << 16 | words[WORD["POLY_LOW"]]
    for word in reversed(words[WORD["PAIRS"] :][: k * (k + 1) // 2]):
        j, i = divmod(word, 16)
        total = field.times_z(total, m, polynomial) ^ dot(rows[i], s[j])
        total ^= dot(rows[j], s[i]) if i != j else 0
        total ^= dot(linear, s[j]) if i == 0 and words[WORD["VERSION"]] == 3 else 0
    return total.to_bytes(size, "little") == hashed[:size]


def round_trip(machine, words, seed_bytes):
    """Never wipes, so the model also stops if a verdict depends on what signing left behind."""
    machine.write_parameters(words)
    items = {Item.SEED: bytes(range(seed_bytes)), Item.MESSAGE: b"edge"}
    items[Item.RANDOM] = bytes(words[WORD["SALT_BYTES"]])
    parts = [machine.run(Command.KEYGEN, items), machine.run(Command.EXPORT)]
    for item in (Item.PUBLIC_KEY, Item.SECRET_KEY):
        items[item] = b"".join(part.outputs.get(item, b"") for part in parts)
    items |= machine.run(Command.SIGN, items).outputs
    for command in (Command.CHECK, Command.LOAD_PUBLIC, Command.VERIFY):
        assert machine.run(command, items).error == Error.NONE, command
    return items


def assert_mayo_is_right(machine, words):
    items = round_trip(machine, words, words[WORD["SEED_BYTES"]])
    key, signature = items[Item.PUBLIC_KEY], items[Item.SIGNATURE]
    assert mayo_verifies(words, key, b"edge", signature)
    assert not mayo_verifies(words, key, b"other", signature)


def test_the_set_that_overran_key_memory():
    words = mayo_words(180, 100, 10, 10)
    assert not is_accepted(Machine(find_build("z7020")), words)
    assert is_accepted(Machine(find_build("z7020")), words_of("mayo-r3-5"))


@pytest.mark.parametrize(
    ("m", "o", "k"),
    [
        (8, 4, 2),
        pytest.param(100, 10, 12, marks=slow),
        pytest.param(8, 32, 6, marks=slow),
        pytest.param(8, 2, 12, marks=slow),
        pytest.param(60, 32, 2, marks=slow),
        pytest.param(190, 16, 12, marks=slow),
    ],
)
def test_the_largest_and_least_mayo_sets(m, o, k):
    machine = Machine(find_build("z7020" if m > 96 else LEAST_MEMORY))
    sizes = {"SEED_BYTES": 40, "SALT_BYTES": 40, "DIGEST_BYTES": 64}
    sets = [mayo_words(v + o, m, o, k, **sizes) for v in range(15, 194)]
    accepted = [words for words in sets if is_accepted(machine, words)]
    assert sets[0] not in accepted
    assert sets[-1] not in accepted
    for words in (accepted[-1], accepted[1], accepted[0]):
        assert_mayo_is_right(machine, words)


@pytest.mark.parametrize(
    "alg",
    [
        "uov-r3-q16n24m8-pkc-skc",
        "uov-paper-q256n200m8-pkc-skc",
        "uov-r3-q256n64m48-classic",
        pytest.param("uov-r3-q16n200m8-pkc", marks=slow),
        pytest.param("uov-r3-q256n240m48-pkc-skc", marks=slow),
        pytest.param("uov-r3-q16n258m96-pkc-skc", marks=slow),
        pytest.param("uov-r3-q16n112m96-pkc", marks=slow),
        pytest.param("uov-r3-q256n87m8-classic", marks=slow),
    ],
)
def test_the_largest_and_least_uov_sets(alg):
    seed_bytes = cruet.find_algorithm(alg).keygen_random_bytes
    items = round_trip(Machine(find_build(LEAST_MEMORY)), words_of(alg), seed_bytes)
    cpu = cruet.open_device("cpu")
    pair = cpu.keygen(alg, seed=items[Item.SEED])
    assert (items[Item.PUBLIC_KEY], items[Item.SECRET_KEY]) == (pair.public.data, pair.secret.data)
    assert items[Item.SIGNATURE] == cpu.sign(pair.secret, b"edge", random=bytes(16))


def test_a_vector_with_no_oil_part_is_no_fault(machine):
    """With o = 2, one x_i in 256 is zero."""
    words = mayo_words(22, 8, 2, 12)
    key = round_trip(machine, words, 24)[Item.PUBLIC_KEY]
    machine.run(Command.LOAD_SECRET, {Item.SECRET_KEY: bytes(range(24))})
    for message in (bytes([number]) for number in range(256)):
        outcome = machine.run(Command.SIGN, {Item.MESSAGE: message, Item.RANDOM: bytes(24)})
        assert outcome.error == Error.NONE
        elements = field.unpack(outcome.outputs[Item.SIGNATURE])
        if any(elements[22 * i + 20 : 22 * i + 22] == bytes(2) for i in range(12)):
            break
    assert message != b"\xff"
    assert mayo_verifies(words, key, message, outcome.outputs[Item.SIGNATURE])


def test_a_key_whose_oil_is_zero_is_no_fault(machine):
    alg = cruet.find_algorithm("uov-r3-q256n29m11-classic")
    key = bytearray(random.Random(0).randbytes(alg.secret_key_bytes))
    key[32 : 32 + 18 * 11] = bytes(18 * 11)
    machine.write_parameters(parameter_words(alg))
    machine.run(Command.LOAD_SECRET, {Item.SECRET_KEY: bytes(key)})
    outcome = machine.run(Command.SIGN, {Item.MESSAGE: b"", Item.RANDOM: bytes(16)})
    assert (outcome.error, outcome.outputs) == (Error.ATTEMPTS, {})


@pytest.mark.parametrize("seed", range(12))
def test_no_verdict_depends_on_the_secret_of_another_instance(seed):
    """A user of the bare core may not wipe between keys. The model would stop at the verdict."""
    source, machine = random.Random(seed), Machine()
    round_trip(machine, *source.choice([(words_of(UOV), 32), (mayo_words(40, 8, 4, 3), 24)]))
    v, m = 2 * source.randint(8, 14), source.choice([8, 10, 50])
    if seed % 2:
        o, k = source.choice([(25, 2), (5, 11), (17, 3)])
        words = mayo_words(v + 1 + o, m, o, k, VERSION=source.choice([2, 3]))
        key_bytes, signature_bytes = 16 + o * (o + 1) * m // 4, (k * (v + 1 + o) + 1) // 2 + 24
    else:
        form = source.choice(["classic", "pkc"])
        alg = cruet.find_algorithm(f"uov-r3-q{source.choice([16, 256])}n{v + m}m{m}-{form}")
        words = parameter_words(alg)
        key_bytes, signature_bytes = alg.public_key_bytes, alg.signature_bytes
    items = {Item.PUBLIC_KEY: source.randbytes(key_bytes), Item.MESSAGE: b""}
    items[Item.SIGNATURE] = source.randbytes(signature_bytes)
    machine.write_parameters(words)
    assert machine.run(Command.LOAD_PUBLIC, items).error == Error.NONE
    assert machine.run(Command.VERIFY, items).error == Error.INVALID_SIGNATURE
