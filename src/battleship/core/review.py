"""What the review of a finished game says. docs/playing/review.md tells how each figure is made."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate
from statistics import fmean

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.events import Shot
from battleship.core.rules import Rules
from battleship.core.view import View

AS_GOOD = 0.9
"""A shot with this much of the best shot's chance is not blamed."""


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
    """Each cell's chance before this turn, row by row, in percent: at most 99, and 0 for none."""
    costly: bool = False
    """Whether it is one of the few of this player's that cost most."""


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


@dataclass(frozen=True, slots=True)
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

    def winners_edge(self) -> tuple[float, float] | None:
        """The shots that the winner gained on the average opponent by skill, and by luck."""
        shooters = {each.shot.seat for each in self.shots}
        if self.winner not in shooters or len(shooters) < 2:
            return None
        edges = [self._edge_over(seat) for seat in sorted(shooters - {self.winner})]
        skill, luck = (round(fmean(values), 2) for values in zip(*edges, strict=True))
        return skill, luck

    def _edge_over(self, seat: int) -> tuple[float, float]:
        """Only while that player was in the game, or the winner would pay for playing longer."""
        last = max(each.turn for each in self.shots if seat in (each.shot.seat, each.shot.target))
        signs = {self.winner: 1, seat: -1}
        signed = [(signs.get(each.shot.seat, 0), each) for each in self.shots if each.turn <= last]
        return sum(-sign * s.cost for sign, s in signed), sum(sign * s.luck for sign, s in signed)

    def gains(self, seat: int) -> list[float]:
        """After each shot of the game, the shots that this player had gained: luck less cost."""
        return list(accumulate((s.luck - s.cost) * (s.shot.seat == seat) for s in self.shots))

    def before(self, number: int) -> View:
        """What was known when the shot with this index was chosen."""
        view, chosen = View(self.rules), self.shots[number]
        for earlier in self.shots[:number]:
            if earlier.turn < chosen.turn:
                view.apply(earlier.shot)
        return view
