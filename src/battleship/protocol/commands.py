"""Lines from a client to the server. `str(command)` writes one, and `verbs.py` reads it."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import ClassVar, Literal

from battleship.core.cells import Cell
from battleship.core.errors import Malformed
from battleship.core.text import quote
from battleship.protocol.names import check_name

MAX_CHAT = 300
MAX_ROWS = 200
USUAL_ROWS = 20


@dataclass(slots=True)
class Command:
    """Written as its class's name and then its fields in order, unless the class says otherwise."""

    verb: ClassVar[str] = ""
    is_move: ClassVar[bool] = False

    def arguments(self) -> Iterable[object]:
        return (getattr(self, field.name) for field in fields(self))

    def __str__(self) -> str:
        """Raises `Malformed` if a field has a line break, which would start a second command."""
        words = [self.verb or type(self).__name__.upper(), *self.arguments()]
        line = " ".join(str(word) for word in words if word not in (None, ""))
        if "\n" in line or "\r" in line:
            raise Malformed(f"{quote(line)} has a line break in it")
        return line


@dataclass(slots=True)
class Hello(Command):
    name: str | None
    token: str | None
    stay: bool = False
    """Lead to no game."""

    def arguments(self) -> Iterable[object]:
        return self.name, self.token, "stay" * self.stay


@dataclass(slots=True)
class Play(Command):
    rules: str
    level: str | None
    bots: bool = True

    def arguments(self) -> Iterable[object]:
        return setting("vs", self.level), "bots=no" * (not self.bots), self.rules


@dataclass(slots=True)
class Create(Command):
    rules: str
    private: bool
    invited: tuple[str, ...] = ()
    rated: bool = False

    def arguments(self) -> Iterable[object]:
        invited = setting("for", ",".join(self.invited) or None)
        return self.rules, "private" * self.private, invited, "rated" * self.rated


@dataclass(slots=True)
class Decline(Command):
    game: str | None


@dataclass(slots=True)
class Cancel(Command):
    game: str | None = None


@dataclass(slots=True)
class Fill(Command):
    level: str | None

    def arguments(self) -> Iterable[object]:
        return [setting("vs", self.level)]


@dataclass(slots=True)
class Status(Command):
    name: str | None = None
    token: str | None = None


@dataclass(slots=True)
class Seen(Command):
    game: str


@dataclass(slots=True)
class Name(Command):
    name: str


@dataclass(slots=True)
class Ignore(Command):
    """BLOCK, UNBLOCK, MUTE or UNMUTE."""

    what: Literal["block", "mute"]
    player: str
    on: bool = True

    def __str__(self) -> str:
        return f"{'' if self.on else 'UN'}{self.what.upper()} {check_name(self.player)}"


@dataclass(slots=True)
class Join(Command):
    game: str


@dataclass(slots=True)
class Watch(Command):
    game: str


@dataclass(slots=True)
class Place(Command):
    is_move = True
    layout: str
    """A board string or positions, or nothing."""
    fill_at_random: bool

    def arguments(self) -> Iterable[object]:
        return self.layout, "RANDOM" * self.fill_at_random


@dataclass(slots=True)
class Fire(Command):
    is_move = True
    target: str | None
    cells: list[Cell]

    def arguments(self) -> Iterable[object]:
        return None if self.target is None else f"@{self.target}", *self.cells


@dataclass(slots=True)
class Say(Command):
    text: str


@dataclass(slots=True)
class History(Command):
    player: str | None
    before: str | None
    limit: int

    def arguments(self) -> Iterable[object]:
        return self.player, setting("limit", self.limit), setting("before", self.before)


@dataclass(slots=True)
class Replay(Command):
    game: str


@dataclass(slots=True)
class Review(Command):
    game: str | None


@dataclass(slots=True)
class Profile(Command):
    player: str | None


@dataclass(slots=True)
class Top(Command):
    limit: int
    skip: int = 0
    only: str | None = None
    """`people` or `bots`."""

    def arguments(self) -> Iterable[object]:
        return self.limit, setting("skip", self.skip or None), self.only


@dataclass(slots=True)
class Record(Command):
    player: str | None


@dataclass(slots=True)
class CheckRules(Command):
    verb = "RULES"
    rules: str


@dataclass(slots=True)
class Switch(Command):
    on: bool

    def arguments(self) -> Iterable[object]:
        return ["ON" if self.on else "OFF"]


class Hints(Switch): ...


class Confirm(Switch): ...


class Bot(Switch): ...


@dataclass(slots=True)
class Qr(Command):
    link: str


@dataclass(slots=True)
class Ping(Command):
    word: str | None


@dataclass(slots=True)
class Raw(Command):
    level: str | None

    def arguments(self) -> Iterable[object]:
        return [setting("vs", self.level)]


class CallOff(Command): ...


class Who(Command): ...


class ListIgnored(Command):
    verb = "IGNORED"


class Resign(Command): ...


class Rematch(Command): ...


class Hint(Command): ...


class Show(Command): ...


class ListGames(Command):
    verb = "LIST"


class Options(Command): ...


class Help(Command): ...


class Quit(Command): ...


def game_code(text: str) -> str:
    if not (text.isascii() and text.isalnum() and len(text) <= 16):
        raise Malformed(f"{quote(text)} is not a game's code")
    return text.upper()


def setting(key: str, value: object) -> str | None:
    return None if value is None else f"{key}={value}"
