"""Write Vivado projects, and run them where there is a Vivado."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from cruet import paths
from cruet.errors import ToolError
from cruet.hdl.builds import Build
from scripts.boards.boards import Board
from scripts.boards.project import write_sources

TCL = paths.ROOT / "scripts" / "vivado"


def write_script(name: str, folder: Path, **settings: str | Sequence[str]) -> Path:
    """Put a script of scripts/vivado in `folder`, with the variables that it reads."""
    lines = []
    for variable, value in settings.items():
        words = value if isinstance(value, str) else "{\n    " + "\n    ".join(value) + "\n}"
        lines.append(f"set {variable} {words}\n")
    (folder / "settings.tcl").write_text("".join(lines))
    return shutil.copyfile(TCL / name, folder / name)


def write_project(board: Board, build: Build, folder: Path) -> Path:
    """Returns the script that builds the bitstream."""
    sources, constraints = write_sources(board, build, folder)
    return write_script(
        "bitstream.tcl",
        folder,
        part=board.part,
        parameters=[f"{name} {value}" for name, value in board.parameters.items()],
        sources=sources,
        constraints=constraints,
    )


def run_or_explain(script: Path) -> bool:
    """True if Vivado ran the script; without Vivado, says how to."""
    arguments = ["-mode", "batch", "-source", script.name]
    if not (vivado := shutil.which("vivado")):
        print(f"Vivado is not on PATH. The project is in {script.parent}, and can be moved.")
        print(f"In that folder, with Vivado 2022.1 or later, run:\n  vivado {' '.join(arguments)}")
        return False
    if subprocess.call([vivado, *arguments], cwd=script.parent):
        raise ToolError(f"Vivado failed; see {script.parent / 'vivado.log'}")
    return True
