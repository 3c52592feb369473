"""Habits of where ships lie: along the edge, in one half, upright, near a corner and so on.

A zone is a set of places. A habit is a zone that a player uses more or less often than chance
would have it, for all ships or those of one length. Habits are found one at a time, each
explaining what the earlier ones left, so they combine: horizontal *and* in the top half.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from battleship.ai.odds import Array
from battleship.ai.places import Places
from battleship.core.board import Board

STRENGTHS = np.array([1 / 200, 1 / 30, 1 / 8, 1 / 3, 3, 8, 30, 200])
"""How many times likelier a habit can make the places in its zone."""
_MOST_HABITS = 6
_ONE_LENGTH_DOUBT = 1.5  # there are more such habits, so more turn up by chance


def fit(places: Places, fleets: Sequence[Board], doubt: float) -> Array:
    """Each place's chance. A habit counts if it makes the fleets e**doubt times likelier."""
    zones = _zones(places)
    used = np.zeros_like(places.even)
    for fleet in fleets:
        for ship in fleet.ships:
            used[places.index(ship)] += 1
    inside, ships = zones @ used[..., None], used.sum(axis=1)[:, None, None]
    chances = places.even
    for _ in range(_MOST_HABITS):
        each = gain(inside, ships, zones @ chances[..., None])
        gains = np.concatenate([each - _ONE_LENGTH_DOUBT, each.sum(axis=0, keepdims=True)])
        length, zone, strength = np.unravel_index(gains.argmax(), gains.shape)
        if gains[length, zone, strength] < doubt:
            break
        factors = np.where(zones[:, zone], STRENGTHS[strength], 1)
        if length < len(each):
            factors[np.arange(len(each)) != length] = 1
        chances = places.shares(chances * factors)
    return chances


def gain(inside: Array, ships: Array | int, expected: Array) -> Array:
    """For each strength, the log of how much likelier it makes so many ships inside a zone."""
    gains: Array = inside * np.log(STRENGTHS) - ships * np.log1p(expected * (STRENGTHS - 1))
    return gains


@lru_cache(maxsize=2)
def _zones(places: Places) -> Array:
    """[length, zone, place]"""
    return np.stack(list(_each_zone(places)), axis=1, dtype=np.float32)


def _each_zone(places: Places) -> Iterator[Array]:
    rows, cols = places.rules.rows, places.rules.cols
    top, left, bottom, right = places.top, places.left, places.bottom, places.right
    above, below, before, after = top, rows - 1 - bottom, left, cols - 1 - right
    tall, wide = bottom - top, right - left
    yield places.vertical
    # How far the nearest and the furthest of a ship's cells are from each side.
    nearest = np.array([above, below, before, after])
    furthest = np.array([above + tall, below + tall, before + wide, after + wide])
    for distance in _steps(max(rows, cols) // 2 + 1):
        yield from furthest <= distance
        yield nearest.min(axis=0) <= distance
        yield furthest.min(axis=0) <= distance
        for reach in (nearest, furthest):
            corners = np.maximum(reach[:2, None], reach[2:]).reshape(4, *top.shape) <= distance
            yield from corners
            yield corners.any(axis=0)
            yield reach[:2].min(axis=0) <= distance
            yield reach[2:].min(axis=0) <= distance
    yield from nearest == 0
    line = np.where(places.vertical, left, top)
    yield from (line % 2 == 0, top % 2 == 0, left % 2 == 0, (top + left) % 2 == 0)
    down, across = (top + bottom + 1) / rows - 1, (left + right + 1) / cols - 1
    for width in (0.25, 0.5):
        diagonals = abs(down - across) <= width, abs(down + across) <= width
        yield from (*diagonals, diagonals[0] | diagonals[1])


def _steps(stop: int) -> list[int]:
    """Every distance on a classic board, and no more of them on a larger one."""
    return sorted({0, 1, *np.linspace(0, stop - 1, 6).round().astype(int).tolist()})
