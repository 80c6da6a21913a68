"""CRUET_INSTANCES and CRUET_OPERATIONS on the host. The Cortex-M4 has tests of its own."""

import subprocess

import pytest

from sw_host.libcruet.tests.builds import LIBRARY, program, run


def test_what_is_left_out_is_an_error():
    run(program("subset", "subset"))


@pytest.mark.parametrize(
    ("option", "word"),
    [("INSTANCES=mayo-r3-1;MAYO-1", "'MAYO-1'"), ("OPERATIONS=check", "'check'")],
)
def test_an_unknown_name_is_refused(option, word, tmp_path):
    command = ["cmake", "-S", LIBRARY, "-B", tmp_path, f"-DCRUET_{option}"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode != 0
    assert word in result.stderr
