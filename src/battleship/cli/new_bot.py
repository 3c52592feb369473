"""`battleship new-bot`."""

import shlex
from importlib.resources import files
from pathlib import Path

import click

from battleship.arena.bots.folders import read_folder
from battleship.arena.bots.litter import is_litter
from battleship.cli.shared.output import say
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.text import printable

_STARTERS = {
    "python": "bot.py",
    "javascript": "bot.js",
    "js": "bot.js",
    "java": "Bot.java",
    "c": "bot.c",
    "c++": "bot.cpp",
    "cpp": "bot.cpp",
}


@click.command("new-bot")
@click.argument("language", metavar="LANGUAGE", type=click.Choice(_STARTERS, case_sensitive=False))
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(language: str, folder: Path) -> None:
    """Write a working bot to start from, in a new folder.

    LANGUAGE is python, javascript, java, c or c++. The folder is a bot for `battleship check` and
    `battleship arena`, and an entry for `battleship league`.
    """
    program, shown = _STARTERS[language], printable(str(folder))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not all(is_litter(path.name) for path in folder.iterdir()):
            raise BattleshipError(f"{shown} is not empty: give a new folder")
        for name in (program, "bot.toml"):
            starter = files("battleship.arena.bots") / "starters" / name
            (folder / name).write_bytes(starter.read_bytes())
    except OSError as error:
        raise BattleshipError(f"cannot write to {shown}: {error.strerror}") from None
    # With ./ in front, it is not taken for a level or an option.
    bot = shlex.quote(shown if len(folder.parts) > 1 else f"./{shown}")
    say(f"Wrote {printable(str(folder / program))}, which fires at random. To try it:")
    say(f"  battleship check {bot}\n  battleship arena {bot} easy")
    say(f"To put it on a server:\n  battleship bot {bot} --name NAME --vs easy")
    try:
        read_folder(folder)
    except Malformed as error:
        say(f"It cannot be run yet: {error}.", err=True)
