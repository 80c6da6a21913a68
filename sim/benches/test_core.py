"""The whole core with its microcode, against libcruet.

GOLDEN=m4    take the expected values from another build of libcruet
"""

import dataclasses
import os
import random

import cocotb
import pytest

from cruet import find_algorithm
from sim import vectors
from sim.benches.common import assert_same_bytes
from sim.benches.core import Command, Core, Error, Item, Key
from sim.benches.runner import run_core_bench
from sim.emulators.arm.golden import MODELS, golden_model
from sim.faulty_microcode import with_instruction

TINY = "uov-r3-q256n29m11-pkc-skc"
TINY_EXPANDED = "uov-r3-q16n34m10-classic"
MAYO = "mayo-nibble-1"
LIMIT = {"timeout_time": 20, "timeout_unit": "ms"}


@dataclasses.dataclass
class Example:
    """A random key pair and signature, by libcruet. Its bytes are the core's items."""

    seed: bytes
    public_key: bytes
    secret_key: bytes
    message: bytes
    random: bytes
    signature: bytes
    attempts: int
    alg: str

    @classmethod
    def of(cls, alg, message_bytes=32):
        golden, sizes = golden_model(os.environ.get("GOLDEN", "portable")), find_algorithm(alg)
        seed = random.randbytes(sizes.keygen_random_bytes)
        message, salt = random.randbytes(message_bytes), random.randbytes(sizes.sign_random_bytes)
        public_key, secret_key = golden.keygen(alg, seed)
        return cls(
            seed,
            public_key,
            secret_key,
            message,
            salt,
            *golden.sign(alg, secret_key, message, salt),
            alg,
        )

    def items(self, **changes):
        return dataclasses.asdict(self) | changes


def flipped(data):
    at = random.randrange(len(data))
    return data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :]


async def loaded(core, alg, command=Command.LOAD_SECRET):
    example = Example.of(alg)
    await core.configure(alg)
    assert (await core.run(command, **example.items())).error == Error.NONE
    return example


async def assert_signs(core, example):
    result = await core.run(Command.SIGN, **example.items())
    assert result.error == Error.NONE
    assert_same_bytes(result.outputs[Item.SIGNATURE], example.signature, f"{example.alg} signature")
    assert result.attempts == example.attempts
    return result


async def assert_round_trip(core, alg, example):
    public_key, secret_key = await core.keygen(alg, example.seed)
    assert_same_bytes(public_key, example.public_key, f"{alg} public key")
    assert_same_bytes(secret_key, example.secret_key, f"{alg} secret key")
    await assert_signs(core, example)
    forged = example.items(signature=flipped(example.signature))
    assert (await core.run(Command.CHECK, **forged)).error == Error.INVALID_SIGNATURE
    assert (await core.run(Command.CHECK, **example.items())).error == Error.NONE
    assert (await core.run(Command.LOAD_SECRET, **example.items())).key == Key.SECRET
    await assert_signs(core, example)
    assert (await core.run(Command.LOAD_PUBLIC, **example.items())).key == Key.PUBLIC
    assert (await core.run(Command.VERIFY, **forged)).error == Error.INVALID_SIGNATURE
    assert (await core.run(Command.VERIFY, **example.items())).error == Error.NONE


@cocotb.test(**LIMIT)
async def agrees_with_the_golden_model(dut):
    core = await Core.start(dut)
    for alg in (TINY, TINY_EXPANDED, MAYO):
        await assert_round_trip(core, alg, Example.of(alg))


@cocotb.test(**LIMIT)
async def runs_every_form_of_key(dut):
    core = await Core.start(dut)
    for alg, message_bytes in [
        ("uov-paper-q16n40m18-pkc-skc", 136),
        ("uov-paper-q256n25m8-pkc", 0),
        ("uov-r2-q256n41m9-classic-aes4", 300),
    ]:
        await assert_round_trip(core, alg, Example.of(alg, message_bytes))


@cocotb.test(**LIMIT)
async def signs_a_vector_that_needs_a_retry(dut):
    core = await Core.start(dut)
    case = vectors.hardest("uov-r2-Ip-pkc-skc")
    await core.configure(case.alg)
    await core.run(Command.LOAD_SECRET, secret_key=case.seed)
    result = await core.run(Command.SIGN, message=case.message, random=case.random)
    assert_same_bytes(result.outputs[Item.SIGNATURE], case.signature, f"{case.alg} signature")
    assert result.attempts == case.attempts > 1


@cocotb.test(**LIMIT)
async def counts_the_same_cycles_on_any_link(dut):
    core = await Core.start(dut, stall=0.7)
    for alg in (TINY, TINY_EXPANDED):
        example = await loaded(core, alg)
        for command, packets in [
            (Command.SIGN, [example.random, example.message]),
            (Command.LOAD_PUBLIC, [example.public_key]),
            (Command.VERIFY, [example.message, example.signature]),
            (Command.KEYGEN, [example.seed]),
        ]:
            slow = await core.run(command, **example.items())
            fast = await core.run_unhindered(command, *packets)
            assert slow.waits > 0
            assert fast == dataclasses.replace(slow, waits=0)
            assert fast.error == Error.NONE


@cocotb.test(**LIMIT)
async def refuses_commands_out_of_turn(dut):
    core = await Core.start(dut)

    async def assert_refused(*commands):
        for command in commands:
            result = await core.run(command)
            assert (result.error, result.outputs) == (Error.SEQUENCE, {})

    await assert_refused(Command.SIGN, Command.VERIFY, Command.EXPORT, Command.CHECK)
    example = await loaded(core, TINY_EXPANDED)
    await assert_refused(Command.VERIFY, Command.EXPORT, Command.CHECK)
    await core.keygen(TINY_EXPANDED, example.seed)
    await assert_refused(Command.EXPORT)
    await assert_signs(core, example)
    await core.configure(TINY_EXPANDED, AES_ROUNDS=4)
    await assert_refused(Command.SIGN, Command.CHECK)
    await loaded(core, TINY)
    assert (await core.run(Command.ZEROIZE)).key == Key.NONE
    await assert_refused(Command.SIGN)


@cocotb.test(**LIMIT)
async def refuses_bad_parameters(dut):
    core = await Core.start(dut, stall=0.1)
    for alg, changes in [
        (TINY, {"SCHEME": 2}),
        (TINY, {"VERSION": 4}),
        (TINY, {"FIELD_BITS": 5}),
        (TINY, {"FIELD_BITS": 4}),
        (TINY, {"AES_ROUNDS": 6}),
        (TINY, {"N": 26}),
        (TINY, {"N": 204}),
        (TINY, {"M": 7, "O": 7}),
        (TINY, {"M": 97, "O": 97, "N": 120}),
        (TINY, {"M": 96, "O": 96, "N": 261}),
        (TINY, {"O": 12}),
        (TINY, {"SALT_BYTES": 17}),
        (TINY_EXPANDED, {"N": 35}),
        (MAYO, {"K": 13}),
        (MAYO, {"K": 7}),
        (MAYO, {"SECRET_COMPACT": 0}),
        (MAYO, {"PAIRS": 0x90}),  # j = k
        (MAYO, {"PAIRS": 0x01}),  # i > j
        (MAYO, {"PAIRS": 0x88}),  # twice
        (MAYO, {"PAIRS": 0x180}),
    ]:
        await core.configure(alg, **changes)
        result = await core.run(random.choice([Command.KEYGEN, Command.LOAD_PUBLIC]))
        assert (result.error, result.key) == (Error.PARAMETERS, Key.NONE), changes


@cocotb.test(**LIMIT)
async def keeps_its_key_through_a_wrong_length_or_an_abort(dut):
    core = await Core.start(dut)
    example = await loaded(core, TINY)
    for length in (0, 8, 15, 17, 24):
        result = await core.run(Command.SIGN, **example.items(random=bytes(length)))
        assert (result.error, result.outputs) == (Error.LENGTH, {})
    assert (await core.run(Command.SIGN, random=example.random)).error == Error.ABORTED
    await assert_signs(core, example)
    cut = await core.run(Command.LOAD_PUBLIC, public_key=example.public_key[:-1])
    assert (cut.error, cut.key) == (Error.LENGTH, Key.NONE)


SKIPPED = "mov zero, zero"


@cocotb.test(**LIMIT)
@cocotb.parametrize(
    fault=[
        (TINY, "mac rows, system, x", SKIPPED, Error.FAULT),
        (MAYO, "move scalars[salt], scalars[random], salt_bytes", SKIPPED, Error.FAULT),
        (TINY, "solve x, work, m", "", Error.INSTRUCTION),
    ]
)
async def wipes_itself_after_a_fault(dut, fault):
    alg, old, new, error = fault
    core = await Core.start(dut, with_instruction(old, new))
    example = await loaded(core, alg)
    result = await core.run(Command.SIGN, **example.items())
    assert (result.error, result.key, result.outputs) == (error, Key.NONE, {})


@cocotb.test(**LIMIT)
@cocotb.parametrize(
    fault=[(TINY, "mac.acc vinegar_cells, oil_cells, x"), (MAYO, "mac.acc sums, oil_piece, x")]
)
async def withholds_a_signature_with_no_oil_part(dut, fault):
    core = await Core.start(dut, with_instruction(fault[1], SKIPPED))
    example = await loaded(core, fault[0])
    result = await core.run(Command.SIGN, **example.items())
    assert (result.error, result.outputs) == (Error.ATTEMPTS, {})


@cocotb.test(**LIMIT)
async def refuses_an_all_zero_vinegar_vector(dut):
    """Without its squeeze, w is what the wipe left."""
    program = with_instruction("move.elements scalars[signature], sponge, v", SKIPPED)
    core = await Core.start(dut, program)
    example = await loaded(core, TINY_EXPANDED)
    result = await core.run(Command.SIGN, **example.items())
    assert (result.error, result.attempts, result.outputs) == (Error.FAULT, 1, {})


def test_core():
    run_core_bench(__file__)


@pytest.mark.parametrize("golden", [name for name in MODELS if name != "portable"])
def test_core_against_other_builds_of_libcruet(golden):
    run_core_bench(__file__, tests="agrees_with_the_golden_model", GOLDEN=golden)


@pytest.mark.slow
@pytest.mark.parametrize("build", ["z7020-fast", "z7020-is", "a200t", "a200t-iii", "small"])
def test_other_builds_of_the_core(build):
    run_core_bench(__file__, build, tests="golden_model|every_form|any_link")
