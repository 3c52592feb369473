"""What a result is worth in shots, and how hard a fleet is to find.

Both rest on one picture of the search. Each ship that has not been hit will be found at a random
moment within its own number of shots, and the search lasts until the last is found.
"""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

import numpy as np

from battleship.ai.hiding import exposure
from battleship.ai.odds import TINY, Array, Odds
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.rules import Rules, restore_rules
from battleship.core.ships import Ship

_MOMENTS = (np.arange(32) + 0.5) / 32
_RANDOM_SHIPS = 1_000  # in the fleets that a fleet is compared with


class Stakes:
    """What finding each ship would save, in many positions at once."""

    def __init__(self, odds: Odds) -> None:
        self._lengths = odds.chart.lengths.tolist()
        self._untouched = odds.chart.spread(odds.untouched)
        self._wounded = odds.chart.spread(odds.wounded).sum(axis=0)
        ships = odds.untouched.sum(axis=(1, 2))
        within = np.maximum(ships / (self._untouched.max(axis=(1, 2)) + TINY), 1)
        longest = (within * np.minimum(ships, 1)).max(axis=0) + TINY
        found = np.minimum(_MOMENTS[:, None, None] * longest / within, 1)
        all_found = (found**ships).prod(axis=1, keepdims=True)
        spared = np.minimum(all_found / found, 1) - all_found
        self._spared = spared.mean(axis=0) * longest

    def luck(
        self, position: int, cell: Cell, chance: float, found: int | None, *, hit: bool
    ) -> float:
        """`found` is the length of the ship, if this is its first hit."""
        wounded, spared = min(self._wounded[*cell, position], 1), self._spared[:, position]
        # A new ship can be there only if the wounded one is not.
        untouched = (1 - wounded) * self._untouched[:, *cell, position]
        expected = chance * (1 + untouched @ spared / (untouched.sum() + wounded + TINY))
        return float(hit + (spared[self._lengths.index(found)] if found else 0) - expected)


def hidden(fleet: Board, rules: Rules) -> float:
    """The share of random fleets that are easier to find. Equal ones count half."""
    mine, others = _search_length(fleet.ships, rules), _random_search_lengths(rules.words)
    same = np.isclose(others, mine)
    return float(np.where(same, 0.5, others < mine).mean())


@lru_cache(maxsize=16)
def _random_search_lengths(words: str) -> Array:
    rules, rng = restore_rules(words), Random(0)
    count = min(_RANDOM_SHIPS // len(rules.fleet), 200)
    return np.array([_search_length(Board.random(rules, rng).ships, rules) for _ in range(count)])


def _search_length(ships: Sequence[Ship], rules: Rules) -> float:
    """In no unit. A ship is found sooner if it is long, or lies where ships are likeliest."""
    within = np.array([1 / (ship.length * exposure(ship, rules)) for ship in ships])
    found = np.minimum(_MOMENTS[:, None] * within.max() / within, 1)
    return float((1 - found.prod(axis=1)).mean() * within.max())
