"""The chance of a ship on each cell, by counting the fleets that fit what the shooter knows.

Fleets are built up a ship at a time, all together: first ships that explain the hits, and then
the others. Where a step offers too many ways on, an even sample of them is taken. So the count is
exact where few fleets fit, and otherwise a fair sample. The same shots give the same sample.

A fleet is a column of 64-bit words, with a bit for each cell that it covers and then one for each
ship that it has. So one AND tells whether a ship is in the way of another, or is there already.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from battleship.ai.odds import Array
from battleship.ai.places import Places

_WORK = 45_000_000  # ways on, times words, times ships, for the longest game that the rules allow
_MOST_WAYS, _LEAST_WAYS = 1_600, 500
_SMALL, _EXACT_WAYS = 64, 60_000  # a board of so few cells can afford more, to be exact
_ENOUGH_LEFT = 0.3  # of the most fleets that a sample can have


class Sample(NamedTuple):
    fleets: Array
    """[word, fleet]"""
    exact: bool
    """Whether these are all the fleets that fit."""


class Counter:
    def __init__(self, places: Places) -> None:
        rules, self._area = places.rules, places.chart.side**2
        self._words = -(-(self._area + len(rules.fleet)) // 64)
        effort = len(rules.cells) * rules.players * len(rules.fleet) * self._words
        self._most = min(_WORK // effort, _EXACT_WAYS if len(rules.cells) <= _SMALL else _MOST_WAYS)
        self.affordable = self._most >= _LEAST_WAYS
        if not self.affordable:
            return
        # From here on a place is one particular ship's.
        longest_first = sorted(rules.lengths.values(), reverse=True)
        self._ranks = places.chart.lengths.searchsorted(longest_first)
        self._ship, self._place = places.real[self._ranks].nonzero()
        index = self._ranks[self._ship], self._place
        ships = self._ship[:, None] == np.arange(len(self._ranks))
        bodies = np.hstack([_cells_within(places, index, 0), ships])
        self._bits, self._body = bodies.T.copy(), self._packed(bodies)
        berths = np.hstack([_cells_within(places, index, 1), ships])
        self._berth = None if rules.touch else self._packed(berths)
        self._jitter = np.random.default_rng(0).random(self._most) + np.arange(self._most)

    def sample(self, ships: Iterable[tuple[int, Array]], hits: Array) -> Sample:
        """For one position: each ship's length by rank with its possible places, and the hits."""
        is_wanted, open_places = np.zeros(len(self._ranks), bool), np.zeros(len(self._ship), bool)
        for rank, possible in ships:
            ship = np.argmax((self._ranks == rank) & ~is_wanted)
            is_wanted[ship] = True
            open_places |= (self._ship == ship) & possible[self._place]
        open_ = np.flatnonzero(open_places)
        # A whole fleet has all these bits. Each has a list of the places that would supply it.
        wanted = np.concatenate([hits.ravel(), is_wanted])
        needs, hit_count = np.flatnonzero(wanted), hits.sum()
        lists = self._bits[needs][:, open_]
        lists[hit_count:] &= ~lists[:hit_count].any(axis=0)
        sizes, listed = lists.sum(axis=1), open_[lists.nonzero()[1]]
        starts = sizes.cumsum() - sizes
        whole_fleet, need_of_bit = self._packed(wanted[None]), wanted.cumsum() - 1

        fleets = blocked = np.zeros((self._words, 1), np.uint64)
        exact = True
        for _ in range(is_wanted.sum()):
            need = need_of_bit.take(_lowest_bit(whole_fleet & ~fleets))
            fleet, step, whole = self._ways_on(sizes.take(need))
            exact &= whole
            place = listed.take(step + starts.take(need).take(fleet))
            bodies = self._body.take(place, axis=1)
            fits = np.flatnonzero(~(blocked.take(fleet, axis=1) & bodies).any(axis=0))
            fleet = fleet.take(fits)
            fleets = fleets.take(fleet, axis=1) | bodies.take(fits, axis=1)
            if self._berth is None:
                blocked = fleets
            else:
                blocked = blocked.take(fleet, axis=1) | self._berth.take(place.take(fits), axis=1)
        fleets = fleets.compress((fleets & whole_fleet == whole_fleet).all(axis=0), axis=1)
        return Sample(fleets, exact)

    def narrowed(self, sample: Sample, empty: Array) -> Sample | None:
        """The fleets that have no ship on a grid of cells. None if too few are left to trust."""
        clear = ~(sample.fleets & self._packed(empty.reshape(1, -1))).any(axis=0)
        if sample.exact or clear.sum() >= _ENOUGH_LEFT * self._most:
            return Sample(sample.fleets.compress(clear, axis=1), sample.exact)
        return None

    def covering(self, sample: Sample) -> Array:
        """For each cell of the padded board, how many of the fleets have a ship on it."""
        return _tally(sample.fleets)[: self._area]

    def _ways_on(self, sizes: Array) -> tuple[Array, Array, bool]:
        """Each way as a fleet and a number within its list, and whether these are all the ways."""
        ends = sizes.cumsum()
        total = int(sizes.sum())
        if total <= self._most:
            fleet, ways = np.arange(len(sizes)).repeat(sizes), np.arange(total)
        else:
            ways = (self._jitter * (total / self._most)).astype(np.intp)
            fleet = np.arange(len(sizes)).repeat(np.diff(ways.searchsorted(ends), prepend=0))
        return fleet, ways - (ends - sizes).take(fleet), total <= self._most

    def _packed(self, cells: Array) -> Array:
        padded = np.zeros((len(cells), 64 * self._words), bool)
        padded[:, : cells.shape[1]] = cells
        return np.packbits(padded, axis=1, bitorder="little").view("<u8").T.copy()


@lru_cache(maxsize=4)
def counter_for(places: Places) -> Counter:
    return Counter(places)


def _lowest_bit(sets: Array) -> Array:
    below = np.bitwise_count(~sets & (sets - np.uint64(1))).astype(np.intp)
    lowest: Array = below[-1]
    for word in below[-2::-1]:
        lowest = word + (word == 64) * lowest
    return lowest


def _tally(fleets: Array) -> Array:
    octets = np.ascontiguousarray(fleets.T, "<u8").view(np.uint8)
    # Eight cells are added at a time, in the bytes of a word. A byte holds a sum of 255.
    cells = np.unpackbits(octets, axis=1, bitorder="little").view(np.uint64)
    sums = np.add.reduceat(cells, np.arange(0, len(cells), 255), axis=0)
    counts: Array = sums.view(np.uint8).sum(axis=0)
    return counts


def _cells_within(places: Places, index: tuple[Array, Array], margin: int) -> Array:
    """[place, cell]"""
    row, col = np.divmod(np.arange(places.chart.side**2), places.chart.side)
    top, left, bottom, right = (
        edge[index][:, None] for edge in (places.top, places.left, places.bottom, places.right)
    )
    rows = (top - margin <= row) & (row <= bottom + margin)
    within: Array = rows & (left - margin <= col) & (col <= right + margin)
    return within
