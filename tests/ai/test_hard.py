"""The odds that `hard` plays, the caps on its work, and its fleets."""

from itertools import product
from random import Random

import numpy as np
import pytest

from battleship.ai import LEVELS, explaining, hard, odds
from battleship.ai.features import candidates
from battleship.ai.knowledge import known_of
from battleship.core.board import Board
from battleship.core.rules import CLASSIC, Rules
from battleship.core.tell_rules import TELL_RULES
from battleship.core.validation import position_faults
from battleship.core.view import HIT, UNSHOT
from tests.ai.practice import LARGEST, every_place, start, views
from tests.ai.scenes import scene

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def random_game(words):
    """Random shots leave the most ships wounded at once."""
    rules, rng = Rules.parse(words), Random(1)
    board = Board.random(rules, rng)
    game = start(rules, [board, board])
    return board, [view for view, _ in views(game, [LEVELS["random"].fire] * 2, rng)]


def believed(view):
    """The chance of a ship on each cell."""
    weighed = hard.odds_of(view, view.opponents[0])
    wounded, untouched = (
        weighed.chart.spread(places).sum(axis=0) for places in (weighed.wounded, weighed.untouched)
    )
    grid = wounded + (1 - wounded) * untouched
    return grid[: view.rules.rows, : view.rules.cols].ravel()


def counted(view):
    """The same, from every fleet that fits a view with nothing sunk."""
    rules, marks = view.rules, np.array(view.sides[1].marks)
    grids = []
    for ships in product(*(every_place(rules, length) for length in rules.lengths.values())):
        grid = np.zeros(len(marks), bool)
        for ship in ships:
            grid[ship.indexes(rules.cols)] = True
        if (
            np.array_equal(grid & (marks != UNSHOT), marks == HIT)
            and all(UNSHOT in marks[ship.indexes(rules.cols)] for ship in ships)
            and not position_faults(rules.rows, rules.cols, ships, rules.touch)
        ):
            grids.append(grid)
    return np.mean(grids, axis=0)


@pytest.mark.parametrize(
    ("words", "picture", "error"),
    [
        ("fleet=3", "..... .X... ...-. ..... .....", 1e-6),
        ("fleet=2,3", "..... ..... ..... ..... .....", 0.04),
        ("fleet=2,3", "..... .-... ..X.. ..... ...-.", 0.04),
        ("fleet=2,3", "..... -XX-. ..... ..... .....", 0.04),
        ("fleet=2,3 touch=no", "...... .X.... ...... ...... ....X. ......", 0.04),
        # Each ship's way is judged as if the others were not wounded, which shows in a tight spot.
        ("fleet=2,4", "...... .XX... ...... ....-.", 0.05),
        ("fleet=3,3", "..... .X... ..... ...X. .....", 0.09),
    ],
)
def test_the_odds_are_close_to_a_count_of_every_fleet(words, picture, error):
    view = scene(words, picture)
    assert believed(view) == pytest.approx(counted(view), abs=error)


@pytest.mark.parametrize("tell", TELL_RULES)
@pytest.mark.parametrize(
    "words", ["classic", "russian", "size=4x12 fleet=1,3,3,7", f"{LARGEST} shots=40"], ids=len
)
def test_the_true_fleet_is_never_ruled_out(words, tell):
    board, seen = random_game(f"{words} tell={tell}")
    ships = np.array(list(board.grid())) > 0
    for view in seen:
        unshot = np.array(view.sides[view.opponents[0]].marks) == UNSHOT
        assert believed(view)[ships & unshot].min() > 0


@pytest.mark.parametrize("tell", TELL_RULES)
def test_many_positions_at_once_get_the_features_that_each_gets_alone(tell):
    """Tuning plays games in step, and must see what the opponent will."""
    seen = [view for view in random_game(f"tell={tell}")[1] if view.seat == 0]
    alone = [hard.odds_of(view, 1) for view in seen]
    together = candidates(odds.weigh(odds.Positions.of(CLASSIC, [known_of(v, 1) for v in seen])))
    for position, each in enumerate(map(candidates, alone)):
        assert together.cell[together.position == position].tolist() == each.cell.tolist()
        assert np.allclose(together.features[together.position == position], each.features, 0, 1e-3)


def test_work_is_capped_however_many_hits_and_shots_there_are(monkeypatch):
    opening, _, view, *_ = random_game(f"{LARGEST} shots=300")[1]
    assert view.sides[1].marks.count(HIT) > 100
    work, scored = [], []
    follow, scores = explaining._follow, hard.scores

    def counted_steps(start, starting, width):
        found = follow(start, starting, width)
        work.append((len(found[1]), sum(map(len, starting.values()))))
        return found

    monkeypatch.setattr(explaining, "_follow", counted_steps)
    monkeypatch.setattr(hard, "scores", lambda *both: scored.append(1) or scores(*both))
    assert len(hard.fire(view, Random(1)).cells) == 300
    [(steps, covers)] = work
    assert steps <= max(covers, explaining.WORK)
    assert len(scored) <= 12
    scored.clear()
    assert len(hard.fire(opening, Random(1)).cells) == 300
    assert len(scored) == 12


def test_its_fleets_lean_towards_the_rim_without_leaving_the_middle():
    def rim_over_middle(place):
        rng = Random(1)
        grids = [list(place(CLASSIC, rng).grid()) for _ in range(200)]
        use = (np.array(grids) > 0).mean(axis=0).reshape(10, 10)
        return (use.sum() - use[1:-1, 1:-1].sum()) / 36 / use[3:7, 3:7].mean()

    assert rim_over_middle(Board.random) < 0.9
    assert 1.1 < rim_over_middle(LEVELS["hard"].place) < 1.6


def test_a_salvo_goes_on_after_a_cell_that_every_place_left_covers():
    view = scene("fleet=2 shots=2", "-... --.- ---- ----", shots=2)
    assert len(set(hard.fire(view, Random(1)).cells)) == 2
