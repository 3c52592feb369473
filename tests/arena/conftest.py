from dataclasses import replace

import pytest

from battleship.arena.bots.specs import Waits
from battleship.arena.contests import cases
from battleship.arena.play import pool
from tests.arena.forked import ForkedWorker
from tests.arena.running import Misfits, Piped


@pytest.fixture
def misfit(tmp_path):
    """`misfit(*quirks)` is a bot's command. Any process of it that is left fails the test."""
    misfits = Misfits(tmp_path / "misfits")
    yield misfits
    left = misfits.alive()
    for process in left:
        process.kill()
    assert not left


@pytest.fixture
def piped(tmp_path):
    return Piped(tmp_path / "piped")


@pytest.fixture(autouse=True)
def quiet_workers(capfd):
    yield
    assert capfd.readouterr().err == ""


@pytest.fixture(autouse=True)
def forked_workers(monkeypatch):
    monkeypatch.setattr(pool, "_start_process", ForkedWorker)


@pytest.fixture
def waits(monkeypatch):
    """`waits(grace=0.1)` shortens a wait that the test's bot is sure to sit out."""
    make_pool = pool.Pool.__init__

    def shorten(**seconds):
        def with_waits(self, setup, *rest):
            make_pool(self, replace(setup, waits=Waits(**seconds)), *rest)

        monkeypatch.setattr(pool.Pool, "__init__", with_waits)

    return shorten


@pytest.fixture
def no_pause(monkeypatch):
    """The opponent in `check` does not stop to think. Only a bot that cannot wait would notice."""
    monkeypatch.setattr(cases, "_SECONDS_TO_THINK", 0)
