"""A fleet while it is being placed: the ships that are down, the one in hand, and a way back."""

from dataclasses import replace
from random import Random

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.rules import Rules
from battleship.core.ships import Ship
from battleship.core.validation import position_faults


class Draft:
    def __init__(self, rules: Rules, ships: tuple[Ship, ...] = ()) -> None:
        self.rules = rules
        self.ships = ships
        self.held: Ship | None = None
        """None once the fleet is complete."""
        self.order = sorted(rules.lengths, key=lambda ship_id: -rules.lengths[ship_id])
        """Longest first: they are the hardest to fit."""
        self._past: list[tuple[tuple[Ship, ...], Ship | None]] = []
        self._take_next(Cell(0, 0), vertical=False)

    @property
    def board(self) -> Board:
        return Board(self.rules.rows, self.rules.cols, self.ships)

    @property
    def problem(self) -> str | None:
        """Why the ship in hand cannot go where it is."""
        rules = self.rules
        ships = [*self.ships, self.held] if self.held else []
        faults = position_faults(rules.rows, rules.cols, ships, rules.touch)
        return faults[0].explain(self.name) if faults else None

    def name(self, ship_id: int) -> str:
        return self.rules.fleet[ship_id - 1].name

    def ship_at(self, cell: Cell) -> Ship | None:
        return next((ship for ship in self.ships if cell in ship.cells), None)

    def move_to(self, bow: Cell) -> None:
        if self.held:
            self._hold(replace(self.held, bow=bow))

    def move(self, down: int, across: int) -> None:
        if self.held:
            self.move_to(Cell(self.held.bow.row + down, self.held.bow.col + across))

    def rotate(self) -> None:
        if self.held:
            self._hold(replace(self.held, vertical=not self.held.vertical))

    def put_down(self) -> bool:
        ship = self.held
        if ship is None or self.problem:
            return False
        self._change((*self.ships, ship))
        self._take_next(ship.bow, vertical=ship.vertical)
        return True

    def take(self, ship_id: int) -> None:
        """Into the hand, from the board or from the dock."""
        if placed := next((ship for ship in self.ships if ship.id == ship_id), None):
            self._change(tuple(ship for ship in self.ships if ship is not placed))
            self.held = placed
        elif self.held:
            self._hold(replace(self.held, id=ship_id, length=self.rules.lengths[ship_id]))

    def take_another(self, step: int) -> None:
        """The next ship. One that came off the board goes back, unless it has been moved."""
        if self.held is None:
            return self.take(self.order[0 if step > 0 else -1])
        following = self.order[(self.order.index(self.held.id) + step) % len(self.order)]
        if self._past and self.held in self._past[-1][0]:
            self.undo()
        return self.take(following)

    def fill_at_random(self, rng: Random) -> None:
        """Place the rest at random, or all afresh if none is left. Raises `NoLayout`."""
        self._change(Board.random(self.rules, rng, self.ships if self.held else ()).ships)
        self.held = None

    def clear(self) -> None:
        if self.ships:
            self._change(())
            self._take_next(Cell(0, 0), vertical=False)

    def undo(self) -> None:
        if self._past:
            self.ships, self.held = self._past.pop()

    def _change(self, ships: tuple[Ship, ...]) -> None:
        self._past.append((self.ships, self.held))
        self.ships = ships

    def _take_next(self, near: Cell, *, vertical: bool) -> None:
        """It starts on the nearest free spot, so that the first thing seen is not a complaint."""
        down = {ship.id for ship in self.ships}
        ship_id = next((ship_id for ship_id in self.order if ship_id not in down), None)
        self.held = None
        if ship_id is None:
            return

        def distance(cell: Cell) -> int:
            return abs(cell.row - near.row) + abs(cell.col - near.col)

        for bow in [*sorted(self.rules.cells, key=distance), near]:
            self._hold(Ship(ship_id, self.rules.lengths[ship_id], bow, vertical))
            if not self.problem:
                return

    def _hold(self, ship: Ship) -> None:
        """Slide it back from the edges."""
        (row, col), stern = ship.bow, ship.stern
        row -= max(stern.row + 1 - self.rules.rows, 0)
        col -= max(stern.col + 1 - self.rules.cols, 0)
        self.held = replace(ship, bow=Cell(max(row, 0), max(col, 0)))
