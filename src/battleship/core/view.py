"""What one viewer may know. Secrets leave a game through `visible` and nowhere else.

A `View` is built only from events that passed through `visible`, on the server and in clients
alike, so it cannot hold what its viewer must not see.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import (
    AlreadyShot,
    BadTarget,
    NotYourTurn,
    OffBoard,
    WrongPhase,
    WrongShotCount,
)
from battleship.core.events import Event, Out, Over, Placed, Result, Revealed, Shot, Turn
from battleship.core.ships import Ship
from battleship.core.text import counted

if TYPE_CHECKING:
    from battleship.core.rules import Rules

# The marks on a side's waters, which are also the characters of a raw battle board.
UNSHOT, MISS, HIT, SUNK = b"0-XS"
MISSED = Result.MISS  # most shots are, and looking up an enum's member is slow

_Anything = TypeVar("_Anything")


def visible(event: _Anything, seat: int | None) -> _Anything | Placed:
    """The event as the player in `seat`, or a spectator, may see it."""
    if isinstance(event, Placed) and event.seat != seat:
        return Placed(event.seat, None)
    return event


def all_visible(events: Sequence[_Anything], seat: int | None) -> Sequence[_Anything | Placed]:
    """`visible` for each. Events that hold no secret come back as the same sequence."""
    for event in events:
        if type(event) is Placed:
            return [visible(event, seat) for event in events]
    return events


@dataclass(slots=True)
class Side:
    """What is known of one player."""

    marks: bytearray
    """Their waters, row by row: `0` not shot, `-` miss, `X` hit, `S` sunk."""
    unshot: int
    sunk: tuple[Ship, ...] = ()
    placed: bool = False
    board: Board | None = None
    """Known to its owner, and to everybody once the game is over."""
    out: str | None = None
    shots_fired: int = 0
    hits_scored: int = 0


class View:
    """A game as the player in `seat` knows it; a spectator's `seat` is None."""

    __slots__ = ("_cols", "_rows", "outcome", "rules", "seat", "sides", "turn")

    def __init__(self, rules: Rules, seat: int | None = None) -> None:
        self.rules = rules
        self._rows, self._cols = rules.rows, rules.cols  # a pydantic field is slow to read
        area = rules.rows * rules.cols
        self.seat = seat
        self.sides = [Side(bytearray([UNSHOT]) * area, area) for _ in range(rules.players)]
        self.turn: Turn | None = None
        self.outcome: Over | None = None

    def apply(self, event: Event) -> None:
        if type(event) is Shot:
            self._record(event)
        elif type(event) is Turn:
            self.turn = event
        elif isinstance(event, Placed | Revealed):
            side = self.sides[event.seat]
            side.placed = True
            side.board = event.board or side.board
        elif isinstance(event, Out):
            self.sides[event.seat].out = event.reason
        elif isinstance(event, Over):
            self.turn, self.outcome = None, event
            for seat, side in enumerate(self.sides):
                if seat != event.winner:
                    side.out = side.out or event.reason

    def _record(self, shot: Shot) -> None:
        shooter, target = self.sides[shot.seat], self.sides[shot.target]
        cell, cols = shot.cell, self._cols
        shooter.shots_fired += 1
        target.unshot -= 1
        if shot.result is MISSED:
            target.marks[cell[0] * cols + cell[1]] = MISS
            return
        shooter.hits_scored += 1
        target.marks[cell[0] * cols + cell[1]] = HIT
        if shot.ship:
            target.sunk += (shot.ship,)
            for index in shot.ship.indexes(cols):
                target.marks[index] = SUNK

    def copy(self) -> View:
        twin = View(self.rules, self.seat)
        twin.turn, twin.outcome = self.turn, self.outcome
        twin.sides = [replace(side, marks=side.marks.copy()) for side in self.sides]
        return twin

    @property
    def my_turn(self) -> bool:
        return self.turn is not None and self.turn.seat == self.seat

    @property
    def must_place(self) -> bool:
        if self.seat is None or self.outcome:
            return False
        return not (self.sides[self.seat].placed or self.sides[self.seat].out)

    @property
    def opponents(self) -> list[int]:
        """The other seats that are still in."""
        return [seat for seat, side in enumerate(self.sides) if seat != self.seat and not side.out]

    def afloat(self, seat: int) -> dict[int, int]:
        """The lengths, by id, of that player's ships that are not sunk."""
        sunk = {ship.id for ship in self.sides[seat].sunk}
        return {id_: length for id_, length in self.rules.lengths.items() if id_ not in sunk}

    def unshot_cells(self, seat: int) -> list[Cell]:
        marks = self.sides[seat].marks
        return [cell for cell, mark in zip(self.rules.cells, marks, strict=True) if mark == UNSHOT]

    def shots_at(self, target: int) -> int:
        """How many cells this turn must name there: a salvo shrinks to the cells left."""
        return min(self.turn.shots, self.sides[target].unshot) if self.turn else 0

    def check_cell(self, target: int, cell: Cell) -> None:
        """Raise unless that cell of that player's waters can be shot."""
        row, col = cell[0], cell[1]
        if not (0 <= row < self._rows and 0 <= col < self._cols):
            raise OffBoard(f"{cell} is off the board, which runs from A0 to {self.rules.cells[-1]}")
        if self.sides[target].marks[row * self._cols + col] != UNSHOT:
            raise AlreadyShot(f"{cell} has been shot already")

    def check_fire(self, seat: int, cells: Sequence[Cell], target: int | None = None) -> int:
        """Raise unless `seat` may fire this whole turn now. Returns the seat it is aimed at."""
        turn = self.turn
        if turn is None:
            raise WrongPhase("the game is over" if self.outcome else "not every fleet is placed")
        if turn.seat != seat:
            raise NotYourTurn("it is not your turn")
        target = 1 - seat if target is None and len(self.sides) == 2 else self._aim(seat, target)
        for cell in cells:
            self.check_cell(target, cell)
        if len(cells) > 1 and len(set(cells)) < len(cells):
            twice = next(cell for cell in cells if cells.count(cell) > 1)
            raise AlreadyShot(f"{twice} is named twice")
        if len(cells) != turn.shots and len(cells) != (wanted := self.shots_at(target)):
            raise WrongShotCount(f"this turn takes {counted(wanted, 'shot')}, not {len(cells)}")
        return target

    def _aim(self, seat: int, target: int | None) -> int:
        if target is None:
            others = [n for n, side in enumerate(self.sides) if n != seat and not side.out]
            if len(others) > 1:
                raise BadTarget("there are several opponents: say which one you fire at")
            return others[0]
        if target == seat:
            raise BadTarget("you cannot fire at your own fleet")
        if not 0 <= target < len(self.sides) or self.sides[target].out:
            raise BadTarget("that player is not in the game any more")
        return target
