"""Each cell's chance of a hit in one position."""

import numpy as np

from battleship.ai.odds import Array, Odds
from battleship.ai.places import Places
from battleship.ai.review.counting import counter_for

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


def chances(places: Places, odds: Odds, possible: Array, estimated: Array) -> Array:
    """[row, column]. It is 0 only where no ship can be. `possible` is [length, place]."""
    chance = np.minimum(estimated.astype(float), _SUREST_ESTIMATE)
    counter = counter_for(places)
    if counter.affordable and not _is_open_water(places, odds, possible):
        fleets, covering, exact = counter.count(possible, odds.hits, odds.afloat[:, 0])
        weight = 0 if exact else _ESTIMATE_IN_FLEETS
        chance = (covering.reshape(chance.shape) + weight * chance) / (fleets + weight)
    unshot: Array = chance * odds.unshot[..., 0]
    return unshot


def _is_open_water(places: Places, odds: Odds, possible: Array) -> bool:
    """Where ships are seldom in each other's way, `hard`'s odds are closer than a sample."""
    afloat = odds.afloat[:, 0].astype(float)
    return bool(
        places.rules.touch
        and not odds.hits.any()
        and afloat @ odds.chart.lengths <= _ROOMY * odds.unshot.sum()
        and (possible.sum(axis=1) ** afloat).prod() > _MANY_FLEETS
    )
