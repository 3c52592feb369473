"""The practice range: how many shots bots need to sink the same fleets."""

import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from functools import partial

from battleship.ai import LEVELS
from battleship.arena.bots.specs import Bot, BuiltIn, Dummy
from battleship.arena.contests import stats
from battleship.arena.contests.contest import ArenaContest, Json, Tally, pairs_of
from battleship.arena.contests.scoring import Mark, Scale, Shots, shots_taken, target
from battleship.arena.play.records import GameResult, Pairing, SeatResult, Timing
from battleship.core.rules import CLASSIC, Rules

LEVELS_FLEETS = 200
"""The levels shoot at no more fleets than this, so that a long run's time goes to the bot."""
_LEVELS_SEED = 0

Targets = Callable[[int, int], Dummy]
"""From the seed, and the number of the fleet."""
Known = dict[str, dict[int, Timing]]
"""By level and fleet, the shots that it took and their time."""


class Range(ArenaContest):
    def __init__(
        self,
        bots: Sequence[Bot],
        fleets: int,
        rules: Rules = CLASSIC,
        targets: Targets | None = None,
        *,
        gauntlet: bool = False,
    ) -> None:
        """By default, the `targets` are random fleets."""
        super().__init__(bots)
        self._bots, self._fleets, self._rules = bots, fleets, rules
        self._targets = targets or partial(target, rules)
        self._pairs = pairs_of(bots, gauntlet=gauntlet)
        self.size = fleets * len(bots)
        self._taken: dict[str, dict[int, int]] = {bot.name: {} for bot in bots}
        """By shooter and fleet. A run that is stopped may leave gaps."""

    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]:
        for fleet in range(self._fleets):
            dummy = self._targets(seed, fleet + 1)
            for number, bot in enumerate(self._bots, fleet * len(self._bots) + 1):
                yield Pairing(number, seed, (bot, dummy), keep)

    def count(self, game: GameResult) -> None:
        super().count(game)
        shooter = game.seats[0]
        self._taken[shooter.name][self._fleet_of(game)] = shots_taken(shooter, self._rules)

    def describe(self, game: GameResult) -> Json | None:
        counted = shots_taken(game.seats[0], self._rules)
        facts = {"fleet_number": self._fleet_of(game), "shots_taken": counted}
        return (super().describe(game) or {}) | facts

    def summary(self) -> Json:
        return {
            "mode": "practice",
            "bots": [self.tallies[b.name].summary() | self._shots(b).summary() for b in self._bots],
            "pairs": [self._pair(one.name, other.name) for one, other in self._pairs],
            "levels": [],
        }

    def _fleet_of(self, game: GameResult) -> int:
        return (game.number - 1) // len(self._bots) + 1

    def _shots(self, bot: Bot) -> Shots:
        return Shots(self._taken[bot.name].values())

    def _pair(self, one: str, other: str) -> Json:
        ones, others = self._taken[one], self._taken[other]
        more = [shots - others[fleet] for fleet, shots in ones.items() if fleet in others]
        interval = stats.mean_interval(more)
        return {
            "bots": [one, other],
            "fleets": len(more),
            "difference": statistics.fmean(more) if more else None,
            "standard_error": stats.standard_error(more),
            "difference_interval": interval,
            "noise": interval is None or interval.low <= 0 <= interval.high,
        }


class _BesideLevels(Range):
    """One bot. The levels' games are not its own: they are neither saved nor listed."""

    def __init__(self, bot: Bot, fleets: int, rules: Rules, levels: Iterable[str]) -> None:
        super().__init__([bot], fleets, rules)
        self._bot = bot
        self._levels = [BuiltIn(name, name) for name in levels if name != bot.name]
        self._taken |= {level.name: {} for level in self._levels}

    def describe(self, game: GameResult) -> Json | None:
        return super().describe(game) if game.seats[0].name == self._bot.name else None


class Practice(_BesideLevels):
    """The levels shoot at fleets of their own, the same in every run, and only once at each."""

    def __init__(
        self, bot: Bot, fleets: int, rules: Rules = CLASSIC, known: Known | None = None
    ) -> None:
        """What the levels do in this run is added to what is `known`."""
        super().__init__(bot, fleets, rules, (n for n, each in LEVELS.items() if not each.learns))
        self._known = {} if known is None else known
        self._theirs = range(1, min(fleets, LEVELS_FLEETS) + 1)
        self.size += sum(len(self._to_play(number)) for number in self._theirs)

    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]:
        for pairing in super().pairings(seed, keep=keep):
            yield pairing
            for level in self._to_play(number := pairing.number):
                dummy = self._targets(_LEVELS_SEED, number)
                yield Pairing(number, _LEVELS_SEED, (level, dummy))

    def count(self, game: GameResult) -> None:
        if (shooter := game.seats[0]).name == self._bot.name:
            super().count(game)
        else:
            self._known.setdefault(shooter.name, {})[game.number] = shooter.timing

    def summary(self) -> Json:
        return super().summary() | {"levels": list(map(self._row, self._levels))}

    def _to_play(self, fleet: int) -> list[BuiltIn]:
        levels = self._levels if fleet in self._theirs else []
        return [level for level in levels if fleet not in self._known.get(level.name, ())]

    def _row(self, level: BuiltIn) -> Json:
        games = [game for n, game in self._known.get(level.name, {}).items() if n in self._theirs]
        tally, shots = Tally(level, len(games), len(games)), Shots(game.shots for game in games)
        for game in games:
            tally.timing.add(game)
        noise = not stats.means_differ(self._shots(self._bot), shots)
        return tally.summary() | shots.summary() | {"noise": noise}


class Scoring(_BesideLevels):
    """The practice range as a league marks it."""

    def __init__(self, bot: Bot, fleets: int, rules: Rules, scale: Scale) -> None:
        super().__init__(bot, fleets, rules, scale.levels_to_measure(rules))
        self.size += fleets * len(self._levels)
        self._scale = scale
        self._stopped: str | None = None

    def reason_to_give_up(self, name: str) -> str | None:
        return self.failures[name].reason_to_stop_scoring()

    def give_up(self, seat: SeatResult, game: GameResult, reason: str) -> None:
        self._stopped = self._stopped or reason or None

    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]:
        for pairing in super().pairings(seed, keep=keep):
            if not self._stopped:
                yield pairing
            for level in self._levels:
                yield Pairing(pairing.number, seed, (level, pairing.bots[1]))

    def summary(self) -> Json:
        shots = self._shots(self._bot)
        everybodys = {name: Shots(taken.values()) for name, taken in self._taken.items()}
        if self._stopped:
            shots = shots.with_the_rest_forfeited(self._fleets, self._rules)
        mark = self._scale.mark(shots, self._fleets, self._rules, everybodys)
        figures = asdict(mark) if mark else dict.fromkeys(each.name for each in fields(Mark))
        tally = self.tallies[self._bot.name]
        facts = {"fleets": self._fleets, "forfeits": tally.forfeits, "stopped": self._stopped}
        return {"name": self._bot.name, **figures, **facts}


class Placements(ArenaContest):
    """A bot's own fleets, from games whose other player gives up once they are placed."""

    def __init__(self, bot: Bot, fleets: int, rules: Rules) -> None:
        super().__init__([bot])
        self._bot, self.size = bot, fleets
        self._quitter = Dummy(target(rules, 0, 0).fleet, resigns_after=0)
        self._fleets: list[str] = []

    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]:
        return (Pairing(n, seed, (self._quitter, self._bot)) for n in range(1, self.size + 1))

    def count(self, game: GameResult) -> None:
        super().count(game)
        self._fleets.append(game.seats[1].fleet)

    def is_settled(self) -> bool:
        return not self._fleets[-1]

    def summary(self) -> Json:
        return {"fleets": self._fleets}
