"""libcruet's AES and SHAKE256, as references for the RTL's."""

import ctypes
import functools
from pathlib import Path

from cruet import library, tools
from cruet.cache import cached_build, files_under

SRC = library.SOURCE / "src"
UNITS = [SRC / name for name in ("portable/aes.c", "portable/keccak.c", "shake.c", "wipe.c")]
SHIM = Path(__file__).with_suffix(".c")


def _build(folder):
    includes = ["-I", SRC, "-I", library.SOURCE / "include"]
    command = ["cc", "-O1", "-shared", "-fPIC", *includes, SHIM, *UNITS, "-o", "primitives.so"]
    tools.run(command, folder / "build.log", cwd=folder)


@functools.cache
def _library():
    folder = cached_build("benches/primitives", [SHIM, *files_under(SRC)], _build)
    return ctypes.CDLL(str(folder / "primitives.so"))


def aes_ctr_block(key: bytes, iv: bytes, counter: int, rounds: int) -> bytes:
    block = ctypes.create_string_buffer(16)
    _library().aes_ctr_block(block, key, iv, counter, rounds)
    return block.raw


def shake256(data: bytes, length: int) -> bytes:
    output = ctypes.create_string_buffer(length)
    _library().shake256(output, length, data, len(data))
    return output.raw
