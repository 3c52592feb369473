"""When Python's cycle collector runs. With 5,000 games a full pass stops them all for 0.3 s.

Games and connections are freed without it, so a full pass is made only once memory has outgrown
what the open connections, the games and the tournaments explain.
"""

import asyncio
import gc
import sys
from collections.abc import Callable, Sized

_SECONDS = 1.0
_PASSES, _PASSES_WHEN_LARGE = 2, 10  # so that each is short even while thousands of games end
# More than one tick's moves hold at once, so that they are gone before a collection could see them.
_YOUNG_OBJECTS = 5000
_NEVER = 1 << 30
_BLOCKS_A_CONNECTION = _BLOCKS_A_GAME = 200  # about twice what a browser's take
_BLOCKS_A_PAIRING = 9
_SPARE_BLOCKS = 200_000


async def keep_collecting(
    connections: Sized, games: Callable[[], int], pairings: Callable[[], int]
) -> None:
    gc.freeze()  # what start-up loaded stays for good
    gc.set_threshold(_YOUNG_OBJECTS, 2, _NEVER)
    usual = at_start = sys.getallocatedblocks()
    explained = 0
    while True:
        passes = _PASSES_WHEN_LARGE if explained > _SPARE_BLOCKS else _PASSES
        # While as many games end as begin, Python counts no growth and lets young objects pile up.
        for _ in range(passes):
            await asyncio.sleep(_SECONDS / passes)
            gc.collect(1)
        explained = _BLOCKS_A_CONNECTION * len(connections) + _BLOCKS_A_PAIRING * pairings()
        explained += _BLOCKS_A_GAME * games()
        if sys.getallocatedblocks() > usual + explained + _SPARE_BLOCKS:
            gc.collect()
            usual = max(sys.getallocatedblocks() - explained, at_start)
