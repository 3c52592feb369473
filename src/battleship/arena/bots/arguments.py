"""Bots as the command line gives them."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from battleship.ai import LEVELS
from battleship.arena.bots.archives import Unpacker, archive_stem
from battleship.arena.bots.folders import opened, read_folder, working_copy
from battleship.arena.bots.specs import (
    DUMMY,
    LISTEN,
    STDIO,
    Bot,
    BuiltIn,
    Command,
    Manual,
    name_from,
    unused_name,
)
from battleship.core.errors import Malformed
from battleship.core.text import printable, quote, whole_number
from battleship.protocol.names import check_name, name_key

_NAMED = re.compile(r"\s*([^\s=/\\:]+)=(.*)", re.DOTALL)


@contextmanager
def ready_bots(texts: Sequence[str]) -> Iterator[list[Bot]]:
    """One that comes as a folder or an archive runs in a copy, which lasts until the end."""
    with TemporaryDirectory(prefix="battleship-", ignore_cleanup_errors=True) as scratch:
        try:
            bots = [
                working_copy(bot, Path(scratch, bot.name))
                if isinstance(bot, Command) and bot.source
                else bot
                for bot in parse_bots(texts, Path(scratch))
            ]
        except OSError as error:
            raise Malformed(printable(f"cannot copy {error.filename}: {error.strerror}")) from None
        yield bots


def parse_bots(texts: Sequence[str], scratch: Path | None = None) -> list[Bot]:
    """Each gets a name of its own, even if it is given twice. Archives are opened in `scratch`."""
    given = [_split_off_name(text) for text in texts]
    chosen = {name_key(name) for name, _ in given if name}
    bots: list[Bot] = []
    for name, text in given:
        bot = _parse(text, scratch)
        if isinstance(bot, Manual) and str(bot) in map(str, bots):
            raise Malformed(f"{bot} is given twice: each bot needs a port of its own")
        own_level = {bot.level} if isinstance(bot, BuiltIn) else set()
        taken = {name_key(other.name) for other in bots} | ({*LEVELS, DUMMY} - own_level)
        if name and name_key(name) in taken:
            raise Malformed(f"the name {name} is taken, by another bot or by the arena")
        bots.append(replace(bot, name=name or unused_name(bot.name, taken | chosen)))
    return bots


def _split_off_name(text: str) -> tuple[str | None, str]:
    named = None if os.path.lexists(text) else _NAMED.fullmatch(text)
    return (check_name(named[1]), named[2]) if named else (None, text)


def _parse(text: str, scratch: Path | None) -> Bot:
    plain = text.strip().lower()
    if plain in LEVELS:
        return BuiltIn(plain, plain)
    if plain.startswith(LISTEN):
        port = whole_number(plain.removeprefix(LISTEN))
        if not port or port > 65535:
            raise Malformed(f"{quote(text)} needs a port from 1 to 65535, like {LISTEN}4000")
        return Manual(f"port-{port}", port)
    if plain.startswith(STDIO):
        return replace(_program(text.strip()[len(STDIO) :], scratch), stdio=True)
    return _program(text, scratch)


def _program(text: str, scratch: Path | None) -> Command:
    path = _with_home(text)
    stem = archive_stem(Path(path).name) if _is_file(path) else None
    if stem or os.path.isdir(path):  # noqa: PTH112 (see `_is_file`)
        folder, name = Path(path), stem or Path(os.path.abspath(path)).name  # noqa: PTH100
        try:
            if scratch:
                room = Path(mkdtemp(prefix=".", dir=scratch))
                if stem:
                    Unpacker().unpack(folder, folder := room / "unpacked")
                folder = opened(folder, room / "opened")
            bot = read_folder(folder, name)
        except Malformed as error:
            raise Malformed(f"{printable(text)}: {error}") from None
        return replace(bot, name=name_from(bot.name))
    words = split_command(text)
    _check_program(words[0])
    return Command(_name_for(words), tuple(words))


def split_command(text: str) -> list[str]:
    if shutil.which(text):  # a program with a space in its path needs no second pair of quotes
        return [text]
    try:
        words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise Malformed(f"cannot read the command {quote(text)}: {str(error).lower()}") from None
    if not words:
        raise Malformed("a bot's command is empty")
    return list(map(_with_home, words))


def _with_home(word: str) -> str:
    """The shell has left `~` alone, since the command was in quotes."""
    return os.path.expanduser(word)  # noqa: PTH111 (Path would drop a ./)


def _check_program(program: str) -> None:
    if shutil.which(program):
        return
    shown = printable(program)
    if not _is_file(program):
        raise Malformed(
            f"there is no command {quote(program, 200)}. A bot is a level ({', '.join(LEVELS)}), "
            f'a folder, a command in quotes ("python3 bot.py {{port}}") or {LISTEN}PORT'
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
    return name_from(Path(next(scripts, words[0])).name)
