"""libcruet through cffi. A wheel carries the library; a checkout builds it on first use."""

import functools
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from stat import S_ISDIR
from typing import Any

from cruet import paths
from cruet.errors import DeviceError, ToolError, UnsupportedError, UsageError

SOURCE = paths.ROOT / "sw_host" / "libcruet"
FILE_NAME = "libcruet.dylib" if sys.platform == "darwin" else "libcruet.so"

_DECLARATIONS = "libcruet_ffi.py"


def location() -> Path:
    if chosen := os.environ.get("CRUET_LIBRARY"):
        return Path(chosen).absolute()
    return _product(FILE_NAME, "python-libcruet", ["CMakeLists.txt", "cmake", "include", "src"])


def _product(name: str, build: str, inputs: list[str]) -> Path:
    """A file that a wheel carries, and that a checkout makes from `inputs` in build/`build`.

    Reading the inputs would slow every start, so that is done only if their times have changed.
    """
    if paths.INSTALLED:
        return paths.PACKAGE / name
    product = paths.CACHE / build / name
    stamp = product.with_name("sources.times")
    times = repr([each for entry in inputs for each in _times(f"{SOURCE}/{entry}")])
    with suppress(OSError):
        if stamp.read_text() == times and product.exists():
            return product
    from cruet.toolchain import checkout

    make = checkout.build_library if name == FILE_NAME else checkout.build_declarations
    make(SOURCE, product, [SOURCE / entry for entry in inputs])
    with suppress(OSError):
        stamp.write_text(times)
    return product


def _times(path: str) -> Iterator[tuple[str, int, int, int]]:
    status = os.stat(path)  # noqa: PTH116
    yield path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    if S_ISDIR(status.st_mode):
        for name in os.listdir(path):  # noqa: PTH208
            yield from _times(f"{path}/{name}")


def _declarations() -> Any:
    module: dict[str, Any] = {}
    exec(_product(_DECLARATIONS, "python-declarations", ["include/cruet.h"]).read_text(), module)
    return module["ffi"]


ffi = _declarations()


@functools.cache
def load() -> Any:
    """The library, with the functions and enumerators of cruet.h as attributes."""
    path = location()
    try:
        return ffi.dlopen(str(path))
    except OSError as error:
        raise ToolError(f"libcruet is unusable: {error}") from None


def text(pointer: Any) -> str | None:
    return str(ffi.string(pointer).decode()) if pointer else None


def enumerator(kind: str, value: int) -> str:
    """The value's name in the C enum, in lower case: `cruet_scheme`, 1 gives `mayo`."""
    return str(ffi.string(ffi.cast(kind, value))).lower().removeprefix(f"{kind}_")


def check(status: int) -> None:
    """Raise the exception that fits a cruet_status."""
    lib = load()
    if status == lib.CRUET_OK:
        return
    message = text(lib.cruet_status_text(status))
    if status in (lib.CRUET_ERROR_BACKEND, lib.CRUET_ERROR_UNSUPPORTED):
        raise UnsupportedError(message)
    raise (DeviceError if status == lib.CRUET_ERROR_ATTEMPTS else UsageError)(message)
