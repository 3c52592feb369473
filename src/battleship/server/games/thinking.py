"""The computer's moves. Those that take thought, and reviews, are made in other processes."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import lru_cache, partial
from random import Random, SystemRandom
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from battleship._numpy import use_one_core
from battleship.ai import LEVELS, Past
from battleship.core.log import Fired, Laid
from battleship.core.view import View
from battleship.server.fair_share import AddressShare, Share

logger = logging.getLogger(__name__)

_Result = TypeVar("_Result")
_RESULTS_KEPT = 256
"""The review of a classic game has about four, and that of the largest 114."""
_AIM = Random()  # shots need no secrecy, and the system's randomness costs a call each


def choose(level_name: str, view: View, past: Past) -> Laid | Fired:
    level = LEVELS[level_name].knowing(past)
    assert view.seat is not None
    if view.must_place:
        return Laid(view.seat, level.place(view.rules, SystemRandom()))
    target, cells = level.fire(view, _AIM)
    return Fired(view.seat, target if len(view.sides) > 2 else None, cells)


def move_now(level: str, view: View, past: Past | None = None) -> Laid | Fired:
    try:
        return choose(level, view, past or {})
    except Exception:
        logger.exception("the %s opponent failed, and moves at random", level)
        return choose("random", view, {})


def _timed(job: Callable[[], _Result]) -> tuple[_Result | Exception, float]:
    """The job's own failure is a result, so that it is not taken for that of its process."""
    began = time.thread_time()
    try:
        return job(), time.thread_time() - began
    except Exception as error:
        return error, time.thread_time() - began


class Thinkers:
    def __init__(self, processes: int | None) -> None:
        self._processes = (
            min(max((os.cpu_count() or 1) - 1, 1), 8) if processes is None else processes
        )
        self._pool: Executor | None = None
        self._results: Callable[..., list[Any]] = lru_cache(_RESULTS_KEPT)(lambda *key: [])
        self._turns = WeakValueDictionary[AddressShare, asyncio.Semaphore]()

    async def think(
        self, level: str, view: View, payer: Share, past: Past | None = None
    ) -> Laid | Fired:
        return await self._in_turn(partial(move_now, level, view, past), payer)

    async def work(self, job: Callable[[], _Result], payer: Share) -> _Result:
        """Any other slow job, whose time is charged. It must be short: moves wait behind it."""
        await payer.wait()
        result, seconds = await self._in_turn(partial(_timed, job), payer)
        payer.charge(seconds)
        if isinstance(result, Exception):
            raise result
        return result

    async def work_once(self, payer: Share, job: Callable[..., Any], *arguments: Hashable) -> Any:
        """As `work`, for a job whose result never changes. The latest results are kept."""
        await payer.wait()
        kept = self._results(job, *arguments)
        await asyncio.sleep(0)  # so that a run of kept ones does not hold the thread
        if not kept:
            kept.append(await self.work(partial(job, *arguments), payer))
        return kept[0]

    async def _in_turn(self, job: Callable[[], _Result], payer: Share) -> _Result:
        """Addresses take turns: each has only enough jobs in the pool to keep it busy."""
        turns = self._turns.setdefault(payer.of_address, asyncio.Semaphore(self._processes + 1))
        async with turns:
            return await self._in_pool(job)

    async def _in_pool(self, job: Callable[[], _Result]) -> _Result:
        pool = self._pool
        try:
            pool = self._pool = pool or self._new_pool()
            return await asyncio.get_running_loop().run_in_executor(pool, job)
        except Exception as error:
            if pool and pool is self._pool:
                logger.warning("the computer lost its process: %s", error)
                self._pool = None
                pool.shutdown(wait=False)
            return await asyncio.to_thread(job)

    def close(self) -> None:
        if self._pool:
            # A pool that is still closing as Python exits can end in a traceback.
            self._pool.shutdown(wait=True, cancel_futures=True)

    def _new_pool(self) -> Executor:
        use_one_core()
        if not self._processes:
            return ThreadPoolExecutor(1)
        spawn = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._processes, spawn, initializer=_become_thinker)


def _become_thinker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole process group
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
