"""A tournament's log: what happened, one entry a line. Standings follow by replaying it.

This is a stored format, so a line once written must stay readable. Each is a JSON list of the time
in milliseconds, the entry's word, and its fields in order. Players are named by their keys.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

from battleship.core.errors import Malformed
from battleship.core.text import quote
from battleship.tournament.terms import Terms

EDITION = 2
ABSENT, BANNED = "absent", "banned"

Pair = Sequence[str | None]
"""Whoever fires first, and then the other. None is an empty place."""


@dataclass(frozen=True, slots=True)
class Hosted:
    key: str
    name: str
    secret: str
    """Random. The draws and the games' codes follow from it, the same on every server."""
    terms: Terms


@dataclass(frozen=True, slots=True)
class Entered:
    key: str
    name: str


@dataclass(frozen=True, slots=True)
class Left:
    key: str
    removed: bool
    why: str = ""
    """`absent` if they did not ask to go, and `banned` if it was not the host who removed them."""
    under_fire: bool = False
    """They were in a game in which shots had been fired, so it counts as played."""


@dataclass(frozen=True, slots=True)
class Amended:
    terms: Terms


@dataclass(frozen=True, slots=True)
class Separated:
    """These two are to be kept apart, or no longer."""

    one: str
    other: str
    on: bool


@dataclass(frozen=True, slots=True)
class Seeded:
    """It starts with these entrants, the strongest first."""

    keys: Sequence[str]


@dataclass(frozen=True, slots=True)
class Paired:
    """The next round begins."""

    pairs: Sequence[Pair]


@dataclass(frozen=True, slots=True)
class Played:
    game: str
    winner: str | None
    no_show: bool = False
    shots: Sequence[int] = (0, 0)
    """Like `hits`, for the pairing's first player and then its second."""
    hits: Sequence[int] = (0, 0)


@dataclass(frozen=True, slots=True)
class Corrected:
    round: int
    number: int
    winner: str | None


@dataclass(frozen=True, slots=True)
class Held:
    on: bool


@dataclass(frozen=True, slots=True)
class Finished:
    edition: int = 1
    """Of the rules for standings, so that those which were announced never change."""


Entry = (
    Hosted
    | Amended
    | Separated
    | Entered
    | Left
    | Seeded
    | Paired
    | Played
    | Corrected
    | Held
    | Finished
)

_KINDS: dict[str, type[Entry]] = {
    "host": Hosted,
    "amend": Amended,
    "apart": Separated,
    "enter": Entered,
    "leave": Left,
    "seed": Seeded,
    "pair": Paired,
    "game": Played,
    "correct": Corrected,
    "hold": Held,
    "finish": Finished,
}
_WORDS = {kind: word for word, kind in _KINDS.items()}


def write_entry(entry: Entry, at: int) -> str:
    return json.dumps([at, _WORDS[type(entry)], *astuple(entry)], separators=(",", ":")) + "\n"


def read_entries(log: str) -> Iterator[tuple[int, Entry]]:
    for line in log.splitlines():
        try:
            at, word, *fields = json.loads(line)
            if word in ("host", "amend"):
                fields[-1] = Terms(*fields[-1])
            timed = int(at), _KINDS[word](*fields)
        except (ValueError, LookupError, TypeError):
            raise Malformed(f"{quote(line)} is not a line of a tournament's log") from None
        yield timed
