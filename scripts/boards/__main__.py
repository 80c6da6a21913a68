"""Build a board's bitstream, load it, or package the core as IP."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from cruet import paths
from cruet.errors import CruetError, ToolError, UsageError
from cruet.hdl.builds import Build, find_build
from scripts.boards import ecp5, ip, vivado
from scripts.boards.boards import Board, find_board


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def bitstream_path(board: Board, build: Build) -> Path:
    return paths.BUILD / "boards" / f"{board.name}-{build.name}" / "cruet.bit"


def make_bitstream(board: Board, build: Build) -> None:
    bitstream = bitstream_path(board, build)
    folder = emptied(bitstream.parent)
    if board.family == "ecp5":
        ecp5.build_bitstream(board, build, folder)
    elif not vivado.run_or_explain(vivado.write_project(board, build, folder)):
        return
    print(f"Wrote {bitstream}")


def program(board: Board, build: Build) -> None:
    bitstream = bitstream_path(board, build)
    if not bitstream.exists():
        remedy = f"make bitstream BOARD={board.name} BUILD={build.name}"
        raise UsageError(f"there is no {bitstream}; run `{remedy}`")
    if not (loader := shutil.which("openFPGALoader")):
        raise ToolError("openFPGALoader is missing; install it with `apt install openfpgaloader`")
    if subprocess.call([loader, "--board", board.loader, bitstream]):
        raise ToolError("openFPGALoader failed; is the board on, and its JTAG port plugged in?")


def package(build: Build) -> None:
    folder = emptied(paths.BUILD / "ip" / build.name)
    if vivado.run_or_explain(ip.write_ip(build, folder)):
        print(f"Add {folder / 'repository'} to a project's IP repositories")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.boards", description=__doc__)
    parser.add_argument("action", choices=["bitstream", "program", "ip"])
    parser.add_argument("--board", default="", help="a name in constraints/boards.toml")
    parser.add_argument("--build", help="a name in rtl/builds.toml")
    args = parser.parse_args()
    try:
        if args.action == "ip":
            package(find_build(args.build))
        else:
            board = find_board(args.board)
            (program if args.action == "program" else make_bitstream)(
                board, board.build(args.build)
            )
    except CruetError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)


if __name__ == "__main__":
    main()
