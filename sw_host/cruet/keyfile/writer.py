"""Turn a key into the bytes of a key file."""

from typing import Literal, get_args

from cruet.algorithms import Algorithm
from cruet.errors import KeyFileError
from cruet.keyfile import der, pem
from cruet.keyfile.reader import OWN_LABEL
from cruet.keys import PublicKey, SecretKey

KeyFormat = Literal["pem", "der", "raw"]
FORMATS = get_args(KeyFormat)


def check_format(algorithm: Algorithm, format: KeyFormat) -> None:
    if format not in FORMATS:
        raise KeyFileError(f"unknown key format {format!r}; choose from {', '.join(FORMATS)}")
    if format == "der" and algorithm.oid is None:
        raise KeyFileError(f"{algorithm} has no object identifier, so no der form; use pem or raw")


def encode_key(key: PublicKey | SecretKey, format: KeyFormat = "pem") -> bytes:
    """A secret key in PEM or DER carries its public key, if it has one."""
    algorithm, contents = key.algorithm, key.data
    check_format(algorithm, format)
    if format == "raw":
        return contents
    if isinstance(key, SecretKey) and key.public:
        contents += key.public.data
    secret = isinstance(key, SecretKey)
    label = "PRIVATE KEY" if secret else "PUBLIC KEY"
    if algorithm.oid is None:
        label, body = OWN_LABEL + label, der.encode_named(algorithm.name, contents)
    else:
        body = der.encode(der.Contents(secret, algorithm.oid, contents))
    return body if format == "der" else pem.encode(label, body, algorithm.name)
