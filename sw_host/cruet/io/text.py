"""What Cruet knows of the encodings in which users save keys, PINs and passphrases."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

#: UTF-8's, which Windows editors put at the start of a file.
BYTE_ORDER_MARK = BOM_UTF8

_BEYOND_ASCII = bytes(range(128, 256))
_TO_ASCII = bytes.maketrans(b"\r" + _BEYOND_ASCII, b"\n" + b"\t" * len(_BEYOND_ASCII))


def as_ascii(data: bytes) -> bytes:
    """The ASCII of a file, with LF for CR and a tab for each byte past 127.

    No encoding is guessed, because a file may have several: PowerShell appends UTF-16 to anything.
    UTF-16 and UTF-32 differ from the others only by zeros around each ASCII letter.
    """
    return data.translate(_TO_ASCII, delete=b"\0")


def is_text(data: bytes) -> bool:
    """UTF-8, or ASCII saved as UTF-16. Random bytes all but never are."""
    return len(data) - len(data.decode(errors="ignore").encode()) <= len(BOM_UTF16_LE)


def is_binary_or_utf16(line: bytes) -> bool:
    return b"\0" in line or line.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
