"""What a cheat gains from names that lose on purpose, beside an honest player as good as `hard`."""

from random import Random
from statistics import median

from battleship.ai import LEVELS
from battleship.store.ratings import PROVISIONAL_GAMES, Skill, after_game

HARD = Skill.of_level(LEVELS["hard"].skill)


def honest(games, rng):
    """They win half of their games against `hard`."""
    skill = Skill()
    for _ in range(games):
        skill = after_game(skill, HARD)[0] if rng.random() < 0.5 else after_game(HARD, skill)[1]
    return skill


def typical_honest_rating(games):
    rng = Random(1)
    return median(honest(games, rng).rating for _ in range(51))


def farmed(names, wins_each, new_loser=Skill):
    skill = Skill()
    for _ in range(names):
        loser = new_loser()
        for _ in range(wins_each):
            skill, loser = after_game(skill, loser)
    return skill


def ring(names):
    """Each loser has first been raised by throw-away names of its own."""
    raised = farmed(PROVISIONAL_GAMES, 1)
    return farmed(names, 1, lambda: raised)


def main():
    for games in (10, 30, 100):
        print(f"as good as hard, {games} games: {typical_honest_rating(games):.1f}")
    for names, wins_each in ((12, 1), (12, 10), (1000, 1), (1, 1000)):
        print(f"{wins_each} wins over each of {names} names: {farmed(names, wins_each).rating:.1f}")
    for names in (12, 1000):
        print(f"a win over each of {names} names that were raised first: {ring(names).rating:.1f}")
