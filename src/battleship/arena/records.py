"""What a worker is asked to play, and what it reports back."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from battleship.arena.bots import Bot, Dummy
from battleship.core.events import Reason
from battleship.store.records import Ending


@dataclass(frozen=True, slots=True)
class Fixture:
    number: int
    seed: int
    bots: tuple[Bot | Dummy, Bot | Dummy]
    """The first of them fires first."""
    keep: bool = False
    """Whether to save the game even if nothing goes wrong in it."""
    repeat: Literal["board", "shot"] | None = None
    """Ask for this a second time, as if a good reply had been refused."""
    see_off: bool = False
    """Whether what a bot does after `GameOver` can be a fault."""


class Kind(StrEnum):
    CRASH = "crash"
    HANG = "hang"
    TIMEOUT = "timeout"
    LEFT = "left"
    REFUSALS = "refusals"
    REFUSED = "refused"
    UNASKED = "unasked"


@dataclass(slots=True)
class Fault:
    kind: Kind
    what: str
    """What the bot did, as the rest of a sentence that begins with its name."""
    forfeit: bool = False
    sent: str | None = None
    answered: str | None = None
    refusal: str | None = None
    stderr: str = ""


class Forfeit(Exception):
    """The seat is lost, with this fault or by choice."""

    def __init__(self, reason: Reason, fault: Fault | None = None) -> None:
        self.reason, self.fault = reason, fault
        if fault:
            fault.forfeit = True


@dataclass(slots=True)
class Pace:
    """Time taken over shots, in seconds."""

    shots: int = 0
    total: float = 0
    longest: float = 0

    def add(self, other: "Pace") -> None:
        self.shots += other.shots
        self.total += other.total
        self.longest = max(self.longest, other.longest)


@dataclass(slots=True)
class Showing:
    """How one bot did in one game."""

    name: str
    won: bool = False
    pace: Pace = field(default_factory=Pace)
    faults: list[Fault] = field(default_factory=list)


@dataclass(slots=True)
class Record:
    number: int
    showings: list[Showing]
    ending: Ending | None
    """The game as the store files it, if it is to be saved."""
