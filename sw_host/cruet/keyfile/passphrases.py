"""Which passphrases may be set, and the forms in which another program may have set one."""

import unicodedata
from collections.abc import Callable

from cruet.errors import PassphraseError
from cruet.io.text import BYTE_ORDER_MARK

#: Text stands for its UTF-8. A function is called only if the key is encrypted.
Passphrase = str | bytes | Callable[[], str | bytes | None]

#: The longest line that OpenSSL takes a passphrase from.
MAX_PASSPHRASE_BYTES = 1023


def passphrase_bytes(passphrase: str | bytes) -> bytes:
    if not isinstance(passphrase, str):
        return bytes(passphrase)
    try:
        return passphrase.encode(errors="surrogateescape")
    except UnicodeError:
        raise PassphraseError("the passphrase is not UTF-8 text") from None


def check_new(passphrase: bytes) -> None:
    """Refuse one that could not be entered again, at a prompt and from a file."""
    line = as_typed(passphrase)
    if not line:
        raise PassphraseError("the passphrase is empty")
    if len(passphrase) > MAX_PASSPHRASE_BYTES:
        raise PassphraseError(f"the passphrase is over {MAX_PASSPHRASE_BYTES:,} bytes")
    if line.decode(errors="replace").encode() != line:
        raise PassphraseError("the passphrase is not UTF-8 text, so it could not be typed again")
    if not set(line).isdisjoint(b"\0\r\n"):
        raise PassphraseError("the passphrase holds a line break or a zero byte")


def forms(passphrase: bytes) -> list[bytes]:
    """The passphrase first, and then whatever else the same text may have been stored under.

    OpenSSL takes a file's byte-order mark, and the CR of a Windows line ending, for part of it.
    Systems also differ in how they encode an accent.
    """
    text = as_typed(passphrase).decode(errors="surrogateescape")
    spellings = [text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)]
    others = [
        mark + passphrase_bytes(spelling) + ending
        for spelling in spellings
        for mark in (b"", BYTE_ORDER_MARK)
        for ending in (b"", b"\r")
    ]
    return list(dict.fromkeys([passphrase, *others]))


def wrong(given: bytes) -> PassphraseError:
    hint = " (it starts or ends with a space)" if given != given.strip() else ""
    hint = hint if given else " (it is empty)"
    return PassphraseError(f"the passphrase is wrong{hint}, or the encrypted key is damaged")


def as_typed(passphrase: bytes) -> bytes:
    """Without the byte-order mark and the CR that a file may add."""
    return passphrase.removeprefix(BYTE_ORDER_MARK).removesuffix(b"\r")
