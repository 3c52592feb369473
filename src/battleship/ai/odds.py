"""Where the ships afloat may lie, and how likely each place is.

Everything here works on many positions at once, which is what makes tuning quick: the last axis
of every array counts positions, and in play there is one. Boards are padded to a square.

    a grid     [row, column, position]
    grids      [length, row, column, position], one grid for each distinct length in the fleet
    places     [length, start, line, position], the lines being the columns and then the rows
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from battleship.core.rules import Rules
from battleship.core.view import HIT, MISS, SUNK, UNSHOT, View

Array = NDArray[Any]

TINY = 1e-12

# Sharing hits out among ships costs 3**hits. Those past the cap only attract ships to them.
EXACT_HITS = 8
_PULL_OF_A_HIT = 12.0
_MOST_PULLS = 6
_MOST_CROWDING = 5.0


class Chart:
    """The places that ships of some lengths have on a square board."""

    def __init__(self, side: int, lengths: tuple[int, ...]) -> None:
        self.side = side
        self.lengths = np.array(lengths)
        length, start, step = np.ix_(self.lengths, np.arange(side), np.arange(side))
        self.on_board = (start + length <= side)[..., None]
        self._covers = ((start <= step) & (step < start + length)).astype(np.float32)
        self._covered_by = self._covers.swapaxes(1, 2).copy()
        self._reaches = ((start - 1 <= step) & (step <= start + length)).astype(np.float32)
        self._adjoins = (abs(start - step)[0] <= 1).astype(np.float32)

    def along(self, grid: Array) -> Array:
        """For each place, the sum over its cells of a grid, or of its own length's grid."""
        lines = np.concatenate([grid, grid.swapaxes(-3, -2)], axis=-2, dtype=np.float32)
        return self._sum(self._covers, lines)

    def around(self, grid: Array) -> Array:
        """For each place, the sum over its cells and all that touch them."""
        across = [self._adjoins @ lines for lines in (grid, grid.swapaxes(0, 1))]
        return self._sum(self._reaches, np.concatenate(across, axis=1))

    def spread(self, places: Array) -> Array:
        """For each length and cell, the sum over the places that cover it."""
        lines = self.covered(places)
        grids: Array = lines[:, :, : self.side] + lines[:, :, self.side :].swapaxes(1, 2)
        return grids

    def overlapping(self, places: Array, covered: Array) -> Array:
        """For each place, the sum over the ships that share a cell with it.

        Each length is given the others as its own `places`, and as what they have `covered`.
        """
        turned = covered.swapaxes(1, 2)
        crossing = np.concatenate([turned[:, self.side :], turned[:, : self.side]], axis=2)
        # One in the same line either covers this place's first cell, or starts further along it.
        total: Array = self._sum(self._covers, crossing + places) + covered - places
        return total

    def covered(self, places: Array) -> Array:
        """Like `spread`, with the columns and the rows kept apart."""
        return self._sum(self._covered_by, places)

    def through(self, places: Array, lines: Array, steps: Array) -> Array:
        """[cell, step]: of one position, the places on both a cell and a step of its line."""
        covers = self._covers.reshape(-1, self.side)
        both: Array = (places.reshape(len(covers), -1)[:, lines] * covers[:, steps]).T @ covers
        return both

    def _sum(self, windows: Array, lines: Array) -> Array:
        flat = lines.reshape(-1, self.side, 2 * self.side * lines.shape[-1])
        sums: Array = (windows @ flat).reshape(len(windows), self.side, 2 * self.side, -1)
        return sums


@lru_cache(maxsize=16)
def _chart(side: int, lengths: tuple[int, ...]) -> Chart:
    return Chart(side, lengths)


def chart_for(rules: Rules) -> Chart:
    return _chart(max(rules.rows, rules.cols), tuple(sorted(set(rules.lengths.values()))))


@dataclass(slots=True)
class Odds:
    """What a shooter should believe. The places are expected numbers of ships lying there."""

    chart: Chart
    afloat: Array
    """[length, position]: how many ships are not sunk."""
    unshot: Array
    hits: Array
    """A grid of the hits on ships that are not sunk."""
    untouched: Array
    """The places with no hit on them."""
    wounded: Array
    """The places with some."""
    sinking: Array
    """The places that one more hit would sink."""

    def at(self, position: int) -> "Odds":
        """One of the positions alone."""
        arrays = (self.afloat, self.unshot, self.hits, self.untouched, self.wounded, self.sinking)
        return Odds(self.chart, *(array[..., position : position + 1] for array in arrays))


def weigh(
    chart: Chart, marks: Array, afloat: Array, *, touch: bool, liking: Array | None = None
) -> Odds:
    """The odds, given a grid of marks and how many ships of each length are afloat.

    A place that is impossible on its own, or leaves a hit unexplained, gets exactly nothing.
    Before the first shot all places are equally likely, unless `liking` weighs them.
    """
    hits = marks == HIT
    possible, hits_on = possible_places(chart, marks, touch=touch)
    places = possible if liking is None else possible * liking
    afloat = afloat.astype(np.float32)
    is_untouched = hits_on == 0
    places = places * _elbow_room(chart, places * is_untouched, afloat)
    if hits.any():
        places = _explain_hits(chart, places, hits, afloat)
    places = _share(places, afloat)
    untouched = places * is_untouched
    sinking = places * (hits_on == chart.lengths[:, None, None, None] - 1)
    return Odds(chart, afloat, marks == UNSHOT, hits, untouched, places - untouched, sinking)


def possible_places(chart: Chart, marks: Array, *, touch: bool) -> tuple[Array, Array]:
    """Which places a ship afloat could have if it were the only one, and the hits on each."""
    hits = marks == HIT
    hits_on = chart.along(hits)
    lengths = chart.lengths.astype(np.float32)[:, None, None, None]
    clear = chart.along((marks == MISS) | (marks == SUNK)) == 0
    possible = chart.on_board & clear & (hits_on < lengths)
    if not touch:
        possible &= chart.around(hits | (marks == SUNK)) == hits_on
    return possible, hits_on


def position_of(view: View, target: int) -> tuple[Array, Array]:
    """That player's marks and ships afloat, as `weigh` takes them."""
    rules = view.rules
    chart = chart_for(rules)
    known = np.frombuffer(view.sides[target].marks, np.uint8)
    marks = np.full((chart.side, chart.side, 1), MISS, np.uint8)
    marks[: rules.rows, : rules.cols, 0] = known.reshape(rules.rows, rules.cols)
    lengths = list(view.afloat(target).values())
    return marks, (chart.lengths[:, None] == lengths).sum(axis=1, keepdims=True)


def _share(places: Array, total: Array | float) -> Array:
    """Scaled so that each length's places add up to `total`."""
    places = places.astype(np.float32, copy=False)
    shares: Array = places * (total / (places.sum(axis=(1, 2)) + TINY))[:, None, None]
    return shares


def _elbow_room(chart: Chart, possible: Array, afloat: Array) -> Array:
    """Roughly the chance that no other ship is in each place's way."""
    one_ship = _share(possible, 1.0)
    places, covered = (
        (own * afloat[:, None, None]).sum(axis=0) - own
        for own in (one_ship, chart.covered(one_ship))
    )
    room: Array = np.exp(-np.minimum(chart.overlapping(places, covered), _MOST_CROWDING))
    return room


def _explain_hits(chart: Chart, places: Array, hits: Array, afloat: Array) -> Array:
    """Weigh each place by the ways in which the other ships can cover just the other hits."""
    rank = hits.reshape(-1, hits.shape[-1]).cumsum(axis=0).reshape(hits.shape)
    exact = hits & (rank <= EXACT_HITS)
    if rank[-1, -1].max() > EXACT_HITS:
        pulls = np.minimum(chart.along(hits & ~exact), _MOST_PULLS)
        places = _share(places * _PULL_OF_A_HIT**pulls, 1.0)  # or a product of 35 could overflow
    counts = np.minimum(rank[-1, -1], EXACT_HITS)
    # Each hit is a bit, so that a place's sum names the set of hits that it covers.
    sets = chart.along((exact << np.minimum(rank, EXACT_HITS)) >> 1).astype(np.intp)
    shape = (len(places), 1 << int(counts.max()), len(counts))
    slots = (sets + np.arange(shape[0])[:, None, None, None] * shape[1]) * shape[2]
    slots += np.arange(shape[2])
    ways = np.bincount(slots.ravel(), places.ravel(), prod(shape)).reshape(shape)
    factors = np.zeros(shape, np.float32)
    for count in set(counts.tolist()):
        those = (slice(None), slice(1 << count), counts == count)
        mine = ways[those]
        rest = _ways_for_the_rest(mine, afloat[:, counts == count])[:, ::-1] * (mine > 0)
        total = (mine * rest).sum(axis=1, keepdims=True)
        factors[those] = rest / np.where(total > 0, total, 1)
    weighed: Array = places * factors.take(slots)
    return weighed


def _ways_for_the_rest(ways: Array, afloat: Array) -> Array:
    """From the ways for one ship to cover each set of hits, those for all the others together."""
    nobody = np.zeros_like(ways[0])
    nobody[0] = 1
    ships: list[Array] = []
    first_of_length: dict[int, int] = {}
    for length, most in enumerate(afloat.max(axis=1).tolist()):
        for copy in range(int(most)):
            first_of_length.setdefault(length, len(ships))
            ships.append(np.where(afloat[length] > copy, ways[length], nobody))

    def join(one: Array, other: Array) -> Array:
        return other if one is nobody else one if other is nobody else together(one, other)

    before, after = [nobody], [nobody]
    for ahead, behind in zip(ships[:-1], ships[:0:-1], strict=True):
        before.append(join(before[-1], ahead))
        after.append(join(after[-1], behind))
    rest = np.zeros_like(ways)
    for length, ship in first_of_length.items():
        rest[length] = join(before[ship], after[-1 - ship])
    return rest


def together(one: Array, other: Array) -> Array:
    """The ways to cover each set of hits, with no hit covered twice."""
    parts, remainders, starts = _splits(len(one))
    return np.add.reduceat(one.take(parts, 0) * other.take(remainders, 0), starts)


@cache
def _splits(sets: int) -> tuple[Array, Array, Array]:
    """Every way to cut every set in two, and where each set's cuts start."""
    every = np.arange(sets)
    wholes, parts = np.nonzero(every[:, None] & every == every)
    return parts, wholes ^ parts, np.searchsorted(wholes, every)
