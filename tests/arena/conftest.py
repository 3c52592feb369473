from dataclasses import replace

import pytest

from battleship.arena import check
from tests.arena.running import Misfits


@pytest.fixture
def misfit(tmp_path):
    """`misfit(*quirks)` is a bot's command. Any process of it that is left fails the test."""
    misfits = Misfits(tmp_path / "misfits")
    yield misfits
    left = misfits.alive()
    for process in left:
        process.kill()
    assert not left


@pytest.fixture(autouse=True)
def quiet_workers(capfd):
    yield
    assert capfd.readouterr().err == ""


@pytest.fixture
def no_pause(monkeypatch):
    """The opponent in `check` does not stop to think. Only a bot that cannot wait would notice."""
    corners = [replace(corner, dummy=replace(corner.dummy, pause=0)) for corner in check.CORNERS]
    monkeypatch.setattr(check, "CORNERS", corners)
