"""Keys and signatures cross with liboqs, which has round 2, and the benchmark is fair to both."""

import json
import subprocess
from pathlib import Path

import pytest

from sw_host.libcruet.bench import peer
from sw_host.libcruet.tests.builds import program_for, run


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["portable", "avx2"])
@pytest.mark.parametrize("instance", peer.ROUND_2)
def test_crossing_both_ways(instance, backend):
    run(program_for("cross", backend), backend, instance)


@pytest.mark.slow
def test_the_benchmark_signs_every_message_before_both_sides_verify_it():
    """The program ends with an error if any turn's operation fails."""
    rows = peer.measure("mayo-r2-2", "portable", seconds=0)
    expected = [("mayo-r2-2", op, "portable", 17) for op in ("keygen", "sign", "verify")]
    assert [(row.alg, row.op, row.backend, row.turns) for row in rows] == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("instance", "backend", "reason"),
    [("mayo-r2-2", "abacus", "opening the back end"), ("mayo-r3-2", "portable", "in liboqs")],
)
def test_the_benchmark_times_nothing_else_in_place_of_what_is_missing(
    instance, backend, reason, capfd
):
    with pytest.raises(subprocess.CalledProcessError):
        peer.measure(instance, backend, seconds=0)
    assert reason in capfd.readouterr().err


@pytest.fixture(scope="module")
def scripted_turns(tmp_path_factory):
    program = tmp_path_factory.mktemp("turns") / "scripted_turns"
    run("cc", Path(__file__).with_name("scripted_turns.c"), peer.HERE / "turns.c", "-o", program)
    return program


def test_each_side_gets_the_median_of_its_own_warm_runs(scripted_turns):
    row = peer.Row(**json.loads(run(scripted_turns)))
    assert (row.ours_us, row.peer_us) == (1000 + 8**2, 3000 + 8**2)
    assert row.speedup == 3064 / 1064


def test_a_failed_operation_gives_no_figure(scripted_turns):
    result = subprocess.run([scripted_turns, "fail"], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout, result.stderr) == (1, "", "instance: sign failed\n")
