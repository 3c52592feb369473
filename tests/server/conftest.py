import pytest

from battleship.server.games import actions


@pytest.fixture
def first_seat_starts(monkeypatch):
    monkeypatch.setattr(actions, "_anybody", lambda names: 0)
