"""One run of the arena: the games, their progress, and saving them."""

import asyncio
import signal
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from battleship.arena.archive import Archive
from battleship.arena.bots import Bot
from battleship.arena.contest import Contest, Json
from battleship.arena.pool import Pool, default_jobs
from battleship.arena.records import Fault, Record
from battleship.core.errors import BattleshipError

_SECONDS_BETWEEN_SAVES = 2


@dataclass(frozen=True, slots=True)
class Options:
    seed: int
    jobs: int | None
    clock: float | None
    save: bool
    db: Path | None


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


def describe_faults(record: Record) -> list[Json]:
    """Each fault of a game, as `--json` prints it."""

    def described(fault: Fault, seat: int) -> Json:
        showing, other = record.showings[seat], record.showings[1 - seat]
        where = {"game": record.number, "bot": showing.name, "opponent": other.name}
        return where | asdict(fault)

    return [described(fault, seat) for seat in (0, 1) for fault in record.showings[seat].faults]


class Run:
    def __init__(self, contest: Contest, bots: Sequence[Bot], options: Options) -> None:
        self._contest, self._options = contest, options
        self._archive = Archive(options.db)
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
        options, archive = self._options, self._archive
        if options.save:
            await archive.write()
        fixtures = self._contest.fixtures(options.seed, keep=options.save)
        finished = asyncio.Event()
        saving = asyncio.create_task(self._keep_saving(finished))
        try:
            with self._progress:
                stopped = await is_interrupted(
                    self._pool.play(fixtures, self._count, self._glimpse)
                )
        except BattleshipError as error:
            if not any(tally.games for tally in self._contest.tallies.values()):
                raise
            stopped, self.failure = True, error
        finally:
            finished.set()
            await saving
        if archive.trouble:
            self._say(f"Games were not saved: {archive.trouble}")
        return self._contest.summary() | {
            "seed": options.seed,
            "interrupted": stopped,
            "faults": [
                fault | {"replay": archive.replay_command(fault["game"])} for fault in self._faults
            ],
            "db": str(archive.path) if archive.codes else None,
            "saved": [{"game": game, "code": code} for game, code in sorted(archive.codes.items())],
        }

    async def _keep_saving(self, finished: asyncio.Event) -> None:
        while not finished.is_set():
            await self._archive.flush()
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), _SECONDS_BETWEEN_SAVES)
        await self._archive.flush()

    async def _count(self, record: Record) -> bool:
        self._contest.count(record)
        self._faults += describe_faults(record)
        if record.ending:
            self._archive.add(record.number, record.ending)
        return self._contest.is_settled()

    def _glimpse(self, record: Record) -> None:
        """The first forfeit of each kind is told at once: it may be a reason to stop the run."""
        self._progress.advance(self._bar)
        for fault in describe_faults(record):
            if fault["forfeit"] and (sort := (fault["bot"], fault["kind"])) not in self._mentioned:
                self._mentioned.add(sort)
                self._say(f"Game {record.number}: {fault['bot']} {fault['what']}.")

    def _say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)
