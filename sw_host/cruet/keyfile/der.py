"""The ASN.1 structures around a key. See docs/file-formats.md."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from cryptography.hazmat import asn1
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurveOID

from cruet.errors import KeyFileError
from cruet.keyfile import foreign

if TYPE_CHECKING:
    from cryptography.x509 import ObjectIdentifier as ObjectIdentifier
else:  # the same class, without the import of all of X.509, which takes longer than verifying
    ObjectIdentifier = type(EllipticCurveOID.SECP256R1)

_Structure = TypeVar("_Structure")

#: Well over the largest key that has an object identifier.
_MAX_STANDARD_BYTES = 8_000_000

_LONG_FORM = 0x80  # of a length, whose first byte then counts the bytes that follow

#: The start of a structure whose OID is oqs-provider's, Bouncy Castle's, or from PKCS.
_FAMILIAR_START = re.compile(
    rb"(?s)\x30.{,12}\x06.(\x2b\xce\x0f|\x2b\x06\x01\x04\x01\x81\xb0\x1a|\x2a\x86\x48\x86\xf7\x0d)"
)


@asn1.sequence
class PlainIdentifier:
    """An AlgorithmIdentifier without parameters."""

    oid: ObjectIdentifier
    null: asn1.Null | None


@asn1.sequence
class Identifier:
    """An AlgorithmIdentifier with parameters. An Attribute has the same shape."""

    oid: ObjectIdentifier
    parameters: asn1.TLV


@asn1.sequence
class _PublicKeyInfo:
    algorithm: asn1.TLV
    key: asn1.BitString


@asn1.sequence
class _OneAsymmetricKey:
    """PKCS#8, as RFC 5958 extends it."""

    version: int
    algorithm: asn1.TLV
    key: bytes
    attributes: Annotated[list[Identifier] | None, asn1.Implicit(0)]
    public_key: Annotated[asn1.BitString | None, asn1.Implicit(1)]


@asn1.sequence
class _EncryptedKeyInfo:
    algorithm: Identifier
    ciphertext: bytes


@asn1.sequence
class NamedKey:
    """Our own, for an algorithm that has no object identifier."""

    name: str
    key: bytes


@dataclass(repr=False, eq=False)
class Contents:
    """What a structure holds. A secret `key` may end with the public key."""

    kind: Literal["secret", "public", "certificate"]
    oid: str
    key: bytes
    public_key: bytes | None = None  # from its own field of PKCS#8


@dataclass(repr=False, eq=False)
class Encrypted:
    scheme: Identifier
    ciphertext: bytes


def encode_public(oid: str, key: bytes) -> bytes:
    value = _PublicKeyInfo(algorithm=_identifier(oid), key=asn1.BitString(key, 0))
    return asn1.encode_der(value)


def encode_secret(oid: str, key: bytes) -> bytes:
    value = _OneAsymmetricKey(
        version=0,
        algorithm=_identifier(oid),
        key=asn1.encode_der(key),
        attributes=None,
        public_key=None,
    )
    return asn1.encode_der(value)


def encode_encrypted(contents: Encrypted) -> bytes:
    value = _EncryptedKeyInfo(algorithm=contents.scheme, ciphertext=contents.ciphertext)
    return asn1.encode_der(value)


def encode_named(name: str, key: bytes) -> bytes:
    return asn1.encode_der(NamedKey(name=name, key=key))


def decode(data: bytes) -> Contents | Encrypted | None:
    """None if `data` is not one of the standard structures, nor the remains of one."""
    if encrypted := parse(_EncryptedKeyInfo, data):
        return Encrypted(encrypted.algorithm, encrypted.ciphertext)
    if len(data) <= _MAX_STANDARD_BYTES:
        if public := parse(_PublicKeyInfo, data):
            return Contents("public", _oid(public.algorithm), _whole_bytes(public.key))
        if secret := parse(_OneAsymmetricKey, data):
            if secret.version != (secret.public_key is not None):
                raise KeyFileError("the key is damaged: its PKCS#8 version does not fit its fields")
            public_key = None if secret.public_key is None else _whole_bytes(secret.public_key)
            return Contents("secret", _oid(secret.algorithm), secret.key, public_key)
        from cruet.keyfile.certificate import Certificate  # each structure takes time to define

        certificate = parse(Certificate, data)
        if certificate and (public := parse(_PublicKeyInfo, certificate.public_key_info())):
            return Contents("certificate", _oid(public.algorithm), _whole_bytes(public.key))
    if _FAMILIAR_START.match(data):
        foreign.refuse_by_start(data)
        raise _not_der()
    return None


def decode_named(data: bytes) -> tuple[str, bytes]:
    if named := parse(NamedKey, data):
        return named.name, named.key
    raise _not_der()


def parse(structure: type[_Structure], data: bytes) -> _Structure | None:
    """None if `data` is something else. An editor may have added a line ending."""
    end = _stated_end(data)
    if data[end:] not in (b"", b"\n", b"\r\n"):
        return None
    try:
        return asn1.decode_der(structure, data[:end])
    except ValueError:
        return None


def as_any(value: object) -> asn1.TLV:
    return asn1.decode_der(asn1.TLV, asn1.encode_der(value))


def _stated_end(data: bytes) -> int:
    """Where the first element ends, by its tag of one byte and its length (X.690, 8.1.3)."""
    length = int.from_bytes(data[1:2], "big")
    if length < _LONG_FORM:
        return 2 + length
    contents = 2 + length - _LONG_FORM
    return contents + int.from_bytes(data[2:contents], "big")


def _identifier(oid: str) -> asn1.TLV:
    return as_any(PlainIdentifier(oid=ObjectIdentifier(oid), null=None))


def _oid(algorithm: asn1.TLV) -> str:
    encoded = asn1.encode_der(algorithm)
    if identifier := parse(PlainIdentifier, encoded) or parse(Identifier, encoded):
        return identifier.oid.dotted_string
    raise _not_der()


def _whole_bytes(bits: asn1.BitString) -> bytes:
    if bits.padding_bits():
        raise KeyFileError("the key is damaged: it is not a whole number of bytes")
    return bits.as_bytes()


def _not_der() -> KeyFileError:
    return KeyFileError("the key is damaged or truncated: it is not valid DER")
