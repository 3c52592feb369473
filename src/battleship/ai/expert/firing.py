"""How `expert` fires: as `hard` does, but with odds that lean on the opponent's habits.

Every shot of the present game is evidence too. A guess that leads to misses soon loses its
trust, which keeps the price of a bluff low.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np

from battleship.ai import hard
from battleship.ai.expert import spacing
from battleship.ai.expert.theories import Forecast, forecast
from battleship.ai.knowledge import known_of
from battleship.ai.moves import Move, pick_target
from battleship.ai.odds import Array, Odds, Positions, weigh
from battleship.ai.places import Places, places_for
from battleship.core.finished import Conduct
from battleship.core.ships import Ship
from battleship.core.view import View

_NO_HABIT = 0.7  # with this much trust in there being none, the guesses are left aside
_MOST_GUESSES = 8
_LEAST_TRUST = 0.005
_HITS_AS_EVIDENCE = 4


def fire(view: View, rng: Random, past: Mapping[int, Sequence[Conduct]]) -> Move:
    target = pick_target(view, rng)
    fleets = tuple(conduct.fleet for conduct in past.get(target, ()))
    places = places_for(view.rules)
    odds = _odds(view, target, places, forecast(places, fleets)) if fleets else None
    return Move(target, hard.aim(odds or hard.odds_of(view, target), view.shots_at(target), rng))


def _odds(view: View, target: int, places: Places, expected: Forecast) -> Odds | None:
    """None where they would be those of `hard`."""
    known = known_of(view, target)
    sunk = known.sunk
    trust = expected.trust * _fit(places, expected.guesses, Positions.of(view.rules, [known]), sunk)
    if not trust.sum() > 0:  # too small for a float, as with dozens of ships
        return None
    trust /= trust.sum()
    spaced = bool(sunk and expected.spacing)
    if trust[0] > _NO_HABIT and not spaced:
        return None
    kept = np.argsort(-trust, kind="stable")[:_MOST_GUESSES]
    kept = kept[trust[kept] >= min(_LEAST_TRUST, trust.max())]
    liking = expected.guesses[kept] / places.even.max(axis=1, keepdims=True)
    if spaced:
        liking *= spacing.factors(places, expected.spacing, sunk)
    chart = places.chart
    each = weigh(
        Positions.of(view.rules, [known] * len(kept)),
        liking=np.moveaxis(liking, 0, -1).reshape(-1, chart.side, 2 * chart.side, len(kept)),
    )
    mix = (trust[kept] / trust[kept].sum()).astype(np.float32)[:, None]
    return replace(
        each.at(0),
        afloat=each.afloat @ mix,
        untouched=each.untouched @ mix,
        wounded=each.wounded @ mix,
        sinking=each.sinking @ mix,
    )


def _fit(places: Places, guesses: Array, position: Positions, sunk: Sequence[Ship]) -> Array:
    """How likely each guess makes what the shots have shown, taking the ships as independent."""
    hits = np.flatnonzero(position.hits)[:_HITS_AS_EVIDENCE]
    bits = np.zeros(position.marks.shape, np.float32)
    bits.flat[hits] = 2 ** np.arange(len(hits))
    sets = places.chart.along(bits).reshape(len(places.even), 1, -1)
    covers = sets == np.arange(2 ** len(hits))[:, None]
    first, *others = (  # each is [set of hits, guess]
        ((covers[rank] & possible).astype(np.float32) @ guesses[:, rank].T).astype(float)
        for rank, possible in position.each_ship()
    )
    for ship in others:
        first = _together(first, ship)
    fit: Array = first[-1]
    for wreck in sunk:
        fit = fit * guesses[:, *places.index(wreck)]
    return fit


def _together(one: Array, other: Array) -> Array:
    """The ways to cover each set of hits, with no hit covered twice."""
    parts, remainders, starts = _splits(len(one))
    return np.add.reduceat(one.take(parts, 0) * other.take(remainders, 0), starts)


@cache
def _splits(sets: int) -> tuple[Array, Array, Array]:
    """Every way to cut every set in two, and where each set's cuts start."""
    every = np.arange(sets)
    wholes, parts = np.nonzero(every[:, None] & every == every)
    return parts, wholes ^ parts, np.searchsorted(wholes, every)
