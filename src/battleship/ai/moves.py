"""A turn's move, and whom to aim it at."""

from random import Random
from typing import NamedTuple

from battleship.core.cells import Cell
from battleship.core.view import MISS, View


class Move(NamedTuple):
    target: int
    cells: list[Cell]


def pick_target(view: View, rng: Random) -> int:
    """An opponent with a wounded ship, or else the one whose unshot waters are fullest."""
    opponents = view.opponents
    if len(opponents) == 1:
        return opponents[0]
    cells = sum(view.rules.lengths.values())

    def promise(seat: int) -> tuple[bool, float, float]:
        side = view.sides[seat]
        left = cells - (len(side.marks) - side.unshot - side.marks.count(MISS))
        return sum(view.afloat(seat).values()) > left, left / side.unshot, rng.random()

    return max(opponents, key=promise)
