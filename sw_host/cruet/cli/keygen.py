"""cruet keygen."""

import sys

import click

from cruet.algorithms import find_algorithm
from cruet.cli import output
from cruet.cli.options import (
    STANDARD_STREAM,
    Hex,
    Target,
    alg_option,
    allow_broken_option,
    check_streams,
    uses_device,
)
from cruet.cli.slots import warn_if_short_lived
from cruet.errors import UsageError
from cruet.files import check_writable
from cruet.keyfile import key_paths, write_keys
from cruet.keyfile.writer import FORMATS, KeyFormat, check_format, encode_key
from cruet.keys import KeyPair, PublicKey


@click.command()
@click.option("--out", required=True, metavar="NAME", help="Write NAME.key and NAME.pub.")
@alg_option
@click.option("--format", type=click.Choice(FORMATS), default="pem", show_default=True)
@click.option("--force", is_flag=True, help="Overwrite existing files, or the key in the slot.")
@click.option("--slot", type=int, metavar="N", help="Keep the secret key in a slot; no NAME.key.")
@click.option("--seed", type=Hex(), help="For known-answer tests: replaces the randomness.")
@allow_broken_option
@uses_device
def keygen(
    out: str,
    alg: str | None,
    format: KeyFormat,
    force: bool,
    slot: int | None,
    seed: bytes | None,
    allow_broken: bool,
    target: Target,
    as_json: bool,
) -> None:
    """Generate a key pair."""
    algorithm = find_algorithm(alg)
    check_format(algorithm, format)
    check_streams([], [out], as_json)
    paths = [] if out == STANDARD_STREAM else key_paths(out)[0 if slot is None else 1 :]
    for path in paths:
        check_writable(path, overwrite=force)
    if not paths and format == "raw" and slot is None:
        raise UsageError("two raw keys cannot share standard output; use pem or der")

    keys: KeyPair | PublicKey
    with target.open() as device:
        if slot is None:
            keys = device.keygen(algorithm, seed=seed, allow_broken=allow_broken)
        else:
            _, keys = device.keygen_slot(algorithm, slot, seed=seed, force=force)
            warn_if_short_lived(device)
    if paths:
        write_keys(keys, out, format, force=force)
    else:
        sys.stdout.buffer.write(_for_one_stream(keys, format))

    output.warn_about(algorithm)
    places = [str(path) for path in paths] or ["standard output"]
    places += [] if slot is None else [f"slot:{slot}"]
    fields = {} if slot is None else {"slot": slot}
    output.announce(device.last_report, f"wrote {' and '.join(places)}", as_json, **fields)


def _for_one_stream(keys: KeyPair | PublicKey, format: KeyFormat) -> bytes:
    if isinstance(keys, PublicKey):
        return encode_key(keys, format)
    return encode_key(keys.secret, format) + (encode_key(keys.public) if format == "pem" else b"")
