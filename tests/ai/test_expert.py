"""What `expert` makes of an opponent's past games."""

from itertools import islice
from random import Random
from statistics import fmean

import pytest

from battleship.ai import LEVELS
from battleship.core.board import Board
from battleship.core.finished import Conduct
from battleship.core.habits import habits_of
from battleship.core.rules import CLASSIC, Rules
from tests.ai import habits
from tests.ai.practice import finished, shots_to_sink
from tests.ai.test_levels import ODD_RULES
from tests.benchmarks.computers import with_opening

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
HARD, EXPERT = LEVELS["hard"], LEVELS["expert"]


def mean_shots(habit, seen, games=4, then=None):
    shots = []
    for game in range(games):
        rng = Random(game)
        *past, fleet = islice(habit(rng), seen + 1)
        fire = EXPERT.knowing(habits.past_of(past)).fire
        shots.append(shots_to_sink(fire, CLASSIC, next(then(rng)) if then else fleet, rng))
    return fmean(shots)


def test_with_no_history_it_plays_as_hard_does():
    def game_of(level):
        rng = Random(1)
        return finished(CLASSIC, [level.place(CLASSIC, rng)] * 2, [level.fire] * 2, rng)

    assert game_of(EXPERT.knowing({})) == game_of(EXPERT.knowing({1: []})) == game_of(HARD)


@pytest.mark.parametrize(
    ("habit", "most"),
    [
        ("along an edge", 30),
        ("in the left half", 33),
        ("near the corners", 30),
        ("clustered", 38),
        ("one layout, nudged", 30),
        ("one layout, mirrored", 22),
        ("three layouts in turn", 21),
    ],
)
def test_it_learns_a_habit(habit, most):
    assert mean_shots(habits.HABITS[habit], 10) <= most


def test_it_knows_a_layout_after_three_games():
    assert mean_shots(habits.rotating(1), 3) == 17


@pytest.mark.parametrize("tell", ["sunk", "ship", "hit"])
def test_it_knows_a_layout_whatever_a_shot_tells(tell):
    rng = Random(1)
    *past, fleet = islice(habits.rotating(3)(rng), 11)
    fire = EXPERT.knowing(habits.past_of(past)).fire
    assert shots_to_sink(fire, Rules.parse(f"tell={tell}"), fleet, rng) <= 22


def test_it_drops_a_habit_that_the_shots_disprove():
    assert mean_shots(habits.rotating(1), 10, games=8, then=habits.middle) < 46


@pytest.mark.parametrize(
    "words", ["russian", "salvo", "paper", "boxed", *ODD_RULES], ids=lambda words: words[:30]
)
def test_it_plays_a_legal_game_under_any_rules(words):
    rules, rng = Rules.parse(words), Random(2)
    fleets = [Board.random(rules, rng) for _ in range(rules.players)]
    past = [Conduct(fleet, rules.cells[:9]) for fleet in (fleets[0], fleets[1], fleets[1])]
    expert = EXPERT.knowing(dict.fromkeys(range(1, rules.players), past))
    fleets[0] = expert.place(rules, rng)
    shooters = [expert.fire, *[LEVELS["random"].fire] * (rules.players - 1)]
    assert finished(rules, fleets, shooters, rng).winner is not None


def test_it_hides_from_a_fixed_opening():
    rng = Random(3)
    opening = rng.sample(CLASSIC.cells, 15)
    fleets = ([Board.random(CLASSIC, rng)] * 2 for _ in range(4))
    past = [finished(CLASSIC, two, [with_opening(opening)] * 2, rng).conduct(1) for two in fleets]

    def ships_found(level):
        placed = [level.knowing({1: past}).place(CLASSIC, rng) for _ in range(12)]
        return sum(not set(opening).isdisjoint(s.cells) for fleet in placed for s in fleet.ships)

    assert ships_found(EXPERT) < ships_found(HARD) / 3


def test_habits_leave_out_the_shots_that_follow_up_a_hit():
    fleet = Board.parse("1:A0:H 2:A2:H 3:H7:H 4:A9:H 5:C4:H", CLASSIC)
    opening = [CLASSIC.cells[index] for index in (0, 99, 55)]
    conduct = finished(CLASSIC, [fleet] * 2, [with_opening(opening)] * 2, Random(4)).conduct(0)
    assert list(conduct.search[:3]) == opening
    other = Conduct(Board.parse("1:A0:V 2:J2:V 3:H7:H 4:A9:H 5:C4:H", CLASSIC), (opening[0],))
    found = habits_of(CLASSIC, [conduct, other])
    assert (found.games, *found.hides[:3]) == (2, 100, 50, 0)
    assert (*found.shoots_first[:2], found.shoots_first[99]) == (100, 0, 50)
