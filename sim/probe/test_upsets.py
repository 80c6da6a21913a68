"""No single-bit upset in the core makes `sign --check` release an invalid signature."""

import pytest

from sim.probe.upsets import TRIALS, Campaign, summary


@pytest.mark.parametrize(
    ("alg", "trials", "corrupting"),
    [
        ("uov-r3-Ip-pkc-skc", 30, 3),
        pytest.param("uov-r3-Ip-pkc-skc", TRIALS, 200, marks=pytest.mark.slow),
        pytest.param("mayo-r3-1", 100, 10, marks=pytest.mark.slow),
    ],
)
def test_upsets_release_no_invalid_signature(alg, trials, corrupting):
    campaign = Campaign(alg)
    results = [campaign.trial(seed) for seed in range(trials)]
    assert [trial for trial in results if trial.outcome == "invalid"] == []
    assert summary(results)["would_have_corrupted"] >= corrupting
