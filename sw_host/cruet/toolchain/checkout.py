"""Build libcruet and its declarations. An installed package carries both, and never comes here."""

import sys
from pathlib import Path

from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build, files_under


def build_library(source: Path, product: Path, inputs: list[Path]) -> None:
    def build(folder: Path) -> None:
        print("Building libcruet", file=sys.stderr)
        log = folder / "build.log"
        log.unlink(missing_ok=True)
        tools.run(["cmake", "-S", source, "-B", folder, "-DCMAKE_BUILD_TYPE=Release"], log)
        tools.run(["cmake", "--build", folder, "--target", "cruet", "--parallel", tools.JOBS], log)

    files = [*filter(Path.is_file, inputs), *files_under(*filter(Path.is_dir, inputs))]
    cached_build(product.parent.name, files, build, incremental=True)


def build_declarations(source: Path, product: Path, inputs: list[Path]) -> None:
    def build(folder: Path) -> None:
        from cruet.toolchain.declarations import write_declarations

        write_declarations(source, product)

    cached_build(product.parent.name, inputs, build, incremental=True)
