"""A game's log: what its players did, one entry a line. Results follow by replaying it.

This is a stored format, so a line once written must stay readable. Each line is the milliseconds
since the line before (the first: since 1970), a word, and that word's fields.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from urllib import parse

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import Illegal, Malformed
from battleship.core.rules import CLASSIC, Rules, restore_rules
from battleship.core.text import printable, quote, whole_number


class Kind(StrEnum):
    """How a game came about."""

    QUICK = "quick"
    PUBLIC = "public"
    PRIVATE = "private"
    COMPUTER = "computer"
    REMATCH = "rematch"
    TOURNAMENT = "tournament"


class Role(StrEnum):
    NAMED = "named"
    GUEST = "guest"
    ANONYMOUS = "anonymous"  # a raw bot, which has no token to come back with
    COMPUTER = "computer"


@dataclass(frozen=True, slots=True)
class Invitation:
    """Of a game whose players may be elsewhere when it begins, so that its clock waits for them."""

    lasts: int
    """Milliseconds for which it waits for its players, or a tournament's limit on the game."""
    rated: bool = False
    first: str | None = None
    """The key of the player who fires first, or a computer's name. Otherwise it is drawn."""


@dataclass(slots=True)
class Opened:
    kind: Kind
    public: bool
    absence: int
    """Milliseconds: a tournament's wait for a no-show, or else that before a call-off."""
    origin: str | None
    """The game that this is a rematch of, or the tournament that it belongs to."""
    rules: Rules
    invitation: Invitation | None = None


@dataclass(slots=True)
class Joined:
    name: str
    role: Role
    host: str
    """The server that the player is connected to."""
    level: str | None = None
    clock: int | None = None
    """Milliseconds a turn, where this seat has a clock of its own."""
    key: str | None = None
    """The player's key in the store, if they have been renamed and it is not their name's."""
    bot: bool = False
    """Whether the name is a program's."""
    avoids_bots: bool = False


@dataclass(slots=True)
class Invited:
    """A seat is kept for this player."""

    name: str
    key: str


@dataclass(slots=True)
class Closed:
    """Why an invitation has come to nothing, or once it has begun, why the next entry is made."""

    reason: str
    by: str | None = None


@dataclass(slots=True)
class Arrived:
    """The game is on the player's screen."""

    seat: int


@dataclass(slots=True)
class Departed:
    """It may no longer be, and the clock has not started."""

    seat: int


@dataclass(slots=True)
class Hinted:
    """The player asked what to fire."""

    seat: int


@dataclass(slots=True)
class Renamed:
    seat: int
    name: str
    key: str


@dataclass(slots=True)
class Left:
    """A seat given up before the game began."""

    seat: int


@dataclass(slots=True)
class Present:
    """The player has gone over to another server, and their place in a queue with them."""

    seat: int
    host: str


@dataclass(slots=True)
class Started:
    first: int


@dataclass(slots=True)
class Laid:
    seat: int
    board: Board


@dataclass(slots=True)
class Fired:
    seat: int
    target: int | None
    cells: Sequence[Cell]


@dataclass(slots=True)
class Forfeited:
    seats: Sequence[int]
    reason: str
    note: str = ""
    """How a bot failed, in a sentence. Backslashes and control characters are not kept exactly."""


SeatChange = Joined | Left | Arrived | Departed | Renamed
Move = Laid | Fired | Forfeited
Entry = Opened | Invited | Closed | SeatChange | Present | Started | Move | Hinted


def write_entry(entry: Entry, delay: int, cols: int) -> str:
    if type(entry) is Fired:
        return f"{delay} {_write_turn(cols, entry.seat, entry.target, tuple(entry.cells))}"
    fields: tuple[object, ...]
    match entry:
        case Opened(kind, public, absence, origin, rules, terms):
            fields = ("open", kind, int(public), absence, origin, rules)
            if terms:
                first_key = terms.first and _escape(terms.first)
                fields = ("invitation", terms.lasts, int(terms.rated), first_key, *fields)
        case Joined(name, role, host, level, clock, key, bot, avoids_bots):
            who = "+".join([role, *["bot"] * bot, *["no-bots"] * avoids_bots])
            fields = ("join", name, who, host, level, clock, *([_escape(key)] if key else ()))
        case Invited(name, invited_key):
            fields = ("invite", name, _escape(invited_key))
        case Closed(reason, by):
            fields = ("close", reason, by)
        case Arrived(seat):
            fields = ("arrive", seat)
        case Hinted(seat):
            fields = ("hint", seat)
        case Departed(seat):
            fields = ("depart", seat)
        case Renamed(seat, name, own_key):
            fields = ("rename", seat, name, _escape(own_key))
        case Left(seat):
            fields = ("leave", seat)
        case Present(seat, host):
            fields = ("here", seat, host)
        case Started(first):
            fields = ("start", first)
        case Laid(seat, board):
            fields = ("place", seat, board)
        case Forfeited(seats, reason, note):
            words = printable(note).replace("\\", "/").split()
            fields = ("out", ",".join(map(str, seats)), reason, *filter(str.isprintable, words))
    return f"{delay} {' '.join(['-' if field is None else str(field) for field in fields])}\n"


@lru_cache(maxsize=1024)
def _write_turn(cols: int, seat: int, target: int | None, cells: tuple[Cell, ...]) -> str:
    indexes = ",".join([str(row * cols + col) for row, col in cells])
    return f"f {seat} {indexes}{'' if target is None else f' {target}'}\n"


def _escape(key: str) -> str:
    return parse.quote(key)  # a name has no spaces, but its key may


def read_entries(log: str, rules: Rules = CLASSIC) -> Iterator[tuple[int, Entry]]:
    """Each entry with its delay. `rules` is needed only to read on from the middle of a log."""
    *lines, unfinished = log.split("\n")
    for line in lines:
        try:
            delay, *words = line.split(" ")
            if "\\" in line or not line.isprintable():  # how a store shows bytes that are not text
                raise ValueError(line)
            entry = _read_entry(words, rules)
            timed = int(delay), entry
        except (ValueError, IndexError, Illegal):
            raise Malformed(f"{quote(line)} is not a line of a game's log") from None
        if isinstance(entry, Opened):
            rules = entry.rules
        yield timed
    if unfinished:
        raise Malformed(f"{quote(unfinished)} is not a line of a game's log: it is cut short")


def _read_entry(words: list[str], rules: Rules) -> Entry:
    match words:
        case ["f", seat, indexes, *target]:
            cells = [rules.cells[_number(index)] for index in indexes.split(",")]
            return Fired(_number(seat), _number(target[0]) if target else None, cells)
        case ["open", kind, public, absence, origin, *settings]:
            rules = restore_rules(" ".join(settings))
            return Opened(Kind(kind), public == "1", _number(absence), _optional(origin), rules)
        case ["invitation", lasts, rated, first, "open", *rest]:
            opened = _read_entry(["open", *rest], rules)
            assert isinstance(opened, Opened)
            first_key = _optional(parse.unquote(first))
            opened.invitation = Invitation(_number(lasts), rated == "1", first_key)
            return opened
        case ["join", name, who, host, level, clock, *key] if (who == Role.COMPUTER) == (
            level != "-"
        ):
            role, *marks = who.split("+")
            own_clock = None if clock == "-" else _number(clock)
            own_key = parse.unquote(key[0]) if key else None
            return Joined(
                name,
                Role(role),
                host,
                _optional(level),
                own_clock,
                own_key,
                "bot" in marks,
                "no-bots" in marks,
            )
        case ["invite", name, invited_key]:
            return Invited(name, parse.unquote(invited_key))
        case ["close", reason, by]:
            return Closed(reason, _optional(by))
        case ["arrive", seat]:
            return Arrived(_number(seat))
        case ["hint", seat]:
            return Hinted(_number(seat))
        case ["depart", seat]:
            return Departed(_number(seat))
        case ["rename", seat, name, kept_key]:
            return Renamed(_number(seat), name, parse.unquote(kept_key))
        case ["leave", seat]:
            return Left(_number(seat))
        case ["here", seat, host]:
            return Present(_number(seat), host)
        case ["start", first]:
            return Started(_number(first))
        case ["place", seat, board]:
            return Laid(_number(seat), Board.parse(board, rules))
        case ["out", seats, reason, *note]:
            return Forfeited([_number(seat) for seat in seats.split(",")], reason, " ".join(note))
    raise ValueError(words)


def _number(word: str) -> int:
    if (number := whole_number(word)) is None:
        raise ValueError(word)
    return number


def _optional(word: str) -> str | None:
    return None if word == "-" else word


def without_times(log: str) -> str:
    """The same entries with no delays, which only a running game needs and which pack badly."""
    return re.sub(r"\n\d+", "\n0", log)
