"""What a player's next fleet may look like, judging by their last ones.

A *theory* turns past fleets into one or more *guesses*, and a guess gives every place a chance.
A theory is trusted as far as it would have foretold each of those fleets from the ones before.
One theory is that there is no habit, so a player who has none is shot at as `hard` would shoot.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from battleship.ai.expert import spacing, zones
from battleship.ai.odds import Array
from battleship.ai.places import Places
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.ships import Ship

Fleets = tuple[Board, ...]
"""Oldest first."""

_SLACK = 0.02  # the chance that any one ship breaks a habit
_RECENT = 3
_MOST_MIRRORED = 6
# The chance that a player changes their ways between games: low, or high for one who often has.
_FICKLENESS = np.array([[0.04], [0.4]])
_MOST_NUMBERS = 100_000  # places times fleets, which bounds the work on the largest boards


@dataclass(frozen=True, slots=True)
class Forecast:
    guesses: Array
    """[guess, length, place]. The first is that every place is as likely as any other."""
    trust: Array
    """For each guess, the chance that it is the right one."""
    spacing: spacing.Spacing


def _no_habit(places: Places, fleets: Fleets) -> list[Array]:
    return [places.even]


def _same_zones(places: Places, fleets: Fleets) -> list[Array]:
    return [_zones_of(places, fleets, 6.0)]


def _recent_zones(places: Places, fleets: Fleets) -> list[Array]:
    return [_zones_of(places, fleets[-_RECENT:], 6.0)]


def _zones_of_one_game(places: Places, fleets: Fleets) -> list[Array]:
    """For a player who has several styles."""
    return [_zones_of(places, (fleet,), 4.0) for fleet in fleets]


def _same_cells(places: Places, fleets: Fleets) -> list[Array]:
    """For a liking that has the shape of no zone."""
    chart, rules = places.chart, places.rules
    used = np.zeros((chart.side, chart.side, 1))
    for fleet in fleets:
        used[: rules.rows, : rules.cols] += _covered(fleet)
    usual = chart.spread(places.even.reshape(-1, chart.side, 2 * chart.side, 1)).mean(axis=0)
    usual *= used.sum() / usual.sum()
    liking = chart.along(np.log((used + 0.5) / (usual + 0.5))).reshape(places.even.shape)
    return [places.shares(np.exp(liking / np.sqrt(chart.lengths)[:, None]))]


def _favourite_places(places: Places, fleets: Fleets) -> list[Array]:
    """Some ships go back to places that they have had, and the others follow the zones."""
    used = sum(_layout(places, fleet.ships) for fleet in fleets)
    again = np.where(used > 1, used - 1, 0)
    others = (used - again).sum(axis=1, keepdims=True)
    return [places.shares(again + others / 2 * _zones_of(places, fleets, 6.0))]


def _same_layout(places: Places, fleets: Fleets) -> list[Array]:
    return [_mirror_images(places, fleet)[0] for fleet in fleets]


def _mirrored_layout(places: Places, fleets: Fleets) -> list[Array]:
    return [each for fleet in fleets[-_MOST_MIRRORED:] for each in _mirror_images(places, fleet)]


def _nudged_layout(places: Places, fleets: Fleets) -> list[Array]:
    return [_nudged(places, fleet) for fleet in fleets]


_THEORIES: dict[Callable[[Places, Fleets], list[Array]], float] = {
    _no_habit: 0.8,
    _same_zones: 0.06,
    _recent_zones: 0.02,
    _zones_of_one_game: 0.02,
    _same_cells: 0.01,
    _favourite_places: 0.01,
    _same_layout: 0.05,
    _mirrored_layout: 0.02,
    _nudged_layout: 0.01,
}
"""With the trust that each has before any evidence."""


@lru_cache(maxsize=16)
def forecast(places: Places, fleets: Fleets) -> Forecast:
    """From at least one fleet."""
    fleets = fleets[-max(_MOST_NUMBERS // places.even.size, 3) :]
    guesses, trust = [places.even], [0.0]
    for theory, share in zip(_THEORIES, _trust(places, fleets), strict=True):
        made = theory(places, fleets)
        for guess in made:
            if guess is places.even:
                trust[0] += share / len(made)
            else:
                guesses.append(guess)
                trust.append(share / len(made))
    stacked = np.array(guesses)
    overall = np.tensordot(trust, stacked, 1)
    return Forecast(stacked, np.array(trust), spacing.fit(places, fleets, overall))


def _trust(places: Places, fleets: Fleets) -> Array:
    """Bayes' rule game by game, allowing each time that the player may have changed."""
    at_first = np.array(list(_THEORIES.values()))
    trust = np.tile(at_first / len(_FICKLENESS), (len(_FICKLENESS), 1))
    for seen in range(1, len(fleets)):
        trust *= _foretold(places, fleets[:seen], fleets[seen])
        trust /= trust.sum()
        trust += _FICKLENESS * (trust.sum(axis=1, keepdims=True) * at_first - trust)
    total: Array = trust.sum(axis=0)
    return total


def _foretold(places: Places, past: Fleets, fleet: Board) -> list[float]:
    """For each theory, how many times likelier than chance it made this fleet."""
    where = tuple(np.array([places.index(ship) for ship in fleet.ships]).T)
    by_chance = places.even[where].astype(float)
    return [
        (np.array([guess[where] for guess in theory(places, past)]) / by_chance).prod(axis=1).mean()
        for theory in _THEORIES
    ]


def _with_slack(places: Places, weights: Array) -> Array:
    return (1 - _SLACK) * places.shares(weights) + _SLACK * places.even


@lru_cache(maxsize=64)
def _zones_of(places: Places, fleets: Fleets, doubt: float) -> Array:
    chances = zones.fit(places, fleets, doubt)
    return chances if chances is places.even else _with_slack(places, chances)


@lru_cache(maxsize=32)
def _covered(fleet: Board) -> Array:
    return np.frombuffer(fleet.grid(), np.uint8).reshape(fleet.rows, fleet.cols, 1) > 0


@lru_cache(maxsize=32)
def _layout(places: Places, ships: tuple[Ship, ...]) -> Array:
    used = np.zeros_like(places.even)
    for ship in ships:
        used[places.index(ship)] = 1
    return used


@lru_cache(maxsize=32)
def _mirror_images(places: Places, fleet: Board) -> list[Array]:
    """The fleet itself, and then every way to flip or turn it."""
    images = zip(*(_images(ship, fleet.rows, fleet.cols) for ship in fleet.ships), strict=True)
    return [_with_slack(places, _layout.__wrapped__(places, ships)) for ships in images]


def _images(ship: Ship, rows: int, cols: int) -> Iterator[Ship]:
    for row in (ship.bow.row, rows - 1 - ship.stern.row):
        for col in (ship.bow.col, cols - 1 - ship.stern.col):
            yield Ship(ship.id, ship.length, Cell(row, col), ship.vertical)
            if rows == cols:
                yield Ship(ship.id, ship.length, Cell(col, row), not ship.vertical)


@lru_cache(maxsize=32)
def _nudged(places: Places, fleet: Board) -> Array:
    """Each ship a step or two from where it was, and seldom turned."""
    near = np.zeros_like(places.even)
    for ship in fleet.ships:
        length, _ = places.index(ship)
        steps = abs(places.top[length] - ship.bow.row) + abs(places.left[length] - ship.bow.col)
        near[length] += 0.4**steps * np.where(places.vertical[length] == ship.vertical, 1, 0.15)
    return _with_slack(places, near)
