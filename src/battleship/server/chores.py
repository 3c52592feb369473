"""Background tasks that are not lost, and whose faults are logged."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from battleship.store.records import Unavailable

logger = logging.getLogger(__name__)


class Chores:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[object]] = set()

    def start(self, chore: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(chore)
        self._running.add(task)
        task.add_done_callback(self._finished)

    async def cancel(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        # The store reports its own outages.
        if error and not isinstance(error, Unavailable):
            logger.error("fault in a background task", exc_info=error)
