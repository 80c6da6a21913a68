"""The public names of the package. See docs/python-api.md."""

from cruet.connect import open_device
from cruet.crypto.algorithms import Algorithm, find_algorithm, list_algorithms
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey, Slot
from cruet.device.base import Device
from cruet.device.tasks import Report, Result
from cruet.errors import (
    CruetError,
    DeviceError,
    FaultError,
    KeyFileError,
    LinkError,
    PassphraseError,
    PinError,
    ToolError,
    TouchError,
    UnsupportedError,
    UsageError,
)
from cruet.figures.benchmark import bench
from cruet.keyfile import read_public_key, read_secret_key, write_keys
from cruet.keyfile.reader import decode_public_key, decode_secret_key
from cruet.keyfile.sealed import (
    decode_sealed_key,
    encode_sealed_key,
    provision,
    read_device_secret,
    read_sealed_key,
)
from cruet.keyfile.writer import encode_key
from cruet.sealed.key import SealedKey
from cruet.sealed.secret import DeviceSecret

__all__ = [
    "Algorithm",
    "CruetError",
    "Device",
    "DeviceError",
    "DeviceSecret",
    "FaultError",
    "KeyFileError",
    "KeyPair",
    "LinkError",
    "PassphraseError",
    "PinError",
    "PublicKey",
    "Report",
    "Result",
    "SealedKey",
    "SecretKey",
    "Slot",
    "ToolError",
    "TouchError",
    "UnsupportedError",
    "UsageError",
    "bench",
    "decode_public_key",
    "decode_sealed_key",
    "decode_secret_key",
    "encode_key",
    "encode_sealed_key",
    "find_algorithm",
    "list_algorithms",
    "open_device",
    "provision",
    "read_device_secret",
    "read_public_key",
    "read_sealed_key",
    "read_secret_key",
    "write_keys",
]
