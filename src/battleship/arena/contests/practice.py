"""The practice range: how many shots one bot needs, beside the built-in levels."""

import statistics
from collections import Counter
from collections.abc import Iterator
from random import Random

from battleship.ai import LEVELS
from battleship.arena.bots.specs import Bot, BuiltIn, Dummy
from battleship.arena.contests import stats
from battleship.arena.contests.contest import ArenaContest, Json
from battleship.arena.play.records import GameResult, Pairing
from battleship.core.board import Board
from battleship.core.rules import CLASSIC, Rules

LEVELS_FLEETS = 200
"""The levels shoot at no more fleets than this, so that a long run's time goes to the bot."""


class Practice(ArenaContest):
    def __init__(self, bot: Bot, games: int, rules: Rules = CLASSIC) -> None:
        self._bot, self._games, self._rules = bot, games, rules
        self._levels = [
            BuiltIn(name, name)
            for name, level in LEVELS.items()
            if name != bot.name and not level.learns
        ]
        super().__init__([bot, *self._levels])
        self.size = games + min(games, LEVELS_FLEETS) * len(self._levels)
        self._shots: dict[str, Counter[int]] = {name: Counter() for name in self.tallies}
        """For each shooter, how many fleets took each number of shots."""

    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]:
        for number in range(1, self._games + 1):
            target = Dummy(Board.random(self._rules, Random(f"{seed} {number}")))
            yield Pairing(number, seed, (self._bot, target), keep)
            if number <= LEVELS_FLEETS:
                yield from (Pairing(number, seed, (level, target)) for level in self._levels)

    def count(self, game: GameResult) -> None:
        super().count(game)
        shooter = game.seats[0]
        if shooter.won:
            self._shots[shooter.name][shooter.timing.shots] += 1

    def summary(self) -> Json:
        own = self._sample(self._bot)
        levels = [
            self._row(level) | {"noise": not stats.means_differ(own, self._sample(level))}
            for level in self._levels
        ]
        return {"mode": "practice", "bots": [self._row(self._bot)], "levels": levels}

    def _sample(self, bot: Bot) -> list[int]:
        return list(self._shots[bot.name].elements())

    def _row(self, bot: Bot) -> Json:
        shots = self._sample(bot)
        return self.tallies[bot.name].summary() | {
            "mean_shots": statistics.fmean(shots) if shots else None,
            "standard_error": stats.standard_error(shots),
            "median_shots": statistics.median(shots) if shots else None,
            "histogram": {str(number): games for number, games in sorted(Counter(shots).items())},
        }
