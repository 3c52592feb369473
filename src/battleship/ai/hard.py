"""How `hard` fires. Importing this loads NumPy.

Work is capped, not time: the odds are weighed once a turn, and the network is asked about at
most `_CAREFUL_SHOTS` shots of a salvo.
"""

from dataclasses import replace
from random import Random

import numpy as np

from battleship.ai.features import candidates
from battleship.ai.knowledge import known_of
from battleship.ai.moves import Move, pick_target
from battleship.ai.network import scores, tuned_layers
from battleship.ai.odds import Array, Odds, Positions, weigh
from battleship.core.cells import Cell
from battleship.core.view import View

_CAREFUL_SHOTS = 12
# Scores this close count as equal, so that mirror images are chosen equally often.
_TIE = 0.01
# A salvo's results come together, so each shot is worth less where an earlier one already probes.
_STILL_WOUNDED = 0.5
_STILL_UNTOUCHED = 0.01


def fire(view: View, rng: Random) -> Move:
    target = pick_target(view, rng)
    return Move(target, aim(odds_of(view, target), view.shots_at(target), rng))


def aim(odds: Odds, shots: int, rng: Random) -> list[Cell]:
    """A turn's shots, given the odds of one position."""
    if shots == odds.unshot.sum():
        return [Cell(*cell) for cell in np.argwhere(odds.unshot[..., 0]).tolist()]
    cells = [_best(odds, rng)]
    while len(cells) < shots:
        odds = _after_aiming(odds, cells[-1])
        cells.append(_next_in_salvo(odds, rng, careful=len(cells) < _CAREFUL_SHOTS))
    return cells


def odds_of(view: View, target: int) -> Odds:
    return weigh(Positions.of(view.rules, [known_of(view, target)]))


def favourites(odds: Odds) -> Array:
    """[position, row, column]: the cells among which a single shot would be drawn."""
    found = candidates(odds)
    values = scores(tuned_layers(), found.features)
    top = np.full(odds.afloat.shape[1], -np.inf)
    np.maximum.at(top, found.position, values)
    chosen = np.zeros((len(top), odds.chart.side**2), bool)
    chosen[found.position, found.cell] = values >= top[found.position] - _TIE
    return chosen.reshape(len(top), odds.chart.side, -1)


def _best(odds: Odds, rng: Random) -> Cell:
    found = candidates(odds)
    cell = found.cell[_one_of_the_top(scores(tuned_layers(), found.features), _TIE, rng)]
    return Cell(*divmod(int(cell), odds.chart.side))


def _next_in_salvo(odds: Odds, rng: Random, *, careful: bool) -> Cell:
    wounded, untouched = (
        odds.chart.spread(places).sum(axis=0) * odds.unshot
        for places in (odds.wounded, odds.untouched)
    )
    if careful and untouched.max() > wounded.max():
        return _best(replace(odds, wounded=0 * odds.wounded, sinking=0 * odds.sinking), rng)
    chance = np.where(odds.unshot, wounded + untouched, -1).ravel()
    return Cell(*divmod(_one_of_the_top(chance, _TIE * chance.max(), rng), odds.chart.side))


def _after_aiming(odds: Odds, cell: Cell) -> Odds:
    aimed = np.zeros_like(odds.unshot)
    aimed[cell] = True
    probed = odds.chart.along(aimed) > 0
    return replace(
        odds,
        unshot=odds.unshot & ~aimed,
        wounded=np.where(probed, odds.wounded * _STILL_WOUNDED, odds.wounded),
        untouched=np.where(probed, odds.untouched * _STILL_UNTOUCHED, odds.untouched),
    )


def _one_of_the_top(values: Array, margin: float, rng: Random) -> int:
    return rng.choice(np.flatnonzero(values >= values.max() - margin).tolist())
