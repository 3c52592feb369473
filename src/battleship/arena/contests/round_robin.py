"""Every bot against every other, or the first against the rest: a game of each pair a round."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import product

from battleship.arena.bots.specs import Bot
from battleship.arena.contests import stats
from battleship.arena.contests.contest import ArenaContest, Json, pairs_of
from battleship.arena.play.records import GameResult, Pairing


class RoundRobin(ArenaContest):
    def __init__(
        self,
        bots: Sequence[Bot],
        games: int,
        *,
        sequential: bool = False,
        gauntlet: bool = False,
        sprt: stats.Sprt | None = None,
    ) -> None:
        """`games` is for each pair. An `sprt` is of the first bot's lead over the second."""
        super().__init__(bots)
        self._pairs = pairs_of(bots, gauntlet=gauntlet)
        # Whatever stops the run, its intervals must be those that allow for stopping.
        self._sequential = sequential or sprt is not None
        self._gauntlet, self._sprt = gauntlet, sprt
        self.size = games * len(self._pairs)
        self._played = 0
        self._beaten: Counter[tuple[str, str]] = Counter()
        """How often the first has beaten the second."""

    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]:
        for index in range(self.size):
            round_, pair = divmod(index, len(self._pairs))
            one, other = self._pairs[pair]
            yield Pairing(index + 1, seed, (other, one) if round_ % 2 else (one, other), keep)

    def count(self, game: GameResult) -> None:
        super().count(game)
        self._played += 1
        for one, other in product(game.seats, repeat=2):
            self._beaten[one.name, other.name] += one.won and not other.won

    def is_settled(self) -> bool:
        # Judged only when every bot has gone first as often as second.
        if not self._sequential or self._played % (2 * len(self._pairs)):
            return False
        if self._sprt:
            return self._sprt.verdict(*self._score()) is not None
        if self._gauntlet:
            return not any(self._is_noise(one.name, other.name) for one, other in self._pairs)
        return self._strongest() is not None

    def summary(self) -> Json:
        return {
            "mode": "round robin",
            "sequential": self._sequential,
            "bots": [
                tally.summary() | self._rate(tally.wins, tally.games - tally.wins)
                for tally in self.tallies.values()
            ],
            "pairs": [self._pair(one.name, other.name) for one, other in self._pairs],
            "strongest": self._strongest(),
            "gauntlet": self._gauntlet,
            "sprt": self._sprt and self._test(self._sprt),
        }

    def _score(self) -> tuple[int, int]:
        one, other = self.tallies
        return self._beaten[one, other], self._beaten[other, one]

    def _test(self, sprt: stats.Sprt) -> Json:
        verdict = sprt.verdict(*self._score()) if self.is_settled() else None
        so_far = {"llr": sprt.llr(*self._score()), "bounds": sprt.bounds}
        return asdict(sprt) | so_far | {"verdict": verdict}

    def _is_noise(self, one: str, other: str) -> bool:
        return not (self._beats(one, other) or self._beats(other, one))

    def _strongest(self) -> str | None:
        """The bot that beats each of the others by more than noise."""
        for name in self.tallies:
            if all(self._beats(name, other) for other in self.tallies if other != name):
                return name
        return None

    def _beats(self, one: str, other: str) -> bool:
        wins, losses = self._beaten[one, other], self._beaten[other, one]
        if self._sequential:
            return stats.is_surely_stronger(wins, losses)
        return stats.exact_interval(wins, losses).low > 0.5

    def _rate(self, wins: int, losses: int) -> Json:
        interval = stats.anytime_interval if self._sequential else stats.exact_interval
        return {
            "win_rate": wins / (wins + losses) if wins + losses else None,
            "win_rate_interval": interval(wins, losses),
        }

    def _pair(self, one: str, other: str) -> Json:
        wins, losses = self._beaten[one, other], self._beaten[other, one]
        rate = self._rate(wins, losses)
        return {
            "bots": [one, other],
            "wins": [wins, losses],
            **rate,
            "elo": stats.elo(rate["win_rate"] or 0),
            "elo_interval": [stats.elo(bound) for bound in rate["win_rate_interval"]],
            "noise": self._is_noise(one, other),
        }
