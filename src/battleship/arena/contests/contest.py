"""Which games are to be played, and what their results come to. `Runner` plays them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from battleship.arena.bots.specs import Bot
from battleship.arena.contests.failures import Failures
from battleship.arena.play.records import GameResult, Pairing, SeatResult, Timing
from battleship.core.errors import BattleshipError

Json = dict[str, Any]


@dataclass(slots=True)
class Tally:
    bot: Bot
    games: int = 0
    wins: int = 0
    forfeits: int = 0
    timing: Timing = field(default_factory=Timing)

    def summary(self) -> Json:
        timing = self.timing
        return {
            "name": self.bot.name,
            "bot": str(self.bot),
            "games": self.games,
            "wins": self.wins,
            "forfeits": self.forfeits,
            "ms_per_move": timing.total / timing.shots * 1000 if timing.shots else None,
            "longest_move_ms": timing.longest * 1000 if timing.shots else None,
        }


def pairs_of(bots: Sequence[Bot], *, gauntlet: bool) -> list[tuple[Bot, Bot]]:
    """In a `gauntlet`, only those that have the first bot."""
    return [pair for pair in combinations(bots, 2) if pair[0] is bots[0] or not gauntlet]


class NeverAnswered(BattleshipError):
    """A bot has not played at all, so the results say nothing about its strength."""

    def __init__(self, game: GameResult, name: str) -> None:
        super().__init__(f"{name} never answered, so the run was stopped.")
        self.game, self.name = game, name


class Contest(ABC):
    size: int
    """How many games there are to play."""
    in_order = True
    """Whether they are counted in the order of their batches, which then have one game each.

    That makes a result the same for any number of jobs, and keeps a sequential test from seeing
    the quick games first.
    """
    must_save = False
    """Whether each game is saved before the next, and the run stops if it cannot be."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        self.tallies = {bot.name: Tally(bot) for bot in bots}
        self.failures = defaultdict[str, Failures](Failures)
        self.codes: dict[int, str] = {}
        """Of the games that are saved, by their number."""

    @abstractmethod
    def batches(self) -> Iterator[Iterable[Pairing]]:
        """One worker plays all the games of a batch, and takes each only when it is ready to."""

    def saved(self, game: GameResult, code: str) -> None:
        self.codes[game.number] = code

    def reason_to_give_up(self, name: str) -> str | None:
        return self.failures[name].reason_to_give_up()

    def give_up(self, seat: SeatResult, game: GameResult, reason: str) -> None:
        """That bot keeps failing. Its author still wants the figures, unless there can be none."""
        if not self.failures[seat.name].answered:
            raise NeverAnswered(game, seat.name)

    def games_left(self) -> int:
        return self.size - sum(each.games for each in self.failures.values()) // 2

    def count(self, game: GameResult) -> None:
        for result in game.seats:
            if tally := self.tallies.get(result.name):
                tally.games += 1
                tally.wins += result.won
                tally.forfeits += result.forfeit is not None
                tally.timing.add(result.timing)

    def is_settled(self) -> bool:
        """Whether the pairings that are left need not be played."""
        return False


class ArenaContest(Contest):
    """Its games follow from a seed, and its results are printed."""

    seed, keep = 0, False

    def batches(self) -> Iterator[Iterable[Pairing]]:
        return ([pairing] for pairing in self.pairings(self.seed, keep=self.keep))

    @abstractmethod
    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]: ...

    def describe(self, game: GameResult) -> Json | None:
        """As `--jsonl` writes it. None for a game that is played only for comparison."""
        return {
            "game": game.number,
            "winner": next((seat.name for seat in game.seats if seat.won), None),
            "players": [
                {
                    "name": seat.name,
                    "forfeit": seat.forfeit and seat.forfeit.kind,
                    "seconds": seat.timing.total,
                    "fleet": seat.fleet or None,
                    "shots": seat.shots,
                }
                for seat in game.seats
            ],
        }

    @abstractmethod
    def summary(self) -> Json:
        """The results so far, as `--json` prints them."""
