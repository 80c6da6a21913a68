"""Key files: PEM, DER and raw. See docs/file-formats.md."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, TypeVar

from cruet.crypto.algorithms import Algorithm
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey
from cruet.errors import KeyFileError
from cruet.io.files import Output, write_files
from cruet.io.streams import read_up_to
from cruet.keyfile import reader
from cruet.keyfile.reader import KeyFile, KeyFormat, Kind, Passphrase
from cruet.keyfile.writer import encode_key
from cruet.sealed.key import SealedKey
from cruet.typecheck import typechecked

#: The largest custom set has a secret key file of 80 MB.
MAX_KEY_FILE_BYTES = 100_000_000

_Key = TypeVar("_Key")
Source = str | os.PathLike[str] | BinaryIO


@typechecked
def read_public_key(source: Source, alg: Algorithm | str | None = None) -> PublicKey:
    """Read a path or an open file. `alg` is needed only where the file does not name it."""
    return read_key_file(source, alg, reader.PUBLIC_KINDS).public_key()


@typechecked
def read_secret_key(
    source: Source, alg: Algorithm | str | None = None, *, passphrase: Passphrase | None = None
) -> SecretKey:
    """As read_public_key. An encrypted key needs its `passphrase`."""
    return read_with(
        source, lambda data: reader.decode_secret_key(data, alg, passphrase=passphrase)
    )


def read_key_file(
    source: Source,
    alg: Algorithm | str | None = None,
    kinds: tuple[Kind, ...] = reader.ANY_KIND,
    passphrase: Passphrase | None = None,
    binding: bool = False,
) -> KeyFile:
    return read_with(
        source, lambda data: reader.decode_key_file(data, alg, kinds, passphrase, binding)
    )


def read_with(source: Source, decode: Callable[[bytes], _Key]) -> _Key:
    """Decode a path or an open file. Each KeyFileError gets the file's name."""
    is_path = isinstance(source, str | os.PathLike)
    name = source if is_path else getattr(source, "name", "key")
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                data = read_up_to(file, MAX_KEY_FILE_BYTES + 1)
        else:
            data = read_up_to(source, MAX_KEY_FILE_BYTES + 1)
    except OSError as error:
        raise KeyFileError(f"cannot read {name}: {error.strerror or error}") from None
    try:
        if len(data) > MAX_KEY_FILE_BYTES:
            limit = MAX_KEY_FILE_BYTES // 10**6
            raise KeyFileError(f"the file is over {limit} MB, too large to be a key")
        return decode(data)
    except KeyFileError as error:
        raise type(error)(f"{name}: {error}") from None


def key_paths(name: str | os.PathLike[str]) -> tuple[Path, Path]:
    """NAME.key and NAME.pub."""
    return Path(f"{os.fspath(name)}.key"), Path(f"{os.fspath(name)}.pub")


@typechecked
def write_keys(
    keys: KeyPair | SealedKey | PublicKey,
    name: str | os.PathLike[str],
    format: KeyFormat = "pem",
    *,
    force: bool = False,
    passphrase: str | bytes | None = None,
) -> None:
    """Write NAME.pub and any secret key as NAME.key: mode 0600, encrypted if given a passphrase."""
    secret_path, public_path = key_paths(name)
    outputs = []
    if not isinstance(keys, PublicKey):
        key = keys.secret if isinstance(keys, KeyPair) else keys
        secret = encode_key(key, format, passphrase=passphrase)
        outputs.append(Output(secret_path, secret, secret=True))
        keys = keys.public
    write_files([*outputs, Output(public_path, encode_key(keys, format))], force=bool(force))
