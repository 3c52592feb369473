"""What the practice range and the round robin have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from battleship.arena.bots import Bot
from battleship.arena.records import Fixture, Pace, Record

Json = dict[str, Any]


@dataclass(slots=True)
class Tally:
    bot: Bot
    games: int = 0
    wins: int = 0
    forfeits: int = 0
    pace: Pace = field(default_factory=Pace)

    def summary(self) -> Json:
        pace = self.pace
        return {
            "name": self.bot.name,
            "bot": str(self.bot),
            "games": self.games,
            "wins": self.wins,
            "forfeits": self.forfeits,
            "ms_per_move": pace.total / pace.shots * 1000 if pace.shots else None,
            "longest_move_ms": pace.longest * 1000 if pace.shots else None,
        }


class Contest(ABC):
    size: int
    """How many fixtures there are."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        self.tallies = {bot.name: Tally(bot) for bot in bots}

    def count(self, record: Record) -> None:
        for showing in record.showings:
            if tally := self.tallies.get(showing.name):
                tally.games += 1
                tally.wins += showing.won
                tally.forfeits += any(fault.forfeit for fault in showing.faults)
                tally.pace.add(showing.pace)

    def is_settled(self) -> bool:
        """Whether the fixtures that are left need not be played."""
        return False

    @abstractmethod
    def fixtures(self, seed: int, *, keep: bool) -> Iterator[Fixture]: ...

    @abstractmethod
    def summary(self) -> Json:
        """The results so far, as `--json` prints them."""
