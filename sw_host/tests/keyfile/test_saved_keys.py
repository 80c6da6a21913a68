"""A key opens however it was saved. No single encoding, guessed or marked, reads all of these."""

import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cruet import decode_public_key, decode_secret_key, encode_key
from cruet.errors import KeyFileError
from cruet.keyfile import der
from sw_host.tests.keys import pair_for, tlv

UNICODE = [
    "utf-8",
    "utf-8-sig",
    *(f"utf-{bits}{end}" for bits in (16, 32) for end in ("", "-le", "-be")),
]
NOTES = {
    "none": "",
    "German": "Über Grüße",
    "Japanese": "鍵です",
    "Russian": "ключ",
    "a terminal's": "\x1b[1mkey\x1b(B\x1b[m",
    "a disk block's": "\0" * 4096,
}
LEGACY = {"latin-1": "German", "cp850": "German", "shift_jis": "Japanese", "koi8-r": "Russian"}


def pem_of(key):
    return encode_key(key).decode()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "note"),
    [*((encoding, note) for encoding in UNICODE for note in NOTES), *LEGACY.items()],
)
def test_any_encoding_with_notes_around_the_key(encoding, note, line_end):
    secret = pair_for("mayo-r3-1").secret
    text = f"{NOTES[note]}\n{pem_of(secret)}{NOTES[note]}".replace("\n", line_end)
    assert decode_secret_key(text.encode(encoding)) == secret


@pytest.mark.parametrize("first", ["utf-8", "utf-16"])
@pytest.mark.parametrize("second", UNICODE)
def test_two_files_joined_in_different_encodings(first, second):
    """Windows PowerShell's >> appends UTF-16 to any file."""
    pair = pair_for("mayo-r3-1")
    both = pem_of(pair.public).encode(first) + pem_of(pair.secret).encode(second)
    assert (decode_public_key(both), decode_secret_key(both)) == (pair.public, pair.secret)


TRAVELS = {
    "no byte-order mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "utf-16 and a last line feed": lambda text: text.encode("utf-16") + b"\n",
    "utf-16 through unix2dos": lambda text: text.encode("utf-16").replace(b"\n", b"\r\n"),
    "one line": lambda text: text.replace("\n", " ").encode(),
    "no-break spaces": lambda text: text.replace("\n", "\xa0\n").encode(),
    "latin-1": lambda text: text.replace("\n", "\xa0\n").encode("latin-1"),
    "a mark on each line": lambda text: text.replace("\n", "\n\ufeff").encode(),
    "a dash after the name": lambda text: text.replace("\n", "\u2014mine\n", 1).encode(),
    "mail": lambda text: textwrap.indent(text, "> ").encode(),
    "json": lambda text: json.dumps(text.replace("\n", "\r\n")).encode(),
    "json in utf-16": lambda text: json.dumps(text).encode("utf-16"),
}


@pytest.mark.parametrize("travel", TRAVELS)
def test_a_key_that_has_travelled_keeps_its_algorithm_line(travel):
    public = pair_for("uov-r2-III-pkc").public  # only that line tells its round
    assert decode_public_key(TRAVELS[travel](pem_of(public))) == public


@pytest.mark.parametrize("added", [b"\n", b"\r\n"])
def test_an_editor_may_end_der_with_a_line_ending(added):
    secret = pair_for("mayo-r3-1").secret
    assert decode_secret_key(encode_key(secret, "der") + added) == secret
    with pytest.raises(KeyFileError, match="not valid DER"):
        decode_secret_key(encode_key(secret, "der") + 2 * added)


@settings(derandomize=True, deadline=None)
@given(
    length=st.sampled_from([0, 126, 127, 128, 255, 256, 65536]),
    last=st.sampled_from([b"", b"\r", b"\n", b"\r\n"]),
    added=st.sampled_from([b"", b"\n", b"\r\n", b"\r", b"\n\n"]) | st.binary(max_size=3),
)
def test_a_line_ending_inside_der_is_kept_and_nothing_else_may_follow(length, last, added):
    contents = bytes(length) + last
    expected = contents if added in (b"", b"\n", b"\r\n") else None
    assert der.parse(bytes, tlv(4, contents) + added) == expected
