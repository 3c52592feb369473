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
    "Absent",
    "Away",
    "Back",
    "Because",
    "Bots",
    "Bye",
    "Cancelled",
    "Chat",
    "Clock",
    "Closed",
    "Fleet",
    "Game",
    "Ignored",
    "Invited",
    "Level",
    "Limit",
    "Listed",
    "Message",
    "Online",
    "Out",
    "Over",
    "Past",
    "Paused",
    "Placed",
    "Placing",
    "Present",
    "Preset",
    "Rank",
    "Rated",
    "Ready",
    "Rematch",
    "Rematchable",
    "Renamed",
    "Resumed",
    "Said",
    "Seated",
    "Shot",
    "ShotRule",
    "Status",
    "TellRule",
    "Turn",
    "Waiting",
    "Yours",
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
        line = self.kind
        for value in vars(self).values():
            line = f"{line} {value if type(value) is str else write_field(value)}"
        return line.rstrip()


class Answer(Message):
    """A line that only ever answers a command, and so is never news."""


@dataclass
class Banner(Message, kind="BATTLESHIP"):
    version: int
    limits: Text = ""
    """Any of the words `password` and `no-chat`."""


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
class Invited(Message, kind="INVITED"):
    """`player` keeps a seat for you."""

    game: str
    player: str
    rules: Rules


@dataclass
class Declined(Message, kind="DECLINED"):
    game: str


@dataclass
class Closed(Message, kind="CLOSED"):
    """Why an invitation came to nothing: `declined`, `lapsed`, `withdrawn` or `missed`."""

    game: str
    reason: str
    player: str | None


@dataclass
class Rated(Message, kind="RATED"):
    game: str
    rated: bool
    reason: str = ""
    text: Text = ""


@dataclass
class Yours(Message, kind="YOURS"):
    """One game or invitation of yours. The `Status` line comes after the last."""

    game: str
    state: str
    how: str
    origin: str | None
    player: str | None
    reason: str | None
    seconds: int | None
    rated: bool
    players: tuple[str, ...]
    rules: Rules
    lapses: int | None = None
    """Where no clock runs, the seconds until it comes to nothing, or a no-show forfeits."""


@dataclass
class Status(Message, kind="STATUS"):
    name: str
    held: str
    """Which connection has said HELLO under that name: `here`, `elsewhere` or `nowhere`."""


@dataclass
class Online(Answer, kind="ONLINE"):
    player: str
    playing: bool
    rating: float | None
    bot: bool = False


@dataclass
class Ignored(Message, kind="IGNORED"):
    player: str
    blocked: bool
    muted: bool


@dataclass
class Renamed(Message, kind="RENAMED"):
    old: str
    new: str


@dataclass
class Confirm(Answer, kind="CONFIRM"):
    setting: str


@dataclass
class Seen(Answer, kind="SEEN"):
    game: str


@dataclass
class Game(Message, kind="GAME"):
    game: str
    players: tuple[str, ...]
    rules: Rules


@dataclass
class Bots(Message, kind="BOTS"):
    """Those of the game's players that are programs. The computer's levels are not listed."""

    players: tuple[str, ...]


@dataclass
class Bot(Answer, kind="BOT"):
    setting: str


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
    """`ship` and `ship_cells` are given as far as the rules tell them."""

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
class Waters(Answer, kind="BOARD"):
    player: str
    marks: str


@dataclass
class Chat(Message, kind="CHAT"):
    player: str
    text: Text


@dataclass
class Said(Message, kind="SAID"):
    """Chat from before this connection came to the game."""

    player: str
    text: Text


@dataclass
class Absent(Message, kind="ABSENT"):
    """Their seat is kept for `seconds`, which are `running` or will be on their turn."""

    player: str
    came: bool
    seconds: int
    running: bool
    call_off: int | None
    """The seconds until CALLOFF is allowed, if it ever is."""


@dataclass
class Clock(Message, kind="CLOCK"):
    """Why no clock runs, and the seconds until that ends the game; or that one is `running` now."""

    state: str
    seconds: int
    call_off: int | None


@dataclass
class Limit(Message, kind="LIMIT"):
    """In `seconds` this tournament game is lost by the `slower` player, named near the end."""

    seconds: int
    slower: str | None


@dataclass
class Because(Message, kind="BECAUSE"):
    """Why the `Out` or `Over` that follows has come about."""

    cause: str
    player: str | None
    text: Text


@dataclass
class Done(Answer, kind="DONE"):
    """The command with this tag has been answered."""

    tag: Text


@dataclass
class Present(Message, kind="PRESENT"):
    player: str


@dataclass
class Rematchable(Message, kind="REMATCHABLE"):
    possible: bool
    text: Text = ""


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
class Listed(Answer, kind="LISTED"):
    game: str
    state: str
    """`waiting` or `playing`."""
    players: tuple[str, ...]
    rules: Rules


@dataclass
class Past(Answer, kind="PAST"):
    game: str
    ended: datetime
    players: tuple[str, ...]
    winner: str | None
    reason: str
    shots: int
    rated: bool
    rules: Rules


@dataclass
class Rank(Answer, kind="RANK"):
    """`place` and `rating` are None until the player's first rated game."""

    place: int | None
    player: str
    rating: float | None
    games: int
    wins: int
    shots: int
    hits: int
    rated_games: int = 0
    rated_wins: int = 0
    provisional: bool = False
    bot: bool = False

    @property
    def accuracy(self) -> float:
        return self.hits / self.shots if self.shots else 0.0


@dataclass
class Preset(Answer, kind="PRESET"):
    name: str
    rules: Rules


@dataclass
class Level(Answer, kind="LEVEL"):
    name: str
    description: Text


@dataclass
class ShotRule(Answer, kind="SHOTS"):
    """A word that `shots=` takes besides a number."""

    name: str
    description: Text


@dataclass
class TellRule(Answer, kind="TELL"):
    """A word that `tell=` takes. The first is the default."""

    name: str
    description: Text


@dataclass
class WebPage(Answer, kind="PAGE"):
    """With no `url`, the browser client is at this port of the host that the client came to."""

    port: int
    tls: bool
    url: str | None


@dataclass
class FullRules(Answer, kind="RULES"):
    rules: Rules


@dataclass
class Begin(Answer, kind="BEGIN"):
    what: str


@dataclass
class End(Answer, kind="END"):
    what: str


@dataclass
class Hints(Answer, kind="HINTS"):
    setting: str


@dataclass
class Qr(Message, kind="QR"):
    rows: tuple[str, ...]


@dataclass
class Pong(Answer, kind="PONG"):
    word: Text


@dataclass
class Error(Answer, kind="ERROR"):
    code: str
    text: Text


@dataclass
class Bye(Message, kind="BYE"):
    reason: str
    text: Text = ""
