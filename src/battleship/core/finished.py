"""A game that is over, laid out for study: every fleet, and the shots turn by turn."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import Malformed
from battleship.core.events import Revealed, Shot
from battleship.core.match import Match
from battleship.core.replay import replay
from battleship.core.rules import Rules
from battleship.core.seats import Seat
from battleship.core.ships import Ship


class Conduct(NamedTuple):
    """What one player did in one game, as far as it shows their habits."""

    fleet: Board
    search: tuple[Cell, ...]
    """Where they looked for ships, in order: their shots, less those beside a wounded ship."""


@dataclass(frozen=True, slots=True)
class FinishedGame:
    rules: Rules
    names: tuple[str, ...]
    fleets: dict[int, Board]
    """By seat. A player who never placed has none."""
    turns: list[list[Shot]]
    """The shots of one turn were all chosen before any of their results was known."""
    winner: int | None
    seats: Sequence[Seat] = ()

    @classmethod
    def from_log(cls, log: str) -> "FinishedGame":
        """Raises `Malformed` unless this is the whole log of a game that ended."""
        return cls.from_match(replay(log))

    @classmethod
    def from_match(cls, match: Match) -> "FinishedGame":
        if not (match.game and (outcome := match.game.public.outcome)):
            raise Malformed("its log does not reach the end of the game")
        fleets = {item.seat: item.board for item in match.news if type(item) is Revealed}
        turns: list[list[Shot]] = [[]]
        for item in match.news:
            if type(item) is Shot:
                turns[-1].append(item)
            elif turns[-1]:
                turns.append([])
        return cls(match.rules, tuple(match.names), fleets, turns[:-1], outcome.winner, match.seats)

    def ships_by_cell(self) -> dict[tuple[int, Cell], Ship]:
        """By their owner's seat, and each cell that they cover."""
        ships = ((seat, ship) for seat, fleet in self.fleets.items() for ship in fleet.ships)
        return {(seat, cell): ship for seat, ship in ships for cell in ship.cells}

    def conduct(self, seat: int) -> Conduct | None:
        """None if that player never placed a fleet."""
        if seat not in self.fleets:
            return None
        wounds: set[tuple[int, Cell]] = set()
        search: list[Cell] = []
        ship_on = self.ships_by_cell()
        for turn in self.turns:
            search += [s.cell for s in turn if s.seat == seat and not _follows_up(s, wounds)]
            for shot in turn:
                if ship := ship_on.get((shot.target, shot.cell)):
                    wounds.add((shot.target, shot.cell))
                    if (whole := {(shot.target, cell) for cell in ship.cells}) <= wounds:
                        wounds -= whole
        return Conduct(self.fleets[seat], tuple(dict.fromkeys(search)))


def _follows_up(shot: Shot, wounds: set[tuple[int, Cell]]) -> bool:
    return any((shot.target, cell) in wounds for cell in beside(shot.cell))


def beside(cell: Cell) -> list[Cell]:
    """The four cells that share a side with it, whether or not they are on the board."""
    row, col = cell
    return [Cell(row - 1, col), Cell(row + 1, col), Cell(row, col - 1), Cell(row, col + 1)]


def waters_of(rules: Rules) -> Hashable:
    """The same for two sets of rules if a fleet placed under one would do under the other."""
    return rules.rows, rules.cols, rules.touch, tuple(sorted(rules.lengths.values()))
