"""An algorithm, as the core is told it."""

from cruet.crypto.algorithms import Algorithm
from cruet.hdl.registers import register_map


def runs_on_core(algorithm: Algorithm) -> bool:
    """Whether the microcode knows the scheme. A build may still refuse the set for its size."""
    return algorithm.scheme != "rainbow" and not algorithm.bitsliced


def parameter_words(algorithm: Algorithm) -> list[int]:
    """The core's parameter words. Sealed keys are bound to them, so they must never change."""
    modulus = [algorithm.modulus(degree) for degree in range(5)]
    values = {
        "SCHEME": ["uov", "mayo"].index(algorithm.scheme),
        "VERSION": algorithm.round,
        "FIELD_BITS": algorithm.field.bit_length() - 1,
        "N": algorithm.n,
        "M": algorithm.m,
        "O": algorithm.o,
        "K": algorithm.k,
        "PUBLIC_COMPACT": algorithm.compact_public_key,
        "SECRET_COMPACT": algorithm.compact_secret_key,
        "AES_ROUNDS": algorithm.aes_rounds,
        "SEED_BYTES": algorithm.secret_seed_bytes,
        "SALT_BYTES": algorithm.salt_bytes,
        "DIGEST_BYTES": algorithm.digest_bytes,
        "POLY_LOW": sum(value << 4 * degree for degree, value in enumerate(modulus[:4])),
        "POLY_HIGH": modulus[4],
    }
    core = register_map()
    index = {name: each.value for name, each in core.parameters.items()}
    words = [0] * core.parameter_count
    for name, value in values.items():
        words[index[name]] = int(value)
    for position, exponent in enumerate(algorithm.pair_exponents()):
        i, j = sorted(divmod(position, algorithm.k))
        words[index["PAIRS"] + exponent] = i | j << 4
    return words
