"""The order of the entries.

No game of a withdrawn entry counts, even one that was played. So it pads nobody's record, and the
others' order cannot depend on when it was withdrawn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise

from battleship.arena.league.entries import Entry
from battleship.arena.league.ratings import Rating, Ratings
from battleship.arena.league.results import Score
from battleship.protocol.names import name_key


@dataclass(slots=True)
class Row:
    entry: Entry
    against: dict[str, Score]
    """By the opponent's key."""
    place: int = 0
    rating: Rating | None = None
    close_to: tuple[int, int] | None = None
    """The best and the worst place among those whose gap to it may be noise, its own included."""
    gap_is_noise: bool | None = None
    """The gap to the next row, if both have a rating."""

    @property
    def games(self) -> int:
        return sum(score.games for score in self.against.values())

    @property
    def wins(self) -> int:
        return sum(score.wins for score in self.against.values())

    @property
    def forfeits(self) -> int:
        return sum(score.forfeits for score in self.against.values())

    @property
    def gap(self) -> str:
        return {None: "", True: "may be noise", False: "clear"}[self.gap_is_noise]


class Standings:
    def __init__(
        self, entries: Sequence[Entry], scores: Mapping[tuple[str, str], Score], games: int
    ) -> None:
        """`games` is for each pair."""

        def score(entry: Entry, other: Entry) -> Score:
            played = scores.get((entry.key, other.key), Score())
            if entry.withdrawn:
                return Score(forfeits=played.forfeits)
            return Score() if other.withdrawn else played

        self.rows = [
            Row(entry, {other.key: score(entry, other) for other in entries if other is not entry})
            for entry in entries
        ]
        playing = [row for row in self.rows if not row.entry.withdrawn]
        self.unplayed = sum(games * (len(playing) - 1) - row.games for row in playing) // 2
        self._place()
        self._rate([row for row in self.rows if row.games])

    def finalists(self) -> tuple[Row, Row] | None:
        """The best two that have met. A level is one of them only for lack of others."""
        rated = sorted((row for row in self.rows if row.rating), key=lambda row: row.entry.is_level)
        met = (pair for pair in combinations(rated, 2) if pair[0].against[pair[1].entry.key].games)
        return next(met, None)

    def _merit(self, row: Row) -> Fraction:
        """A share, and not a number of wins, so that it is fair in an unfinished league too."""
        return Fraction(-1) if row.entry.withdrawn else Fraction(row.wins, row.games or 1)

    def _place(self) -> None:
        merits = {row.entry.key: self._merit(row) for row in self.rows}
        self.rows.sort(key=lambda row: (-merits[row.entry.key], name_key(row.entry.name)))
        for row in self.rows:
            row.place = 1 + sum(merit > merits[row.entry.key] for merit in merits.values())

    def _rate(self, rows: Sequence[Row]) -> None:
        keys = [row.entry.key for row in rows]
        ratings = Ratings([[row.against.get(key, Score()).wins for key in keys] for row in rows])
        for number, row in enumerate(rows):
            row.rating = ratings.of(number)
            close = [other.place for n, other in enumerate(rows) if not ratings.differ(number, n)]
            row.close_to = min([row.place, *close]), max([row.place, *close])
        for (number, row), _ in pairwise(enumerate(rows)):
            row.gap_is_noise = not ratings.differ(number, number + 1)
