"""Keys, each bound to the algorithm it belongs to."""

import hashlib
from dataclasses import dataclass, field

from cruet.algorithms import Algorithm
from cruet.errors import KeyFileError


@dataclass(frozen=True)
class PublicKey:
    """The specification's byte string for a public key."""

    algorithm: Algorithm
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        _check_length("public", self.algorithm, self.data, self.algorithm.public_key_bytes)

    @property
    def fingerprint(self) -> str:
        """SHA-256 of the key's bytes, in hexadecimal."""
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True)
class SecretKey:
    """The specification's byte string for a secret key, and its public key if that is known."""

    algorithm: Algorithm
    data: bytes = field(repr=False)
    public: PublicKey | None = None

    def __post_init__(self) -> None:
        _check_length("secret", self.algorithm, self.data, self.algorithm.secret_key_bytes)
        if self.public and self.public.algorithm != self.algorithm:
            raise KeyFileError(
                f"the public key is for {self.public.algorithm}, not {self.algorithm}"
            )


@dataclass(frozen=True)
class KeyPair:
    secret: SecretKey
    public: PublicKey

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


def _check_length(kind: str, algorithm: Algorithm, data: bytes, expected: int) -> None:
    if len(data) != expected:
        raise KeyFileError(f"a {algorithm} {kind} key has {expected} bytes, not {len(data)}")
