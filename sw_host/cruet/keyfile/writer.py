"""Turn a key into the bytes of a key file."""

from typing import get_args

from cruet.crypto.algorithms import Algorithm
from cruet.crypto.keys import PublicKey, SecretKey
from cruet.crypto.pairing import derive_public_key
from cruet.errors import KeyFileError
from cruet.keyfile import der, layouts, passphrases, pem
from cruet.keyfile.reader import LABELS, OWN_LABEL
from cruet.keyfile.reader import KeyFormat as KeyFormat
from cruet.sealed.key import SealedKey
from cruet.typecheck import typechecked

FORMATS = get_args(KeyFormat)


def check_format(algorithm: Algorithm, format: KeyFormat, encrypted: bool = False) -> None:
    if format not in FORMATS:
        raise KeyFileError(f"unknown key format {format!r}; choose from {', '.join(FORMATS)}")
    if format == "der" and algorithm.oid is None:
        raise KeyFileError(f"{algorithm} has no object identifier, so no der form; use pem or raw")
    if format == "raw" and encrypted:
        raise KeyFileError("a raw key cannot be encrypted; use pem or der")


@typechecked
def encode_key(
    key: PublicKey | SecretKey | SealedKey,
    format: KeyFormat = "pem",
    *,
    passphrase: str | bytes | None = None,
) -> bytes:
    """A secret key in PEM or DER carries its public key, if it has one or its round needs one."""
    if isinstance(key, SealedKey):
        from cruet.keyfile.sealed import encode_sealed_key  # that module needs this package whole

        if format != "pem" or passphrase is not None:
            raise KeyFileError("a sealed key is always PEM, and has no passphrase")
        return encode_sealed_key(key)
    algorithm, contents, secret = key.algorithm, key.data, isinstance(key, SecretKey)
    check_format(algorithm, format, passphrase is not None)
    if passphrase is not None:
        if not secret:
            raise KeyFileError("a public key is not encrypted")
        passphrase = passphrases.passphrase_bytes(passphrase)
        passphrases.check_new(passphrase)
    if format == "raw":
        return contents
    if isinstance(key, SecretKey):
        public = key.public or (layouts.needs_public_part(algorithm) and derive_public_key(key))
        contents += public.data if public else b""
    label = LABELS["secret" if secret else "public"]
    if algorithm.oid is None:
        body = der.encode_named(algorithm.name, contents)
    else:
        body = (der.encode_secret if secret else der.encode_public)(algorithm.oid, contents)
    if passphrase is not None:
        from cruet.keyfile.encryption import encrypt  # ciphers are slow to import

        label = f"ENCRYPTED {label}"
        body = der.encode_encrypted(encrypt(body, passphrase))
    if format == "der":
        return body
    return pem.encode(label if algorithm.oid else OWN_LABEL + label, body, algorithm.name)
