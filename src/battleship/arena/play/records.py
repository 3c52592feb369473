"""What a worker is asked to play, and what it reports back."""

from dataclasses import dataclass, field
from typing import Literal

from battleship.arena.bots.faults import Fault
from battleship.arena.bots.specs import Bot, Dummy
from battleship.store.records import Ending


@dataclass(frozen=True, slots=True)
class Pairing:
    """One game to be played."""

    number: int
    seed: int
    bots: tuple[Bot | Dummy, Bot | Dummy]
    """The first of them fires first."""
    keep: bool = False
    """Whether to save the game even if nothing goes wrong in it."""
    repeat: Literal["board", "shot"] | None = None
    """Ask for this a second time, as if a good reply had been refused."""
    check_exit: bool = False
    """Whether what a bot does after `GameOver` can be a fault."""


@dataclass(slots=True)
class Timing:
    """Time taken over shots, in seconds."""

    shots: int = 0
    total: float = 0
    longest: float = 0

    def add(self, other: "Timing") -> None:
        self.shots += other.shots
        self.total += other.total
        self.longest = max(self.longest, other.longest)


@dataclass(slots=True)
class SeatResult:
    """How one bot did in one game."""

    name: str
    won: bool = False
    timing: Timing = field(default_factory=Timing)
    faults: list[Fault] = field(default_factory=list)


@dataclass(slots=True)
class GameResult:
    number: int
    seats: list[SeatResult]
    ending: Ending | None
    """The game as the store files it, if it is to be saved."""
