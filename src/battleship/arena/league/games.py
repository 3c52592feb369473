"""Building the entries, and playing the games that are missing."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from battleship.ai import GAMES_STUDIED
from battleship.arena.bots.builds import Build
from battleship.arena.bots.folders import copy_folder, remove_copy
from battleship.arena.bots.specs import Bot, Command
from battleship.arena.contests.contest import Contest
from battleship.arena.league.entries import Entry
from battleship.arena.league.out import Out
from battleship.arena.league.results import Results
from battleship.arena.league.settings import Settings
from battleship.arena.play.pool import Pool
from battleship.arena.play.records import GameResult, Pairing, SeatResult, learns
from battleship.arena.play.saving import GameSaver
from battleship.arena.reports.progress import ProgressBar
from battleship.arena.runner import Runner
from battleship.core.errors import Malformed
from battleship.core.finished import Conduct, FinishedGame
from battleship.core.text import counted, printable, printable_lines
from battleship.store.base import Store
from battleship.tournament.round_robin import rounds

_GAMES_A_BATCH = 20
"""One job plays this many games of a pair in a row, so that its bots need not start again."""


class Games(Contest):
    in_order, must_save = False, True

    def __init__(
        self,
        entries: Sequence[Entry],
        settings: Settings,
        results: Results,
        store: Store,
        out: Out,
        progress: ProgressBar,
    ) -> None:
        super().__init__([])
        self._entries = {entry.player: entry for entry in entries}
        self._settings, self._results, self._store, self._out = settings, results, store, out
        self._progress = progress
        self._past: defaultdict[tuple[str, str], list[Conduct]] = defaultdict(list)
        """What the first of two players did against the second in earlier runs."""
        for entry in entries:
            for forfeit in results.forfeits(entry):
                self.failures[entry.player].count(forfeit)

    async def play_missing(self, start_pool: Callable[[], Awaitable[Pool]]) -> None:
        if not self.games_left():
            self._progress.say("There are no games left to play.")
            return
        pool = await start_pool()
        await self._build(pool)
        await self._recall()
        self.size = self.games_left()
        self._progress.say(f"Playing {counted(self.size, 'game')}.")
        await Runner(self, GameSaver(self._out.games, self._store), self._progress).play(pool)

    def _playing(self) -> list[Entry]:
        return [entry for entry in self._entries.values() if not entry.withdrawn]

    def _missing(self, one: Entry, other: Entry) -> list[int]:
        if one.withdrawn or other.withdrawn:
            return []
        return self._results.missing(one, other, self._settings.games)

    def games_left(self) -> int:
        return sum(len(self._missing(*pair)) for pair in combinations(self._playing(), 2))

    def _bot(self, entry: Entry) -> Bot:
        assert entry.bot is not None
        if isinstance(entry.bot, Command):
            return replace(entry.bot, name=entry.player, folder=self._out.copies / entry.player)
        return entry.bot

    async def _build(self, pool: Pool) -> None:
        for copy in list(self._out.copies.iterdir()):
            if copy.name not in self._entries:
                remove_copy(copy)
        bots = [bot for bot in map(self._bot, self._playing()) if isinstance(bot, Command)]
        to_build = [bot for bot in bots if self._copy(bot)]
        self._progress.begin("Building", len(to_build))
        await pool.build(to_build, self._built)

    def _copy(self, bot: Command) -> bool:
        """Unless an earlier run has left it ready. Returns whether it must now be built."""
        assert bot.source is not None
        assert bot.folder is not None
        entry = self._entries[bot.name]
        if entry.built and bot.folder.is_dir():
            return False
        entry.built = False
        self._results.update(entry)
        try:
            copy_folder(bot.source, bot.folder)
        except Malformed as error:
            self._withdraw(entry, str(error))
            return False
        entry.built = not bot.build
        self._results.update(entry)
        return not entry.built

    async def _built(self, built: Build) -> None:
        entry = self._entries[built.name]
        entry.built, entry.build_log = not built.failure, printable_lines(built.log)
        if built.failure:
            self._withdraw(entry, printable(f"its build {built.failure}"))
        self._results.update(entry)
        self._progress.advance()

    async def _recall(self) -> None:
        """A level that learns plays as it would have if the league had never been stopped."""
        for one, other in combinations(self._playing(), 2):
            if self._missing(one, other) and any(map(learns, (one.bot, other.bot))):
                for code in self._results.codes(one, other)[-GAMES_STUDIED:]:
                    if log := await self._store.history.log(code):
                        game = FinishedGame.from_log(log)
                        for seat, name in enumerate(game.names):
                            conduct = game.conduct(seat)
                            self._past[name, game.names[1 - seat]] += filter(None, [conduct])

    def batches(self) -> Iterator[Iterator[Pairing]]:
        """Round by round, so that all have played about as much whenever the run is stopped."""
        for round_ in rounds(self._playing()):
            for pair in round_.pairs:
                missing = self._missing(*pair)
                for start in range(0, len(missing), _GAMES_A_BATCH):
                    yield self._pairings(pair, missing[start : start + _GAMES_A_BATCH])

    def _pairings(self, pair: Sequence[Entry], numbers: Sequence[int]) -> Iterator[Pairing]:
        """A game is the same whoever else has entered, and whenever it is played."""
        one, other = sorted(pair, key=lambda entry: entry.key)
        seed = self._settings.seed_for(one, other)
        bots = self._bot(one), self._bot(other)
        for number in numbers:
            if not (one.withdrawn or other.withdrawn):
                a, b = bots if self._settings.goes_first(one, other, number) else bots[::-1]
                past = {
                    0: self._past.get((a.name, b.name), ()),
                    1: self._past.get((b.name, a.name), ()),
                }
                yield Pairing(number, seed, (a, b), keep=True, past=past)

    def saved(self, game: GameResult, code: str) -> None:
        self._results.add(game, [self._entries[seat.name].key for seat in game.seats], code)

    def give_up(self, seat: SeatResult, game: GameResult, reason: str) -> None:
        if seat.forfeit and not (entry := self._entries[seat.name]).withdrawn:
            self._withdraw(entry, f"{reason}. In the last, it {seat.forfeit.what}")

    def _withdraw(self, entry: Entry, reason: str) -> None:
        entry.withdrawn = reason
        self._results.update(entry)
        self._progress.say(f"{entry.name} is withdrawn: {reason}.")
