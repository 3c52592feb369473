"""What a worker is asked to play, and what it reports back."""

import math
from dataclasses import dataclass, field
from typing import Literal

from battleship.ai import LEVELS, Past
from battleship.arena.bots.faults import Fault
from battleship.arena.bots.specs import Bot, BuiltIn, Command, Dummy, Limits, Manual, Waits
from battleship.core.finished import Conduct
from battleship.core.rules import Rules, restore_rules
from battleship.store.records import Ending


@dataclass(frozen=True, slots=True)
class Setup:
    """What holds for every game that a worker plays."""

    rules: Rules
    clock: float | None = None
    """Seconds a shot, in place of those in the rules."""
    limits: Limits = field(default_factory=Limits)
    waits: Waits = field(default_factory=Waits)
    manual: tuple[Manual, ...] = ()
    """Their ports are open from the start."""
    keep_idle_bots: bool = True
    """Whether a bot's process lives on while others play."""

    def clock_of(self, bot: Bot | Dummy) -> float | None:
        """A bot started by hand may be stopped in a debugger, so it has a clock only on request."""
        if isinstance(bot, Command):
            return self.clock or self.rules.clock
        return self.clock if isinstance(bot, Manual) else None

    def rules_as_played(self) -> Rules:
        """With the real clock, rounded up to whole seconds."""
        return with_clock(self.rules, math.ceil(self.clock)) if self.clock else self.rules


def with_clock(rules: Rules, seconds: int | None) -> Rules:
    return restore_rules(f"{rules} clock={seconds or 'off'}")


@dataclass(frozen=True)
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
    past: Past = field(default_factory=dict)
    """What each seat's bot did earlier in this match, if either of them learns."""

    @property
    def has_learner(self) -> bool:
        """A dummy has no habits to learn."""
        return any(map(learns, self.bots)) and not any(isinstance(bot, Dummy) for bot in self.bots)


def learns(bot: Bot | Dummy | None) -> bool:
    return isinstance(bot, BuiltIn) and LEVELS[bot.level].learns


@dataclass(slots=True)
class Timing:
    """Time taken over shots, in seconds."""

    shots: int = 0
    total: float = 0
    longest: float = 0

    def count(self, seconds: float) -> None:
        self.shots += 1
        self.total += seconds
        if seconds > self.longest:
            self.longest = seconds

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
    answered: bool = True
    """False if it forfeited without having sent any answer at all."""
    output: str = ""
    """Its debug output, as far as `Limits.output` goes."""
    fleet: str = ""
    """As a board string, if it placed one."""
    shots: list[int] = field(default_factory=list)
    """The indexes that it fired at."""
    conduct: Conduct | None = None
    """For the rest of its match, if either bot learns."""

    @property
    def forfeit(self) -> Fault | None:
        return next((fault for fault in self.faults if fault.forfeit), None)


@dataclass(slots=True)
class GameResult:
    number: int
    seats: list[SeatResult]
    ending: Ending | None
    """The game as the store files it, if it is to be saved."""
