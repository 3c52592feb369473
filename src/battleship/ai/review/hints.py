"""What to fire now, from what the player knows."""

from random import Random

from battleship.ai import Move, hard
from battleship.ai.odds import position_of, possible_places
from battleship.ai.places import places_for
from battleship.ai.review.chances import Chances, estimate
from battleship.core.view import View


def advise(view: View) -> tuple[Move, float]:
    """The move of `hard`, the same however often it is asked for, and its first shot's chance."""
    move, places = hard.fire(view, Random(0)), places_for(view.rules)
    odds, (marks, _) = hard.odds_of(view, move.target), position_of(view, move.target)
    possible, _ = possible_places(places.chart, marks, touch=view.rules.touch)
    grid = Chances(places).now(odds, possible.reshape(places.real.shape), estimate(odds)[..., 0])
    return move, round(float(grid[move.cells[0]]), 4)
