import pytest

import cruet
from sw_host.tests.agent import services


@pytest.fixture(autouse=True)
def _not_the_users_agent(monkeypatch):
    monkeypatch.delenv("CRUET_AGENT", raising=False)
    monkeypatch.delenv("XDG_RUNTIME_DIR", raising=False)


@pytest.fixture(scope="module")
def board():
    with services.board() as started:
        yield started


@pytest.fixture(scope="module")
def _board_agent(board):
    with services.agent(board.address) as started:
        yield started


@pytest.fixture
def agent(_board_agent, _not_the_users_agent, monkeypatch):
    """An agent for a simulated board with empty slots. Clients find it by $CRUET_AGENT."""
    monkeypatch.setenv("CRUET_AGENT", _board_agent.address)
    with cruet.open_device("agent") as device:
        device.zeroize()
    return _board_agent


@pytest.fixture
def device(agent):
    with cruet.open_device("agent") as opened:
        yield opened
