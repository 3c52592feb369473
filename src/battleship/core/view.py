"""What one viewer may know. Secrets leave a game through `visible` and nowhere else.

A `View` is built only from events that passed through `visible`, on the server and in clients
alike, so it cannot hold what its viewer must not see.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import assert_never

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import (
    AlreadyPlaced,
    AlreadyShot,
    BadTarget,
    Illegal,
    NotYourTurn,
    OffBoard,
    WrongPhase,
    WrongShotCount,
)
from battleship.core.events import Event, Out, Over, Placed, Reason, Result, Revealed, Shot, Turn
from battleship.core.rules import Rules
from battleship.core.ships import Ship
from battleship.core.text import counted

# The marks on a side's waters, which are also the characters of a raw battle board.
UNSHOT, MISS, HIT, SUNK = b"0-XS"
_MISSED, _SUNK = Result.MISS, Result.SUNK  # an enum's member is slow to look up
OPEN_TO_ALL = Shot, Turn, Out, Over, Revealed


def visible(event: Event, seat: int | None) -> Event:
    """The event as the player in `seat`, or a spectator, may see it.

    Every kind of event is named here, so that a new one is a type error until it is decided.
    """
    if isinstance(event, OPEN_TO_ALL):
        return event
    if isinstance(event, Placed):
        return event if event.seat == seat else Placed(event.seat, None)
    assert_never(event)


@dataclass(slots=True)
class Side:
    """What is known of one player."""

    marks: bytearray
    """Their waters, row by row: `0` not shot, `-` miss, `X` hit, `S` known to be sunk."""
    unshot: int
    sunk: tuple[Ship, ...] = ()
    """The sunk ships whose cells are known."""
    placed: bool = False
    board: Board | None = None
    """Known to its owner, and to everybody once the game is over."""
    out: str | None = None
    shots_fired: int = 0
    hits_scored: int = 0
    struck: tuple[Shot, ...] = ()
    """The hits on their ships, in order and as told. Kept only if sinkings do not show cells."""
    last_hits: tuple[Cell, ...] = ()
    """For each of `sunk`, the cell that sank it."""


class View:
    """A game as the player in `seat` knows it; a spectator's `seat` is None."""

    __slots__ = ("_hides", "_indexes", "outcome", "rules", "seat", "sides", "turn")

    def __init__(self, rules: Rules, seat: int | None = None) -> None:
        self.rules = rules
        self._indexes = rules.indexes  # a model's fields are slow to read
        self._hides = not rules.tells.sinking.cells
        area = len(self._indexes)
        self.seat = seat
        self.sides = [Side(bytearray([UNSHOT]) * area, area) for _ in range(rules.players)]
        self.turn: Turn | None = None
        self.outcome: Over | None = None

    def apply(self, event: Event) -> None:
        if type(event) is Shot:
            self.record(event)
        elif type(event) is Turn:
            self.turn = event
        elif isinstance(event, Placed | Revealed):
            side = self.sides[event.seat]
            side.placed = True
            side.board = event.board or side.board
            if side.struck:
                self._find_wrecks(side)
        elif isinstance(event, Out):
            self.sides[event.seat].out = event.reason
        elif isinstance(event, Over):
            self.turn, self.outcome = None, event
            for seat, side in enumerate(self.sides):
                if seat != event.winner:
                    side.out = side.out or event.reason

    def record(self, shot: Shot) -> None:
        target = self.sides[shot.target]
        target.unshot -= 1
        self.sides[shot.seat].shots_fired += 1
        if shot.result is _MISSED:
            target.marks[self._indexes[shot.cell]] = MISS
            return
        self.sides[shot.seat].hits_scored += 1
        target.marks[self._indexes[shot.cell]] = SUNK if shot.result is _SUNK else HIT
        if shot.ship:
            self._sink(target, shot.ship, shot.cell)
        elif self._hides:
            target.struck += (shot,)
            if shot.result is _SUNK or (target.board and self.rules.tells.hides_sinkings):
                self._find_wrecks(target)

    def _sink(self, side: Side, ship: Ship, last_hit: Cell) -> None:
        side.sunk += (ship,)
        side.last_hits += (last_hit,)
        for index in ship.indexes(self.rules.cols):
            side.marks[index] = SUNK

    def _find_wrecks(self, side: Side) -> None:
        """A ship's cells are known to whoever has the board, or has heard its name at each."""
        ships = side.board.ships if side.board else ()
        ship_on = {cell: ship.id for ship in ships for cell in ship.cells}
        known = {ship.id for ship in side.sunk}
        wounds: dict[int, list[Cell]] = {}
        for shot in side.struck:
            if (ship_id := ship_on.get(shot.cell, shot.named)) and ship_id not in known:
                (cells := wounds.setdefault(ship_id, [])).append(shot.cell)
                if len(cells) == self.rules.lengths[ship_id]:
                    self._sink(side, Ship.covering(ship_id, cells), shot.cell)

    def as_known(self, shot: Shot) -> Shot:
        """A shot that has been taken in, with the ship that this viewer knows it to have sunk."""
        side = self.sides[shot.target]
        if shot.cell not in side.last_hits:
            return shot
        ship = side.sunk[side.last_hits.index(shot.cell)]
        return Shot(shot.seat, shot.target, shot.cell, Result.SUNK, ship)

    def knows_afloat(self, seat: int) -> bool:
        """Whether `afloat` is the truth, and not just the ships that nobody has said are sunk."""
        side = self.sides[seat]
        return not self.rules.tells.hides_sinkings or bool(side.board) or side.out == Reason.SUNK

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
        """The lengths, by id, of that player's ships that are not known to be sunk."""
        side = self.sides[seat]
        if side.out == Reason.SUNK:
            return {}
        sunk: set[int | None] = {ship.id for ship in side.sunk}
        sunk.update(shot.named for shot in side.struck if shot.result is Result.SUNK)
        return {id_: length for id_, length in self.rules.lengths.items() if id_ not in sunk}

    def ruled_out(self, seat: int) -> set[Cell]:
        """Unshot cells where `touch=no` allows no ship: round wrecks, and diagonal to `struck`."""
        rules, side = self.rules, self.sides[seat]
        if rules.touch:
            return set()
        near = {cell for ship in side.sunk for cell in ship.surroundings(rules.rows, rules.cols)}
        for row, col in (shot.cell for shot in side.struck):
            near |= {Cell(row + down, col + across) for down in (-1, 1) for across in (-1, 1)}
        return near.intersection(self.unshot_cells(seat))

    def unshot_cells(self, seat: int) -> list[Cell]:
        marks = self.sides[seat].marks
        return [cell for cell, mark in zip(self.rules.cells, marks, strict=True) if mark == UNSHOT]

    def shots_at(self, target: int) -> int:
        """How many cells this turn must name there: a salvo shrinks to the cells left."""
        return min(self.turn.shots, self.sides[target].unshot) if self.turn else 0

    def check_in(self, seat: int) -> None:
        """Raise unless `seat` still has a part in the game."""
        if not 0 <= seat < len(self.sides):
            raise Illegal(f"there is no seat {seat}")
        if self.outcome:
            raise WrongPhase("the game is over")
        if self.sides[seat].out:
            raise WrongPhase("you are out of this game")

    def check_place(self, seat: int) -> None:
        """Raise unless `seat` may place a fleet now."""
        self.check_in(seat)
        if self.sides[seat].placed:
            raise AlreadyPlaced("your fleet is placed already")

    def check_cell(self, target: int, cell: Cell) -> None:
        """Raise unless that cell of that player's waters can be shot."""
        self._check_cells(target, (cell,))

    def check_fire(self, seat: int, cells: Sequence[Cell], target: int | None = None) -> int:
        """Raise unless `seat` may fire this whole turn now. Returns the seat it is aimed at."""
        turn = self.turn
        if turn is None:
            raise WrongPhase("the game is over" if self.outcome else "not every fleet is placed")
        if turn.seat != seat:
            raise NotYourTurn("it is not your turn")
        if target is None:
            target = 1 - seat if len(self.sides) == 2 else self._only_opponent(seat)
        elif target == seat:
            raise BadTarget("you cannot fire at your own fleet")
        elif not 0 <= target < len(self.sides) or self.sides[target].out:
            raise BadTarget("that player is not in the game any more")
        self._check_cells(target, cells)
        if (count := len(cells)) > 1:
            _check_distinct(cells)
        if count != turn.shots and count != (wanted := self.shots_at(target)):
            raise WrongShotCount(f"this turn takes {counted(wanted, 'shot')}, not {count}")
        return target

    def _check_cells(self, target: int, cells: Sequence[Cell]) -> None:
        try:
            for cell in cells:
                if self.sides[target].marks[self._indexes[cell]] != UNSHOT:
                    raise AlreadyShot(f"{cell} has been shot already")
        except KeyError:
            last = self.rules.cells[-1]
            raise OffBoard(f"{cell} is off the board, which runs from A0 to {last}") from None

    def _only_opponent(self, seat: int) -> int:
        others = [n for n, side in enumerate(self.sides) if n != seat and not side.out]
        if len(others) > 1:
            raise BadTarget("there are several opponents: say which one you fire at")
        return others[0]


def _check_distinct(cells: Sequence[Cell]) -> None:
    if len(set(cells)) < len(cells):
        twice = next(cell for cell in cells if cells.count(cell) > 1)
        raise AlreadyShot(f"{twice} is named twice")
