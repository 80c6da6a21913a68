"""The tree of an earlier commit, for comparing today's host with a released one."""

import os
from pathlib import Path

from cruet import paths
from cruet.crypto import library
from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build

#: The commit of each release that is still compared with.
COMMITS = {"0.2.0": "c370e73"}


def released_tree(version: str) -> Path:
    commit = COMMITS[version]

    def unpack(folder: Path) -> None:
        log, archive = folder / "build.log", folder / "tree.tar"
        tools.run(["git", "archive", "-o", archive, commit], log, paths.ROOT)
        tools.run(["tar", "-xf", archive], log, folder)

    return cached_build(f"releases/{commit}", [], unpack)


def environment_for(tree: Path) -> dict[str, str]:
    """In which Python imports that tree's package. Its libcruet is today's."""
    return os.environ | {
        "PYTHONPATH": f"{tree}/sw_host:{tree}",
        "CRUET_LIBRARY": str(library.location()),
    }
