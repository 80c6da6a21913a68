"""Plant each bug of mutants.toml in build/mutants/tree, and run its test there."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from cruet import paths
from scripts.mutants import CAUGHT, CAUGHT_SLOWLY, PASSED, QUICK, SLOW, Mutant, all_mutants, judge

FOLDER = paths.BUILD / "mutants"
TREE = FOLDER / "tree"


def restore_tree() -> None:
    """Copy only what differs, so that builds in the copy stay incremental."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=paths.ROOT, text=True).split("\0"):
        source, copy = paths.ROOT / name, TREE / name
        if source.is_file() and not (copy.exists() and copy.read_bytes() == source.read_bytes()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(source.read_bytes())
            copy.chmod(source.stat().st_mode)
    if not (TREE / paths.TOOLS.name).exists():
        (TREE / paths.TOOLS.name).symlink_to(paths.TOOLS)


def run_python(arguments: list[str], log: Path) -> int:
    variables = os.environ | {"PYTHONPATH": str(TREE / "sw_host")}
    with log.open("w") as output:
        command = [sys.executable, "-m", *arguments]
        return subprocess.call(command, cwd=TREE, env=variables, stdout=output, stderr=output)


def run_tests(tests: list[str], log: Path, marks: str) -> int:
    return run_python(["pytest", "-q", "--exitfirst", "--tb=short", "-m", marks, *tests], log)


def require_passing(tests: list[str], marks: str) -> None:
    """A test that fails with no bug planted catches nothing."""
    log = FOLDER / "clean.log"
    if run_tests(sorted({*tests}), log, marks) not in PASSED:
        sys.exit(f"The tests fail with no bug planted; see {log}")


def verdict(mutant: Mutant, log: Path) -> str:
    path = TREE / mutant.file
    originals = {each: each.read_bytes() for each in (path, *TREE.glob("rtl/isa/*.sv"))}
    try:
        path.write_text(mutant.apply(path.read_text()))
        if path.suffix == ".s" and run_python(["scripts.generate.isa"], log):
            return "BROKEN"
        return judge(lambda marks: (run_tests([mutant.test], log, marks), log.read_text()))
    finally:
        for each, contents in originals.items():
            each.write_bytes(contents)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.mutants", description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="only these, counting from 1")
    numbers = parser.parse_args().numbers
    chosen = {n: each for n, each in enumerate(all_mutants(), 1) if not numbers or n in numbers}

    restore_tree()
    print("Running the tests without any bug first", flush=True)
    require_passing([each.test for each in chosen.values()], QUICK)
    outcomes = {}
    for number, mutant in chosen.items():
        outcomes[number] = verdict(mutant, FOLDER / f"{number}.log")
        if outcomes[number] == CAUGHT_SLOWLY:
            require_passing([mutant.test], SLOW)
        print(f"{number:2}  {outcomes[number]:9}  {mutant.file}: {mutant.bug}", flush=True)
    caught = sum(outcome in (CAUGHT, CAUGHT_SLOWLY) for outcome in outcomes.values())
    missed = [str(number) for number, outcome in outcomes.items() if outcome != CAUGHT]
    print(f"{caught} of {len(chosen)} caught; the logs are in {FOLDER}")
    print(f"The quick tests alone miss {', '.join(missed) or 'none'}")
    sys.exit(caught != len(chosen))


if __name__ == "__main__":
    main()
