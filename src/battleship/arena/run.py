"""One run of the arena: the games, their progress, and saving them."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from battleship.arena.bots.specs import Bot, Limits, Manual
from battleship.arena.contests.contest import Contest, Json
from battleship.arena.play import logs
from battleship.arena.play.pool import Pool, default_jobs, is_interrupted
from battleship.arena.play.records import GameResult, Setup
from battleship.arena.play.saving import GameSaver
from battleship.arena.reports.faults import describe_faults, explain
from battleship.arena.reports.progress import ProgressBar
from battleship.core.errors import BattleshipError
from battleship.core.rules import Rules
from battleship.core.text import printable

_SECONDS_BETWEEN_SAVES = 2
_TRIES_TO_START = 2


@dataclass(frozen=True, slots=True)
class Options:
    """Those that `arena` and `check` share."""

    rules: Rules
    clock: float | None
    db: Path | None
    logs: Path | None

    def setup(self, bots: Sequence[Bot]) -> Setup:
        limits = Limits(output=logs.BYTES_A_GAME if self.logs else 0)
        manual = tuple(bot for bot in bots if isinstance(bot, Manual))
        return Setup(self.rules, self.clock, limits, manual=manual)


class NeverAnswered(BattleshipError):
    """A bot has not played at all, so the results say nothing about its strength."""

    def __init__(self, fault: Json) -> None:
        lines = [f"{fault['bot']} never answered, so the run was stopped."]
        super().__init__("\n".join(map(printable, lines + explain(fault | {"replay": None}))))


class Run:
    def __init__(
        self, contest: Contest, options: Options, *, seed: int, jobs: int | None, save: bool
    ) -> None:
        self._contest, self._options, self._seed, self._save = contest, options, seed, save
        self._bots = [tally.bot for tally in contest.tallies.values()]
        self._saver = GameSaver(options.db)
        self._faults: list[Json] = []
        self._mentioned: set[tuple[str, str]] = set()
        self._answered: set[str] = set()
        self._failed_starts: Counter[str] = Counter()
        self._progress = ProgressBar()
        self._setup = options.setup(self._bots)
        self._pool = Pool(self._setup, jobs or default_jobs(), self._progress.say)
        self.failure: BattleshipError | None = None
        """What stopped the run after some games had been played."""

    async def play(self) -> Json:
        """The results, as `--json` prints them."""
        saver = self._saver
        if self._save:
            await saver.write()
        finished = asyncio.Event()
        saving = asyncio.create_task(self._keep_saving(finished))
        try:
            with self._progress:
                stopped = await is_interrupted(self._build_and_play())
        except BattleshipError as error:
            if not any(tally.games for tally in self._contest.tallies.values()):
                raise
            stopped, self.failure = True, error
        finally:
            finished.set()
            await saving
        if saver.error:
            self._progress.say(f"Games were not saved: {saver.error}")
        return self._contest.summary() | {
            "seed": self._seed,
            "rules": self._setup.rules_as_played().words,
            "interrupted": stopped,
            "faults": [
                fault | {"replay": saver.replay_command(fault["game"])} for fault in self._faults
            ],
            "db": str(saver.path) if saver.codes else None,
            "saved": [{"game": game, "code": code} for game, code in sorted(saver.codes.items())],
        }

    async def _build_and_play(self) -> None:
        await self._pool.build_or_fail(self._bots)
        self._progress.begin("Playing", self._contest.size)
        pairings = self._contest.pairings(self._seed, keep=self._save)
        await self._pool.play(pairings, self._count, self._finished)
        for fault in self._faults:  # the run was too short for a second try
            if fault["bot"] not in self._answered:
                raise NeverAnswered(fault)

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

    def _finished(self, game: GameResult) -> None:
        """The first forfeit of each kind is told at once: it may be a reason to stop the run."""
        self._progress.advance()
        if self._options.logs:
            logs.write_logs(self._options.logs, game)
        self._answered |= {seat.name for seat in game.seats if seat.answered}
        for fault in describe_faults(game):
            name = fault["bot"]
            if name not in self._answered:
                self._failed_starts[name] += 1
                if self._failed_starts[name] == _TRIES_TO_START:
                    raise NeverAnswered(fault)
            if fault["forfeit"] and (name, fault["kind"]) not in self._mentioned:
                self._mentioned.add((name, fault["kind"]))
                self._progress.say(f"Game {game.number}: {name} {fault['what']}.")
