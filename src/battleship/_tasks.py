"""Background tasks that are not lost, and whose faults are logged."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

_Result = TypeVar("_Result")


class Tasks:
    def __init__(self, expected: type[Exception]) -> None:
        """An `expected` error ends a task without a word, because it is reported elsewhere."""
        self._expected = expected
        self._running: set[asyncio.Task[object]] = set()

    def start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    async def cancel(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, self._expected):
            logger.error("fault in a background task", exc_info=error)


def settle(future: asyncio.Future[_Result], result: _Result) -> None:
    """Give a future its result, unless whoever was waiting for it has been cancelled."""
    if not future.done():
        future.set_result(result)
