"""The shipped machine code of the back ends that this processor may lack."""

import pytest

import cruet
from sim import vectors
from sim.emulators.arm.checks import check_server
from sim.emulators.arm.job import Op, Request
from sim.emulators.x86.bochs import SAVES_XMM, SAVES_YMM, SAVES_ZMM, Pc
from sim.marks import slow_unless

NEWER = ["vaes", "gfni", "avx512"]
NO_SUCH_BACKEND = 9

QUICK = ["uov-r3-Ip-pkc-skc", "uov-r3-Is-pkc-skc", "mayo-r3-1", "mayo-r3-2"]
OTHERS = [
    *(f"uov-r3-{level}-pkc-skc" for level in ("III", "V")),
    *(f"uov-r3-{level}-classic" for level in ("Ip", "Is", "III")),
    *("uov-r2-Ip-pkc-aes4", "mayo-r3-3", "mayo-r3-5", "mayo-r2-2", "mayo-bitsliced-1"),
    "rainbow-I-compressed",
]


@pytest.mark.parametrize("backend", NEWER)
@pytest.mark.parametrize("alg", slow_unless([*QUICK, *OTHERS], QUICK))
def test_a_vector(alg, backend):
    check_server(Pc(backend).serve, [vectors.hardest(alg)])


@pytest.mark.parametrize("backend", NEWER)
@pytest.mark.parametrize("alg", ["uov-r3-Ip-pkc-skc", "mayo-r3-1"])
def test_the_stack_suffices_and_keeps_no_secret(alg, backend):
    algorithm, pc, stacks = cruet.find_algorithm(alg), Pc(backend), []
    for byte in (b"a", b"b"):
        seed, salt = byte * algorithm.keygen_random_bytes, bytes(algorithm.sign_random_bytes)
        pair, after_keygen = pc.run(Request(Op.KEYGEN, alg, random=seed))
        signed, after_signing = pc.run(Request(Op.SIGN, alg, pair.secret_key, b"", salt))
        assert (signed.status, signed.attempts) == (0, 1)
        assert 0 < max(pair.stack_bytes, signed.stack_bytes) < 100_000
        stacks.append((after_keygen, after_signing))
    assert stacks[0] == stacks[1]


@pytest.mark.parametrize(
    ("model", "saved_registers", "fastest", "refused"),
    [
        ("tigerlake", SAVES_YMM, "gfni", "avx512"),
        ("tigerlake", SAVES_XMM, "portable", "avx2"),
        ("corei7_skylake_x", SAVES_ZMM, "avx2", "vaes"),
        ("zambezi", SAVES_YMM, "portable", "avx2"),
    ],
)
def test_a_back_end_needs_its_instructions_and_its_registers_saved(
    model, saved_registers, fastest, refused
):
    case = vectors.cases("mayo-r3-1")[0]
    request = Request(Op.KEYGEN, case.alg, random=case.seed)
    assert Pc(fastest, model, saved_registers).run(request)[0].status == 0
    assert Pc(refused, model, saved_registers).run(request)[0].status == NO_SUCH_BACKEND
