"""The commands and lines that take a name to another device, and off one."""

import re
from dataclasses import dataclass, field

from battleship.protocol.commands import Command
from battleship.protocol.messages import Answer
from battleship.protocol.names import check_name
from battleship.protocol.words import Reader, Usage, bare, one

_TOKEN = re.compile(r"[a-f]{32}|[a-z]*[0-9][a-z0-9]*", re.IGNORECASE)


def is_token(secret: str) -> bool:
    """Even a mistyped one, as opposed to a phrase or a link's secret."""
    return bool(_TOKEN.fullmatch(secret))


@dataclass(slots=True)
class SignIn(Command):
    name: str
    secret: str = field(repr=False)
    """A recovery phrase, a link's secret or another device's token."""


@dataclass(slots=True)
class SignOut(Command):
    name: str | None = None
    token: str | None = field(default=None, repr=False)


class SignOutOthers(Command):
    verb = "SIGNOUT OTHERS"


class MakeLink(Command):
    verb = "LINK"


class MakePhrase(Command):
    verb = "PHRASE"


class CountDevices(Command):
    verb = "DEVICES"


@dataclass
class Token(Answer, kind="TOKEN"):
    name: str
    token: str = field(repr=False)


@dataclass
class SignedOut(Answer, kind="SIGNEDOUT"):
    pass


@dataclass
class Link(Answer, kind="LINK"):
    player: str
    secret: str = field(repr=False)
    seconds: int
    """For which it works, once."""


@dataclass
class Phrase(Answer, kind="PHRASE"):
    name: str
    phrase: str = field(repr=False)


@dataclass
class Devices(Answer, kind="DEVICES"):
    count: int
    most: int
    has_phrase: bool
    shared: bool
    """Whether signing out here also revokes a token that other devices and links may hold."""


def _sign_in(words: list[str]) -> Command:
    if len(words) < 2:
        raise Usage
    return SignIn(check_name(words[0]), " ".join(words[1:]))


def _sign_out(words: list[str]) -> Command:
    if [word.upper() for word in words] == ["OTHERS"]:
        return SignOutOthers()
    return SignOut(token=one(words[1:]), name=check_name(words[0])) if words else SignOut()


VERBS: list[tuple[str, str, Reader]] = [
    ("PHRASE", "a new recovery phrase for your name", bare(MakePhrase())),
    ("LINK", "a secret that signs one more device in", bare(MakeLink())),
    ("SIGNIN name phrase", "get a token for this device", _sign_in),
    ("SIGNOUT [OTHERS|name token]", "revoke this device's token, or all the others", _sign_out),
    ("DEVICES", "how many have your name", bare(CountDevices())),
]
