"""The ASN.1 structures around a key. See docs/file-formats.md."""

from dataclasses import dataclass
from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error, SubstrateUnderrunError
from pyasn1.type import char, namedtype, univ

from cruet.errors import KeyFileError
from cruet.keyfile.pem import ENCRYPTED

#: The encoded start of every identifier that oqs-provider assigns: OBJECT IDENTIFIER 1.3.9999.
_PROVIDER_ARC = bytes.fromhex("06062bce0f")
_SEQUENCE_TAG = b"\x30"


def _sequence(**fields: Any) -> Any:
    named = (namedtype.NamedType(name, kind) for name, kind in fields.items())
    return univ.Sequence(componentType=namedtype.NamedTypes(*named))


_IDENTIFIER = univ.Sequence(
    componentType=namedtype.NamedTypes(
        namedtype.NamedType("oid", univ.ObjectIdentifier()),
        namedtype.OptionalNamedType("parameters", univ.Any()),
    )
)
_PUBLIC = _sequence(algorithm=_IDENTIFIER, key=univ.BitString())
_PRIVATE = _sequence(version=univ.Integer(), algorithm=_IDENTIFIER, key=univ.OctetString())
_ENCRYPTED = _sequence(algorithm=_IDENTIFIER, key=univ.OctetString())
_NAMED = _sequence(name=char.UTF8String(), key=univ.OctetString())


@dataclass(frozen=True)
class Contents:
    """What a structure holds. For a secret key, `key` may end with the public key."""

    secret: bool
    oid: str
    key: bytes


def encode(contents: Contents) -> bytes:
    """SubjectPublicKeyInfo or PKCS#8."""
    value = (_PRIVATE if contents.secret else _PUBLIC).clone()
    value["algorithm"]["oid"] = contents.oid
    if contents.secret:
        value["version"] = 0
        value["key"] = encoder.encode(univ.OctetString(contents.key))
    else:
        value["key"] = univ.BitString.fromOctetString(contents.key)
    return bytes(encoder.encode(value))


def decode(data: bytes) -> Contents | None:
    """None if `data` is not one of the structures, nor the remains of one."""
    if not data.startswith(_SEQUENCE_TAG):
        return None
    if (value := _parse(data, _PUBLIC)) is not None and len(value["key"]) % 8 == 0:
        return Contents(False, _oid(value), value["key"].asOctets())
    if (value := _parse(data, _PRIVATE)) is not None and value["version"] == 0:
        inner = _parse(bytes(value["key"]), univ.OctetString())
        return Contents(True, _oid(value), b"" if inner is None else bytes(inner))
    if _parse(data, _ENCRYPTED) is not None:
        raise KeyFileError(ENCRYPTED)
    if _PROVIDER_ARC in data[:20]:
        raise KeyFileError(f"the key is {_ailment(data)}")
    return None


def encode_named(name: str, key: bytes) -> bytes:
    """The structure of our own, for an algorithm that has no object identifier."""
    value = _NAMED.clone()
    value["name"], value["key"] = name, key
    return bytes(encoder.encode(value))


def decode_named(data: bytes) -> tuple[str, bytes]:
    if (value := _parse(data, _NAMED)) is None:
        raise KeyFileError(f"the key is {_ailment(data)}")
    return bytes(value["name"]).decode(errors="replace"), bytes(value["key"])


def _oid(value: Any) -> str:
    arcs = value["algorithm"]["oid"].asTuple()[:16]
    return ".".join(str(arc) if arc < 2**64 else "?" for arc in arcs)


# On hostile input pyasn1 lets some built-in errors through, beside its own.
_PARSE_ERRORS = (PyAsn1Error, ArithmeticError, LookupError, MemoryError, TypeError, ValueError)


def _parse(data: bytes, structure: Any) -> Any:
    try:
        value, rest = decoder.decode(data, asn1Spec=structure)
    except _PARSE_ERRORS:
        return None
    return None if rest.strip(b"\r\n") else value


def _ailment(data: bytes) -> str:
    try:
        decoder.decode(data, asn1Spec=univ.Any())
    except SubstrateUnderrunError:
        return "truncated"
    except _PARSE_ERRORS:
        pass
    return "damaged: it is not valid DER"
