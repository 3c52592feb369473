import pytest

from battleship.terminal import attention


@pytest.fixture(autouse=True)
def stays_at_the_keyboard(monkeypatch):
    """However slow the machine, a player looks away only when a test says so."""
    monkeypatch.setattr(attention, "AT_THE_KEYBOARD", 3600)
