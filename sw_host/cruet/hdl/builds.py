"""The coprocessor's named builds and its source files."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path

from cruet import paths
from cruet.errors import UsageError

RTL = paths.ROOT / "rtl"


@dataclass(frozen=True)
class Build:
    """One table of rtl/builds.toml."""

    name: str
    lanes: int
    rows: int
    depth: int
    aes_blocks: int
    aes_stages: int
    device: str
    doc: str

    @property
    def parameters(self) -> dict[str, int]:
        """The parameters of cruet_core."""
        names = ("lanes", "rows", "depth", "aes_blocks", "aes_stages")
        return {name.upper(): getattr(self, name) for name in names}


@functools.cache
def all_builds() -> dict[str, Build]:
    """Every build by name, the default first."""
    tables = tomllib.loads((RTL / "builds.toml").read_text())
    return {name: Build(name, **table) for name, table in tables.items()}


def find_build(name: str | None = None) -> Build:
    """The build of this name, or the default."""
    builds = all_builds()
    if not name:
        return next(iter(builds.values()))
    if name not in builds:
        raise UsageError(f"unknown build {name!r}; choose from {', '.join(builds)}")
    return builds[name]


def core_sources() -> list[Path]:
    """The files of cruet_core, in compile order."""
    lines = (line.partition("//")[0].strip() for line in (RTL / "cruet.f").read_text().splitlines())
    return [RTL / line for line in lines if line]
