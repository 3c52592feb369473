"""Habits of how ships lie to each other: never touching, huddled, far apart, all parallel.

They say nothing until a ship is sunk, and then tell where to look for the next.
"""

from collections.abc import Sequence

import numpy as np

from battleship.ai.expert.zones import STRENGTHS, gain
from battleship.ai.odds import Array
from battleship.ai.places import Places
from battleship.core.board import Board
from battleship.core.ships import Ship

Spacing = tuple[tuple[int, float], ...]
"""Each habit: which of `_relations` it is about, and how much likelier it makes those places."""

_DOUBT = 5.5
_MOST_HABITS = 3
_MOST_SHIPS = 6  # of each fleet, which is evidence enough
# Nothing in a game corrects these habits, so the strongest are not believed.
_BELIEVED = (STRENGTHS > 1 / 100) & (STRENGTHS < 100)


def fit(places: Places, fleets: Sequence[Board], chances: Array) -> Spacing:
    """Each ship is taken as placed after the longer ones, which is roughly how they are found."""
    relations, weights, chosen = [], [], []
    for fleet in fleets:
        ships = sorted(fleet.ships, key=lambda ship: -ship.length)[:_MOST_SHIPS]
        for number, ship in enumerate(ships[1:], 1):
            length, place = places.index(ship)
            free, related = _relations(places, ships[:number], length)
            relations.append(related)
            weights.append(chances[length] * free)
            chosen.append(related[:, place])
    if not chosen:
        return ()
    zones, weight, inside = np.array(relations), np.array(weights), np.array(chosen)
    habits: list[tuple[int, float]] = []
    for _ in range(_MOST_HABITS):
        expected = zones @ (weight / weight.sum(axis=1, keepdims=True))[..., None]
        gains = gain(inside[..., None], 1, expected).sum(axis=0) * _BELIEVED
        gains[[relation for relation, _ in habits]] = 0
        relation, strength = np.unravel_index(gains.argmax(), gains.shape)
        if gains[relation, strength] < _DOUBT:
            break
        habits.append((int(relation), float(STRENGTHS[strength])))
        weight = weight * np.where(zones[:, relation], STRENGTHS[strength], 1)
    return tuple(habits)


def factors(places: Places, spacing: Spacing, sunk: Sequence[Ship]) -> Array:
    """How much likelier these habits make each place, given the ships that are sunk."""
    _, related = _relations(places, sunk, slice(None))
    product: Array = np.prod([np.where(related[n], times, 1) for n, times in spacing], axis=0)
    return product


def _relations(places: Places, ships: Sequence[Ship], lengths: int | slice) -> tuple[Array, Array]:
    """Which places these ships leave free, and [relation, place]: how each lies to them."""
    down, across = np.array([places.gaps(ship) for ship in ships]).swapaxes(0, 1)[:, :, lengths]
    gaps = np.maximum(down, across)
    nearest, furthest = gaps.min(axis=0), gaps.max(axis=0)
    related = [
        (down + across).min(axis=0) <= 1,
        *(nearest <= gap for gap in (1, 2, 3, 4)),
        *(furthest <= gap for gap in (2, 3, 5)),
        places.vertical[lengths] == ships[0].vertical,
    ]
    return nearest > (0 if places.rules.touch else 1), np.array(related)
