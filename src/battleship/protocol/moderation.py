"""The commands and lines that keep order: the club's password, and what moderators do."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from battleship.protocol.commands import Command, setting
from battleship.protocol.fields import Text
from battleship.protocol.messages import Answer, Message

ACTS = ("silence", "unsilence", "ban", "unban", "unrank", "rerank", "rename", "link")
"""What a moderator may do. Only the operator makes moderators."""


@dataclass(slots=True)
class Password(Command):
    text: str = field(repr=False)


@dataclass(slots=True)
class ListPlayers(Command):
    verb = "PLAYERS"
    search: str | None = None
    skip: int = 0

    def arguments(self) -> Iterable[object]:
        return self.search, setting("skip", self.skip or None)


@dataclass(slots=True)
class Moderate(Command):
    act: str
    player: str
    new_name: str | None = None


class ListActs(Command):
    verb = "ACTS"


@dataclass
class Admitted(Answer, kind="ADMITTED"):
    pass


@dataclass
class Account(Message, kind="ACCOUNT"):
    """What the operator and the moderators have made of your own name."""

    moderator: bool
    silenced: bool


@dataclass
class Player(Message, kind="PLAYER"):
    player: str
    created: datetime
    games: int
    online: bool
    marks: tuple[str, ...]
    """Any of `guest`, `moderator`, `silenced`, `banned` and `unranked`."""


@dataclass
class Act(Message, kind="ACT"):
    time: datetime
    by: str | None
    """None for the operator."""
    act: str
    player: str
    detail: Text = ""
