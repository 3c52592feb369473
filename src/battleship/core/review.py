"""What the review of a finished game says. docs/playing/review.md tells how each figure is made."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from statistics import fmean

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.events import Shot
from battleship.core.rules import Rules
from battleship.core.view import View

AS_GOOD = 0.9
"""A shot with this much of the best shot's chance is not blamed."""
_LESSONS = 3


class Mistake(StrEnum):
    IMPOSSIBLE = "impossible"
    LEFT_WOUNDED = "left-wounded"
    POOR_FOLLOW_UP = "poor-follow-up"
    UNLIKELY = "unlikely"


@dataclass(slots=True)
class ReviewedShot:
    shot: Shot
    turn: int
    """Counted from 1 over all the players. The shots of a salvo share one."""
    chance: float
    """Of a hit, from 0 to 1, as far as the shooter could know."""
    best: Cell
    """Where `hard` would have fired."""
    best_chance: float
    cost: float
    """The part of a shot that was given away: 0 for one as good as `best`, and at most 1."""
    luck: float
    """The shots that the result saved, or lost if negative, against what was to be expected."""
    mistake: str | None
    """A `Mistake`, if it cost anything."""
    heat: bytes
    """Each cell's chance before this turn, row by row, in percent. 0 and 100 are certainties."""
    costly: bool = False
    """Whether it is one of the three of this player's that cost most."""


@dataclass(frozen=True, slots=True)
class ReviewedPlayer:
    name: str
    shots: int
    skill: float | None
    """100 if no shot gave anything away. None for a player who never fired."""
    cost: float
    luck: float
    hidden: float | None
    """The share of random fleets that are easier to find than theirs, if they placed one."""
    learns: bool = False
    """Whether it is a computer that studies its opponents' earlier games."""
    foresaw: tuple[str, ...] = ()
    """The players whose ships they found sooner than luck can explain."""


def costliest(shots: Sequence[ReviewedShot], seat: int) -> list[int]:
    """Indexes, worst first. Of two that cost alike, the worse passed over the better shot."""
    own = [index for index, each in enumerate(shots) if each.shot.seat == seat and each.cost]
    return sorted(own, key=lambda i: (-shots[i].cost, -shots[i].best_chance))[:_LESSONS]


@dataclass(frozen=True)
class Review:
    rules: Rules
    players: list[ReviewedPlayer]
    """By seat."""
    winner: int | None
    fleets: dict[int, Board]
    shots: list[ReviewedShot]

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    def seat_of(self, name: str | None) -> int | None:
        return self.names.index(name) if name in self.names else None

    def shots_of(self, seat: int) -> list[int]:
        """Their indexes in `shots`."""
        return [index for index, each in enumerate(self.shots) if each.shot.seat == seat]

    def edge(self, seat: int | None, others: Collection[int]) -> tuple[float, float] | None:
        """The shots gained by aim, and by luck, on the average of those others who fired."""
        shooters = {number for number, player in enumerate(self.players) if player.shots}
        if seat not in shooters or not (rivals := sorted(shooters.intersection(others) - {seat})):
            return None
        edges = [self._edge_over(seat, rival) for rival in rivals]
        aim, luck = (round(fmean(values), 2) for values in zip(*edges, strict=True))
        return aim, luck

    def winners_edge(self) -> tuple[float, float] | None:
        return self.edge(self.winner, range(len(self.players)))

    def _edge_over(self, seat: int, rival: int) -> tuple[float, float]:
        """Only while both were in the game, or one would pay for playing longer."""
        _, costs, lucks = min(self._as_each_left[seat], self._as_each_left[rival])
        return costs[rival] - costs[seat], lucks[seat] - lucks[rival]

    @cached_property
    def _as_each_left(self) -> dict[int, tuple[int, list[float], list[float]]]:
        """By seat: the last turn by or at them, and everybody's cost and luck until then."""
        costs, lucks, last = [0.0] * len(self.players), [0.0] * len(self.players), {}
        for each in self.shots:
            costs[each.shot.seat] += each.cost
            lucks[each.shot.seat] += each.luck
            last[each.shot.seat] = last[each.shot.target] = each.turn, costs[:], lucks[:]
        return last

    def before(self, number: int) -> View:
        """What was known when the shot with this index was chosen."""
        view, chosen = View(self.rules), self.shots[number]
        for earlier in self.shots[:number]:
            if earlier.turn < chosen.turn:
                view.apply(earlier.shot)
        return view
