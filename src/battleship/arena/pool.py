"""Shares fixtures out among workers, and gives the results back in the order of the fixtures."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from battleship.arena.bots import Bot, ByHand, Command
from battleship.arena.links import HOST
from battleship.arena.records import Fixture, Record
from battleship.core.errors import BattleshipError
from battleship.protocol.raw import USUAL_CLOCK

_MOST_JOBS_UNASKED = 8


async def _start_worker() -> Process:
    # -P: the author's folder may well hold a battleship.py or a random.py.
    # A session of its own: Ctrl-C is for the arena alone, which then winds its workers up.
    try:
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "battleship.arena.worker"),
            stdin=PIPE,
            stdout=PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise BattleshipError(f"cannot start another job: {error.strerror}") from None


async def _ask(worker: Process, order: object) -> Any:
    assert worker.stdin is not None
    assert worker.stdout is not None
    worker.stdin.write(pickle.dumps(order))
    try:
        length = int(await worker.stdout.readuntil())
        answer = pickle.loads(await worker.stdout.readexactly(length))
    except asyncio.IncompleteReadError:
        raise BattleshipError("one of the arena's own processes was ended") from None
    if isinstance(answer, BattleshipError):
        raise answer
    return answer


async def _wind_up(jobs: Sequence[asyncio.Task[None]], workers: Sequence[Process]) -> None:
    for job in jobs:
        job.cancel()
    await asyncio.gather(*jobs, return_exceptions=True)
    for worker in workers:
        assert worker.stdin is not None
        worker.stdin.close()
    await asyncio.gather(*(worker.communicate() for worker in workers))


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MOST_JOBS_UNASKED)


def _clocks(bots: Sequence[Bot], clock: float | None) -> dict[str, float]:
    """A bot started by hand may be stopped in a debugger, so it has a clock only on request."""
    if clock:
        return {bot.name: clock for bot in bots}
    as_on_a_server = USUAL_CLOCK
    return {bot.name: as_on_a_server for bot in bots if isinstance(bot, Command)}


class Pool:
    def __init__(
        self, bots: Sequence[Bot], clock: float | None, jobs: int, say: Callable[[str], None]
    ) -> None:
        self._setup = bots, _clocks(bots, clock)
        self._by_hand = [bot for bot in bots if isinstance(bot, ByHand)]
        self._jobs = 1 if self._by_hand else jobs  # only one process can have the port
        self._say = say

    async def play(
        self,
        fixtures: Iterable[Fixture],
        count: Callable[[Record], Awaitable[bool]],
        glimpse: Callable[[Record], None] = lambda _: None,
    ) -> None:
        """`count` gets the records in order until it returns True; `glimpse`, each at once.

        The order makes a result the same for any number of jobs, and keeps a sequential test from
        seeing the quick games first.
        """
        queue = enumerate(fixtures)
        early: dict[int, Record] = {}
        due, enough = 0, False

        async def work(worker: Process) -> None:
            nonlocal due, enough
            await _ask(worker, self._setup)
            for bot in self._by_hand:
                self._say(f"Waiting for a bot to connect to {HOST}:{bot.port}, once for each game.")
            while not enough and (next_up := next(queue, None)):
                position, fixture = next_up
                early[position] = await _ask(worker, fixture)
                glimpse(early[position])
                while due in early and not enough:
                    due += 1
                    enough = await count(early.pop(due - 1))

        workers: list[Process] = []
        jobs: list[asyncio.Task[None]] = []
        try:
            for _ in range(self._jobs):
                workers.append(await _start_worker())
                jobs.append(asyncio.create_task(work(workers[-1])))
            running = set(jobs)
            while running and not enough:
                ended, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for job in ended:
                    job.result()
        finally:
            winding_up = asyncio.create_task(_wind_up(jobs, workers))
            while not winding_up.done():
                with suppress(asyncio.CancelledError):  # leaving now would strand the bots
                    await asyncio.shield(winding_up)
            if not enough:  # cut short: games that ended ahead of their turn count too
                for position in sorted(early):
                    await count(early[position])
