"""Who can play in the arena, what they are called, and the limits that they run under."""

import re
import shlex
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from battleship.core.board import Board
from battleship.core.text import is_word
from battleship.protocol.names import MAX_NAME, name_key

LISTEN, STDIO = "listen:", "stdio:"
DUMMY = "target"
_ROOM_FOR_A_NUMBER = 4


@dataclass(frozen=True, slots=True)
class BuiltIn:
    name: str
    level: str

    def __str__(self) -> str:
        return self.level


@dataclass(frozen=True)  # with slots it is slow to pickle, which is done for each game
class Command:
    name: str
    words: tuple[str, ...]
    stdio: bool = False
    """Whether it talks on standard input and output, and not on a socket."""
    build: tuple[str, ...] = ()
    """Run once, before any game."""
    source: Path | None = None
    """The folder that it came in, which is never changed."""
    folder: Path | None = None
    """Where it is built and run: a copy of `source`."""

    def __str__(self) -> str:
        if self.source:
            return str(self.source)
        return STDIO * self.stdio + shlex.join(self.words).replace("'{port}'", "{port}")


@dataclass(frozen=True, slots=True)
class Manual:
    name: str
    port: int

    def __str__(self) -> str:
        return f"{LISTEN}{self.port}"


@dataclass(frozen=True, slots=True)
class Dummy:
    """A scripted opponent. It sees the bot's fleet, and spares it for as long as it can."""

    fleet: Board
    never_misses: bool = False
    resigns_after: int | None = None
    """How many shots it fires before it gives up."""
    pause: float = 0
    """Seconds that it takes over its first shot."""
    name: str = DUMMY


Bot = BuiltIn | Command | Manual


@dataclass(frozen=True, slots=True)
class Waits:
    """How many seconds a bot is given outside its turns."""

    grace: float = 3
    """To show what it does next: exit, connect again, or answer late."""
    start: float = 5
    """To connect, however short its clock is."""
    stop: float = 1.5
    """To exit by itself before it is killed."""
    glance: float = 0.5
    """To react to `GameOver` or to the end of its input, where it need not react at all."""
    build: float = 120


@dataclass(frozen=True, slots=True)
class Limits:
    """What holds for every process that is started for a bot."""

    output: int = 0
    """How many bytes of its debug output are kept from each game."""
    memory: int | None = None
    """Megabytes in use, with its descendants."""
    file_size: int | None = None
    """Megabytes in any one file that it writes."""
    seconds: float | None = None
    """For all its answers in one game."""
    libraries: Path | None = None
    """A folder of Python packages that it may import."""
    wrap: tuple[str, ...] = ()
    """Words that go before its command, such as a sandbox."""
    confined: bool = False
    """Whether `wrap` is our own sandbox, which has its own variables and its own network."""


def name_from(text: str) -> str:
    """The nearest thing to this text that is a player's name."""
    letters = unicodedata.normalize("NFC", text)
    name = "".join(char if is_word(f"a{char}", "_.-") else " " for char in letters)
    name = re.sub(r"^[\W_]+", "", "-".join(name.split()))
    return name[: MAX_NAME - _ROOM_FOR_A_NUMBER].rstrip("_.-") or "bot"


def unused_name(name: str, taken: Collection[str]) -> str:
    """`taken` has the keys of names."""
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(name for name in names if name_key(name) not in taken)
