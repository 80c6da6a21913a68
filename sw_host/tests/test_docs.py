"""Run the commands and the Python in the README and the manual, and follow their links.

A page's `sh` blocks run as one script, and its `python` blocks as another, in a scratch folder that
links to everything in the checkout, with nothing activated. A line that ends in `# needs Vivado`,
`# needs nextpnr` or `# needs a board` is left out.
"""

import os
import re
import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

import pytest

from cruet import paths
from sim.marks import slow_unless

PAGES = [*sorted(paths.ROOT.glob("*.md")), *sorted((paths.ROOT / "docs").rglob("*.md"))]

#: Any other target runs tests, measures figures or changes the checkout, and is only dry-run.
QUICK_TARGETS = "demo|help|provider|setup"
SLOW_TARGETS = "bitstream|example-m4|ip|sim-fusesoc"

#: Each of these builds something of its own, or simulates the SoC for long.
SLOW_PAGES = {"arm", "c-api", "hardware-checks", "openssl", "own-program", "performance-software"}

PRELUDE = """
set -euo pipefail
make() {
    case $1 in
    %s) command make "$@" ;;
    *) command make --dry-run "$@" >/dev/null ;;
    esac
}
pip() { command pip "$@" --dry-run --no-deps --quiet; }  # test_install.py installs for real
"""


def code(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return re.sub(r"(?m)^.*# needs (Vivado|nextpnr|a board).*$", "", "".join(blocks)).strip()


def pages(wanted, slow=()):
    chosen = slow_unless(filter(wanted, PAGES), [page for page in PAGES if page.stem not in slow])
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


def builds_a_project(page):
    """The changelog's commands need the files of an earlier release's user."""
    wanted = re.search(rf"(?m)^make ({SLOW_TARGETS})\b", code(page, "sh"))
    return wanted and page.name != "CHANGELOG.md"


def not_activated():
    """The environment of a reader's shell, which knows nothing of the checkout's programs."""
    ours = (Path(sys.prefix).resolve(), paths.TOOLS.resolve())
    folders = [each for each in os.get_exec_path() if Path(each).resolve().parent not in ours]
    variables = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    return variables | {"PATH": os.pathsep.join(folders)}


def run_script(interpreter, script, folder):
    for entry in paths.ROOT.iterdir():
        (folder / entry.name).symlink_to(entry)
    with (folder / "output.log").open("w+") as log:
        process = subprocess.Popen(
            [*interpreter, "-c", script],
            cwd=folder,
            env=not_activated(),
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
        output = log.read()
    assert status == 0, output[-4000:]
    return output


@pages(lambda page: code(page, "sh"), slow=SLOW_PAGES)
def test_commands(page, tmp_path):
    output = run_script(["bash"], PRELUDE % QUICK_TARGETS + code(page, "sh"), tmp_path)
    if page.name == "README.md":
        shown = code(page, "text").splitlines()
        assert len(shown) == 4
        for line in shown:  # up to the counts, which depend on the file and on the attempts
            assert re.match(r".* on (sim|cpu), ", line)[0] in output


@pytest.mark.slow
@pages(builds_a_project)
def test_commands_that_build_projects(page, tmp_path):
    targets = f"{QUICK_TARGETS}|{SLOW_TARGETS}"
    run_script(["bash"], PRELUDE % targets + code(page, "sh"), tmp_path)


@pages(lambda page: code(page, "python"))
def test_python(page, tmp_path):
    run_script([sys.executable], code(page, "python"), tmp_path)


def files_that_must_not_be_replaced(page):
    """Keys, secrets, PINs, and the files that a page waits for a server to write."""
    shell, python = code(page, "sh"), code(page, "python")
    pairs = re.findall(r"keygen.* --out (\S+)", shell.replace("\\\n", ""))
    pairs += re.findall(r'write_keys\(.*?, "([\w-]+)"[,)]', python)
    others = re.findall(r"[\w-]+\.(?:key|secret)\b", shell)
    others += re.findall(r"(?:until \[ -s|(?:pin|passphrase)-file) (\S+)", shell)
    return {*(f"{name}.key" for name in pairs), *others}


def test_pages_can_be_followed_in_one_folder():
    """Cruet refuses to replace another page's key, and OpenSSL would replace it in silence."""
    manual = [page for page in PAGES if page.name != "CHANGELOG.md"]
    uses = Counter(name for page in manual for name in files_that_must_not_be_replaced(page))
    assert {"alice.key", "locked.key", "board.secret", "pin", "address"} <= set(uses)
    assert [name for name, count in uses.items() if count > 1] == []

    ignored = re.findall(r"(?m)^/(.*)", (paths.ROOT / ".gitignore").read_text())
    for secret in filter(re.compile(r"\.key|\.secret|pin|passphrase").search, uses):
        assert any(fnmatch(secret, each) for each in ignored), f"a reader could commit {secret}"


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


def test_the_readme_repeats_the_software_figures_as_measured():
    """No command rewrites these two lines, so a new measurement could leave them behind."""
    readme = " ".join((paths.ROOT / "README.md").read_text().split())
    page = (paths.ROOT / "docs/performance-software.md").read_text()

    def row(table, name):
        cells = re.search(rf"(?s)<!-- begin {table} -->.*?\| {name} \| (.*?) \|\n", page)[1]
        return [float(cell.removesuffix("M")) for cell in cells.split(" | ")]

    assert f"MAYO {row('liboqs', 'MAYO')[0]:.1f} times" in readme
    assert f"verifies UOV {row('liboqs', 'UOV verification')[0]:.1f} times" in readme
    assert f"signs in {row('m4', '`uov-r3-Ip-pkc-skc`')[1]} million" in readme
    assert f"with {row('m4-memory', '`uov-r3-Ip-pkc-skc`')[1]:.0f} KiB" in readme
