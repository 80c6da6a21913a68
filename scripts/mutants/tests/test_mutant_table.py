import pytest

from cruet import paths
from scripts.mutants import all_mutants


@pytest.mark.parametrize("mutant", all_mutants(), ids=lambda mutant: mutant.bug)
def test_the_bug_can_still_be_planted(mutant):
    source = (paths.ROOT / mutant.file).read_text()
    assert mutant.apply(source) != source
    test_file, _, test_name = mutant.test.partition("::")
    assert test_name.partition("[")[0] in (paths.ROOT / test_file).read_text()
