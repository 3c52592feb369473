"""What a `View` knows of one player's waters, as planes of 0 and 1."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from battleship.core.cells import Cell
from battleship.core.rules import Rules
from battleship.core.ships import Ship
from battleship.core.view import HIT, MISS, SUNK, UNSHOT, View

Bits = NDArray[np.int8]

_OPEN, _MISSED, _HIT, _SUNK = (
    bytes(byte == mark for byte in range(256)) for mark in (UNSHOT, MISS, HIT, SUNK)
)
_MARKS = 4


def shape_of(rules: Rules) -> tuple[int, int, int]:
    return _MARKS + len(rules.fleet), rules.rows, rules.cols


def observe(view: View) -> Bits:
    """The observation of `Battleship-v0` for a bot's view, so that a trained policy can play."""
    return planes_of(view, view.opponents[0], shape_of(view.rules))


def planes_of(
    view: View,
    seat: int,
    shape: tuple[int, int, int],
    aimed: Iterable[Cell] = (),
    ships: Sequence[Ship] = (),
) -> Bits:
    """Open, missed, hit and sunk cells, and then for each ship the cells known to be its own.

    A cell that is `aimed` at in an unfinished salvo is none of the first four.
    """
    side, (depth, rows, cols) = view.sides[seat], shape
    mark, area = side.marks.translate, rows * cols
    bits = mark(_OPEN) + mark(_MISSED) + mark(_HIT) + mark(_SUNK) + bytes((depth - _MARKS) * area)
    for row, col in aimed:
        bits[row * cols + col] = 0
    for ship in ships or side.sunk:
        start, cells = (_MARKS + ship.id - 1) * area, ship.indexes(cols)
        bits[start + cells.start : start + cells[-1] + 1 : cells.step] = b"\1" * ship.length
    for shot in side.struck:
        if shot.named:
            bits[(_MARKS + shot.named - 1) * area + shot.cell[0] * cols + shot.cell[1]] = 1
    return np.ndarray(shape, np.int8, bits)
