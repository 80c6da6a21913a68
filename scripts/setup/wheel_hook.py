"""Hatchling hook: put libcruet, and the sources that simulators are built from, in the wheel."""

import runpy
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

SOURCES = ["firmware", "rtl", "sim/harness", "sw_host/libcruet/include"]


class WheelHook(BuildHookInterface):  # type: ignore[misc]
    def dependencies(self) -> list[str]:
        return ["cffi>=1.17.1"] if shutil.which("cmake") else ["cffi>=1.17.1", "cmake"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # a checkout builds what it needs on first use
            return
        root, folder = Path(self.root), Path(self._scratch.name)
        configure = ["-S", str(root / "sw_host/libcruet"), "-DCMAKE_BUILD_TYPE=Release"]
        subprocess.run(["cmake", "-B", folder, *configure], check=True)
        subprocess.run(["cmake", "--build", folder, "--target", "cruet", "--parallel"], check=True)
        library = next(
            path for path in folder.glob("libcruet.*") if path.suffix in (".so", ".dylib")
        )

        declare = runpy.run_path(str(root / "sw_host/cruet/toolchain/declarations.py"))[
            "write_declarations"
        ]
        declarations = folder / "libcruet_ffi.py"
        declare(root / "sw_host/libcruet", declarations)

        included = {str(each.resolve()): f"cruet/{each.name}" for each in (library, declarations)}
        for path in (path for source in SOURCES for path in (root / source).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                included[str(path)] = f"cruet/sources/{path.relative_to(root)}"
        build_data["force_include"] |= included
        build_data["pure_python"] = False
        platform = next(tag for tag in platform_tags() if not tag.startswith(("many", "musl")))
        build_data["tag"] = f"py3-none-{platform}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
