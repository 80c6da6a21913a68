"""What the table says of each set's security, and what the command makes of it."""

import re
import subprocess
import sys

import pytest

import cruet

ALGORITHMS = cruet.list_algorithms()
GATES_NEEDED = {1: 143, 3: 207, 5: 272}


def lowest_cost(algorithm):
    costs = re.findall(r"2\^([\d.]*\d)", algorithm.security.partition("; level")[0])
    return min(map(float, costs), default=None)


def test_every_standing_has_its_date():
    assert [each.name for each in ALGORITHMS if "as of October 2026" not in each.security] == []


def test_a_set_is_below_its_level_exactly_when_its_estimate_is():
    estimated = [each for each in ALGORITHMS if lowest_cost(each)]
    cheap = {each.name for each in estimated if lowest_cost(each) < GATES_NEEDED[each.level]}
    assert cheap == {each.name for each in ALGORITHMS if each.standing == "below_level"}


@pytest.mark.parametrize(
    ("name", "standing", "cost"),
    [
        ("mayo-r3-2", "below_level", 140.8),
        ("uov-r3-Ip-pkc-skc", "current", 143.9),
        ("uov-r3-Is-classic", "current", 158.1),
        ("uov-r2-Is-pkc", "current", 158.1),
    ],
)
def test_the_later_estimates_are_called_heuristic(name, standing, cost):
    algorithm = cruet.find_algorithm(name)
    assert (algorithm.standing, lowest_cost(algorithm)) == (standing, cost)
    assert "heuristic" in algorithm.security


@pytest.mark.parametrize(("name", "warns"), [("mayo-r3-2", True), ("mayo-r3-1", False)])
def test_keygen_warns_and_still_makes_the_key(tmp_path, name, warns):
    keygen = [sys.executable, "-m", "cruet", "keygen", "--alg", name, "--out", tmp_path / "pair"]
    said = subprocess.run([*keygen, "--device", "cpu"], capture_output=True, text=True).stderr
    assert (cruet.find_algorithm(name).security in said) == warns
    assert cruet.read_public_key(tmp_path / "pair.pub").algorithm.name == name
