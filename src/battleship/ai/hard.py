"""How `hard` fires. Importing this loads NumPy.

Work is capped, not time: the odds are weighed once a turn, and the network is asked about at
most `_CAREFUL_SHOTS` shots of a salvo.
"""

from dataclasses import replace
from random import Random

import numpy as np

from battleship.ai.features import candidates
from battleship.ai.moves import Move, pick_target
from battleship.ai.network import scores, tuned_layers
from battleship.ai.odds import Array, Odds, chart_for, weigh
from battleship.core.cells import Cell
from battleship.core.view import MISS, View

_CAREFUL_SHOTS = 12
# Scores this close count as equal, so that mirror images are chosen equally often.
_TIE = 0.01
# A salvo's results come together, so each shot is worth less where an earlier one already probes.
_STILL_WOUNDED = 0.5
_STILL_UNTOUCHED = 0.01


def fire(view: View, rng: Random) -> Move:
    target = pick_target(view, rng)
    odds = odds_of(view, target)
    shots = view.shots_at(target)
    if shots == view.sides[target].unshot:
        return Move(target, view.unshot_cells(target))
    cells = [_best(odds, rng)]
    while len(cells) < shots:
        odds = _after_aiming(odds, cells[-1])
        cells.append(_next_in_salvo(odds, rng, careful=len(cells) < _CAREFUL_SHOTS))
    return Move(target, cells)


def odds_of(view: View, target: int) -> Odds:
    rules = view.rules
    chart = chart_for(rules)
    known = np.frombuffer(view.sides[target].marks, np.uint8)
    marks = np.full((chart.side, chart.side, 1), MISS, np.uint8)
    marks[: rules.rows, : rules.cols, 0] = known.reshape(rules.rows, rules.cols)
    lengths = list(view.afloat(target).values())
    afloat = (chart.lengths[:, None] == lengths).sum(axis=1, keepdims=True)
    return weigh(chart, marks, afloat, touch=rules.touch)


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
