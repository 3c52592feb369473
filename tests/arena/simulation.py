"""Seeded matches between imaginary bots of known strength, counted by the real `RoundRobin`."""

from battleship.arena.bots.specs import BuiltIn
from battleship.arena.contests.round_robin import RoundRobin
from battleship.arena.play.records import GameResult, SeatResult

FIRST_MOVE = 0.03
"""What firing first adds to a bot's chance."""


def simulate(elos, games, rng, **options):
    """The summary. Bots are named by their place in `elos`."""
    bots = [BuiltIn(str(place), "easy") for place in range(len(elos))]
    contest = RoundRobin(bots, games, **options)
    for pairing in contest.pairings(0, keep=False):
        first, second = (bot.name for bot in pairing.bots)
        lead = elos[int(first)] - elos[int(second)]
        won = rng.random() < 1 / (1 + 10 ** (-lead / 400)) + FIRST_MOVE
        contest.count(
            GameResult(pairing.number, [SeatResult(first, won), SeatResult(second, not won)], None)
        )
        if contest.is_settled():
            break
    return contest.summary()


def covers(summary, elo):
    low, high = summary["pairs"][0]["elo_interval"]
    return (low is None or low <= elo) and (high is None or elo <= high)
