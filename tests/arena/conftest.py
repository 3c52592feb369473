import pytest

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
