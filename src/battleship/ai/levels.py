"""The built-in opponents. They keep no state, so any server can take over a computer's turn."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from battleship.ai import hiding, simple
from battleship.ai.moves import Move
from battleship.core.board import Board
from battleship.core.errors import Malformed
from battleship.core.rules import Rules
from battleship.core.text import quote
from battleship.core.view import View


@dataclass(frozen=True, slots=True)
class Level:
    name: str
    description: str
    skill: float
    """Its fixed place on the rating scale, as an openskill mu. See docs/opponents.md."""
    fire: Callable[[View, Random], Move]
    place: Callable[[Rules, Random], Board] = Board.random
    thinks: bool = False
    """Whether it takes long enough that a server must not wait for it."""


def _fire_hard(view: View, rng: Random) -> Move:
    from battleship.ai import hard  # NumPy is slow to load, and most processes never need it

    return hard.fire(view, rng)


LEVELS = {
    level.name: level
    for level in (
        Level("random", "fires anywhere", -9.0, simple.fire_anywhere),
        Level("easy", "follows up its hits", 20.0, simple.fire_round_hits),
        Level("medium", "hunts on a checkerboard", 25.0, simple.hunt_and_target),
        Level("hard", "plays the odds and hides well", 30.0, _fire_hard, hiding.place, thinks=True),
    )
}


def find_level(name: str) -> Level:
    try:
        return LEVELS[name.lower()]
    except KeyError:
        raise Malformed(f"{quote(name)} is not a level: there are {', '.join(LEVELS)}") from None
