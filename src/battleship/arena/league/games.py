"""The games between entries that are missing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from battleship.ai import GAMES_STUDIED
from battleship.arena.contests.contest import Contest
from battleship.arena.league.entries import Entry
from battleship.arena.league.field import Field, explained
from battleship.arena.play.records import GameResult, Pairing, SeatResult, learns
from battleship.core.finished import Conduct, FinishedGame
from battleship.store.base import Store
from battleship.tournament.round_robin import rounds

_GAMES_A_BATCH = 20
"""One job plays this many games of a pair in a row, so that its bots need not start again."""


class Games(Contest):
    in_order, must_save = False, True

    def __init__(self, field: Field, store: Store) -> None:
        super().__init__([])
        self._field, self._store = field, store
        self._entries, self._settings, self._results = field.entries, field.settings, field.results
        self._past: defaultdict[tuple[str, str], list[Conduct]] = defaultdict(list)
        """What the first of two players did against the second in earlier runs."""
        for entry in self._playing():
            for forfeit in self._results.forfeits(entry):
                self.failures[entry.player].count(forfeit)
        pairs = [pair for pair in combinations(self._playing(), 2) if self._missing(*pair)]
        players = {entry.player for pair in pairs for entry in pair}
        self.entries = [entry for entry in self._playing() if entry.player in players]
        self.size = self.games_left()

    def _playing(self) -> list[Entry]:
        return [entry for entry in self._entries.values() if not entry.withdrawn]

    def _missing(self, one: Entry, other: Entry) -> list[int]:
        if one.withdrawn or other.withdrawn:
            return []
        return self._results.missing(one, other, self._settings.games)

    def games_left(self) -> int:
        return sum(len(self._missing(*pair)) for pair in combinations(self._playing(), 2))

    async def recall(self) -> None:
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
        bots = self._field.bot(one), self._field.bot(other)
        for number in numbers:
            if not (one.withdrawn or other.withdrawn):
                a, b = bots if self._settings.goes_first(one, other, number) else bots[::-1]
                past = {
                    0: self._past.get((a.name, b.name), ()),
                    1: self._past.get((b.name, a.name), ()),
                }
                yield Pairing(number, seed, (a, b), keep=True, past=past)

    def count(self, game: GameResult) -> None:
        self._field.vouch_for(game)

    def saved(self, game: GameResult, code: str) -> None:
        self._results.add(game, [self._entries[seat.name].key for seat in game.seats], code)

    def give_up(self, seat: SeatResult, game: GameResult, reason: str) -> None:
        if seat.forfeit and not (entry := self._entries[seat.name]).withdrawn:
            reason = f"{reason}. In the last, it {seat.forfeit.what}"
            self._field.withdraw(entry, explained(reason, seat.forfeit.stderr))
