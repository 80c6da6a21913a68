"""An algorithm as the core's parameter words."""

from cruet.algorithms import Algorithm
from cruet.hdl.registers import register_map


def parameter_words(alg: Algorithm) -> list[int]:
    registers = register_map()
    mayo = alg.scheme == "mayo"
    polynomial = sum(alg.modulus(degree) << 4 * degree for degree in range(5)) if mayo else 0
    named = {
        "SCHEME": mayo,
        "VERSION": alg.round,
        "FIELD_BITS": alg.field.bit_length() - 1,
        "N": alg.n,
        "M": alg.m,
        "O": alg.o,
        "K": alg.k,
        "PUBLIC_COMPACT": alg.compact_public_key,
        "SECRET_COMPACT": alg.compact_secret_key,
        "AES_ROUNDS": alg.aes_rounds,
        "SEED_BYTES": alg.secret_seed_bytes,
        "SALT_BYTES": alg.salt_bytes,
        "DIGEST_BYTES": alg.digest_bytes,
        "POLY_LOW": polynomial & 0xFFFF,
        "POLY_HIGH": polynomial >> 16,
    }
    words = [0] * registers.parameter_count
    for name, value in named.items():
        words[registers.parameters[name].value] = int(value)
    for index, exponent in enumerate(alg.pair_exponents()):
        i, j = sorted(divmod(index, alg.k))
        words[registers.parameters["PAIRS"].value + exponent] = i | j << 4
    return words
