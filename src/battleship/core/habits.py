"""A player's page: their rating over time, where they hide and where they shoot first."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from battleship.core.cells import Cell
from battleship.core.finished import Conduct
from battleship.core.rules import Rules

FIRST_SHOTS = 10


@dataclass(frozen=True, slots=True)
class Habits:
    """Each map has the percentage of games for every cell, row by row."""

    rules: Rules
    games: int
    hides: bytes
    """How often a ship of theirs lay there."""
    shoots_first: bytes
    """How often it was among the first cells that they searched."""


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    ratings: list[tuple[datetime, float]]
    """After each of their last rated games, oldest first."""
    habits: Habits | None


def habits_of(rules: Rules, games: Sequence[Conduct]) -> Habits | None:
    """From games that were all played on the waters of `rules`. None if there are none."""
    if not games:
        return None
    fleets = [[cell for ship in game.fleet.ships for cell in ship.cells] for game in games]
    openings = [game.search[:FIRST_SHOTS] for game in games if game.search]
    return Habits(rules, len(games), _heat(rules, fleets), _heat(rules, openings))


def _heat(rules: Rules, games: Sequence[Collection[Cell]]) -> bytes:
    counts = Counter(cell for cells in games for cell in cells)
    return bytes(round(100 * counts[cell] / (len(games) or 1)) for cell in rules.cells)
