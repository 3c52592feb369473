"""What the shots have shown of one fleet, in one form whatever the rules tell."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from battleship.core.cells import Cell
from battleship.core.events import Result
from battleship.core.ships import Ship
from battleship.core.view import HIT, MISS, SUNK, View

CLAIMED = ord("C")
"""One more mark: a hit that can only be on one of the traced ships."""


class Known(NamedTuple):
    marks: bytes
    """Here `SUNK` is only for the cells of `sunk`."""
    sunk: tuple[Ship, ...]
    """The wrecks whose place is told, or follows from what is."""
    traced: tuple[tuple[Ship, ...], ...]
    """For each other ship that has been named, afloat or sunk, the places that it may have."""
    unnamed: tuple[int, ...]
    """The lengths of the rest."""
    silent: bool
    """Whether some of those may have sunk unannounced."""


class _Place(NamedTuple):
    """Sets of cells are integers with a bit for each."""

    ship: Ship
    body: int
    berth: int
    """Where no other ship can be."""


def known_of(view: View, target: int) -> Known:
    rules, side = view.rules, view.sides[target]
    marks, sunk = bytearray(side.marks), list(side.sunk)
    places = _places_of_named(view, target) if side.struck else {}
    # A raw bot hears of a sinking, but not whose.
    nameless = any(shot.result is Result.SUNK and not shot.named for shot in side.struck)
    if places or nameless:
        marks = marks.replace(bytes([SUNK]), bytes([HIT]))
    traced = []
    for ship_id, certain in _narrow(places).items():
        claimed = [index for index in _indexes(certain) if marks[index] == HIT]
        for index in claimed:
            marks[index] = CLAIMED
        if len(claimed) == rules.lengths[ship_id]:
            sunk.append(places[ship_id][0].ship)
        else:
            traced.append(tuple(place.ship for place in places[ship_id]))
    for ship in sunk if places or nameless else ():
        for index in ship.indexes(rules.cols):
            marks[index] = SUNK
    named = places.keys() | {ship.id for ship in sunk}
    unnamed = tuple(length for ship_id, length in rules.lengths.items() if ship_id not in named)
    silent = nameless or rules.tells.hides_sinkings
    return Known(bytes(marks), tuple(sunk), tuple(traced), unnamed, silent)


def _places_of_named(view: View, target: int) -> dict[int, list[_Place]]:
    """By id. A ship that sank lies on cells that had been hit by then."""
    rules, side = view.rules, view.sides[target]
    waters, cols = (rules.rows, rules.cols, rules.touch), rules.cols
    shown = {ship.id for ship in side.sunk}
    places: dict[int, list[_Place]] = {}
    afloat, hits = set(), 0
    for shot in side.struck:
        hits |= (cell := 1 << shot.cell.row * cols + shot.cell.col)
        if (ship_id := shot.named) and ship_id not in shown:
            through = _places_through(*waters, ship_id, rules.lengths[ship_id], shot.cell)
            places[ship_id] = [place for place in places.get(ship_id, through) if place.body & cell]
            afloat.add(ship_id)
            if shot.result is Result.SUNK:
                places[ship_id] = [place for place in places[ship_id] if not place.body & ~hits]
                afloat.remove(ship_id)
    misses = _bits(n for n, mark in enumerate(side.marks) if mark == MISS) if afloat else 0
    wrecks = _bits(index for ship in side.sunk for index in ship.indexes(cols))
    return {
        ship_id: [
            place
            for place in each
            if not (place.body & (misses | wrecks) or place.berth & ~place.body & hits)
            and (ship_id not in afloat or place.body & ~hits)
        ]
        for ship_id, each in places.items()
    }


def _narrow(places: dict[int, list[_Place]]) -> dict[int, int]:
    """Drop places that need a cell which is certainly another ship's. Returns each one's cells."""
    certain = dict.fromkeys(places, 0)
    taken, before = 0, -1
    while taken != before:
        before = taken
        for ship_id, each in places.items():
            others = taken & ~certain[ship_id]
            each[:] = [place for place in each if not place.berth & others]
            common = each[0].body
            for place in each:
                common &= place.body
            certain[ship_id] = common
            taken |= common
    return certain


@lru_cache(maxsize=2048)
def _places_through(
    rows: int, cols: int, touch: bool, ship_id: int, length: int, cell: Cell
) -> tuple[_Place, ...]:
    ships = dict.fromkeys(
        Ship(ship_id, length, Cell(cell.row - back * down, cell.col - back * (not down)), down)
        for down in (False, True)
        for back in range(length)
    )
    places = []
    for ship in ships:
        if ship.lies_within(rows, cols):
            berth = ship.cells if touch else ship.surroundings(rows, cols)
            places.append(
                _Place(ship, _bits(ship.indexes(cols)), _bits(r * cols + c for r, c in berth))
            )
    return tuple(places)


def _bits(indexes: Iterable[int]) -> int:
    return sum(1 << index for index in indexes)


def _indexes(cells: int) -> Iterator[int]:
    while cells:
        yield (cells & -cells).bit_length() - 1
        cells &= cells - 1
