"""What the practice range and the round robin have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from battleship.arena.bots.specs import Bot
from battleship.arena.play.records import GameResult, Pairing, Timing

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


class Contest(ABC):
    size: int
    """How many pairings there are."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        self.tallies = {bot.name: Tally(bot) for bot in bots}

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

    @abstractmethod
    def pairings(self, seed: int, *, keep: bool) -> Iterator[Pairing]: ...

    @abstractmethod
    def summary(self) -> Json:
        """The results so far, as `--json` prints them."""
