"""Fetch and build liboqs, the peer that libcruet is compared and crossed with."""

import json
import shutil
import subprocess
from pathlib import Path

from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build

MANIFEST = Path(__file__).with_name("liboqs") / "Cargo.toml"

_FORMS = ("", "_pkc", "_pkc_skc")
_ALGORITHMS = [
    *(f"SIG_uov_ov_{name}{form}" for name in ("Ip", "Is", "III", "V") for form in _FORMS),
    *(f"SIG_mayo_{name}" for name in "1235"),
]


def source() -> Path:
    """The unpacked source folder."""

    def fetch(folder: Path) -> None:
        shutil.copy(MANIFEST, folder)
        (folder / "unused.rs").touch()
        command = [str(tools.find("cargo")), "metadata", "--quiet", "--format-version=1"]
        packages = json.loads(subprocess.check_output(command, cwd=folder))["packages"]
        crate = next(package for package in packages if package["name"] == "oqs-sys")
        shutil.copytree(Path(crate["manifest_path"]).with_name("liboqs"), folder / "liboqs")

    return cached_build("liboqs-source", [MANIFEST], fetch) / "liboqs"


def native() -> Path:
    """The build for this processor: a folder with include/oqs and lib/liboqs.a."""
    options = [
        "-DCMAKE_BUILD_TYPE=Release",
        "-DOQS_BUILD_ONLY_LIB=ON",
        "-DOQS_DIST_BUILD=OFF",
        "-DOQS_USE_OPENSSL=OFF",
        f"-DOQS_MINIMAL_BUILD={';'.join(_ALGORITHMS)}",
    ]

    def build(folder: Path) -> None:
        log = folder / "build.log"
        tools.run(["cmake", "-GNinja", "-S", source(), "-B", folder, *options], log)
        tools.run(["cmake", "--build", folder], log)

    return cached_build("liboqs", [MANIFEST], build, " ".join(options))
