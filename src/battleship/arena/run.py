"""One run of the arena: the games, their progress, and saving them."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from battleship.arena.bots.specs import Bot
from battleship.arena.contests.contest import Contest, Json
from battleship.arena.play.pool import Pool, default_jobs, is_interrupted
from battleship.arena.play.records import GameResult
from battleship.arena.play.saving import GameSaver
from battleship.arena.reports.faults import describe_faults
from battleship.core.errors import BattleshipError

_SECONDS_BETWEEN_SAVES = 2


@dataclass(frozen=True, slots=True)
class Options:
    seed: int
    jobs: int | None
    clock: float | None
    save: bool
    db: Path | None


class Run:
    def __init__(self, contest: Contest, bots: Sequence[Bot], options: Options) -> None:
        self._contest, self._options = contest, options
        self._saver = GameSaver(options.db)
        self._faults: list[Json] = []
        self._mentioned: set[tuple[str, str]] = set()
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._progress = Progress(
            "Playing",
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            disable=not self._console.is_interactive,
        )
        self._bar = self._progress.add_task("", total=contest.size)
        jobs = min(options.jobs or default_jobs(), contest.size)
        self._pool = Pool(bots, options.clock, jobs, self._say)
        self.failure: BattleshipError | None = None
        """What stopped the run after some games had been played."""

    async def play(self) -> Json:
        """The results, as `--json` prints them."""
        options, saver = self._options, self._saver
        if options.save:
            await saver.write()
        pairings = self._contest.pairings(options.seed, keep=options.save)
        finished = asyncio.Event()
        saving = asyncio.create_task(self._keep_saving(finished))
        try:
            with self._progress:
                stopped = await is_interrupted(
                    self._pool.play(pairings, self._count, self._announce)
                )
        except BattleshipError as error:
            if not any(tally.games for tally in self._contest.tallies.values()):
                raise
            stopped, self.failure = True, error
        finally:
            finished.set()
            await saving
        if saver.error:
            self._say(f"Games were not saved: {saver.error}")
        return self._contest.summary() | {
            "seed": options.seed,
            "interrupted": stopped,
            "faults": [
                fault | {"replay": saver.replay_command(fault["game"])} for fault in self._faults
            ],
            "db": str(saver.path) if saver.codes else None,
            "saved": [{"game": game, "code": code} for game, code in sorted(saver.codes.items())],
        }

    async def _keep_saving(self, finished: asyncio.Event) -> None:
        while not finished.is_set():
            await self._saver.flush()
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), _SECONDS_BETWEEN_SAVES)
        await self._saver.flush()

    async def _count(self, game: GameResult) -> bool:
        self._contest.count(game)
        self._faults += describe_faults(game)
        if game.ending:
            self._saver.add(game.number, game.ending)
        return self._contest.is_settled()

    def _announce(self, game: GameResult) -> None:
        """The first forfeit of each kind is told at once: it may be a reason to stop the run."""
        self._progress.advance(self._bar)
        for fault in describe_faults(game):
            if fault["forfeit"] and (sort := (fault["bot"], fault["kind"])) not in self._mentioned:
                self._mentioned.add(sort)
                self._say(f"Game {game.number}: {fault['bot']} {fault['what']}.")

    def _say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)
