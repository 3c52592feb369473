"""Each shot beside the one that `hard` would have fired, from what the shooter knew.

The fleets are looked at only to say what a result was worth, and how well they were hidden.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from battleship.ai import hard
from battleship.ai.knowledge import Known, known_of
from battleship.ai.odds import Array, Positions, weigh
from battleship.ai.places import places_for
from battleship.ai.review.chances import Chances, estimate
from battleship.ai.review.luck import Stakes, hidden
from battleship.ai.review.verdicts import conclude, parts_of
from battleship.core.cells import Cell
from battleship.core.events import Shot
from battleship.core.finished import FinishedGame, beside
from battleship.core.review import AS_GOOD, Mistake, Review, ReviewedShot
from battleship.core.view import View


class _Turn(NamedTuple):
    number: int
    shots: list[Shot]
    known: Known


def review(game: FinishedGame) -> Review:
    shots = [shot for part in parts_of(game) for shot in judge(game, part)]
    return conclude(game, shots, judge_fleets(game))


def judge_fleets(game: FinishedGame) -> dict[int, float]:
    return {seat: round(hidden(fleet, game.rules), 3) for seat, fleet in game.fleets.items()}


def judge(game: FinishedGame, part: range) -> list[ReviewedShot]:
    """The shots of these turns."""
    known, turns = View(game.rules), []
    for index, shots in enumerate(game.turns[: part.stop]):
        if index in part:
            turns.append(_Turn(index + 1, shots, known_of(known, shots[0].target)))
        for shot in shots:
            known.apply(shot)
    return list(_judge(game, turns))


def _judge(game: FinishedGame, turns: Sequence[_Turn]) -> Iterator[ReviewedShot]:
    rules, places = game.rules, places_for(game.rules)
    positions = Positions.of(rules, [turn.known for turn in turns])
    all_odds = weigh(positions)
    wounded, wrecked = (
        places.chart.spread(p).sum(axis=0) for p in (all_odds.wounded, all_odds.wrecked)
    )
    on_wounded = all_odds.hits & (wounded >= wrecked)
    favourites, stakes = hard.favourites(all_odds), Stakes(all_odds)
    estimates, chances = estimate(all_odds), [Chances(places) for _ in game.names]
    ships = game.ships_by_cell()
    for position, turn in enumerate(turns):
        odds = all_odds.at(position)
        grid = chances[turn.shots[0].target].now(
            positions.at(position), odds, estimates[..., position]
        )
        heat = _percentages(grid[: rules.rows, : rules.cols])
        hits, wounds = _cells(odds.hits[..., 0]), _cells(on_wounded[..., position])
        fired = [shot.cell for shot in turn.shots]
        if len(fired) > 1:
            choice = hard.aim(odds, len(fired), Random(0))
        else:
            liked = favourites[position]
            choice = fired if liked[fired[0]] else [Cell(*divmod(int(liked.argmax()), len(liked)))]
        instead = _pair(fired, choice, grid)
        sound = sum(grid[cell] for cell in fired) >= AS_GOOD * sum(grid[cell] for cell in choice)
        for shot in turn.shots:
            best, ship = instead[shot.cell], ships.get((shot.target, shot.cell))
            chance, best_chance = _rounded(grid[shot.cell]), _rounded(grid[best])
            # A salvo that is as good as a whole may still have a shot that could not hit.
            blamed = chance < AS_GOOD * best_chance and not (sound and chance)
            found = ship.length if ship and hits.isdisjoint(ship.cells) else None
            yield ReviewedShot(
                shot,
                turn.number,
                chance,
                best,
                best_chance,
                cost=round(1 - chance / best_chance, 3) if blamed else 0.0,
                luck=round(stakes.luck(position, shot.cell, chance, found, hit=bool(ship)), 3),
                mistake=_mistake(shot.cell, chance, best, wounds) if blamed else None,
                heat=heat,
            )


def _cells(grid: Array) -> set[Cell]:
    return {Cell(*cell) for cell in np.argwhere(grid).tolist()}


def _rounded(chance: float) -> float:
    """To four figures and not four places, so that a small chance is not taken for none."""
    return float(f"{chance:.4g}")


def _percentages(grid: Array) -> bytes:
    return bytes(np.rint(100 * grid).clip(grid > 0, 99 + (grid == 1)).astype(np.uint8).tobytes())


def _pair(fired: list[Cell], choice: list[Cell], grid: Array) -> dict[Cell, Cell]:
    """A cell of both turns stands for itself. The others are paired in order of their chances."""
    both = set(fired) & set(choice)
    mine, theirs = (
        sorted(set(cells) - both, key=lambda cell: (grid[cell], cell)) for cells in (fired, choice)
    )
    return {cell: cell for cell in both} | dict(zip(mine, theirs, strict=True))


def _mistake(cell: Cell, chance: float, best: Cell, wounds: set[Cell]) -> Mistake:
    if not chance:
        return Mistake.IMPOSSIBLE
    if wounds.intersection(beside(cell)):
        return Mistake.POOR_FOLLOW_UP
    return Mistake.LEFT_WOUNDED if wounds.intersection(beside(best)) else Mistake.UNLIKELY
