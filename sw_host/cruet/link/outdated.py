"""Refuse the bitstream of an older release, since each of those can give a key away."""

from cruet.errors import DeviceError
from cruet.link import constants, protocol

#: From this revision on, the device checks every signature.
_FIRST_SAFE_REVISION = 3


def outdated(name: str, settings: str, *, unsafe: bool = True) -> DeviceError:
    """`settings` is what the user must know to build the same device again."""
    older = "the bitstream of an older release, which can give a key away"
    return DeviceError(
        f"{name} runs {older if unsafe else 'a bitstream that is too old for this host'}; "
        f"rebuild the bitstream ({settings}) and program the board again"
    )


def current_facts(name: str, reply: bytes) -> protocol.Info:
    """The info_t in a reply to INFO. Raises unless the device is of today's revision or later."""
    facts = protocol.Info.unpack(reply.ljust(protocol.Info.SIZE, b"\0"))
    if facts.revision < constants.PROTOCOL_REVISION:  # revision 1 does not send the field
        secret = f"secret id {facts.secret_id.hex()}" if any(facts.secret_id) else "no secret"
        unsafe = facts.revision < _FIRST_SAFE_REVISION
        raise outdated(name, f"build {facts.build}, {secret}", unsafe=unsafe)
    return facts
