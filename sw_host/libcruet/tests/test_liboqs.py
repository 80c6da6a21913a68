"""Keys and signatures cross with liboqs, which has round 2."""

import pytest

from sw_host.libcruet.bench import peer
from sw_host.libcruet.tests.builds import BACKENDS, program_for, run


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("instance", peer.instances())
def test_crossing_both_ways(instance, backend):
    run(program_for("cross", backend), backend, instance)


def test_benchmark_reports_each_operation():
    rows = list(peer.measure("avx2", 0, ["mayo-r2-2"]))
    assert [row["op"] for row in rows] == ["keygen", "sign", "verify"]
    assert all(row["ours_us"] > 0 and row["peer_us"] > 0 for row in rows)
