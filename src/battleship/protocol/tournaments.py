"""The commands and lines of tournaments. In each, `code` is the tournament's."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from battleship.core.rules import Rules
from battleship.protocol.commands import Command, setting
from battleship.protocol.fields import Text, write_field
from battleship.protocol.messages import Answer, Message

__all__ = [
    "Apart",
    "Changed",
    "Finished",
    "Offers",
    "Overview",
    "Pairing",
    "StandIn",
    "Standing",
    "Story",
    "Tournament",
]

FORMATS = ("swiss", "round-robin", "knockout")
NUMBERS, SWITCHES = ("rounds", "games", "pause", "wait", "limit"), ("rated", "private", "third")


@dataclass(slots=True)
class Host(Command):
    """Times are in seconds. None leaves the choice to the server."""

    format: str
    rules: str = ""
    rounds: int | None = None
    games: int | None = None
    pause: int | None = None
    wait: int | None = None
    limit: int | None = None
    rated: bool = False
    private: bool = False
    third: bool = False

    def arguments(self) -> Iterable[object]:
        numbers = (setting(key, getattr(self, key)) for key in NUMBERS)
        return self.format, *numbers, *(key * getattr(self, key) for key in SWITCHES), self.rules


@dataclass(slots=True)
class Amend(Command):
    """What is None or empty stays as it is. `rounds=0` leaves their number to the server."""

    verb = "SET"
    code: str
    format: str | None = None
    rules: str = ""
    rounds: int | None = None
    games: int | None = None
    pause: int | None = None
    wait: int | None = None
    limit: int | None = None
    rated: bool | None = None
    private: bool | None = None
    third: bool | None = None

    def arguments(self) -> Iterable[object]:
        given = ((key, getattr(self, key)) for key in (*NUMBERS, *SWITCHES))
        settings = (f"{key}={write_field(value)}" for key, value in given if value is not None)
        return self.code, self.format, *settings, self.rules


@dataclass(slots=True)
class Separate(Command):
    verb = "APART"
    code: str
    one: str
    other: str
    on: bool = True

    def arguments(self) -> Iterable[object]:
        return self.code, self.one, self.other, "off" * (not self.on)


@dataclass(slots=True)
class ForTournament(Command):
    code: str


class Enter(ForTournament): ...


class Withdraw(ForTournament): ...


class Start(ForTournament): ...


class Hold(ForTournament): ...


class Finish(ForTournament): ...


class Follow(ForTournament): ...


class Standings(ForTournament): ...


class Survey(ForTournament):
    verb = "OVERVIEW"


class Describe(ForTournament):
    verb = "TOURNAMENT"


class Unfollow(Command): ...


@dataclass(slots=True)
class Remove(Command):
    code: str
    player: str


@dataclass(slots=True)
class Correct(Command):
    """Give the player their pairing of that round, or with `void` give it to neither side."""

    verb = "RESULT"
    code: str
    round: int
    player: str
    void: bool = False

    def arguments(self) -> Iterable[object]:
        return self.code, self.round, self.player, "void" if self.void else "wins"


@dataclass(slots=True)
class Pairings(Command):
    code: str
    round: int | None = None

    def arguments(self) -> Iterable[object]:
        return self.code, setting("round", self.round)


@dataclass(slots=True)
class Export(Command):
    code: str
    pairings: bool = False

    def arguments(self) -> Iterable[object]:
        return self.code, "pairings" * self.pairings


@dataclass(slots=True)
class ListTournaments(Command):
    verb = "TOURNAMENTS"
    before: str | None = None

    def arguments(self) -> Iterable[object]:
        return [setting("before", self.before)]


@dataclass
class Tournament(Answer, kind="TOURNAMENT"):
    code: str
    format: str
    state: str
    """`open`, `playing`, `pause`, `finished` or `cancelled`."""
    host: str
    round: int
    rounds: int
    entrants: int
    seconds: int | None
    """Until the next round."""
    held: bool
    winner: str | None
    you: tuple[str, ...]
    """Any of `host` and `entered`."""
    games: int
    pause: int
    wait: int
    limit: int
    rated: bool
    private: bool
    created: datetime
    rules: Rules
    third: bool = False


@dataclass
class Standing(Answer, kind="STANDING"):
    place: int
    player: str
    points: int
    tie_break: int | float
    played: int
    wins: int
    byes: int
    accuracy: float | None
    """A percentage."""
    state: str
    """`in`, `absent`, `out`, `withdrawn` or `removed`."""
    decided_by: str | None = None
    """`tie-break`, `accuracy` or `seed`, if the next row has the same points."""
    note: Text = ""


@dataclass
class Pairing(Answer, kind="PAIRING"):
    round: int
    number: int
    first: str | None
    second: str | None
    first_wins: int
    second_wins: int
    state: str
    """`later`, `next`, `playing`, `won`, `forfeit`, `corrected`, `bye` or `void`."""
    winner: str | None
    games: tuple[str, ...]
    gone: tuple[str, ...] = ()
    corrections: tuple[str, ...] = ()
    """To whom the host could give it: any of `first`, `second` and `neither`."""
    text: Text = ""


@dataclass
class Story(Answer, kind="STORY"):
    """A sentence. With `seconds`, it is unfinished, and goes on "in 20 s"."""

    topic: str
    seconds: int | None
    text: Text


@dataclass
class Offers(Answer, kind="OFFERS"):
    """What you could do now, and the settings that `SET` could change."""

    verbs: tuple[str, ...]
    settings: tuple[str, ...]


@dataclass
class StandIn(Answer, kind="STANDIN"):
    """Giving `player` their pairing of that round puts them through in place of `gone`."""

    round: int
    player: str
    gone: str


@dataclass
class Apart(Answer, kind="APART"):
    one: str
    other: str


class Overview(NamedTuple):
    """The lines that answer `OVERVIEW`."""

    about: Tournament
    offers: Offers
    story: list[Story]
    standings: list[Standing]
    pairings: list[Pairing]
    stand_ins: list[StandIn]
    apart: list[Apart]


@dataclass
class Entered(Message, kind="ENTERED"):
    code: str


@dataclass
class Withdrawn(Message, kind="WITHDRAWN"):
    code: str


@dataclass
class Following(Answer, kind="FOLLOWING"):
    code: str | None


@dataclass
class Changed(Message, kind="CHANGED"):
    code: str


@dataclass
class Finished(Message, kind="FINISHED"):
    code: str
    winner: str | None


@dataclass
class Row(Answer, kind="ROW"):
    """One line of a CSV file."""

    text: Text
