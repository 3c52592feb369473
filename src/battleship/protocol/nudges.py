"""The commands and lines by which a device asks for Web Push."""

from dataclasses import dataclass, field

from battleship.protocol.commands import Command, game_code
from battleship.protocol.messages import Message
from battleship.protocol.words import Reader, Usage


class AskNudges(Command):
    verb = "NUDGES"


@dataclass(slots=True)
class NudgesOn(Command):
    verb = "NUDGES ON"
    endpoint: str = field(repr=False)
    p256dh: str
    auth: str = field(repr=False)
    site: str
    """The host name of the page, by which a push service knows who is sending."""


class NudgesOff(Command):
    verb = "NUDGES OFF"


@dataclass(slots=True)
class NudgeSeen(Command):
    verb = "NUDGES SEEN"
    game: str


@dataclass
class Nudges(Message, kind="NUDGES"):
    on: bool
    key: str
    """The server's public key, which a browser needs in order to subscribe."""


@dataclass
class OnScreen(Message, kind="ONSCREEN"):
    """A nudge about this game will be sent, unless `NUDGES SEEN` says that there is no need."""

    game: str


def _nudges(words: list[str]) -> Command:
    match [word.upper() for word in words[:1]] + words[1:]:
        case []:
            return AskNudges()
        case ["OFF"]:
            return NudgesOff()
        case ["SEEN", game]:
            return NudgeSeen(game_code(game))
        case ["ON", endpoint, p256dh, auth, site]:
            return NudgesOn(endpoint, p256dh, auth, site)
    raise Usage


VERBS: list[tuple[str, str, Reader]] = [
    ("NUDGES [ON subscription|OFF|SEEN game]", "Web Push, for a browser", _nudges)
]
