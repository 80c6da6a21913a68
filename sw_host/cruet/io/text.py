"""The ASCII in a file, however it was saved."""

_CR_TO_LF = bytes.maketrans(b"\r", b"\n")


def as_text(data: bytes) -> bytes:
    # All that matters is ASCII, and so is UTF-16 without its zeros. A key that has been through
    # JSON or an environment variable has its line breaks spelt out.
    return data.translate(_CR_TO_LF, b"\0").replace(rb"\r", b"\n").replace(rb"\n", b"\n")
