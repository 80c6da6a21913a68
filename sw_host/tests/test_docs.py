"""Run the commands and the Python in the README and the manual, and follow their links.

A page's `sh` blocks run as one script, and its `python` blocks as another, in a scratch folder that
links to everything in the checkout. A line that ends in `# needs Vivado` or `# needs a board` is
left out. Long make targets are only dry-run, except in the slow test.
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from cruet import paths
from cruet.toolchain import tools

PAGES = [*sorted(paths.ROOT.glob("*.md")), *sorted((paths.ROOT / "docs").rglob("*.md"))]

QUICK_TARGETS = "demo|help|provider|setup"
#: These would run the tests from inside the tests, or change what other tests are using.
NEVER_RUN = "test|test-full|mutants|clean|lock|record-cycles"

PRELUDE = """
set -euo pipefail
make() {
    case $1 in
    %s) command make --dry-run "$@" >/dev/null ;;
    %s) command make "$@" ;;
    *) command make --dry-run "$@" >/dev/null ;;
    esac
}
pip() { command pip "$@" --dry-run --no-deps --quiet; }  # test_install.py installs for real
"""


def code(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return re.sub(r"(?m)^.*# needs (Vivado|a board).*$", "", "".join(blocks)).strip()


def pages(wanted):
    chosen = [page for page in PAGES if page.exists() and wanted(page)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


def run_script(interpreter, script, folder):
    for entry in paths.ROOT.iterdir():
        (folder / entry.name).symlink_to(entry)
    variables = {
        k: v for k, v in tools.environment().items() if not k.startswith(("MAKE", "MFLAGS"))
    }
    with (folder / "output.log").open("w+") as log:
        process = subprocess.Popen(
            [*interpreter, "-c", script],
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            status = process.wait()
        finally:
            with suppress(ProcessLookupError):  # whatever the page left running
                os.killpg(process.pid, signal.SIGTERM)
        log.seek(0)
        assert status == 0, log.read()[-4000:]


@pages(lambda page: code(page, "sh"))
def test_commands(page, tmp_path):
    run_script(["bash"], PRELUDE % (NEVER_RUN, QUICK_TARGETS) + code(page, "sh"), tmp_path)


@pytest.mark.slow
@pages(lambda page: re.search(rf"(?m)^make (?!({QUICK_TARGETS}|{NEVER_RUN})\b)", code(page, "sh")))
def test_commands_with_long_make_targets(page, tmp_path):
    run_script(["bash"], PRELUDE % (NEVER_RUN, "*") + code(page, "sh"), tmp_path)


@pages(lambda page: code(page, "python"))
def test_python(page, tmp_path):
    run_script([sys.executable], code(page, "python"), tmp_path)


@pages(lambda page: True)
def test_links_lead_somewhere_and_no_command_escapes(page):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)]*))?\)", text):
        destination = page.parent / target if target else page
        assert destination.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", destination.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
    assert not re.search(r"(?m)^```(bash|shell|console)", text), "commands go in `sh` blocks"


def test_make_help_lists_every_target():
    listed = subprocess.check_output(["make", "help"], cwd=paths.ROOT, text=True).split()
    makefiles = [paths.ROOT / "Makefile", *(paths.ROOT / "mk").glob("*.mk")]
    phony = re.findall(r"(?m)^\.PHONY:(.*)", "\n".join(path.read_text() for path in makefiles))
    assert set(" ".join(phony).split()) <= set(listed)
