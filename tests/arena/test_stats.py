import math
import statistics
from functools import cache
from random import Random

import pytest

from battleship.arena.contests import stats
from tests.arena.simulation import covers, simulate


@pytest.fixture(autouse=True)
def remembered(monkeypatch):
    """Simulated matches reach the same scores again and again."""
    for name in ("exact_interval", "anytime_interval", "is_surely_stronger"):
        monkeypatch.setattr(stats, name, cache(getattr(stats, name)))


@pytest.mark.parametrize("games", [1, 4, 10, 57])
def test_at_an_exact_bound_the_result_has_a_chance_of_one_in_forty(games):
    def chance(rate, wins):
        return sum(math.comb(games, k) * rate**k * (1 - rate) ** (games - k) for k in wins)

    for wins in range(games + 1):
        low, high = stats.exact_interval(wins, games - wins)
        assert chance(low, range(wins, games + 1)) == pytest.approx(0.025 if wins else 1)
        assert chance(high, range(wins + 1)) == pytest.approx(0.025 if wins < games else 1)


def test_intervals_at_the_extremes():
    assert stats.exact_interval(0, 0) == stats.anytime_interval(0, 0) == (0, 1)
    assert stats.exact_interval(500_000, 500_000) == pytest.approx((0.49902, 0.50098), abs=1e-5)


def test_the_sequential_verdict_agrees_with_its_interval():
    for wins in range(60):
        for losses in range(0, 40, 3):
            above_half = stats.anytime_interval(wins, losses).low > 0.5
            assert stats.is_surely_stronger(wins, losses) == above_half


def test_elo():
    assert stats.elo(10 / 11) == pytest.approx(400)
    assert [stats.elo(rate) for rate in (0, 0.5, 1)] == [None, 0, None]


@pytest.mark.parametrize("elo", [0, 100, -300])
def test_elo_is_recovered_and_its_interval_covers_it(elo):
    rng = Random(elo)
    matches = [simulate([elo, 0], 100, rng) for _ in range(300)]
    assert statistics.median(m["pairs"][0]["elo"] for m in matches) == pytest.approx(elo, abs=15)
    assert 0.93 <= statistics.mean(covers(match, elo) for match in matches) < 1


def test_the_sequential_test_seldom_parts_equals():
    rng = Random(1)
    matches = [simulate([0, 0], 600, rng, sequential=True) for _ in range(300)]
    assert 0 < statistics.mean(match["strongest"] is not None for match in matches) <= stats.RISK


def test_the_sequential_test_finds_the_strongest_and_stops():
    rng = Random(2)
    matches = [simulate([0, 100, 0], 5000, rng, sequential=True) for _ in range(50)]
    assert {match["strongest"] for match in matches} == {"1"}
    assert statistics.median(sum(match["pairs"][0]["wins"]) for match in matches) < 300


@pytest.mark.parametrize("games", [5, 100])
def test_equal_shooters_are_seldom_told_apart_and_unequal_ones_are(games):
    rng = Random(games)

    def told_apart(gap):
        samples = ([round(rng.gauss(mean, 9)) for _ in range(games)] for mean in (50, 50 + gap))
        return stats.means_differ(*samples)

    assert 0 < statistics.mean(told_apart(0) for _ in range(1000)) < 0.06
    assert statistics.mean(told_apart(60 / games**0.5) for _ in range(200)) > 0.9
