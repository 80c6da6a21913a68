"""Write, for the OpenSSL provider, what it must agree on with the Python host."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import get_args

from cruet import paths
from cruet.agent import wire
from cruet.agent.operations import OPERATIONS
from cruet.crypto.algorithms import list_algorithms
from cruet.io.text import BYTE_ORDER_MARK
from cruet.keyfile import encryption, oids, passphrases, reader, sealed
from cruet.link import constants
from cruet.link.protocol import Policy, SealedHeader

HEADER = paths.ROOT / "sw_host" / "provider" / "src" / "host.h"
NOTICE = "/* Generated from the Python host by `make registers`. Do not edit. */"

Facts = Mapping[str, int | str | bytes]


def _key_files() -> Facts:
    return {
        "OWN_SECRET_LABEL": reader.OWN_LABEL + reader.LABELS["secret"],
        "OWN_PUBLIC_LABEL": reader.OWN_LABEL + reader.LABELS["public"],
        "PBKDF2_ITERATIONS": encryption.ITERATIONS,
        "PBKDF2_SALT_BYTES": encryption.SALT_BYTES,
        "BYTE_ORDER_MARK": BYTE_ORDER_MARK,
        "MAX_PASSPHRASE_BYTES": passphrases.MAX_PASSPHRASE_BYTES,
        "MAX_PASSPHRASE_BYTES_TEXT": f"{passphrases.MAX_PASSPHRASE_BYTES:,}",
        "MAX_PIN_BYTES": constants.PIN_BYTES,
        "MAX_PIN_BYTES_TEXT": f"{constants.PIN_BYTES:,}",
    }


def _sealed_keys() -> Facts:
    return {
        "SEALED_LABEL": sealed.SEALED_LABEL,
        "SEALED_VERSION": constants.SEALED_VERSION,
        "SEALED_POLICY_PIN": Policy.PIN.value,
        "SEALED_AT_VERSION": SealedHeader(version=1).pack().index(1),
        "SEALED_AT_POLICY": SealedHeader(policy=1).pack().index(1),
        "SEALED_AT_SEED_LENGTH": SealedHeader(seed_bytes=1).pack().index(1),
        "SEALED_AT_SEED": sum(sealed.FIXED_FIELD_BYTES),
        "SEALED_CHECKSUM": sealed.CHECKSUM,
        "SEALED_CHECKSUM_BYTES": sealed.CHECKSUM_BYTES,
    }


def _agent() -> Facts:
    return {
        "AGENT_VARIABLE": wire.SOCKET_VARIABLE,
        "AGENT_FOLDER_VARIABLE": wire.FOLDER_VARIABLE,
        "AGENT_SOCKET_IN_FOLDER": wire.SOCKET_IN_FOLDER,
        "AGENT_VERSION": str(wire.VERSION),
        "AGENT_SILENCE_SECONDS": wire.SILENCE_SECONDS,
        "FRAME_LENGTH_BYTES": wire.LENGTH.size,
        "MAX_FRAME_BYTES": wire.MAX_FRAME_BYTES,
        **_names("AGENT_OP", OPERATIONS),
        **_names("AGENT_STATUS", wire.STATUSES),
        **_names("FIELD", get_args(wire.FieldName)),
    }


def _names(prefix: str, names: Iterable[str]) -> Facts:
    return {f"{prefix}_{name.upper().replace('-', '_')}": name for name in sorted(names)}


def _defines(facts: Facts) -> Iterator[str]:
    for name, value in facts.items():
        if isinstance(value, bytes):
            yield f'#define {name} "' + "".join(f"\\x{byte:02x}" for byte in value) + '"'
        else:
            yield f"#define {name} {json.dumps(value)}"


def _oid_row(oid: str) -> str:
    """An oid_t of types.c."""
    meant = oids.algorithms_meant_by(oid)
    first, is_bouncy_castles = meant[0], oid in oids.bouncy_castle_oids()
    shared_name = first.name.replace(f"-r{first.round}", "") if meant[1:] else first.name
    name = oid if is_bouncy_castles else shared_name
    instances = ", ".join(f'"{each}"' for each in meant)
    flags = ", ".join(map(json.dumps, (is_bouncy_castles, oids.spans_rounds(meant))))
    return f'    {{"{oid}", "{name}", {{{instances}}}, {flags}}},'


def generated_files() -> dict[Path, str]:
    """The text that each generated file should have."""
    standard = dict.fromkeys(each.oid for each in list_algorithms() if each.oid)
    sections = [
        f"{NOTICE}\n// clang-format off",
        "#ifndef CRUET_PROVIDER_HOST_H\n#define CRUET_PROVIDER_HOST_H",
        *("\n".join(_defines(facts)) for facts in (_key_files(), _sealed_keys(), _agent())),
        " \\\n".join(["#define OID_ROWS", *map(_oid_row, [*standard, *oids.bouncy_castle_oids()])]),
        "#endif\n",
    ]
    return {HEADER: "\n\n".join(sections)}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text)
