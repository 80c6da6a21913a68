"""What `make help` lists is what there is."""

import re
import subprocess

import pytest

from cruet import paths


def make(*arguments):
    command = ["make", "--no-print-directory", *arguments]
    return subprocess.run(command, cwd=paths.ROOT, capture_output=True, text=True)


def listed():
    """The targets with their descriptions, and the parts of test-full with their folders."""
    sections = make("help").stdout.split("\n\n")
    return [dict(re.findall(r"(?m)^  (\S+) +(.+)", section)) for section in sections]


def test_help_lists_every_target():
    rules = make("--print-data-base", "--dry-run", "--no-builtin-rules", "help").stdout
    targets = re.findall(r"(?m)(?<!# Not a target:\n)^([a-z][\w-]*):(?!=)", rules)
    assert sorted(listed()[0]) == sorted(targets)


def test_every_test_is_in_exactly_one_part():
    folders = " ".join(listed()[1].values()).split()
    tops = (top for top in paths.ROOT.glob("[!.]*") if top.name not in ("build", "dist"))
    tests = [path.relative_to(paths.ROOT) for top in tops for path in top.glob("**/test_*.py")]
    parts = {str(test): sum(map(test.is_relative_to, folders)) for test in tests}
    assert parts == dict.fromkeys(parts, 1)
    assert "scripts/tests/test_makefile.py" in parts


def test_the_workflow_runs_every_part():
    workflow = (paths.ROOT / ".github/workflows/test.yml").read_text()
    assert re.findall(r"test-full PART=(\w+)", workflow) == list(listed()[1])


@pytest.mark.parametrize("part", ["rtl", "c"])
def test_a_part_runs_its_own_folders(part):
    command = make("--dry-run", "test-full", f"PART={part}").stdout
    assert command.split(".xml")[1].replace("\\", "").split() == listed()[1][part].split()


def test_an_unknown_part_is_refused():
    run = make("--dry-run", "test-full", "PART=rtl2")
    assert run.returncode
    assert "there is no part 'rtl2'; set PART to one of rtl " in run.stderr
