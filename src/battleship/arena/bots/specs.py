"""Who can play in the arena, as the command line names them, and how long they are waited for."""

import os
import re
import shlex
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from pathlib import Path

from battleship.ai import LEVELS
from battleship.core.board import Board
from battleship.core.errors import Malformed
from battleship.core.text import printable, quote, whole_number
from battleship.protocol.names import MAX_NAME, name_key

_LISTEN = "listen:"
_DUMMY = "target"
_ROOM_FOR_A_NUMBER = 4


@dataclass(frozen=True, slots=True)
class BuiltIn:
    name: str
    level: str

    def __str__(self) -> str:
        return self.level


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    words: tuple[str, ...]

    def __str__(self) -> str:
        return shlex.join(self.words).replace("'{port}'", "{port}")


@dataclass(frozen=True, slots=True)
class Manual:
    name: str
    port: int

    def __str__(self) -> str:
        return f"{_LISTEN}{self.port}"


@dataclass(frozen=True, slots=True)
class Dummy:
    """A scripted opponent. It sees the bot's fleet, and spares it for as long as it can."""

    fleet: Board
    never_misses: bool = False
    resigns_after: int | None = None
    """How many shots it fires before it gives up."""
    pause: float = 0
    """Seconds that it takes over its first shot."""
    name: str = _DUMMY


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


def parse_bots(texts: Sequence[str]) -> list[Bot]:
    """Each gets a name of its own, even if it is given twice."""
    bots: list[Bot] = []
    for text in texts:
        bot = _parse(text)
        if isinstance(bot, Manual) and str(bot) in map(str, bots):
            raise Malformed(f"{bot} is given twice: each bot needs a port of its own")
        taken = {name_key(other.name) for other in bots}
        if not isinstance(bot, BuiltIn):
            taken |= {*LEVELS, _DUMMY}
        bots.append(replace(bot, name=_unused(bot.name, taken)))
    return bots


def _parse(text: str) -> Bot:
    plain = text.strip().lower()
    if plain in LEVELS:
        return BuiltIn(plain, plain)
    if plain.startswith(_LISTEN):
        port = whole_number(plain.removeprefix(_LISTEN))
        if not port or port > 65535:
            raise Malformed(f"{quote(text)} needs a port from 1 to 65535, like {_LISTEN}4000")
        return Manual(f"port-{port}", port)
    words = _split(text)
    _check_program(words[0])
    return Command(_name_for(words), tuple(words))


def _split(text: str) -> list[str]:
    if shutil.which(text):  # a program with a space in its path needs no second pair of quotes
        return [text]
    try:
        words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise Malformed(f"cannot read the command {quote(text)}: {str(error).lower()}") from None
    if not words:
        raise Malformed("a bot's command is empty")
    # The shell has left `~` alone, since the command was in quotes.
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111 (Path would drop a ./)


def _check_program(program: str) -> None:
    if shutil.which(program):
        return
    shown = printable(program)
    if not _is_file(program):
        raise Malformed(
            f"there is no command {quote(program, 200)}. A bot is a level ({', '.join(LEVELS)}), "
            f'a command in quotes ("python3 bot.py {{port}}") or {_LISTEN}PORT'
        )
    if os.access(program, os.X_OK):
        raise Malformed(f"to run {shown} from this folder, write ./{shown}")
    runner = "node" if program.endswith("js") else "python3"
    raise Malformed(
        f'{shown} is not executable: give the whole command in quotes, like "{runner} {shown}"'
    )


def _is_file(word: str) -> bool:
    return os.path.isfile(word)  # noqa: PTH113 (Path raises if the word is too long for a name)


def _name_for(words: Sequence[str]) -> str:
    """After the script or module that the command runs, or else its program."""

    scripts = (word for flag, word in pairwise(words) if flag == "-m" or _is_file(word))
    name = re.sub(r"[^\w.-]+", "-", Path(next(scripts, words[0])).name).strip("_.-")
    return name[: MAX_NAME - _ROOM_FOR_A_NUMBER] or "bot"


def _unused(name: str, taken: Collection[str]) -> str:
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(name for name in names if name_key(name) not in taken)
