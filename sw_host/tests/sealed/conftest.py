import pytest

from cruet.sim.panel import Event
from sw_host.tests.links import TINY
from sw_host.tests.sealed.boards import board


@pytest.fixture
def simulator():
    """A board with a secret, whose button is pressed whenever it asks."""
    with board("rtl") as started:
        started.send(Event.PRESS_ALWAYS)
        yield started


@pytest.fixture(scope="module")
def plain(cpu):
    return cpu.keygen(TINY).secret
