"""Games for the opponents' tests and benchmark, all refereed by the real `Game`."""

from collections import Counter
from functools import cache

import numpy as np

from battleship.ai import Move, hard
from battleship.ai.knowledge import known_of
from battleship.ai.odds import Positions, weigh
from battleship.core.cells import Cell
from battleship.core.events import Shot
from battleship.core.finished import FinishedGame
from battleship.core.game import Game
from battleship.core.ships import Ship
from battleship.core.view import HIT, UNSHOT

# As many ships as the rules allow, of so many lengths that they cover half the largest board.
LARGEST = "size=26x26 fleet=" + ",".join(map(str, [*range(1, 21), *range(2, 17)]))


def start(rules, boards, first=0):
    game = Game(rules, first)
    for seat, board in enumerate(boards):
        game.place(seat, board)
    return game


def views(game, shooters, rng):
    """Play the game out, yielding each view with the move made from it."""
    while turn := game.public.turn:
        view = game.view(turn.seat)
        move = shooters[turn.seat](view, rng)
        game.fire(turn.seat, move.cells, move.target)
        yield view, move


def finished(rules, boards, shooters, rng, first=0):
    game, turns = start(rules, boards, first), []
    while turn := game.public.turn:
        target, cells = shooters[turn.seat](game.view(turn.seat), rng)
        turns.append([e for e in game.fire(turn.seat, cells, target) if isinstance(e, Shot)])
    names = ("ann", "bob", "cy", "di", "ed", "flo", "gus", "hal")[: rules.players]
    return FinishedGame(rules, names, dict(enumerate(boards)), turns, game.public.outcome.winner)


def first_wins(rules, one, other, opener, rng):
    """Whether the level `one` beats `other`, each placing its own fleet."""
    game = start(rules, [one.place(rules, rng), other.place(rules, rng)], opener)
    for _ in views(game, [one.fire, other.fire], rng):
        pass
    return game.public.outcome.winner == 0


def target_practice(rules, board):
    """A game in which seat 0 fires at `board`, and a seat 1 that fires at water while it can."""
    grid = board.grid()
    harmless = [rules.cells[index] for index in sorted(range(len(grid)), key=grid.__getitem__)]

    def hold_back(view, _rng):
        fired = view.sides[1].shots_fired
        return Move(0, harmless[fired : fired + view.shots_at(0)])

    return start(rules, [board, board]), hold_back


def shots_to_sink(fire, rules, board, rng):
    game, hold_back = target_practice(rules, board)
    for _ in views(game, [fire, hold_back], rng):
        pass
    assert game.public.outcome.winner == 0
    return game.public.sides[0].shots_fired


def shots_for_hard(rules, boards, rng):
    """`shots_to_sink` for each board. The games go in step, which is many times as quick."""
    games = going = [target_practice(rules, board) for board in boards]
    while going := [each for each in going if each[0].public.turn]:
        odds = weigh(Positions.of(rules, [known_of(game.public, 1) for game, _ in going]))
        for (game, hold_back), cells in zip(going, hard.favourites(odds), strict=True):
            game.fire(0, [Cell(*rng.choice(np.argwhere(cells).tolist()))])
            if game.public.turn:
                game.fire(1, hold_back(game.public, rng).cells)
    assert all(game.public.outcome.winner == 0 for game, _ in games)
    return [game.public.sides[0].shots_fired for game, _ in games]


def every_place(rules, length):
    ships = {Ship(0, length, bow, vertical) for bow in rules.cells for vertical in (False, True)}
    ships = [ship for ship in ships if ship.lies_within(rules.rows, rules.cols)]
    return sorted(ships, key=lambda ship: (ship.bow, ship.vertical))


@cache
def _cells_of_places(rules, length):
    """[cell of the ship, place]"""
    return np.array([ship.indexes(rules.cols) for ship in every_place(rules, length)]).T.copy()


def plain_density(view, rng, habits=None):
    """The usual strong bot: fire where most places of the ships afloat overlap.

    Places through hits count far more, and a ship that has been named counts only where it can be.
    `habits` weighs each length's places beforehand.
    """
    (target,) = view.opponents
    known = known_of(view, target)
    marks = np.frombuffer(known.marks, np.uint8)
    worth = (marks == UNSHOT) + 50.0 * (marks == HIT)
    density = np.zeros(len(marks))
    for ships in known.traced:
        for ship in ships:
            cells = ship.indexes(view.rules.cols)
            density[cells] += 50.0 ** sum(marks[cells] != UNSHOT)
    for length in known.unnamed:
        cells = _cells_of_places(view.rules, length)
        weights = worth[cells].prod(axis=0)
        if habits:
            weights *= habits[length]
        density += np.bincount(cells.ravel(), np.concatenate([weights] * length), len(marks))
    density[marks != UNSHOT] = -1
    best = rng.choice(np.flatnonzero(density == density.max()))
    return Move(target, [view.rules.cells[best]])


def learn_habits(rules, boards):
    """How often these boards use each place, for `plain_density` to expect the same."""
    seen = Counter((s.length, s.bow, s.vertical) for board in boards for s in board.ships)
    habits = {}
    for length in set(rules.lengths.values()):
        counts = np.array([seen[length, s.bow, s.vertical] + 1 for s in every_place(rules, length)])
        habits[length] = counts / counts.mean()
    return habits
