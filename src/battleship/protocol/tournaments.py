"""The commands and lines of tournaments. In each, `code` is the tournament's."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from battleship.core.rules import Rules
from battleship.protocol.commands import Command, setting
from battleship.protocol.fields import Text
from battleship.protocol.messages import Answer, Message

__all__ = ["Changed", "Finished", "Pairing", "Standing", "Tournament"]

FORMATS = ("swiss", "round-robin", "knockout")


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

    def arguments(self) -> Iterable[object]:
        keys = ("rounds", "games", "pause", "wait", "limit")
        numbers = (setting(key, getattr(self, key)) for key in keys)
        return self.format, *numbers, "rated" * self.rated, "private" * self.private, self.rules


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


@dataclass
class Standing(Answer, kind="STANDING"):
    place: int
    player: str
    points: int
    tie_break: int
    played: int
    wins: int
    byes: int
    accuracy: float | None
    """A percentage."""
    state: str
    """`in`, `out`, `withdrawn` or `removed`."""


@dataclass
class Pairing(Answer, kind="PAIRING"):
    round: int
    number: int
    first: str | None
    second: str | None
    first_wins: int
    second_wins: int
    state: str
    """`next`, `playing`, `won`, `forfeit`, `corrected`, `bye` or `void`."""
    winner: str | None
    games: tuple[str, ...]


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
