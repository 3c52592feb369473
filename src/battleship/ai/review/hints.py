"""What to fire now, from what the player knows."""

from random import Random

from battleship.ai import Move, hard
from battleship.ai.knowledge import known_of
from battleship.ai.odds import Positions, weigh
from battleship.ai.places import places_for
from battleship.ai.review.chances import Chances, estimate
from battleship.core.view import View


def advise(view: View) -> tuple[Move, float]:
    """The move of `hard`, the same however often it is asked for, and its first shot's chance."""
    move, places = hard.fire(view, Random(0)), places_for(view.rules)
    position = Positions.of(view.rules, [known_of(view, move.target)])
    odds = weigh(position)
    grid = Chances(places).now(position, odds, estimate(odds)[..., 0])
    return move, round(float(grid[move.cells[0]]), 4)
