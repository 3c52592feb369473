import pytest

from battleship.ai import LEVELS
from battleship.store.ratings import Skill, after_game
from tests.benchmarks.computers import AS_HARD, farmed, ring, typical_honest_rating


@pytest.mark.parametrize(("names", "wins_each"), [(12, 1), (12, 10), (1000, 1), (1, 1000)])
def test_wins_over_throw_away_names_never_outrank_a_player_as_good_as_hard(names, wins_each):
    assert farmed(names, wins_each).rating < typical_honest_rating(10)


def test_nor_do_wins_over_names_that_were_raised_in_that_way():
    assert ring(1000).rating < typical_honest_rating(100)


def test_a_strong_player_risks_nothing_against_a_newcomer_who_still_learns():
    strong = Skill(32, 2, games=50)
    newcomer, after = after_game(Skill(), strong)
    assert (after.rating, after.games) == (strong.rating, 51)
    assert newcomer.rating > Skill().rating
    assert after_game(strong, AS_HARD)[0].rating > strong.rating


def test_nor_do_any_number_of_wins_against_a_weak_level():
    skill, weak = Skill(), Skill.of_level(LEVELS["random"].skill)
    for _ in range(5000):
        skill, _ = after_game(skill, weak)
    assert skill.rating < typical_honest_rating(10)
