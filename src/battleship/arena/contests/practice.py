"""The practice range: how many shots one bot needs, beside the built-in levels."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields

from battleship.ai import LEVELS
from battleship.arena.bots.specs import Bot, BuiltIn
from battleship.arena.contests import stats
from battleship.arena.contests.contest import ArenaContest, Json
from battleship.arena.contests.scoring import Mark, Scale, Shots, shots_taken, target
from battleship.arena.play.records import GameResult, Pairing, SeatResult
from battleship.core.rules import CLASSIC, Rules

LEVELS_FLEETS = 200
"""The levels shoot at no more fleets than this, so that a long run's time goes to the bot."""


class Practice(ArenaContest):
    levels_fleets: float = LEVELS_FLEETS

    def __init__(
        self, bot: Bot, games: int, rules: Rules = CLASSIC, levels: Iterable[str] | None = None
    ) -> None:
        """By default, the `levels` are all those that do not learn."""
        self._bot, self._games, self._rules = bot, games, rules
        if levels is None:
            levels = (name for name, level in LEVELS.items() if not level.learns)
        self._levels = [BuiltIn(name, name) for name in levels if name != bot.name]
        super().__init__([bot, *self._levels])
        self.size = games + int(min(games, self.levels_fleets)) * len(self._levels)
        self._shots = {name: Shots() for name in self.tallies}

    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]:
        for number in range(1, self._games + 1):
            fleet = target(self._rules, seed, number)
            yield Pairing(number, seed, (self._bot, fleet), keep)
            if number <= self.levels_fleets:
                yield from (Pairing(number, seed, (level, fleet)) for level in self._levels)

    def count(self, game: GameResult) -> None:
        super().count(game)
        shooter = game.seats[0]
        self._shots[shooter.name].append(shots_taken(shooter, self._rules))

    def summary(self) -> Json:
        own = self._shots[self._bot.name]
        levels = [
            self._row(level) | {"noise": not stats.means_differ(own, self._shots[level.name])}
            for level in self._levels
        ]
        return {"mode": "practice", "bots": [self._row(self._bot)], "levels": levels}

    def _row(self, bot: Bot) -> Json:
        return self.tallies[bot.name].summary() | self._shots[bot.name].summary()


class Scoring(Practice):
    """The practice range as a league marks it."""

    levels_fleets = float("inf")

    def __init__(self, bot: Bot, games: int, rules: Rules, scale: Scale) -> None:
        super().__init__(bot, games, rules, scale.levels_to_measure(rules))
        self._scale = scale
        self._stopped: str | None = None

    def reason_to_give_up(self, name: str) -> str | None:
        return self.failures[name].reason_to_stop_scoring()

    def give_up(self, seat: SeatResult, game: GameResult, reason: str) -> None:
        self._stopped = self._stopped or reason or None

    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]:
        pairings = super().pairings(seed, keep=keep)
        return (each for each in pairings if not (self._stopped and each.bots[0] is self._bot))

    def summary(self) -> Json:
        shots = self._shots[self._bot.name]
        if self._stopped:
            shots = shots.with_the_rest_forfeited(self._games, self._rules)
        mark = self._scale.mark(shots, self._games, self._rules, self._shots)
        figures = asdict(mark) if mark else dict.fromkeys(each.name for each in fields(Mark))
        tally = self.tallies[self._bot.name]
        facts = {"fleets": self._games, "forfeits": tally.forfeits, "stopped": self._stopped}
        return {"name": self._bot.name, **figures, **facts}
