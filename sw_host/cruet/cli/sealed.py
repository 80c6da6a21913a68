"""cruet key seal and cruet key unseal."""

import click

from cruet.cli import output
from cruet.cli.inputs import INPUT, STANDARD_STREAM
from cruet.cli.key_destination import KeyDestination
from cruet.cli.keyoptions import (
    SLOT_PREFIX,
    new_pin,
    passphrase_option,
    pin_file_option,
    policy_options,
    signing_key_file,
    warn_if_guessable,
    with_asked_pin,
    with_public_part,
)
from cruet.cli.options import (
    Target,
    alg_option,
    check_streams,
    json_option,
    source,
    uses_device,
)
from cruet.cli.prompts import ask_secret
from cruet.cli.provision import load_secret
from cruet.crypto.keys import SecretKey
from cruet.errors import UsageError
from cruet.keyfile.reader import KeyFile
from cruet.keyfile.sealed import encode_sealed_key, read_sealed_key
from cruet.keyfile.writer import FORMATS, KeyFormat, check_format, encode_key
from cruet.sealed.key import SealedKey, check_sealable

_force_option = click.option(
    "--force", is_flag=True, help="Overwrite an existing file, or the key itself."
)


@click.command()
@click.argument("name", type=INPUT, metavar="KEY")
@click.option("--out", required=True, metavar="SEALED", help="The sealed key's file.")
@click.option(
    "--secret", type=INPUT, metavar="FILE", help="Seal with this device secret, and no device."
)
@policy_options
@click.option("--no-pin", is_flag=True, help="Drop the PIN that KEY has.")
@click.option("--no-touch", is_flag=True, help="Drop the need for a press that KEY has.")
@click.option(
    "--old-pin-file", type=INPUT, metavar="FILE", help="The PIN of KEY, if it is sealed already."
)
@click.option(
    "--pub", type=INPUT, metavar="NAME.pub", help="The public key, if KEY does not carry it."
)
@alg_option
@passphrase_option
@_force_option
@uses_device
def seal(
    name: str,
    out: str,
    secret: str | None,
    pin: bool,
    pin_file: str | None,
    touch: bool,
    no_pin: bool,
    no_touch: bool,
    old_pin_file: str | None,
    pub: str | None,
    alg: str | None,
    passphrase_file: str | None,
    force: bool,
    target: Target,
    as_json: bool,
) -> None:
    """Seal a secret key. With --secret, also change a sealed key's PIN or policy."""
    if no_pin and (pin or pin_file is not None):
        raise UsageError("choose one of --no-pin and a new PIN")
    if no_touch and touch:
        raise UsageError("choose one of --no-touch and --touch")
    check_streams([name, secret, pin_file, old_pin_file, pub, passphrase_file], [out], as_json)
    destination = KeyDestination(name, out, force)
    if name.startswith(SLOT_PREFIX):
        raise UsageError("a slot's key never leaves it, not even sealed; seal the key's file")
    file = signing_key_file(name, alg, passphrase_file)
    key = file.signing_key()
    check_sealable(key.algorithm)
    if isinstance(key, SecretKey):
        key = with_public_part(key, name, pub)

    if secret is not None:
        device_secret = load_secret(secret)
        if isinstance(key, SealedKey):
            key.check_secret(device_secret.id, secret)
            key = with_asked_pin(key, name, old_pin_file, "old PIN")
        chosen = new_pin(pin, pin_file, out)
        new_touch = touch if touch or no_touch else None
        sealed = device_secret.seal(key, pin=chosen, touch=new_touch, keep_pin=not no_pin)
    elif isinstance(key, SealedKey):
        raise UsageError(f"{name} is sealed already; a new PIN or policy needs --secret")
    else:
        with target.open() as device:
            device.require_secret()
            chosen = new_pin(pin, pin_file, out)
            sealed = device.seal(key, pin=chosen, touch=touch)

    destination.write(file, encode_sealed_key(sealed))
    warn_if_guessable(chosen)
    if as_json:
        _print_json("key-seal", sealed, out)
    elif out != STANDARD_STREAM:
        needs = {"PIN": sealed.needs_pin, "touch": sealed.needs_touch}
        policy = ", ".join(what if needed else f"no {what}" for what, needed in needs.items())
        old = "the old file still works"
        if destination.is_in_place:
            old = "it replaces the old file, but does not revoke any copy of that"
        output.say(f"wrote {out} ({sealed.algorithm}, {policy}); {old}")


@click.command()
@click.argument("name", type=INPUT, metavar="SEALED")
@click.option(
    "--secret", required=True, type=INPUT, metavar="FILE", help="The secret that it is sealed with."
)
@click.option("--out", required=True, metavar="KEY", help="The secret key's file.")
@pin_file_option
@click.option(
    "--format", type=click.Choice(FORMATS), default="pem", show_default=True, help="Of the output."
)
@click.option("--encrypt", is_flag=True, help="Encrypt KEY; --passphrase-file implies it.")
@passphrase_option
@_force_option
@json_option
def unseal(
    name: str,
    secret: str,
    out: str,
    pin_file: str | None,
    format: KeyFormat,
    encrypt: bool,
    passphrase_file: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Recover a sealed key from the device secret, with no device."""
    check_streams([name, secret, pin_file, passphrase_file], [out], as_json)
    destination = KeyDestination(name, out, force)
    sealed, device_secret = read_sealed_key(source(name)), load_secret(secret)
    encrypt = encrypt or passphrase_file is not None
    check_format(sealed.algorithm, format, encrypt)
    sealed.check_secret(device_secret.id, secret)
    key = device_secret.unseal(with_asked_pin(sealed, name, pin_file))
    passphrase = ask_secret("passphrase", passphrase_file, of=out, new=True) if encrypt else None

    old = KeyFile("sealed", "pem", sealed.algorithm, sealed)
    destination.write(old, encode_key(key, format, passphrase=passphrase))
    if as_json:
        _print_json("key-unseal", sealed, out)
    elif out != STANDARD_STREAM:
        output.say(f"wrote {out} ({key.algorithm}), which signs with no device, PIN or button")


def _print_json(op: str, key: SealedKey, out: str) -> None:
    fields = {"fingerprint": key.fingerprint, "secret_id": key.secret_id}
    output.print_json({"op": op, "alg": key.algorithm.name, "file": out, **fields})
