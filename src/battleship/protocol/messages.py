"""Lines from the server to a client. `str(message)` is the line, without its line break.

A line is its kind and then its fields in order, so each class below is also its own grammar.
Later releases may add kinds, and fields at the end.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from battleship.core.cells import Cell, cell_name
from battleship.core.events import Result
from battleship.core.rules import Rules
from battleship.protocol.fields import Text, write_field

__all__ = [
    "Away",
    "Back",
    "Bye",
    "Cancelled",
    "Chat",
    "Fleet",
    "Game",
    "Level",
    "Listed",
    "Message",
    "Out",
    "Over",
    "Past",
    "Paused",
    "Placed",
    "Placing",
    "Preset",
    "Rank",
    "Ready",
    "Rematch",
    "Resumed",
    "Seated",
    "Shot",
    "ShotRule",
    "Turn",
    "Waiting",
]

VERSION = 1
KINDS: dict[str, type["Message"]] = {}


@dataclass
class Message:
    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str = "") -> None:
        if kind:
            cls.kind = kind
            KINDS[kind] = cls

    def __str__(self) -> str:
        return " ".join([self.kind, *map(write_field, vars(self).values())]).rstrip()


@dataclass
class Banner(Message, kind="BATTLESHIP"):
    version: int


@dataclass
class Welcome(Message, kind="WELCOME"):
    name: str
    token: str

    def __repr__(self) -> str:
        return f"Welcome(name={self.name!r})"


@dataclass
class Waiting(Message, kind="WAITING"):
    game: str


@dataclass
class Seated(Message, kind="SEATED"):
    """Who is in a game that has not begun."""

    game: str
    players: tuple[str, ...]
    rules: Rules


@dataclass
class Cancelled(Message, kind="CANCELLED"):
    game: str


@dataclass
class Game(Message, kind="GAME"):
    game: str
    players: tuple[str, ...]
    rules: Rules


@dataclass
class Placing(Message, kind="PLACING"):
    seconds: int | None


@dataclass
class Placed(Message, kind="PLACED"):
    board: str


@dataclass
class Ready(Message, kind="READY"):
    player: str


@dataclass
class Turn(Message, kind="TURN"):
    player: str
    shots: int
    seconds: int | None


@dataclass
class Shot(Message, kind="SHOT"):
    """`ship` and `ship_cells` are given when the result is SUNK."""

    player: str
    target: str
    cell: Cell
    result: Result
    ship: str | None = None
    ship_cells: tuple[Cell, ...] = ()

    def __str__(self) -> str:
        line = " ".join(("SHOT", self.player, self.target, cell_name(self.cell), self.result))
        return " ".join([line, self.ship, *map(str, self.ship_cells)]) if self.ship else line


@dataclass
class Out(Message, kind="OUT"):
    player: str
    reason: str


@dataclass
class Over(Message, kind="OVER"):
    winner: str | None
    reason: str


@dataclass
class Fleet(Message, kind="FLEET"):
    player: str
    board: str


@dataclass
class Waters(Message, kind="BOARD"):
    player: str
    marks: str


@dataclass
class Chat(Message, kind="CHAT"):
    player: str
    text: Text


@dataclass
class Away(Message, kind="AWAY"):
    player: str


@dataclass
class Back(Message, kind="BACK"):
    player: str


@dataclass
class Rematch(Message, kind="REMATCH"):
    """That player asks for one."""

    player: str


@dataclass
class Paused(Message, kind="PAUSED"):
    """The server cannot store moves, so games and their clocks stand still."""


@dataclass
class Resumed(Message, kind="RESUMED"):
    pass


@dataclass
class Listed(Message, kind="LISTED"):
    game: str
    state: str
    """`waiting` or `playing`."""
    players: tuple[str, ...]
    rules: Rules


@dataclass
class Past(Message, kind="PAST"):
    game: str
    ended: datetime
    players: tuple[str, ...]
    winner: str | None
    reason: str
    shots: int
    rated: bool
    rules: Rules


@dataclass
class Rank(Message, kind="RANK"):
    """`place` and `rating` are None until the player's first rated game."""

    place: int | None
    player: str
    rating: float | None
    games: int
    wins: int
    shots: int
    hits: int

    @property
    def accuracy(self) -> float:
        return self.hits / self.shots if self.shots else 0.0


@dataclass
class Preset(Message, kind="PRESET"):
    name: str
    rules: Rules


@dataclass
class Level(Message, kind="LEVEL"):
    name: str
    description: Text


@dataclass
class ShotRule(Message, kind="SHOTS"):
    """A word that `shots=` takes besides a number."""

    name: str
    description: Text


@dataclass
class FullRules(Message, kind="RULES"):
    rules: Rules


@dataclass
class Begin(Message, kind="BEGIN"):
    what: str


@dataclass
class End(Message, kind="END"):
    what: str


@dataclass
class Hints(Message, kind="HINTS"):
    setting: str


@dataclass
class Pong(Message, kind="PONG"):
    word: Text


@dataclass
class Error(Message, kind="ERROR"):
    code: str
    text: Text


@dataclass
class Bye(Message, kind="BYE"):
    reason: str
    text: Text = ""
