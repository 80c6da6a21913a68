"""Keys, each bound to the algorithm it belongs to."""

from dataclasses import dataclass, field

from cruet.crypto.algorithms import Algorithm, find_algorithm
from cruet.errors import KeyFileError
from cruet.typecheck import check_type


@dataclass(frozen=True)
class PublicKey:
    """The specification's byte string for a public key."""

    algorithm: Algorithm
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        _settle_fields(self)
        _check_length("public", self.algorithm, self.data, self.algorithm.public_key_bytes)

    @property
    def fingerprint(self) -> str:
        """SHA-256 of the key's bytes, in hexadecimal."""
        import hashlib

        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True)
class SecretKey:
    """The specification's byte string for a secret key, and its public key if that is known."""

    algorithm: Algorithm
    data: bytes = field(repr=False)
    public: PublicKey | None = None

    def __post_init__(self) -> None:
        _settle_fields(self)
        check_type("public", self.public, PublicKey | None)
        _check_length("secret", self.algorithm, self.data, self.algorithm.secret_key_bytes)
        if self.public and self.public.algorithm != self.algorithm:
            raise KeyFileError(
                f"the public key is for {self.public.algorithm}, not {self.algorithm}"
            )


@dataclass(frozen=True)
class KeyPair:
    secret: SecretKey
    public: PublicKey

    def __post_init__(self) -> None:
        check_type("secret", self.secret, SecretKey)
        check_type("public", self.public, PublicKey)

    @classmethod
    def of(cls, algorithm: Algorithm, secret: bytes, public: bytes) -> "KeyPair":
        public_key = PublicKey(algorithm, public)
        return cls(SecretKey(algorithm, secret, public_key), public_key)


@dataclass(frozen=True)
class Slot:
    """A secret key held by a device. `fingerprint` is that of its public key."""

    number: int
    algorithm: Algorithm
    fingerprint: str

    def __str__(self) -> str:
        return f"slot:{self.number}"


def _settle_fields(key: PublicKey | SecretKey) -> None:
    """An algorithm's name will do, and so will any buffer."""
    check_type("algorithm", key.algorithm, Algorithm | str)
    check_type("data", key.data, bytes)
    object.__setattr__(key, "algorithm", find_algorithm(key.algorithm))
    object.__setattr__(key, "data", bytes(key.data))


def _check_length(kind: str, algorithm: Algorithm, data: bytes, expected: int) -> None:
    if len(data) != expected:
        raise KeyFileError(f"a {algorithm} {kind} key has {expected} bytes, not {len(data)}")
