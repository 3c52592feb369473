"""`battleship replay`."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import click

from battleship.cli.shared.archives import Archive, Source, source_options
from battleship.cli.shared.output import print_json, say
from battleship.client import Client, messages
from battleship.core.log import Forfeited, Joined, Opened, read_entries
from battleship.core.text import printable
from battleship.protocol.commands import game_code
from battleship.terminal import replays


@click.command("replay")
@click.argument("game")
@click.option("--step", is_flag=True, help="Draw the boards after each shot, and wait for a key.")
@source_options
def command(game: str, step: bool, source: Source, as_json: bool) -> None:
    """Show a finished GAME shot by shot.

    Unless told where, it looks on the server on this machine and in your own databases.
    """
    code = game_code(game)
    lines, notes = asyncio.run(source.find(code, partial(_fetch, code)))
    if as_json:
        print_json(_document(replays.opening_of(lines), lines[1:]) | {"notes": notes})
        return
    for number, part in enumerate(replays.tell(lines, boards=step)):
        if step and number:
            click.pause("")
        _say(part)
    _say(notes)


async def _fetch(code: str, archive: Archive) -> tuple[list[messages.Message], list[str]]:
    story = await archive.replay(code)
    if isinstance(archive, Client):
        return story, []
    return story, list(_notes(await archive.finished_log(code)))


def _notes(log: str) -> Iterator[str]:
    """What only the log says: a bot's own clock, and how it failed."""
    seconds = None
    for _, entry in read_entries(log):
        if isinstance(entry, Opened):
            seconds = entry.rules.clock
        elif isinstance(entry, Joined) and entry.clock and entry.clock / 1000 != seconds:
            yield f"{entry.name} had its own clock: {entry.clock / 1000:g} s a turn."
        elif isinstance(entry, Forfeited) and entry.note:
            yield entry.note


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        say(printable(line))


def _document(opening: messages.Game, story: Sequence[messages.Message]) -> dict[str, object]:
    document: dict[str, object] = vars(opening) | {"rules": str(opening.rules)}
    shots, outs, fleets = [], [], {}
    for line in story:
        match line:
            case messages.Shot():
                cells = {"cell": str(line.cell), "ship_cells": list(map(str, line.ship_cells))}
                shots.append(vars(line) | cells)
            case messages.Out():
                outs.append(vars(line) | {"after_shots": len(shots)})
            case messages.Over():
                document |= vars(line)
            case messages.Fleet(player, board):
                fleets[player] = board
    return document | {"fleets": fleets, "shots": shots, "outs": outs}
