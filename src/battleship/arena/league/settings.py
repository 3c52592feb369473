"""What a league is played under. It is stored, so that a later run needs no options."""

import hashlib
import json
import secrets
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from operator import attrgetter
from typing import Any

from battleship.arena.contests.scoring import USUAL_FLEETS, End, Scale, usual_budget
from battleship.arena.league.entries import Entry
from battleship.arena.play.records import with_clock
from battleship.core.rules import CLASSIC, Rules, restore_rules
from battleship.protocol.raw import USUAL_CLOCK

USUAL_GAMES, USUAL_MEGABYTES = 20, 1024


@dataclass(frozen=True, slots=True)
class Settings:
    games: int = USUAL_GAMES
    """For each pair."""
    seed: int = field(default_factory=lambda: secrets.randbits(128))
    """The levels' fleets can be worked out from it, so no report has it."""
    salt: str = ""
    """Added to the seed once that alone would give fleets that may be known."""
    rules: Rules = field(default_factory=lambda: with_clock(CLASSIC, USUAL_CLOCK))
    clock: float | None = None
    budget: float | None = None
    fleets: int = USUAL_FLEETS
    """Secret ones, for each entry's mark."""
    fleets_salt: str = ""
    """Unlike `salt`, it never changes: everybody is marked on the same fleets."""
    zero: End = Scale().zero
    full: End = Scale().full
    requirements: tuple[str, ...] = ()
    sheet: str = ""
    """The text of the grade sheet."""
    assignment: str = ""
    names: bool = False
    """Whether a student's page names their opponents."""
    levels: tuple[str, ...] = ()
    memory: int = USUAL_MEGABYTES
    wrap: tuple[str, ...] = ()
    trust: bool = False
    """Whether this run is unconfined. It is given afresh for every run."""

    @property
    def seconds(self) -> float:
        """For a shot. There is always a clock, or one entry could hold up the league for ever."""
        return self.clock or self.rules.clock or USUAL_CLOCK

    @property
    def seconds_a_game(self) -> float:
        return self.budget or usual_budget(self.seconds)

    @property
    def scale(self) -> Scale:
        return Scale(self.zero, self.full)

    @property
    def seed_of_the_fleets(self) -> int:
        return _hashed("fleets", self.seed, self.fleets_salt)

    def updated(self, given: Mapping[str, Any]) -> "Settings":
        return replace(self, **{key: value for key, value in given.items() if value is not None})

    def salted(self) -> "Settings":
        return replace(self, salt=secrets.token_hex(16))

    def seed_for(self, one: Entry, other: Entry) -> int:
        """Of a pair's games. A resubmission meets new fleets: its author has seen the old ones."""
        return _hashed(self.seed, self.salt, one.key, one.version, other.key, other.version)

    def disguise(self, viewer: Entry, other: Entry) -> int:
        """Orders a student's classmates in a way that says nothing about them."""
        return _hashed("disguise", self.seed, self.fleets_salt, viewer.key, other.key)

    def goes_first(self, one: Entry, other: Entry, number: int) -> bool:
        """Whether `one` does. No salt changes this, so a pair always goes on taking turns."""
        return (zlib.crc32(f"{self.seed}/{one.key}/{other.key}".encode()) + number) % 2 == 0

    def conflict_with(self, other: "Settings") -> str | None:
        """The option, with our value, that keeps games under the two from being added up."""
        if with_clock(self.rules, None) != with_clock(other.rules, None):
            return f'--rules "{with_clock(self.rules, None).brief.removesuffix(" clock=off")}"'
        if self.seconds != other.seconds:
            return f"--clock {self.seconds:g}"
        return f"--seed {self.seed}" if self.seed != other.seed else None

    def may_cure(self, earlier: "Settings") -> bool:
        """Whether an entry that failed under those might play under these."""
        terms = attrgetter("memory", "wrap", "seconds_a_game", "requirements")
        changed = terms(self) != terms(earlier)
        return changed or (self.trust and not earlier.trust)

    def to_json(self) -> str:
        return json.dumps(asdict(self) | {"rules": self.rules.words})

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        values = json.loads(text)
        values |= {key: tuple(value) for key, value in values.items() if isinstance(value, list)}
        return cls(**values | {"rules": restore_rules(values["rules"])})


def _hashed(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest())
