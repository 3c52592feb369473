"""Playing a contest's games, for the arena and for a league alike."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from battleship.arena.contests.contest import Contest
from battleship.arena.play.pool import Pool
from battleship.arena.play.records import GameResult
from battleship.arena.play.saving import GameSaver
from battleship.arena.reports.progress import ProgressBar

_SECONDS_BETWEEN_SAVES = 2


class _Enough(Exception):
    """The games that are left need not be played."""


class Runner:
    def __init__(
        self,
        contest: Contest,
        saver: GameSaver | None,
        progress: ProgressBar,
        on_finish: Callable[[GameResult], None] = lambda game: None,
        on_count: Callable[[GameResult], None] = lambda game: None,
    ) -> None:
        """`on_finish` gets each game at once, and `on_count` if and when the contest counts it."""
        self._contest, self._saver = contest, saver
        self._progress, self._on_finish, self._on_count = progress, on_finish, on_count
        self._early: dict[int, GameResult] = {}
        self._due = 0
        self._settled = False

    async def play(self, pool: Pool) -> None:
        """However it ends, the games that were finished are counted and saved."""
        self._progress.begin("Playing", self._contest.size)
        finished = asyncio.Event()
        saving = asyncio.create_task(self._keep_saving(finished))
        try:
            with suppress(_Enough):
                await pool.play(self._contest.batches(), self._finished)
        finally:
            for position in sorted(self._early):  # they ended ahead of their turn
                self._count(self._early[position])
            finished.set()
            await asyncio.shield(saving)

    async def _finished(self, position: int, game: GameResult) -> None:
        if self._settled:  # another job's game ended before that job could be stopped
            raise _Enough
        contest = self._contest
        self._progress.advance()
        self._on_finish(game)
        if contest.in_order:
            self._early[position] = game
        else:
            self._count(game)
        for seat in game.seats:
            kind = seat.forfeit.kind if seat.forfeit else None
            contest.failures[seat.name].count(kind, answered=seat.answered)
            if kind and (reason := contest.reason_to_give_up(seat.name)):
                contest.give_up(seat, game, reason)
                self._progress.set_steps_left(contest.games_left())
        while self._due in self._early:
            self._count(self._early.pop(self._due))
            self._due += 1
            if contest.is_settled():
                self._early.clear()
                self._settled = True
                raise _Enough
        if self._saver and contest.must_save:
            await asyncio.shield(self._saver.write())

    def _count(self, game: GameResult) -> None:
        self._contest.count(game)
        if self._saver and game.ending:
            self._saver.add(game.ending, partial(self._contest.saved, game))
        self._on_count(game)

    async def _keep_saving(self, finished: asyncio.Event) -> None:
        if not self._saver:
            return
        while not finished.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), _SECONDS_BETWEEN_SAVES)
            await self._saver.flush()
        await self._saver.flush()
