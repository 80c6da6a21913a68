"""Build the first release from git history, to time today's libcruet beside it."""

import io
import subprocess
import tarfile
from pathlib import Path

from cruet import paths
from cruet.crypto import library
from cruet.errors import UsageError
from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build

COMMIT = "1776240"


def shared_library() -> Path:
    """A CMake Release build by the default compiler, as today's is."""

    def build(folder: Path) -> None:
        tree = f"{COMMIT}:{library.SOURCE.relative_to(paths.ROOT).as_posix()}"
        command = [str(tools.find("git")), "-C", str(paths.ROOT), "archive", tree]
        archive = subprocess.run(command, capture_output=True, check=False)
        if archive.returncode:
            raise UsageError(f"this needs a git clone with commit {COMMIT}: git fetch --unshallow")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder / "source")
        log = folder / "build.log"
        tools.run(
            ["cmake", "-S", folder / "source", "-B", folder, "-DCMAKE_BUILD_TYPE=Release"], log
        )
        tools.run(["cmake", "--build", folder, "--target", "cruet"], log)

    return cached_build(f"libcruet-{COMMIT}", [], build) / library.FILE_NAME
