"""A game's log: what its players did, one entry a line. Results follow by replaying it.

This is a stored format, so a line once written must stay readable. Each line is the milliseconds
since the line before (the first: since 1970), a word, and that word's fields.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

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


class Role(StrEnum):
    NAMED = "named"
    GUEST = "guest"
    ANONYMOUS = "anonymous"  # a raw bot, which has no token to come back with
    COMPUTER = "computer"


@dataclass(slots=True)
class Opened:
    kind: Kind
    public: bool
    absence: int
    """Milliseconds a player may be away where no clock runs."""
    origin: str | None
    """The game that this is a rematch of."""
    rules: Rules


@dataclass(slots=True)
class Joined:
    name: str
    role: Role
    host: str
    """The server that the player is connected to."""
    level: str | None = None
    clock: int | None = None
    """Milliseconds a turn, where this seat has a clock of its own."""


@dataclass(slots=True)
class Left:
    """A seat given up before the game began."""

    seat: int


@dataclass(slots=True)
class Present:
    """The player was still here at this time."""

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


Entry = Opened | Joined | Left | Present | Started | Laid | Fired | Forfeited


def write_entry(entry: Entry, delay: int, cols: int) -> str:
    if isinstance(entry, Fired):
        cells = ""
        for row, col in entry.cells:
            cells += f",{row * cols + col}"
        target = "" if entry.target is None else f" {entry.target}"
        return f"{delay} f {entry.seat} {cells[1:]}{target}\n"
    fields: tuple[object, ...]
    match entry:
        case Opened(kind, public, absence, origin, rules):
            fields = ("open", kind, int(public), absence, origin, rules)
        case Joined(name, role, host, level, clock):
            fields = ("join", name, role, host, level, clock)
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
        case ["join", name, role, host, level, clock] if (role == Role.COMPUTER) == (level != "-"):
            own_clock = None if clock == "-" else _number(clock)
            return Joined(name, Role(role), host, _optional(level), own_clock)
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
