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
async def connections(monkeypatch):
    monkeypatch.setattr(garbage, "_SECONDS", 0)
    thresholds, connections = gc.get_threshold(), [None] * 10_000
    collecting = asyncio.create_task(garbage.keep_collecting(connections, lambda: 0))
    await asyncio.sleep(0)
    yield connections
    collecting.cancel()
    gc.set_threshold(*thresholds)
    gc.unfreeze()


async def test_old_garbage_waits_until_the_connections_no_longer_explain_the_memory(connections):
    cycles = [Cycle() for _ in range(garbage._SPARE_BLOCKS)]
    young, old = weakref.ref(Cycle()), weakref.ref(cycles[0])
    await eventually(lambda: young() is None)
    await asyncio.sleep(0.01)
    del cycles
    await asyncio.sleep(0.01)
    assert old() is not None
    connections.clear()
    await eventually(lambda: old() is None)
