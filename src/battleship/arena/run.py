"""One run of the arena: its options, what it says meanwhile, and its results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from battleship.arena.bots.specs import Bot, Limits, Manual
from battleship.arena.contests.contest import ArenaContest, Json, NeverAnswered
from battleship.arena.play import logs
from battleship.arena.play.pool import Pool, default_jobs, is_interrupted
from battleship.arena.play.records import GameResult, Setup
from battleship.arena.play.saving import GameSaver
from battleship.arena.reports.faults import describe_faults, explain
from battleship.arena.reports.progress import ProgressBar
from battleship.arena.runner import Runner
from battleship.core.errors import BattleshipError
from battleship.core.rules import Rules
from battleship.core.text import printable


@dataclass(frozen=True, slots=True)
class Options:
    """Those that `arena`, `check` and `score` share."""

    rules: Rules
    clock: float | None
    db: Path | None
    logs: Path | None
    budget: float | None = None

    def setup(self, bots: Sequence[Bot]) -> Setup:
        limits = Limits(output=logs.BYTES_A_GAME if self.logs else 0, seconds=self.budget)
        manual = tuple(bot for bot in bots if isinstance(bot, Manual))
        return Setup(self.rules, self.clock, limits, manual=manual)


class Run:
    def __init__(
        self,
        contest: ArenaContest,
        options: Options,
        *,
        seed: int,
        jobs: int | None,
        save: bool,
        on_game: Callable[[Json], None] | None = None,
    ) -> None:
        self._on_game = on_game
        self._contest, self._options = contest, options
        contest.seed, contest.keep = seed, save
        self._bots = [tally.bot for tally in contest.tallies.values()]
        self._saver = GameSaver(options.db)
        self._faulty: list[GameResult] = []
        self._mentioned: set[tuple[str, str]] = set()
        self._progress = ProgressBar()
        self._setup = options.setup(self._bots)
        self._pool = Pool(self._setup, jobs or default_jobs(), self._progress.say)
        self.failure: BattleshipError | None = None
        """What stopped the run after some games had been played."""

    async def play(self) -> Json:
        """The results, as `--json` prints them."""
        contest, saver = self._contest, self._saver
        if contest.keep:
            await saver.write()
        try:
            with self._progress:
                stopped = await is_interrupted(self._build_and_play())
        except BattleshipError as error:
            if isinstance(error, NeverAnswered):
                [*_, fault] = (
                    each for each in describe_faults(error.game) if each["bot"] == error.name
                )
                lines = [str(error), *explain(fault | {"replay": None})]
                error.args = ("\n".join(map(printable, lines)),)
            if not any(tally.games for tally in contest.tallies.values()):
                raise
            stopped, self.failure = True, error
        if saver.error:
            self._progress.say(f"Games were not saved: {saver.error}")
        faulty = sorted(self._faulty, key=lambda game: game.number)
        return contest.summary() | {
            "seed": contest.seed,
            "rules": self._setup.rules_as_played().words,
            "interrupted": stopped,
            "faults": [
                fault | {"replay": saver.replay_command(contest.codes.get(game.number))}
                for game in faulty
                for fault in describe_faults(game)
            ],
            "db": str(saver.path) if contest.codes else None,
            "saved": [{"game": game, "code": code} for game, code in sorted(contest.codes.items())],
        }

    async def _build_and_play(self) -> None:
        await self._pool.build_or_fail(self._bots)
        runner = Runner(self._contest, self._saver, self._progress, self._finished, self._counted)
        await runner.play(self._pool)
        for game in self._faulty:  # the run was too short for a second try
            for seat in (seat for seat in game.seats if seat.faults):
                self._contest.give_up(seat, game, "")

    def _counted(self, game: GameResult) -> None:
        if self._on_game and (described := self._contest.describe(game)):
            self._on_game(described)

    def _finished(self, game: GameResult) -> None:
        """The first forfeit of each kind is told at once: it may be a reason to stop the run."""
        if self._options.logs:
            logs.write_logs(self._options.logs, game)
        faults = describe_faults(game)
        self._faulty += [game] * bool(faults)
        for fault in faults:
            if fault["forfeit"] and (name := fault["bot"], fault["kind"]) not in self._mentioned:
                self._mentioned.add((name, fault["kind"]))
                self._progress.say(f"Game {game.number}: {name} {fault['what']}.")
