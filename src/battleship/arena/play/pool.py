"""Shares games and builds out among worker processes."""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from subprocess import PIPE
from typing import Any

from battleship.arena.bots.builds import Build
from battleship.arena.bots.sockets import HOST
from battleship.arena.bots.specs import Bot, Command
from battleship.arena.play.learning import Matches
from battleship.arena.play.records import GameResult, Pairing, Setup
from battleship.core.errors import BattleshipError
from battleship.core.text import printable_lines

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


class Pool:
    """Each method starts its workers, and has ended them and their bots when it returns."""

    def __init__(self, setup: Setup, jobs: int, say: Callable[[str], None]) -> None:
        self._setup, self._say = setup, say
        self._jobs = 1 if setup.manual else jobs  # only one process can have the port

    async def build(
        self, bots: Iterable[Command], on_finish: Callable[[Build], Awaitable[None]]
    ) -> None:
        setup = replace(self._setup, manual=())
        await self._share(setup, ([bot] for bot in bots), lambda _, built: on_finish(built))

    async def build_or_fail(self, bots: Iterable[Bot]) -> None:
        async def check(built: Build) -> None:
            if built.failure:
                log = printable_lines(built.log)
                raise BattleshipError(f"the build of {built.name} {built.failure}:\n{log}")

        await self.build([bot for bot in bots if isinstance(bot, Command) and bot.build], check)

    async def play(
        self,
        batches: Iterable[Iterable[Pairing]],
        on_finish: Callable[[int, GameResult], Awaitable[None]],
    ) -> None:
        """`on_finish` gets each game with the number of its batch."""
        await self._share(self._setup, batches, on_finish)

    async def _share(
        self,
        setup: Setup,
        batches: Iterable[Iterable[Pairing | Command]],
        on_answer: Callable[[int, Any], Awaitable[None]],
    ) -> None:
        """`on_answer` gets the number of the batch, and each answer to it."""
        queue, matches = enumerate(batches), Matches()

        async def work(worker: _Worker, first: tuple[int, Iterable[Pairing | Command]]) -> None:
            for number, batch in chain([first], queue):
                await matches.run_batch(batch, worker.ask, partial(on_answer, number))

        firsts = list(islice(queue, self._jobs))
        workers: list[_Worker] = []
        jobs: list[asyncio.Task[None]] = []
        try:
            workers.extend(_Worker() for _ in firsts)
            for worker in workers:  # all are ready before any begins, so batches begin in order
                await worker.ask(setup)
                for bot in setup.manual:
                    self._say(
                        f"Waiting for a bot to connect to {HOST}:{bot.port}, once for each game."
                    )
            jobs += map(asyncio.create_task, map(work, workers, firsts))
            await asyncio.gather(*jobs)
        finally:
            stopping = asyncio.create_task(_stop(jobs, workers))
            cancelled = False
            while not stopping.done():
                try:
                    await asyncio.shield(stopping)
                except asyncio.CancelledError:  # leaving now would strand the bots
                    cancelled = True
        if cancelled:
            raise asyncio.CancelledError
