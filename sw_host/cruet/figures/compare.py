"""Say where a result departs from the one expected."""


def first_difference(actual: bytes, expected: bytes) -> str | None:
    """The offset of the first wrong byte, in words, or None if the two are equal.

    It shows both bytes, so it is for results made from test inputs, never from a user's key.
    """
    if actual == expected:
        return None
    for offset, (got, wanted) in enumerate(zip(actual, expected, strict=False)):
        if got != wanted:
            return f"the byte at offset {offset} is 0x{got:02x}, not 0x{wanted:02x}"
    offset = min(len(actual), len(expected))
    return f"{len(actual)} bytes, not {len(expected)}; they agree up to offset {offset}"
