"""The one loop that looks for work that has fallen due in the store."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from itertools import count

from battleship.store.base import Store
from battleship.store.records import Damaged, Unavailable

logger = logging.getLogger(__name__)

TICK_SECONDS = 1.0

Job = Callable[[], Awaitable[None]]


class Scheduler:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._jobs: list[tuple[Job, int]] = []

    async def add(self, job: Job, *, every: int = 1) -> None:
        """Do it now, and then once in so many ticks."""
        self._jobs.append((job, every))
        await self._do(job)

    async def run(self) -> None:
        for tick in count(1):
            await asyncio.sleep(TICK_SECONDS)
            for job, every in self._jobs:
                if tick % every == 0:
                    await self._do(job)

    async def _do(self, job: Job) -> None:
        try:
            if self._store.healthy:
                await job()
        except (Unavailable, Damaged):
            pass  # it is still due next time
        except Exception:
            logger.exception("fault in scheduled work")
