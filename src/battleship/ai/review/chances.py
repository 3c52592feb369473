"""Each cell's chance of a hit."""

import numpy as np

from battleship.ai.odds import Array, Odds
from battleship.ai.places import Places
from battleship.ai.review.counting import Sample, counter_for

_ESTIMATE_IN_FLEETS = 30  # so that it takes over from a sample in which few fleets fit
_SUREST_ESTIMATE = 0.99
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
        self._last: tuple[Odds, Sample] | None = None

    def now(self, odds: Odds, possible: Array, estimated: Array) -> Array:
        """[row, column]. It is 0 only where no ship can be. `possible` is [length, place]."""
        chance = np.minimum(estimated.astype(float), _SUREST_ESTIMATE)
        counter = self._counter
        if counter.affordable and not _is_open_water(self._places, odds, possible):
            sample = self._reused(odds) or counter.sample(possible, odds.hits, odds.afloat[:, 0])
            self._last = odds, sample
            weight = 0 if sample.exact else _ESTIMATE_IN_FLEETS
            covering = counter.covering(sample).reshape(chance.shape)
            chance = (covering + weight * chance) / (sample.fleets.shape[1] + weight)
        unshot: Array = chance * odds.unshot[..., 0]
        return unshot

    def _reused(self, odds: Odds) -> Sample | None:
        """Misses only rule fleets out, which is much quicker than finding them all again."""
        if self._last is None:
            return None
        then, sample = self._last
        if np.array_equal(then.hits, odds.hits) and np.array_equal(then.afloat, odds.afloat):
            return self._counter.narrowed(sample, then.unshot & ~odds.unshot)
        return None


def _is_open_water(places: Places, odds: Odds, possible: Array) -> bool:
    """Where ships are seldom in each other's way, `hard`'s odds are closer than a sample."""
    afloat = odds.afloat[:, 0].astype(float)
    return bool(
        places.rules.touch
        and not odds.hits.any()
        and afloat @ odds.chart.lengths <= _ROOMY * odds.unshot.sum()
        and (possible.sum(axis=1) ** afloat).prod() > _MANY_FLEETS
    )
