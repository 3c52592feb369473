"""Shares games out among worker processes, and gives the results back in order."""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE
from typing import Any

from battleship.arena.bots.connections import HOST
from battleship.arena.bots.specs import Bot, Command, Manual, Waits
from battleship.arena.play.records import GameResult, Pairing
from battleship.core.errors import BattleshipError
from battleship.protocol.raw import USUAL_CLOCK

_MOST_DEFAULT_JOBS = 8


def _start_process() -> subprocess.Popen[bytes]:
    # -P: the author's folder may well hold a battleship.py or a random.py.
    # A session of its own: Ctrl-C is for the arena alone, which then stops its workers.
    command = sys.executable, "-P", "-m", "battleship.arena.play.worker"
    try:
        return subprocess.Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True)
    except OSError as error:
        raise BattleshipError(f"cannot start another job: {error.strerror}") from None


class _Worker:
    def __init__(self) -> None:
        self._process = _start_process()
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._requests, self._answers = self._process.stdin, self._process.stdout
        self._thread = ThreadPoolExecutor(1)

    async def ask(self, request: object) -> Any:
        try:
            pickle.dump(request, self._requests)
            self._requests.flush()
            answer = await asyncio.wrap_future(self._thread.submit(pickle.load, self._answers))
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise BattleshipError("one of the arena's own processes was ended") from None
        if isinstance(answer, BattleshipError):
            raise answer
        return answer

    async def stop(self) -> None:
        with suppress(BrokenPipeError):
            self._requests.close()
        self._thread.submit(self._answers.close)  # after any read that is under way
        await asyncio.wrap_future(self._thread.submit(self._process.wait))
        self._thread.shutdown()


async def _stop(jobs: Sequence[asyncio.Task[None]], workers: Sequence[_Worker]) -> None:
    for job in jobs:
        job.cancel()
    await asyncio.gather(*jobs, return_exceptions=True)
    await asyncio.gather(*(worker.stop() for worker in workers))


async def is_interrupted(work: Coroutine[Any, Any, None]) -> bool:
    """Do the work, unless Ctrl-C or SIGTERM cuts it short."""
    task = asyncio.create_task(work)
    with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels the caller instead
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    try:
        await task
    except asyncio.CancelledError:
        return True
    return False


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MOST_DEFAULT_JOBS)


def _clocks(bots: Sequence[Bot], clock: float | None) -> dict[str, float]:
    """A bot started by hand may be stopped in a debugger, so it has a clock only on request."""
    if clock:
        return {bot.name: clock for bot in bots}
    return {bot.name: USUAL_CLOCK for bot in bots if isinstance(bot, Command)}


class Pool:
    def __init__(
        self, bots: Sequence[Bot], clock: float | None, jobs: int, say: Callable[[str], None]
    ) -> None:
        self._setup = bots, _clocks(bots, clock), Waits()
        self._manual = [bot for bot in bots if isinstance(bot, Manual)]
        self._jobs = 1 if self._manual else jobs  # only one process can have the port
        self._say = say

    async def play(
        self,
        pairings: Iterable[Pairing],
        count: Callable[[GameResult], Awaitable[bool]],
        on_finish: Callable[[GameResult], None] = lambda _: None,
    ) -> None:
        """`count` gets the results in order until it returns True. `on_finish` gets each at once.

        The order makes a result the same for any number of jobs, and keeps a sequential test from
        seeing the quick games first.
        """
        queue = enumerate(pairings)
        early: dict[int, GameResult] = {}
        due, enough = 0, False

        async def work(worker: _Worker) -> None:
            nonlocal due, enough
            await worker.ask(self._setup)
            for bot in self._manual:
                self._say(f"Waiting for a bot to connect to {HOST}:{bot.port}, once for each game.")
            while not enough and (next_up := next(queue, None)):
                position, pairing = next_up
                early[position] = await worker.ask(pairing)
                on_finish(early[position])
                while due in early and not enough:
                    due += 1
                    enough = await count(early.pop(due - 1))

        workers: list[_Worker] = []
        jobs: list[asyncio.Task[None]] = []
        try:
            for _ in range(self._jobs):
                workers.append(_Worker())
                jobs.append(asyncio.create_task(work(workers[-1])))
            running = set(jobs)
            while running and not enough:
                ended, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for job in ended:
                    job.result()
        finally:
            stopping = asyncio.create_task(_stop(jobs, workers))
            while not stopping.done():
                with suppress(asyncio.CancelledError):  # leaving now would strand the bots
                    await asyncio.shield(stopping)
            if not enough:  # cut short: games that ended ahead of their turn count too
                for position in sorted(early):
                    await count(early[position])
