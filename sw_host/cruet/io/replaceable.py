"""What an output may replace without --force: an empty file, or an earlier output of its kind."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from cruet.crypto.algorithms import list_algorithms
from cruet.io.text import as_ascii, is_text

#: Whether the regular file at this path can be an earlier output.
Recogniser = Callable[[Path], bool]

_HEAD_BYTES = 1024 * 1024


def nothing(path: Path) -> bool:
    return False


def signature(length: int | None) -> Recogniser:
    """One of this length, or of any listed algorithm."""

    def recognise(path: Path) -> bool:
        size = path.stat().st_size
        if size != length and size not in _lengths("signature_bytes"):
            return False
        target = path.resolve() if path.is_symlink() else path
        return target.suffix == ".sig" or not _may_be_another_kind(path, size)

    return recognise


def same_length(data: bytes) -> Recogniser:
    """For bytes that have no form. A file that could be something else must be equal to them."""

    def recognise(path: Path) -> bool:
        if path.stat().st_size != len(data):
            return False
        return path.read_bytes() == data or not _may_be_another_kind(path, len(data))

    return recognise


def matching(pattern: bytes) -> Recogniser:
    """A file whose start matches the pattern."""
    return lambda path: re.match(pattern, _head(path)) is not None


def holds_device_secret(path: Path) -> bool:
    return b"-----BEGIN CRUET DEVICE SECRET" in as_ascii(_head(path))


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


@cache
def _lengths(of: str) -> set[int]:
    return {getattr(algorithm, of) for algorithm in list_algorithms()}


def _may_be_another_kind(path: Path, size: int) -> bool:
    """Whether a file of an output's length could be a raw key, or is text or DER."""
    fits_a_key = size in _lengths("secret_key_bytes") or size in _lengths("public_key_bytes")
    return fits_a_key or _has_structure(path)


def _has_structure(path: Path) -> bool:
    """Text or DER, which random bytes all but never are."""
    data = _head(path)
    return is_text(data) or _is_der(data)


def _is_der(data: bytes) -> bool:
    from cryptography.hazmat import asn1

    with suppress(ValueError):
        return len(asn1.decode_der(list[asn1.TLV], data)) > 1
    return False
