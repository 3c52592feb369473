"""What goes into a store and comes out of it. To the store, a log is just lines of text."""

from collections.abc import Callable, Sequence, Sized
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, NamedTuple, Protocol

from battleship.core.errors import BattleshipError
from battleship.core.seats import NEVER

Durability = Literal["process", "power"]
Purpose = Literal["read", "change", "fill"]
"""An older SQLite file can be read, through a copy. An empty PostgreSQL database can be filled."""


class Unusable(BattleshipError):
    """This database cannot be opened."""


class InUse(Unusable):
    """Another server has this file."""


class Unavailable(BattleshipError):
    """The database cannot be reached or written just now."""

    code = "unavailable"

    def __init__(self, cause: str = "the server cannot use its database just now") -> None:
        super().__init__(cause)


class Damaged(BattleshipError):
    """One part of the database cannot be read. The rest can still be used."""

    code = "internal"

    def __init__(self, what: str = "that part of the database") -> None:
        super().__init__(f"{what} is damaged: battleship admin check says more")


def cause_of(error: Exception) -> str:
    """What the database itself said, on one line. A time-out has no text."""
    return " ".join(str(error.__cause__ or error).split()) or "it does not answer"


class Sql(Protocol):
    """Runs one statement, with parameters `$1`, `$2`, ..., and returns its rows."""

    async def __call__(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]: ...


Transaction = Callable[[], AbstractAsyncContextManager[Sql]]


class Verdict(Enum):
    STORED = auto()
    CONFLICT = auto()
    """Nothing was written: the log had moved on, or another game has its claim or its player."""
    FAILED = auto()
    """The write broke off, perhaps after its commit: read the log to find out."""


@dataclass(frozen=True, slots=True)
class Listing:
    """A live game as the lobby sees it."""

    public: bool
    started: bool
    names: Sequence[str]
    rules: str
    hosts: Sequence[str] = ()
    """The servers that a seat depends on."""
    rests: bool = False
    """See `store/live.py`."""


class SeatRow(NamedTuple):
    player: str
    game: str
    """Or a tournament, whose end is told in the same way."""
    seq: int
    """How far its log had come, so that an older row never replaces a newer one."""
    made: int
    state: str
    """As in `YOURS`, or else `away`, `closed` or `finished`."""
    who: str | None = None
    reason: str | None = None
    bound: int = 0
    """Whether it is the player's one live game. A unique index holds them to that.

    The turns of such a game are not written here, so its table knows better whose it is.
    """
    since: int = 0
    allowed: int = NEVER
    timed: int = 0
    """Whether `since` and `allowed` are those of a clock."""
    how: str = ""
    origin: str | None = None
    unrated: str | None = None
    names: str = ""
    rules: str = ""


Claim = tuple[str, int]
"""A name and a lane. No two games that have not begun hold the same."""


@dataclass(frozen=True, slots=True)
class Standing:
    """How one seat did."""

    key: str | None
    """The player's key; None for the computer and anonymous bots."""
    won: bool
    shots: int
    hits: int
    anchor: tuple[str, float] | None = None
    """The computer's level and its fixed skill."""


@dataclass(frozen=True, slots=True)
class Ending:
    """Moves a game from the live ones to history."""

    log: str
    names: Sequence[str]
    rules: str
    winner: str | None
    reason: str
    standings: Sequence[Standing] = ()
    rated: bool = False
    """Unless it was over its pair's daily limit when it began."""
    public: bool = False
    """Whether history lists it for those who did not play in it."""


@dataclass(frozen=True, slots=True)
class Deserted:
    """Drops a game that never began."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Moves a game whose log is damaged to history, as aborted, however long that log is."""

    log: str


@dataclass(slots=True, eq=False)
class Append:
    game: str
    seq: int
    """How many lines the log must have so far."""
    lines: str
    due: int
    """When some server must look at this game, if nothing else happens."""
    done: Callable[[Verdict], None]
    change: Listing | Ending | Deserted | Unreadable | None = None
    whole: str = ""
    """The log with these lines, so that a store need not make a copy."""
    seats: Sequence[SeatRow] = ()
    claim: Claim | None = None
    """For a new game."""
    counted: tuple[str, int] | None = None
    """For a rated game that begins: its pair, and how many they may have in a day."""


@dataclass(frozen=True, slots=True)
class PastGame:
    game: str
    ended: int
    names: Sequence[str]
    winner: str | None
    reason: str
    shots: int
    rated: bool
    rules: str


@dataclass(frozen=True, slots=True)
class Account:
    key: str
    """The key of their first name. It stays when they are renamed."""
    name: str
    guest: bool
    created: int
    games: int
    marks: tuple[str, ...]
    """Those of `players.MARKS` that are set: `bot` by the player, and the rest by a moderator."""


@dataclass(frozen=True, slots=True)
class PlayerRecord:
    place: int | None
    name: str
    rating: float | None
    games: int
    wins: int
    shots: int
    hits: int
    rated_games: int
    rated_wins: int
    bot: int


def placeholders(values: Sized, first: int = 1) -> str:
    """For `IN (...)`, which is the one way to pass a list that both databases have."""
    return ", ".join(f"${first + n}" for n in range(len(values))) or "NULL"


def as_text(data: bytes) -> str:
    """One bad byte must spoil one value, not every query that passes over it."""
    return data.decode(errors="backslashreplace").replace("\0", "\\x00")


def damage_note(what: str) -> str:
    """A line that no log can replay. A store adds it where it knows that part of a log is lost."""
    return f"\ndamaged: {what!r}\n"


def checked(log: str, seq: int) -> str:
    """No append could follow a log of the wrong length."""
    return log if log.count("\n") == seq else log + damage_note(f"{seq} lines were stored")


def arena_key(key: str) -> str:
    """An arena bot's games are listed under this, apart from those of any player of that name."""
    return f"arena {key}"
