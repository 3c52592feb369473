import asyncio
import gc
import weakref

import pytest

from battleship.server import garbage
from tests.harness import eventually


class Cycle:
    def __init__(self):
        self.me = self


@pytest.fixture
async def held(monkeypatch):
    monkeypatch.setattr(garbage, "_SECONDS", 0)
    thresholds, connections, games = gc.get_threshold(), [None] * 10_000, [None] * 5000
    collecting = asyncio.create_task(garbage.keep_collecting(connections, games.__len__, lambda: 0))
    await asyncio.sleep(0)
    yield connections, games
    collecting.cancel()
    gc.set_threshold(*thresholds)
    gc.unfreeze()


async def test_old_garbage_waits_until_connections_and_games_no_longer_explain_the_memory(held):
    cycles = [Cycle() for _ in range(garbage._SPARE_BLOCKS)]
    young, old = weakref.ref(Cycle()), weakref.ref(cycles[0])
    await eventually(lambda: young() is None)
    del cycles
    for some in held:
        for _ in range(3 * garbage._PASSES_WHEN_LARGE):
            await asyncio.sleep(0)
        assert old() is not None
        some.clear()
    await eventually(lambda: old() is None)
