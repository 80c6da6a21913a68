"""A build with changed parameters is named in one argument, and refused if it cannot work."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cruet.errors import UsageError
from cruet.hdl.builds import PARAMETERS, all_builds, find_build


def test_a_change_keeps_the_other_parameters():
    build = find_build("z7020,rows=4,aes_blocks=2")
    assert build.parameters == find_build().parameters | {"ROWS": 4, "AES_BLOCKS": 2}
    assert (build.base, build.slug) == ("z7020", "z7020-rows4-aes_blocks2")


def test_equal_builds_have_one_name():
    assert find_build("z7020, AES_BLOCKS=2,rows = 04,lanes=48").name == "z7020,rows=4,aes_blocks=2"
    assert find_build("z7020,rows=8") == find_build("z7020")


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        ("z7021,rows=4", "unknown build 'z7021'"),
        ("z7020,row=4", "unknown parameter 'row'"),
        ("z7020,device=1", "unknown parameter 'device'"),
        ("z7020,rows", "such as rows=4"),
        ("z7020,rows=-4", "whole number"),
        ("z7020,", "such as rows=4"),
        ("z7020,rows=4,rows=8", "rows twice"),
        ("z7020,rows=3", "rows must be 2, 4"),
        ("z7020,rows=2", "depth must be 2048, 4096 or 8192"),
        ("z7020,lanes=50", "multiple of 8"),
        ("z7020,aes_blocks=0", "from 1 to 6"),
        ("z7020,aes_blocks=8", "from 1 to 6"),
        ("z7020-fast,aes_stages=2", "with aes_blocks=1"),
    ],
)
@pytest.mark.parametrize("kind", ["rtl", "sim"])
def test_a_build_that_cannot_work_exits_2(run, kind, build, cause):
    run(f"bench --device {kind}:{build}").assert_fails(2, cause)


SETTINGS = st.builds("{}={}".format, st.sampled_from(PARAMETERS), st.integers(0, 16)) | st.text()


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from(list(all_builds())), st.lists(SETTINGS, max_size=3))
def test_any_name_is_refused_or_finds_its_build_again(base, changes):
    try:
        build = find_build(",".join([base, *changes]))
    except UsageError:
        return
    assert find_build(build.name) == build
