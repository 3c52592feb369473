"""The built-in opponents' moves. Levels that think do so in other processes, at low priority."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from random import Random, SystemRandom
from weakref import WeakValueDictionary

from battleship.ai import LEVELS
from battleship.core.log import Fired, Laid
from battleship.core.view import View
from battleship.server.fair_share import AddressShare, Share

logger = logging.getLogger(__name__)

_AIM = Random()  # shots need no secrecy, and the system's randomness costs a call each


def choose(level_name: str, view: View) -> Laid | Fired:
    level = LEVELS[level_name]
    assert view.seat is not None
    if view.must_place:
        return Laid(view.seat, level.place(view.rules, SystemRandom()))
    target, cells = level.fire(view, _AIM)
    return Fired(view.seat, target if len(view.sides) > 2 else None, cells)


def move_now(level: str, view: View) -> Laid | Fired:
    try:
        return choose(level, view)
    except Exception:
        logger.exception("the %s opponent failed, and moves at random", level)
        return choose("random", view)


class Thinkers:
    def __init__(self, processes: int | None) -> None:
        self._processes = (
            min(max((os.cpu_count() or 1) - 1, 1), 8) if processes is None else processes
        )
        self._pool: Executor | None = None
        self._turns = WeakValueDictionary[AddressShare, asyncio.Semaphore]()

    async def think(self, level: str, view: View, payer: Share) -> Laid | Fired:
        """Addresses take turns: each has only enough moves in the pool to keep it busy."""
        if (turns := self._turns.get(payer.of_address)) is None:
            turns = self._turns[payer.of_address] = asyncio.Semaphore(self._processes + 1)
        async with turns:
            return await self._think(level, view)

    async def _think(self, level: str, view: View) -> Laid | Fired:
        pool = self._pool
        try:
            pool = self._pool = pool or self._new_pool()
            return await asyncio.get_running_loop().run_in_executor(pool, move_now, level, view)
        except Exception as error:
            if pool and pool is self._pool:
                logger.warning("the %s opponent lost its process: %s", level, error)
                self._pool = None
                pool.shutdown(wait=False)
            return await asyncio.to_thread(move_now, level, view)

    def close(self) -> None:
        if self._pool:
            # A pool that is still closing as Python exits can end in a traceback.
            self._pool.shutdown(wait=True, cancel_futures=True)

    def _new_pool(self) -> Executor:
        if not self._processes:
            return ThreadPoolExecutor(1)
        spawn = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._processes, spawn, initializer=_become_thinker)


def _become_thinker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole process group
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
