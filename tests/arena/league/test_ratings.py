"""Ratings, and the rule for withdrawing an entry."""

from itertools import combinations
from random import Random

import pytest

from battleship.arena.contests.failures import Failures
from battleship.arena.league.ratings import AVERAGE, Ratings


def simulated(true, games, rng):
    wins = [[0] * len(true) for _ in true]
    for one, other in combinations(range(len(true)), 2):
        chance = 1 / (1 + 10 ** ((true[other] - true[one]) / 400))
        wins[one][other] = sum(rng.random() < chance for _ in range(games))
        wins[other][one] = games - wins[one][other]
    return Ratings(wins)


def test_three_wins_in_four_are_191_points():
    ratings = Ratings([[0, 7500], [2500, 0]])
    assert (ratings.of(0), ratings.of(1)) == ((1595, 1591, 1599), (1405, 1401, 1409))


def test_intervals_hold_the_truth_and_equals_are_called_noise_19_times_in_20():
    true, rng = [-300, -100, 0, 0, 150, 250], Random(1)
    leagues = [simulated(true, 20, rng) for _ in range(400)]
    held = [
        ratings.of(entry).low <= AVERAGE + value <= ratings.of(entry).high
        for ratings in leagues
        for entry, value in enumerate(true)
    ]
    assert 0.93 < sum(held) / len(held) < 0.97
    assert 0.02 < sum(ratings.differ(2, 3) for ratings in leagues) / len(leagues) < 0.08
    assert all(ratings.differ(0, 5) for ratings in leagues)


@pytest.mark.parametrize(("games", "clear"), [(2, False), (20, True), (10_000, True)])
def test_clean_sweeps_have_finite_ratings_in_order(games, clear):
    ratings = Ratings([[games * (other > one) for other in range(5)] for one in range(5)])
    values = [ratings.of(entry).value for entry in range(5)]
    assert values == sorted(set(values), reverse=True)
    assert [ratings.differ(entry, entry + 1) for entry in range(4)] == [clear] * 4


@pytest.mark.parametrize(
    ("games", "withdrawn_after"),
    [
        ("c" * 20, 3),
        ("c." * 20, 5),
        ("." * 200 + "c" * 20, 210),
        ((("." * 19) + "h") * 20, 200),
        ((("." * 9) + "c") * 60, None),
    ],
    ids=["always", "half", "late", "hangs now and then", "crashes now and then"],
)
def test_when_an_entry_is_withdrawn(games, withdrawn_after):
    failures = Failures()
    for game in games:
        failures.count({".": None, "c": "crash", "h": "hang"}[game])
        if failures.reason_to_give_up():
            break
    assert (failures.reason_to_give_up() and failures.games) == withdrawn_after
