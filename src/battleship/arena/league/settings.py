"""What a league is played under. It is stored, so that a later run needs no options."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from battleship.arena.play.records import with_clock
from battleship.core.rules import CLASSIC, Rules, restore_rules
from battleship.protocol.raw import USUAL_CLOCK

USUAL_GAMES, USUAL_MEGABYTES = 20, 1024


@dataclass(frozen=True, slots=True)
class Settings:
    games: int = USUAL_GAMES
    """For each pair."""
    seed: int = field(default_factory=lambda: secrets.randbelow(1_000_000))
    rules: Rules = field(default_factory=lambda: with_clock(CLASSIC, USUAL_CLOCK))
    clock: float | None = None
    levels: tuple[str, ...] = ()
    memory: int = USUAL_MEGABYTES
    wrap: tuple[str, ...] = ()

    @property
    def seconds(self) -> float:
        """For a shot. There is always a clock, or one entry could hold up the league for ever."""
        return self.clock or self.rules.clock or USUAL_CLOCK

    def updated(self, given: Mapping[str, Any]) -> "Settings":
        return replace(self, **{key: value for key, value in given.items() if value is not None})

    def conflict_with(self, other: "Settings") -> str | None:
        """The option, with our value, that keeps games under the two from being added up."""
        if with_clock(self.rules, None) != with_clock(other.rules, None):
            return f'--rules "{with_clock(self.rules, None).brief.removesuffix(" clock=off")}"'
        if self.seconds != other.seconds:
            return f"--clock {self.seconds:g}"
        return f"--seed {self.seed}" if self.seed != other.seed else None

    def has_limits_of(self, other: "Settings") -> bool:
        return (self.memory, self.wrap) == (other.memory, other.wrap)

    def to_json(self) -> str:
        return json.dumps(asdict(self) | {"rules": self.rules.words})

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        values = json.loads(text)
        values |= {key: tuple(values[key]) for key in ("levels", "wrap")}
        return cls(**values | {"rules": restore_rules(values["rules"])})
