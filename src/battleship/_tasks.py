"""Background work: tasks that are not lost and whose faults are logged, and work in doses."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

_SECONDS_A_SLICE = 0.002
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


class Paced:
    """Small jobs that may come in thousands. They are done in order, a few in each tick."""

    def __init__(self, seconds_a_tick: float) -> None:
        self._seconds = seconds_a_tick
        self._jobs = deque[Callable[[], None]]()

    def add(self, job: Callable[[], None]) -> None:
        if not self._jobs:
            asyncio.get_running_loop().call_soon(self._do_some)
        self._jobs.append(job)

    def _do_some(self) -> None:
        enough = time.perf_counter() + self._seconds
        try:
            while self._jobs and time.perf_counter() < enough:
                self._jobs.popleft()()
        finally:
            if self._jobs:
                asyncio.get_running_loop().call_soon(self._do_some)


async def in_slices(items: Iterable[_Result]) -> AsyncIterator[_Result]:
    """For a long loop. Unlike work in a thread, it is charged to the command that it is for."""
    until = time.perf_counter() + _SECONDS_A_SLICE
    for item in items:
        yield item
        if time.perf_counter() > until:
            await asyncio.sleep(0)
            until = time.perf_counter() + _SECONDS_A_SLICE


def settle(future: asyncio.Future[_Result], result: _Result) -> None:
    """Give a future its result, unless whoever was waiting for it has been cancelled."""
    if not future.done():
        future.set_result(result)


def settle_with(future: asyncio.Future[_Result], work: Callable[[], _Result]) -> None:
    """As `settle`, with what `work` returns or raises."""
    try:
        if not future.done():
            future.set_result(work())
    except Exception as error:
        future.set_exception(error)
