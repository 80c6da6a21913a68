"""Sound files of kinds that Cruet does not read: what each is, and how to get its key out."""

import re

from cruet.errors import KeyFileError

#: How docs/openssl.md has the provider loaded, once it is installed.
OPENSSL = "openssl {} -provider cruet -provider default -in FILE"

_LENGTH = rb"(?:[\0-\x80]|\x81.|\x82..|\x83...|\x84....)"
_SEQUENCE = rb"\x30" + _LENGTH
_PKCS7 = rb"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07"
_NOT_OURS = "and Cruet reads only UOV and MAYO keys"


def _convert(what: str, verb: str, options: str) -> str:
    return f"{what}; convert it with `{OPENSSL.format(verb)} {options}`"


_REQUEST = _convert("a certificate request", "req", "-pubkey -noout -out NEW.pub")
_SIGNED_DATA = "a PKCS#7 or CMS file"
_CLASSICAL = f"an RSA, DSA or EC key, {_NOT_OURS}"
_SSH = f"an SSH key, {_NOT_OURS}"

#: By the file's first bytes.
_BY_START = {
    _SEQUENCE + rb"\x02\x01\x03" + _SEQUENCE + _PKCS7: _convert(
        "a PKCS#12 file", "pkcs12", "-out NEW.pem"
    ),
    _SEQUENCE + _PKCS7: _convert(_SIGNED_DATA, "pkcs7", "-inform der -print_certs -out NEW.pem"),
    _SEQUENCE * 2 + rb"\x02\x01\x00" + _SEQUENCE + rb"[\x31\x30]": _REQUEST.replace(
        "-pubkey", "-inform der -pubkey"
    ),
    _SEQUENCE + rb"\x02\x01(\0\x02|\x01\x04)": _CLASSICAL,
    _SEQUENCE * 2 + rb"(\x02\x01\x01)?" + _SEQUENCE + rb"\x06": "a revocation list, not a key",
    rb"\xfe\xed\xfe\xed|\xce\xce\xce\xce": "a Java key store; convert it to PKCS#12 with "
    "`keytool -importkeystore -srckeystore FILE -destkeystore NEW.p12 -deststoretype pkcs12`",
    rb"\x1f\x8b\x08": "compressed; unpack it with `gunzip`",
    rb"PK\x03\x04": "a zip archive; unpack it with `unzip`",
    rb"(?:ssh|ecdsa|sk)-[\w@.-]+ AAAA|PuTTY-User-Key-File|---- BEGIN SSH2": _SSH,
}

#: By the label of a PEM block.
_BY_LABEL = {
    "(NEW )?CERTIFICATE REQUEST": _REQUEST,
    "TRUSTED CERTIFICATE": _convert("a certificate with trust settings", "x509", "-out NEW.pem"),
    "PKCS7": _convert(_SIGNED_DATA, "pkcs7", "-print_certs -out NEW.pem"),
    "CMS": _convert(_SIGNED_DATA, "cms", "-inform pem -cmsout -noout -certsout NEW.pem"),
    "OPENSSH PRIVATE KEY": _SSH,
    "PGP .*": f"an OpenPGP file, {_NOT_OURS}",
    "(RSA|DSA|EC) (PRIVATE|PUBLIC) KEY": _CLASSICAL,
}

#: By the start of a key's object identifier.
_ALGORITHMS = {
    "1.2.840.113549.1.1.": "RSA",
    "1.2.840.10040.4.": "DSA",
    "1.2.840.10045.2.": "EC",
    "1.3.101.": "an Edwards or Montgomery curve",
    "2.16.840.1.101.3.4.3.": "ML-DSA or SLH-DSA",
    "2.16.840.1.101.3.4.4.": "ML-KEM",
}


def refuse_by_start(data: bytes) -> None:
    """Only for bytes that are no key of ours, since a raw key can start with anything."""
    for start, what in _BY_START.items():
        if re.match(start, data, re.DOTALL):
            raise KeyFileError(f"this is {what}")


def refuse_by_label(label: str) -> None:
    for pattern, what in _BY_LABEL.items():
        if re.fullmatch(pattern, label):
            raise KeyFileError(f"this is {what}")


def refuse_by_oid(oid: str) -> None:
    for start, name in _ALGORITHMS.items():
        if oid.startswith(start):
            raise KeyFileError(f"the key is for {name}, an unknown algorithm to Cruet")
