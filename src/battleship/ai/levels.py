"""The built-in opponents. They keep no state, so any server can take over a computer's turn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from battleship.ai import hiding, simple
from battleship.ai.moves import Move
from battleship.core.board import Board
from battleship.core.errors import Malformed
from battleship.core.finished import Conduct
from battleship.core.rules import Rules
from battleship.core.text import quote
from battleship.core.view import View

Past = Mapping[int, Sequence[Conduct]]
"""By seat, what each opponent did in their last games on such waters, oldest first."""

GAMES_STUDIED = 12


@dataclass(frozen=True, slots=True)
class Level:
    name: str
    description: str
    skill: float
    """Its fixed place on the rating scale, as an openskill mu. See docs/playing/opponents.md."""
    fire: Callable[[View, Random], Move]
    place: Callable[[Rules, Random], Board] = Board.random
    thinks: bool = False
    """Whether it takes long enough that a server must not wait for it."""
    learns: bool = False
    """Whether it has a use for its opponents' past games."""

    def knowing(self, past: Past) -> "Level":
        """This level as it plays those opponents."""
        if not self.learns:
            return self
        recent = {seat: games[-GAMES_STUDIED:] for seat, games in past.items()}
        everybodys = [conduct for games in recent.values() for conduct in games]
        return replace(
            self,
            fire=lambda view, rng: _fire_expert(view, rng, recent),
            place=lambda rules, rng: hiding.place_against(rules, rng, everybodys),
        )


def _fire_hard(view: View, rng: Random) -> Move:
    from battleship.ai import hard  # NumPy is slow to load, and most processes never need it

    return hard.fire(view, rng)


def _fire_expert(view: View, rng: Random, past: Past) -> Move:
    from battleship.ai.expert import firing

    return firing.fire(view, rng, past)


LEVELS = {
    level.name: level
    for level in (
        Level("random", "fires anywhere", -9.0, simple.fire_anywhere),
        Level("easy", "follows up its hits", 20.0, simple.fire_round_hits),
        Level("medium", "hunts on a checkerboard", 25.0, simple.hunt_and_target),
        Level("hard", "plays the odds and hides well", 30.0, _fire_hard, hiding.place, thinks=True),
        Level(
            "expert", "learns your habits", 32.0, _fire_hard, hiding.place, thinks=True, learns=True
        ),
    )
}


def find_level(name: str) -> Level:
    try:
        return LEVELS[name.lower()]
    except KeyError:
        raise Malformed(f"{quote(name)} is not a level: there are {', '.join(LEVELS)}") from None
