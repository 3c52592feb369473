"""Where the ships afloat may lie, and how likely each place is.

Everything here works on many positions at once, which is what makes tuning quick: the last axis
of every array counts positions, and in play there is one. Boards are padded to a square.

    a grid     [row, column, position]
    grids      [length, row, column, position], one grid for each distinct length in the fleet
    places     [length, start, line, position], the lines being the columns and then the rows
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from battleship.ai.explaining import Cover, explain
from battleship.ai.knowledge import CLAIMED, Known
from battleship.core.rules import Rules
from battleship.core.ships import Ship
from battleship.core.view import HIT, MISS, SUNK, UNSHOT

Array = NDArray[Any]

TINY = 1e-12

# Where there are too many hits to share out among the ships, they only attract ships to them.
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
        self._rank = {length: rank for rank, length in enumerate(lengths)}

    def index(self, ship: Ship) -> tuple[int, int]:
        """Its length's rank and its place, with the start and the line as one axis."""
        side, (row, col) = self.side, ship.bow
        place = row * 2 * side + col if ship.vertical else col * 2 * side + side + row
        return self._rank[ship.length], place

    @cached_property
    def bodies(self) -> list[list[int]]:
        """[length, place]: its cells, as an integer with a bit for each, row by row."""
        side, every = self.side, []
        for length in self.lengths.tolist():
            down, across = sum(1 << step * side for step in range(length)), (1 << length) - 1
            lines = [(down, side, n) for n in range(side)] + [
                (across, 1, n * side) for n in range(side)
            ]
            every.append([cells << at + n * step for n in range(side) for cells, step, at in lines])
        return every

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
class Positions:
    """What is `Known`, as arrays."""

    rules: Rules
    marks: Array
    unnamed: Array
    """[length, position]: how many ships."""
    traced: Sequence[Sequence[Sequence[Ship]]]
    silent: Array | bool = False

    @classmethod
    def of(cls, rules: Rules, known: Sequence[Known]) -> "Positions":
        chart = chart_for(rules)
        marks = np.full((chart.side, chart.side, len(known)), MISS, np.uint8)
        flat = np.frombuffer(b"".join([each.marks for each in known]), np.uint8)
        marks[: rules.rows, : rules.cols] = flat.reshape(-1, rules.rows, rules.cols).transpose(
            1, 2, 0
        )
        unnamed = [[each.unnamed.count(n) for each in known] for n in chart.lengths.tolist()]
        silent = np.array([each.silent for each in known])
        return cls(rules, marks, np.array(unnamed), [each.traced for each in known], silent)

    def at(self, position: int) -> "Positions":
        one = slice(position, position + 1)
        silent = np.broadcast_to(self.silent, len(self.traced))[one]
        return Positions(
            self.rules, self.marks[..., one], self.unnamed[:, one], self.traced[one], silent
        )

    @property
    def hits(self) -> Array:
        """A grid of the hits that are on no wreck whose place is known."""
        hits: Array = (self.marks == HIT) | (self.marks == CLAIMED)
        return hits

    def possible(self) -> tuple[Array, Array]:
        """Which places an unnamed ship could have if it were the only one, and the hits on each."""
        chart, marks, hits = chart_for(self.rules), self.marks, self.hits
        hits_on = chart.along(hits)
        lengths = chart.lengths.astype(np.float32)[:, None, None, None]
        clear = chart.along((marks != UNSHOT) & (marks != HIT)) == 0
        possible = chart.on_board & clear & (hits_on < lengths + self.silent)
        if not self.rules.touch:
            possible &= chart.around(hits | (marks == SUNK)) == hits_on
        return possible, hits_on

    def each_ship(self) -> Iterator[tuple[int, Array]]:
        """For a single position, each ship's length by rank, and which places it could have."""
        chart = chart_for(self.rules)
        possible = self.possible()[0].reshape(len(chart.lengths), -1)
        for rank in np.arange(len(possible)).repeat(self.unnamed[:, 0]).tolist():
            yield rank, possible[rank]
        for ships in self.traced[0]:
            ranks, places = zip(*map(chart.index, ships), strict=True)
            yield ranks[0], np.bincount(places, minlength=possible.shape[1]) > 0


@dataclass(slots=True)
class Odds:
    """What a shooter should believe. The places are expected numbers of ships lying there."""

    chart: Chart
    afloat: Array
    """[length, position]: how many ships are expected not to be sunk."""
    unshot: Array
    hits: Array
    """A grid of the hits that are on no wreck whose place is known."""
    untouched: Array
    """The places with no hit on them."""
    wounded: Array
    """The places with some, and a cell that is not shot."""
    sinking: Array
    """The places that one more hit would sink."""
    wrecked: Array
    """The places that are all hits."""

    def at(self, position: int) -> "Odds":
        """One of the positions alone."""
        arrays = {name: getattr(self, name) for name in self.__slots__ if name != "chart"}
        return replace(self, **{n: array[..., position, None] for n, array in arrays.items()})


def weigh(positions: Positions, liking: Array | None = None) -> Odds:
    """A place that is impossible on its own, or leaves a hit unexplained, gets exactly nothing.

    Before the first shot all places are equally likely, unless `liking` weighs them.
    """
    chart, hits = chart_for(positions.rules), positions.hits
    possible, hits_on = positions.possible()
    unnamed, is_untouched = positions.unnamed.astype(np.float32), hits_on == 0
    clear = possible & is_untouched
    weights = _elbow_room(chart, clear if liking is None else clear * liking, unnamed)
    if liking is not None:
        weights = weights * liking
    if hits.any():
        places = _explain_hits(chart, positions, weights, possible, hits_on)
    else:
        places = _share(weights * possible, unnamed)
    lengths = chart.lengths[:, None, None, None]
    untouched, wrecked = places * is_untouched, places * (hits_on == lengths)
    wounded, sinking = places - untouched - wrecked, places * (hits_on == lengths - 1)
    afloat = (untouched + wounded).sum(axis=(1, 2))
    unshot = positions.marks == UNSHOT
    return Odds(chart, afloat, unshot, hits, untouched, wounded, sinking, wrecked)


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


def _explain_hits(
    chart: Chart, positions: Positions, weights: Array, possible: Array, hits_on: Array
) -> Array:
    """Weigh each place by the ways in which the other ships can cover just the other hits."""
    ranks, count = positions.unnamed.shape
    shape = ranks, 2 * chart.side**2, count
    own = weights * (possible & (positions.unnamed > 0)[:, None, None])
    clear = own * (hits_on == 0)
    # The places on hits, of all the positions in one list.
    position, rank, place = (own - clear).reshape(shape).transpose(2, 0, 1).nonzero()
    flat_weights = weights.reshape(shape)
    on_hits = list(
        zip(
            rank.tolist(), place.tolist(), flat_weights[rank, place, position].tolist(), strict=True
        )
    )
    ends = position.searchsorted(np.arange(count + 1)).tolist()
    hit_bytes = np.packbits(positions.hits.reshape(-1, count), axis=0, bitorder="little").T
    unnamed, room = positions.unnamed.T.tolist(), clear.sum(axis=(1, 2)).T.tolist()

    untouched, doubt = positions.unnamed.astype(np.float32), np.zeros(count, np.float32)
    slots, chances, bodies = [], [], chart.bodies
    for at in np.flatnonzero(hit_bytes.any(axis=1)).tolist():
        hits, traced = int.from_bytes(hit_bytes[at].tobytes(), "little"), positions.traced[at]
        # Unnamed ships are of the kind of their length, and each traced ship is a kind by itself.
        options = [
            ((r, bodies[r][p] & hits), r, p, w) for r, p, w in on_hits[ends[at] : ends[at + 1]]
        ]
        for kind, ships in enumerate(traced, ranks):
            for r, p in map(chart.index, ships):
                options.append(((kind, bodies[r][p] & hits), r, p, float(flat_weights[r, p, at])))
        covers: dict[Cover, float] = defaultdict(float)
        for cover, _, _, weight in options:
            covers[cover] += weight
        found = explain(hits, covers, unnamed[at] + [1] * len(traced), room[at] + [0] * len(traced))
        untouched[:, at], doubt[at] = found.untouched[:ranks], found.doubt
        for cover, r, p, weight in options:
            chance = found.covers.get(cover, 0) * weight / covers[cover] * (1 - found.doubt)
            if cover[0] >= ranks:
                chance += found.doubt / len(traced[cover[0] - ranks])
            slots.append((r * shape[1] + p) * count + at)
            chances.append(chance)
    places = _share(clear, untouched * (1 - doubt))
    places += np.bincount(np.array(slots, np.intp), chances, places.size).reshape(places.shape)
    if doubt.any():
        pulled = own * _PULL_OF_A_HIT ** np.minimum(hits_on, _MOST_PULLS)
        places += _share(pulled, positions.unnamed * doubt)
    return places
