"""A bot author's functions, with what they return checked."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from battleship.client.endings import GameEnd
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.events import Result, Shot
from battleship.core.rules import Rules
from battleship.core.text import counted, quote
from battleship.core.view import View


class AuthorError(Exception):
    """Carries an error from the author's code past the handler for ours."""


def call(function: Callable[..., object], *arguments: object) -> object:
    try:
        return function(*arguments)
    except BattleshipError as error:
        raise AuthorError(error) from None


class CheckedBot:
    def __init__(
        self,
        fire: Callable[[View], object],
        place: Callable[[Rules], object],
        on_end: Callable[[GameEnd], object] | None = None,
    ) -> None:
        self._fire, self._place, self._on_end = fire, place, on_end
        self.wants_endings = on_end is not None

    def prepare(self, rules: Rules) -> None:
        """Functions need no starting."""

    def end(self, end: GameEnd) -> None:
        if self._on_end:
            call(self._on_end, end)

    def place(self, view: View, players: Sequence[str] = ()) -> Board:
        board = call(self._place, rules := view.rules)
        if not isinstance(board, Board):
            raise Malformed(f"place must return a Board, not {quote(repr(board))}")
        board.check(rules)
        return board

    def turn(self, view: View, players: Sequence[str] = ()) -> tuple[int, list[Cell]]:
        """The seat to fire at, and the cells. `fire` is asked again until a salvo is full."""
        view, cells = view.copy(), list[Cell]()
        assert view.seat is not None
        target, chosen = self._ask(view, view.opponents[0])
        wanted = view.shots_at(target)
        while True:
            for cell in chosen:
                try:
                    view.check_cell(target, cell)
                except BattleshipError as error:
                    raise Malformed(f"fire returned {cell!r}, but {error}") from None
                view.apply(Shot(view.seat, target, cell, Result.MISS))
                cells.append(cell)
            if len(cells) == wanted:
                return target, cells
            if len(cells) > wanted:
                raise Malformed(f"this turn takes {counted(wanted, 'shot')}, not {len(cells)}")
            again, chosen = self._ask(view, target)
            if again != target:
                raise Malformed("fire must aim all the shots of a turn at one opponent")

    def _ask(self, view: View, target: int) -> tuple[int, list[Cell]]:
        choice = call(self._fire, view.copy())
        if isinstance(choice, Mapping):
            if len(choice) != 1 or next(iter(choice)) not in view.opponents:
                wanted = f"one of the seats {view.opponents}"
                raise Malformed(f"fire must aim at {wanted}, not {quote(repr(list(choice)))}")
            [(target, choice)] = choice.items()
        try:
            return int(target), _as_cells(choice)
        except TypeError:
            wanted = 'a Cell(row, col) or its name, like "B4", or a list of them'
            raise Malformed(f"fire must return {wanted}, not {quote(repr(choice))}") from None


def _as_cells(choice: Any) -> list[Cell]:
    """Raises `TypeError`."""
    if not isinstance(choice, str):
        choice = list(choice)
    try:
        return [_as_cell(choice)]
    except TypeError:
        if not choice:
            raise
        return [_as_cell(each) for each in choice]


def _as_cell(choice: Any) -> Cell:
    if isinstance(choice, str):
        return Cell.parse(choice)
    return Cell(*map(operator.index, choice))  # any pair will do, of NumPy's integers too
