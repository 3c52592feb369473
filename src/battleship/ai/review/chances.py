"""Each cell's chance of a hit."""

from collections.abc import Iterator

import numpy as np

from battleship.ai.odds import Array, Odds, Positions
from battleship.ai.places import Places
from battleship.ai.review.counting import Sample, counter_for
from battleship.core.view import MISS

_ESTIMATE_IN_FLEETS = 30  # so that it takes over from a sample in which few fleets fit
_SUREST_ESTIMATE, _SUREST_SAMPLE = 0.99, 0.999
_MAY_BE_CERTAIN = 0.9
_ROOMY = 0.25  # of the unshot cells hold a ship, at most
_MANY_FLEETS = 1e7


def estimate(odds: Odds) -> Array:
    """A grid of the chances as `hard` sees them."""
    wounded, untouched = (
        np.minimum(odds.chart.spread(places).sum(axis=0), 1)
        for places in (odds.wounded, odds.untouched)
    )
    grid: Array = (wounded + (1 - wounded) * untouched) * odds.unshot
    return grid


class Chances:
    """Follows one player's waters from turn to turn."""

    def __init__(self, places: Places) -> None:
        self._places, self._counter = places, counter_for(places)
        self._last: tuple[Array, Sample] | None = None

    def now(self, position: Positions, odds: Odds, estimated: Array) -> Array:
        """[row, column]. Only what is certain is 0 or 1."""
        chance = np.minimum(estimated.astype(float), _SUREST_ESTIMATE)
        counter, unshot = self._counter, odds.unshot[..., 0]
        likely = odds.hits.any() and chance.max() > _MAY_BE_CERTAIN
        certain = _needed(odds) if likely else np.zeros_like(unshot)
        if counter.affordable and not _is_open_water(self._places, odds):
            sample = self._reused(position) or counter.sample(_ships(position, odds), odds.hits)
            self._last = position.marks, sample
            weight = 0 if sample.exact else _ESTIMATE_IN_FLEETS
            covering, fleets = (
                counter.covering(sample).reshape(chance.shape),
                sample.fleets.shape[1],
            )
            chance = (covering + weight * chance) / (fleets + weight)
            if fleets and not sample.exact:
                chance = np.minimum(chance, _SUREST_SAMPLE)
                for row, col in np.argwhere((covering == fleets) & unshot & ~certain):
                    certain[row, col] = self._cannot_be_water(position, odds, row, col)
        grid: Array = np.maximum(chance, certain) * unshot
        return grid

    def _cannot_be_water(self, position: Positions, odds: Odds, row: int, col: int) -> bool:
        at = self._places
        clear = (row < at.top) | (at.bottom < row) | (col < at.left) | (at.right < col)
        ships = ((rank, possible & clear[rank]) for rank, possible in _ships(position, odds))
        others = self._counter.sample(ships, odds.hits)
        return others.exact and not others.fleets.size

    def _reused(self, position: Positions) -> Sample | None:
        """Misses only rule fleets out, which is much quicker than finding them all again."""
        if self._last is None:
            return None
        then, sample = self._last
        changed = position.marks != then
        if (position.marks[changed] == MISS).all():
            return self._counter.narrowed(sample, changed)
        return None


def _needed(odds: Odds) -> Array:
    """A grid of the cells without which some hit could not be explained."""
    side, hits = odds.chart.side, odds.hits[..., 0]
    hits_by_line = np.concatenate([hits.T, hits])
    lines, steps = hits_by_line.nonzero()
    together = odds.chart.through((odds.wounded + odds.wrecked)[..., 0] > 0, lines, steps)
    along = np.zeros(hits_by_line.shape)
    along[lines, steps] = together[np.arange(len(lines)), steps]
    ways = (along + np.concatenate([along[side:].T, along[:side].T]))[lines, steps, None]
    hit, step = ((together == ways) & (ways > 0)).nonzero()
    needed = np.zeros_like(hits_by_line)
    needed[lines[hit], step] = True
    grid: Array = needed[:side].T | needed[side:]
    return grid


def _ships(position: Positions, odds: Odds) -> Iterator[tuple[int, Array]]:
    """Without the places that leave a hit unexplained, on which a sample would be wasted."""
    fitting = (odds.untouched + odds.wounded + odds.wrecked > 0).reshape(len(odds.afloat), -1)
    return ((rank, possible & fitting[rank]) for rank, possible in position.each_ship())


def _is_open_water(places: Places, odds: Odds) -> bool:
    """Where ships are seldom in each other's way, `hard`'s odds are closer than a sample."""
    afloat = odds.afloat[:, 0].astype(float)
    return bool(
        places.rules.touch
        and not odds.hits.any()
        and afloat @ odds.chart.lengths <= _ROOMY * odds.unshot.sum()
        and ((odds.untouched > 0).sum(axis=(1, 2, 3)) ** afloat).prod() > _MANY_FLEETS
    )
