"""Turn cruet.h into a Python module, so that no C is parsed when the package starts."""

from pathlib import Path

from cffi import FFI


def write_declarations(libcruet: Path, module: Path) -> None:
    """Write a module whose `ffi` knows all that the header in the folder `libcruet` declares."""
    header = (libcruet / "include" / "cruet.h").read_text()
    ffi = FFI()
    ffi.cdef(header[header.index("/* BEGIN DECLARATIONS") : header.index("/* END DECLARATIONS")])
    ffi.set_source(module.stem, None)
    ffi.compile(str(module.parent))
