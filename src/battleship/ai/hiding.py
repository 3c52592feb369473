"""How `hard` and `expert` place their fleets.

A ship placed at random is likeliest to cover the middle, which is where good shooters look first.
A game lasts until the last ship is found, so it is enough that one ship, any one, hides on the rim.
The others hardly lean that way, and so knowing the style tells little.
"""

from collections.abc import Callable, Sequence
from functools import cache
from math import exp, prod
from random import Random
from statistics import fmean

from battleship.core.board import Board
from battleship.core.finished import Conduct
from battleship.core.rules import Rules
from battleship.core.ships import Ship

# More costs a shooter that looks in the middle first, but pays one that knows the style.
_SHYNESS, _HIDERS_SHYNESS = 0.7, 10.0
_TRIES_A_SHIP, _MOST_TRIES, _HIDERS_TRIES = 10, 150, 250
_WARINESS = 10.0  # how much more exposed, as a power of e, for being found at once than never
_OLDER = 0.85  # what a game counts for beside the next


def place(rules: Rules, rng: Random) -> Board:
    return _settle(rules, rng, lambda ship: exposure(ship, rules), 1)


def place_against(rules: Rules, rng: Random, past: Sequence[Conduct]) -> Board:
    """Where the searches of these games, oldest first, would have come last."""
    searches = [conduct.search for conduct in past if conduct.search]
    if not searches:
        return place(rules, rng)
    longest = max(map(len, searches))
    times = [{cell: at / longest for at, cell in enumerate(search)} for search in searches]
    weights = [_OLDER**age for age in reversed(range(len(times)))]
    wariness = _WARINESS * len(times) / (len(times) + 2)

    @cache
    def risk(ship: Ship) -> float:
        cells = ship.cells
        found = [min([time.get(cell, 1.0) for cell in cells]) for time in times]
        return exposure(ship, rules) * exp(-wariness * fmean(found, weights))

    return _settle(rules, rng, risk, 3)


def _settle(rules: Rules, rng: Random, risk: Callable[[Ship], float], effort: int) -> Board:
    """Metropolis sampling from a random board: offer each ship other places, again and again."""
    ships = list(Board.random(rules, rng).ships)
    taken = {cell for ship in ships for cell in ship.cells}
    hider = rng.randrange(len(ships))
    in_turn = (list(range(len(ships))) * _TRIES_A_SHIP)[:_MOST_TRIES] * effort
    for which in [hider] * _HIDERS_TRIES + in_turn:
        shyness = _HIDERS_SHYNESS if which == hider else _SHYNESS
        ship = ships[which]
        moved = Ship(ship.id, ship.length, rng.choice(rules.cells), rng.random() < 0.5)
        if not moved.lies_within(rules.rows, rules.cols):
            continue
        needed = moved.cells if rules.touch else moved.surroundings(rules.rows, rules.cols)
        if taken.intersection(needed).difference(ship.cells):
            continue
        if rng.random() < (risk(ship) / risk(moved)) ** shyness:
            taken.difference_update(ship.cells)
            taken.update(moved.cells)
            ships[which] = moved
    return Board(rules.rows, rules.cols, tuple(ships))


def exposure(ship: Ship, rules: Rules) -> float:
    """How many places for such a ship cover each of its cells, as a geometric mean."""

    def covering(at: int, side: int) -> int:
        return max(min(at + 1, side - at, ship.length, side - ship.length + 1), 0)

    counts = (covering(row, rules.rows) + covering(col, rules.cols) for row, col in ship.cells)
    return float(prod(counts) ** (1 / ship.length))
