"""The wire protocol's numbers and structures, read from the files that define them.

Those are the firmware's protocol.h and the core's register map.
"""

from enum import IntEnum
from typing import Any

from cffi import FFI

from cruet import paths
from cruet.errors import DeviceError
from cruet.hdl.parameters import parameter_words as parameter_words
from cruet.hdl.registers import register_map

_ffi: Any = FFI()
_header = (paths.ROOT / "firmware" / "app" / "link" / "protocol.h").read_text()
_ffi.cdef(_header[_header.index("// BEGIN DECLARATIONS") : _header.index("// END DECLARATIONS")])
_core = register_map()


def _enum(name: str, values: dict[str, int]) -> Any:
    return IntEnum(name, values)


def _wire_enum(c_type: str, prefix: str) -> Any:
    values = _ffi.typeof(c_type).relements.items()
    return _enum(c_type, {name.removeprefix(prefix): value for name, value in values})


def _core_enum(name: str) -> Any:
    return _enum(name, {each.name: each.value for each in _core.enums[name].members})


Constant = _wire_enum("constant_t", "")
Command = _wire_enum("command_t", "COMMAND_")
Status = _wire_enum("status_t", "STATUS_")
StartFlag = _wire_enum("start_flag_t", "START_")
DataFlag = _wire_enum("data_flag_t", "DATA_")
Word = _wire_enum("batch_word_t", "WORD_")
Cache = _wire_enum("cache_t", "CACHE_")
Step = _wire_enum("step_state_t", "STEP_")
Touch = _wire_enum("touch_state_t", "TOUCH_")
Record = _wire_enum("record_kind_t", "RECORD_")
Operation = _core_enum("command")
Item = _core_enum("item")
CoreError = _core_enum("error")

VERSION = int(Constant.PROTOCOL_VERSION)
MAGIC = bytes([Constant.MAGIC_0, Constant.MAGIC_1])
MAX_PAYLOAD = int(Constant.MAX_PAYLOAD)


def size_of(c_type: str) -> int:
    return int(_ffi.sizeof(c_type))


def pack(c_type: str, **fields: Any) -> bytes:
    """The bytes of a structure; fields left out are 0."""
    return bytes(_ffi.buffer(_ffi.new(f"{c_type} *", fields)))


def unpack(c_type: str, data: bytes) -> Any:
    """The structure at the start of `data`."""
    size = size_of(c_type)
    if len(data) < size:
        raise DeviceError(f"the device's reply is too short for a {c_type}")
    value = _ffi.new(f"{c_type} *")
    _ffi.memmove(value, data, size)
    return value


def text(array: Any) -> str:
    return str(_ffi.string(array).decode(errors="replace"))


def register_fields(register: str, value: int) -> dict[str, int]:
    return _core.registers[register].unpack(value)


def describe_error(code: int) -> str:
    known = (each.doc for each in _core.enums["error"].members if each.value == code)
    return next(known, f"error {code}").replace("`", "")
