"""PBES2 (RFC 8018): a key derived from a passphrase, by PBKDF2 or scrypt, for a CBC cipher."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from cryptography.hazmat import asn1
from cryptography.hazmat.decrepit.ciphers.algorithms import Camellia, TripleDES
from cryptography.hazmat.primitives import hashes, padding
from cryptography.hazmat.primitives.ciphers import BlockCipherAlgorithm, Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from cruet.errors import KeyFileError
from cruet.keyfile import der, foreign

#: What we write. OpenSSL gives scrypt only 32 MB, and not every reader has it at all.
ITERATIONS = 600_000  # OWASP's figure for PBKDF2 with HMAC-SHA-256
SALT_BYTES = 16

#: What we read. Each is some seconds of work.
MAX_ITERATIONS = 10_000_000
MAX_SCRYPT_BYTES = 256 * 2**20  # counted over all p lanes

_PBES2 = "1.2.840.113549.1.5.13"
_PBKDF2 = "1.2.840.113549.1.5.12"
_SCRYPT = "1.3.6.1.4.1.11591.4.11"
_HMAC_SHA1 = "1.2.840.113549.2.7"
_HMAC_SHA256 = "1.2.840.113549.2.9"
_AES_256_CBC = "2.16.840.1.101.3.4.1.42"
_HMACS: dict[str, Callable[[], hashes.HashAlgorithm]] = {
    _HMAC_SHA1: hashes.SHA1,
    "1.2.840.113549.2.8": hashes.SHA224,
    _HMAC_SHA256: hashes.SHA256,
    "1.2.840.113549.2.10": hashes.SHA384,
    "1.2.840.113549.2.11": hashes.SHA512,
    "1.2.840.113549.2.12": hashes.SHA512_224,
    "1.2.840.113549.2.13": hashes.SHA512_256,
}


@dataclass(frozen=True)
class _BlockCipher:
    name: str
    keyed: Callable[[bytes], BlockCipherAlgorithm]
    key_bytes: int
    block_bytes: int = 16


_CIPHERS = {
    "2.16.840.1.101.3.4.1.2": _BlockCipher("AES-128", algorithms.AES, 16),
    "2.16.840.1.101.3.4.1.22": _BlockCipher("AES-192", algorithms.AES, 24),
    _AES_256_CBC: _BlockCipher("AES-256", algorithms.AES, 32),
    "1.2.392.200011.61.1.1.1.2": _BlockCipher("Camellia-128", Camellia, 16),
    "1.2.392.200011.61.1.1.1.3": _BlockCipher("Camellia-192", Camellia, 24),
    "1.2.392.200011.61.1.1.1.4": _BlockCipher("Camellia-256", Camellia, 32),
    "1.2.840.113549.3.7": _BlockCipher("DES-EDE3", TripleDES, 24, block_bytes=8),
}
_MAX_SALT_BYTES = 1024


@asn1.sequence
class _Pbes2:
    derivation: der.Identifier
    cipher: der.Identifier


@asn1.sequence
class _Pbkdf2:
    salt: bytes
    iterations: int
    key_bytes: int | None
    hmac: der.PlainIdentifier | None


@asn1.sequence
class _Scrypt:
    salt: bytes
    n: int
    r: int
    p: int
    key_bytes: int | None


@dataclass(frozen=True)
class Scheme:
    """One file's parameters, found to be sound and affordable."""

    description: str
    cipher: _BlockCipher
    derive: Callable[[bytes], bytes]
    iv: bytes

    def encrypt(self, plaintext: bytes, passphrase: bytes) -> bytes:
        padder, cipher = self._padding().padder(), self._keyed(passphrase).encryptor()
        return cipher.update(padder.update(plaintext) + padder.finalize()) + cipher.finalize()

    def decrypt(self, ciphertext: bytes, passphrase: bytes) -> bytes | None:
        """A wrong passphrase gives None, or one time in 256 random bytes."""
        unpadder, cipher = self._padding().unpadder(), self._keyed(passphrase).decryptor()
        try:
            padded = cipher.update(ciphertext) + cipher.finalize()
            return unpadder.update(padded) + unpadder.finalize()
        except ValueError:
            return None

    def _padding(self) -> padding.PKCS7:
        return padding.PKCS7(8 * self.cipher.block_bytes)

    def _keyed(self, passphrase: bytes) -> Cipher[modes.CBC]:
        return Cipher(self.cipher.keyed(self.derive(passphrase)), modes.CBC(self.iv))


def encrypt(plaintext: bytes, passphrase: bytes) -> der.Encrypted:
    hmac = der.PlainIdentifier(oid=der.ObjectIdentifier(_HMAC_SHA256), null=asn1.Null())
    salt = os.urandom(SALT_BYTES)
    derivation = _Pbkdf2(salt=salt, iterations=ITERATIONS, key_bytes=None, hmac=hmac)
    parameters = _Pbes2(
        derivation=_identifier(_PBKDF2, derivation),
        cipher=_identifier(_AES_256_CBC, os.urandom(_CIPHERS[_AES_256_CBC].block_bytes)),
    )
    identifier = _identifier(_PBES2, parameters)
    return der.Encrypted(identifier, read_scheme(identifier).encrypt(plaintext, passphrase))


def read_scheme(identifier: der.Identifier) -> Scheme:
    if identifier.oid.dotted_string != _PBES2:
        raise _unsupported(identifier.oid)
    try:
        parameters = identifier.parameters.parse(_Pbes2)
        derivation, cipher = parameters.derivation, parameters.cipher
        if not (block_cipher := _CIPHERS.get(cipher.oid.dotted_string)):
            raise _unsupported(cipher.oid)
        key_bytes = block_cipher.key_bytes
        stated: _Pbkdf2 | _Scrypt
        if derivation.oid.dotted_string == _PBKDF2:
            stated = derivation.parameters.parse(_Pbkdf2)
            name, derive = _pbkdf2(stated, key_bytes)
        elif derivation.oid.dotted_string == _SCRYPT:
            stated = derivation.parameters.parse(_Scrypt)
            name, derive = _scrypt(stated, key_bytes)
        else:
            raise _unsupported(derivation.oid)
        iv = cipher.parameters.parse(bytes)
    except ValueError:
        raise _damaged() from None
    if (
        len(iv) != block_cipher.block_bytes
        or len(stated.salt) > _MAX_SALT_BYTES
        or stated.key_bytes not in (None, key_bytes)
    ):
        raise _damaged()
    return Scheme(f"{block_cipher.name}-CBC, {name}", block_cipher, derive, iv)


def _pbkdf2(stated: _Pbkdf2, key_bytes: int) -> tuple[str, Callable[[bytes], bytes]]:
    oid = stated.hmac.oid if stated.hmac else der.ObjectIdentifier(_HMAC_SHA1)
    if oid.dotted_string not in _HMACS:
        raise _unsupported(oid)
    if stated.iterations < 1:
        raise _damaged()
    if stated.iterations > MAX_ITERATIONS:
        raise _too_costly(f"{MAX_ITERATIONS:,} iterations of PBKDF2")
    digest = _HMACS[oid.dotted_string]()
    name = f"PBKDF2 with {digest.name.upper()} and {stated.iterations:,} iterations"
    salt, iterations = stated.salt, stated.iterations
    return name, lambda given: PBKDF2HMAC(digest, key_bytes, salt, iterations).derive(given)


def _scrypt(stated: _Scrypt, key_bytes: int) -> tuple[str, Callable[[bytes], bytes]]:
    n, r, p = stated.n, stated.r, stated.p
    if min(n - 1, r, p) < 1:
        raise _damaged()
    if max(n, r, p) > MAX_SCRYPT_BYTES or 128 * n * r * p > MAX_SCRYPT_BYTES:
        raise _too_costly(f"{MAX_SCRYPT_BYTES >> 20} MiB of scrypt")
    if n.bit_count() != 1 or n.bit_length() > 16 * r:  # RFC 7914
        raise _damaged()
    name = f"scrypt with N={n}, r={r}, p={p}"
    return name, lambda given: Scrypt(stated.salt, key_bytes, n, r, p).derive(given)


def _identifier(oid: str, parameters: object) -> der.Identifier:
    return der.Identifier(oid=der.ObjectIdentifier(oid), parameters=der.as_any(parameters))


def _damaged() -> KeyFileError:
    return KeyFileError("the key is damaged: the parameters of its encryption are not valid")


def _too_costly(limit: str) -> KeyFileError:
    return KeyFileError(f"the key is encrypted at too high a cost: the limit is {limit}")


def _unsupported(oid: der.ObjectIdentifier) -> KeyFileError:
    return KeyFileError(
        f"the key is encrypted by an unsupported method (OID {oid.dotted_string}); "
        f"convert it with `{foreign.OPENSSL.format('pkey')} -aes256 -out NEW.key`"
    )
