"""Choose which of a test's cases `make test` runs."""

from collections.abc import Container, Iterable

import pytest


def slow_unless(cases: Iterable[object], quick: Container[object]) -> list[object]:
    """For `parametrize`: every case, with those that are not `quick` marked as slow."""
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else [case]),
            marks=() if case in quick else pytest.mark.slow,
        )
        for case in cases
    ]
