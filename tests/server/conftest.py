import pytest

from battleship.server import lobby


@pytest.fixture
def first_seat_starts(monkeypatch):
    monkeypatch.setattr(lobby, "_anybody", lambda names: 0)
