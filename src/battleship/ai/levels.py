"""The built-in opponents. They keep no state, so any server can take over a computer's turn."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import Malformed
from battleship.core.rules import Rules
from battleship.core.text import quote
from battleship.core.view import HIT, View


class Move(NamedTuple):
    target: int
    cells: list[Cell]


@dataclass(frozen=True, slots=True)
class Level:
    name: str
    description: str
    skill: float
    """Its fixed place on the rating scale, as an openskill mu."""
    fire: Callable[[View, Random], Move]
    place: Callable[[Rules, Random], Board] = Board.random
    thinks: bool = False
    """Whether it takes long enough that a server must not wait for it."""


def _fire_at_random(view: View, rng: Random) -> Move:
    target = rng.choice(view.opponents)
    return Move(target, rng.sample(view.unshot_cells(target), view.shots_at(target)))


def _fire_round_hits(view: View, rng: Random) -> Move:
    target = max(view.opponents, key=lambda seat: (HIT in view.sides[seat].marks, rng.random()))
    marks = zip(view.rules.cells, view.sides[target].marks, strict=True)
    hits = [cell for cell, mark in marks if mark == HIT]
    beside = {(r + dr, c + dc) for r, c in hits for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    cells = sorted(view.unshot_cells(target), key=lambda cell: (cell not in beside, rng.random()))
    return Move(target, cells[: view.shots_at(target)])


LEVELS = {
    level.name: level
    for level in (
        Level("random", "fires anywhere", 5.0, _fire_at_random),
        Level("easy", "fires round its hits", 20.0, _fire_round_hits),
    )
}


def find_level(name: str) -> Level:
    try:
        return LEVELS[name.lower()]
    except KeyError:
        raise Malformed(f"{quote(name)} is not a level: there are {', '.join(LEVELS)}") from None
