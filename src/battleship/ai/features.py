"""The cells worth a shot, and the numbers by which `hard` tells them apart.

The likeliest cell is not always the best: a shot should also leave the rest of the board cheap
to search. So the features describe how a cell fits into a thrifty search for each ship. They are
all near 0 to 1, and name ships by rank (shortest afloat, next, longest), to suit any rules.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from battleship.ai.odds import TINY, Array, Chart, Odds
from battleship.core.rules import MAX_SHIPS

# Whatever the weights say, a cell must be this likely beside the likeliest to be shot.
_WORTH_A_SHOT = 0.35
# Where sinkings hide something, these are matters of chance.
_MAYBE_WOUNDED = 0.25
_LIKELY_AFLOAT = 0.5
_RANKS = np.array([1, 2, MAX_SHIPS])[:, None, None]
_NEIGHBOURS = ((0, 1), (1, 1), (0, 2), (1, 2))


@dataclass(slots=True)
class Candidates:
    """The cells to choose from in every position, one after another in order of position."""

    position: Array
    cell: Array
    """Counted row by row on the padded board."""
    chance: Array
    """Of a hit."""
    features: Array
    """[candidate, feature]"""


def candidates(odds: Odds) -> Candidates:
    """Cells beside a hit where a ship may well be wounded, and anywhere in other positions."""
    chart = odds.chart
    unshot = _flat(odds.unshot)
    density = _flat(chart.spread(odds.untouched))
    neighbours = _neighbours(chart.side)
    wounded, beside_a_hit = np.zeros_like(density), np.zeros_like(unshot)
    if odds.hits.any():  # most turns have none, and are quicker without this
        wounded = _flat(chart.spread(odds.wounded)) * unshot
        beside_a_hit = neighbours[0] @ _flat(odds.hits) > 0
    on_wounded = np.minimum(wounded.sum(axis=0), 1)
    on_untouched = np.minimum(density.sum(axis=0), 1)
    chance = on_wounded + (1 - on_wounded) * on_untouched

    chasing = odds.wounded.sum(axis=(0, 1, 2)) > _MAYBE_WOUNDED
    appeal = np.where(chasing, on_wounded * beside_a_hit, chance) * unshot
    position, cell = np.nonzero((unshot & (appeal >= _WORTH_A_SHOT * appeal.max(axis=0))).T)

    ranks, each = _ranks(odds), np.arange(len(chasing))
    alone = _scaled(density)
    rough = _scaled(_burden(chart, odds.untouched, alone))
    sharp = _scaled(_burden(chart, odds.untouched, rough))
    # Short ships take longest to find, so they count for most in a search for all at once.
    urgency = (chart.lengths.astype(np.float32) ** -3)[:, None, None]
    favour = _scaled((urgency * rough).sum(axis=0))
    jointly = _scaled((urgency * _burden(chart, odds.untouched, favour)).sum(axis=0))

    of_cell = [
        _scaled(chance),
        chance,
        on_wounded,
        _scaled(on_untouched),
        _flat(chart.spread(odds.sinking)).sum(axis=0),
        favour,
        jointly,
        *(neighbours @ jointly),
        *(neighbours @ np.sign(on_untouched)),
    ]
    of_rank = [alone, rough, sharp, wounded, *_lattice_costs(chart, alone)]
    length = chart.lengths[ranks]
    of_position = [
        chasing,
        1 / np.maximum(odds.afloat.sum(axis=0), 1),
        length[0] == 2,
        length[0] == 3,
        *(2 / np.maximum(length, 2)),
        *np.minimum(odds.untouched.sum(axis=(1, 2))[ranks, each], 2),
        *((density > 0).sum(axis=1)[ranks, each] / len(unshot)),
    ]
    at_cell = cell * len(each) + position
    at_rank = ranks.take(position, axis=1) * unshot.size + at_cell
    features = np.concatenate(
        [
            np.array(of_cell).reshape(len(of_cell), -1).take(at_cell, axis=1),
            *(grids.take(at_rank) for grids in of_rank),
            np.array(of_position, np.float32).take(position, axis=1),
        ]
    )
    return Candidates(position, cell, chance.take(at_cell), features.T)


def _flat(grids: Array) -> Array:
    return grids.reshape(*grids.shape[:-3], -1, grids.shape[-1])


def _scaled(cells: Array) -> Array:
    scaled: Array = cells / (cells.max(axis=-2, keepdims=True) + TINY)
    return scaled


def _ranks(odds: Odds) -> Array:
    """[rank, position]: which lengths are the shortest afloat, the next and the longest.

    A ship of one cell fits any search, so it is ranked only when no other is left.
    """
    afloat = odds.afloat >= np.minimum(odds.afloat.max(axis=0), _LIKELY_AFLOAT)
    longer = afloat & (odds.chart.lengths > 1)[:, None]
    seen = np.where(longer.any(axis=0), longer, afloat).cumsum(axis=0)
    ranks: Array = (seen >= np.minimum(_RANKS, seen[-1])).argmax(axis=1)
    return ranks


def _burden(chart: Chart, places: Array, favour: Array) -> Array:
    """Each place must be shot somewhere: share it among its cells, most to the favoured ones.

    Repeated, this gathers the places on the few cells that cover them all.
    """
    claim = (favour * favour * favour + 1e-6).reshape(
        *favour.shape[:-2], chart.side, chart.side, -1
    )
    return _flat(claim * chart.spread(places / chart.along(claim)))


def _lattice_costs(chart: Chart, density: Array) -> list[Array]:
    """How much worse than the best lattice is the better of the two through each cell.

    Shooting every nth diagonal finds a ship of n. Such a lattice is good if few of its cells
    are left, and if the ship's places are gathered on few of those.
    """
    members, (rising, falling) = _lattices(chart)
    cells_left = members @ (density > 0).astype(np.float32)
    excess = (cells_left - cells_left.min(axis=1, keepdims=True)) / 2
    shortfall = 10 * (1 - _scaled(members @ (density * density)))
    length = np.arange(len(density))[:, None]
    costs = (cost / (1 + cost) for cost in (excess, shortfall))
    return [np.minimum(cost[length, rising], cost[length, falling]) for cost in costs]


@lru_cache(maxsize=4)
def _lattices(chart: Chart) -> tuple[Array, Array]:
    """Membership as [length, lattice, cell], and each cell's lattices as [slope, length, cell]."""
    row, col = np.divmod(np.arange(chart.side**2), chart.side)
    lengths, longest = chart.lengths[:, None], chart.lengths[-1]
    rising, falling = (row + col) % lengths, (row - col) % lengths
    # Shorter lengths repeat their lattices, so that all have the same number.
    offsets = (np.arange(longest) % lengths)[..., None]
    members = np.hstack([rising[:, None] == offsets, falling[:, None] == offsets], dtype=np.float32)
    return members, np.stack([rising, falling + longest])


@lru_cache(maxsize=4)
def _neighbours(side: int) -> Array:
    """[kind, cell, cell]: averages over the cells beside, diagonal, two off, a knight's move."""
    row, col = np.divmod(np.arange(side**2), side)
    down, across = abs(row[:, None] - row), abs(col[:, None] - col)
    near, far = np.minimum(down, across), np.maximum(down, across)
    kinds = [((near == a) & (far == b)) / (8 if 0 < a < b else 4) for a, b in _NEIGHBOURS]
    return np.array(kinds, np.float32)
