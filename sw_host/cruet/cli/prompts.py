"""Get a PIN or a passphrase: from the terminal, or from the first line of a file."""

import os
from getpass import getpass

from cruet.cli import output
from cruet.cli.options import reading
from cruet.errors import UsageError
from cruet.io.streams import read_chunks
from cruet.io.text import is_binary_or_utf16
from cruet.keyfile.passphrases import MAX_PASSPHRASE_BYTES, as_typed


def ask_secret(what: str, file: str | None, *, of: str, new: bool = False) -> bytes:
    """`what` is "PIN" or "passphrase", and `file` the value of its option, as in --pin-file.

    The prompt names the key that the secret is `of`. A `new` one is typed twice, and is not empty.
    """
    line = _from_terminal(what, of, new) if file is None else _first_line(file)
    secret = as_typed(line)
    if len(secret) > MAX_PASSPHRASE_BYTES:
        raise UsageError(f"the {what} is over {MAX_PASSPHRASE_BYTES:,} bytes")
    if new and not secret:
        raise UsageError(f"the {what} is empty")
    if new and secret != secret.strip():
        output.complain(f"warning: the {what} starts or ends with a space, which is part of it")
    if new and secret != line and what != "PIN":
        output.complain(
            f"note: {file} has a Windows line ending or a byte-order mark, which is not part of "
            f"the {what}; OpenSSL counts it, unless Cruet's provider reads the key"
        )
    return secret


def _first_line(name: str) -> bytes:
    """With the CR that ends it, if one does."""
    line = b""
    with reading(name) as file:
        # A byte at a time, since the writer of a pipe may keep it open after the line.
        while len(line) < 2 * MAX_PASSPHRASE_BYTES and not line.endswith(b"\r"):
            if (byte := b"".join(read_chunks(file, 1))) in (b"", b"\n"):
                break
            line += byte
    if is_binary_or_utf16(line):
        raise UsageError(f"{name} is binary or UTF-16; save it as UTF-8 text")
    return line


def _from_terminal(what: str, of: str, new: bool) -> bytes:
    option = f"--{what.lower().replace(' ', '-')}-file"
    try:  # getpass would fall back on standard input, which may be the message
        os.close(os.open(os.ctermid(), os.O_RDWR | os.O_NOCTTY))
    except OSError:
        raise UsageError(
            f"{of} needs a {what}, and there is no terminal to ask on; pass {option}"
        ) from None
    output.progress.clear()
    try:
        typed = getpass(output.printable(f"Enter the {what} for {of}: "))
        if new and getpass("Enter it again: ") != typed:
            raise UsageError(f"the two {what}s differ")
    except EOFError:
        raise UsageError(f"no {what} was entered") from None
    except UnicodeError:
        raise UsageError(f"the {what} is not text in this locale; pass {option}") from None
    return typed.encode()
