"""`battleship replay`."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import click

from battleship.cli.shared.archives import Archive, Source, source_options
from battleship.cli.shared.output import print_json, say
from battleship.client import Client, GameState, messages
from battleship.core import events
from battleship.core.log import Forfeited, Joined, Opened, read_entries
from battleship.core.text import printable
from battleship.protocol.commands import game_code
from battleship.text import narration, wording
from battleship.text.grids import draw_view


@click.command("replay")
@click.argument("game")
@click.option("--step", is_flag=True, help="Draw the boards after each shot, and wait for a key.")
@source_options
def command(game: str, step: bool, source: Source, as_json: bool) -> None:
    """Show a finished GAME shot by shot.

    Unless told where, it looks on the server on this machine and in your own databases.
    """
    code = game_code(game)
    (opening, *story), notes = asyncio.run(source.find(code, partial(_fetch, code)))
    if not isinstance(opening, messages.Game):
        raise click.ClickException(f"the replay of {game} does not begin with its players")
    if as_json:
        print_json(_document(opening, story) | {"notes": notes})
    else:
        _tell(opening, story, step=step)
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


def _tell(opening: messages.Game, story: Sequence[messages.Message], *, step: bool) -> None:
    game = GameState(opening.game, opening.players, opening.rules, None)
    view, names = game.view, game.players
    _say([f"Game {game.code}: {' v '.join(names)}. {wording.describe_rules(game.rules)}."])
    # The fleets come first, so that every step shows what a shot just missed.
    for line in sorted(story, key=lambda line: not isinstance(line, messages.Fleet)):
        game.apply(line)
        if isinstance(line, messages.Shot):
            _say([f"{len(game.shots):>3}. {wording.describe_shot(game.shots[-1], view, names)}"])
            if step:
                _say([*draw_view(view, names), ""])
                click.pause("")
        elif isinstance(line, messages.Out):
            out = events.Out(names.index(line.player), line.reason)
            _say([f"     {wording.describe_out(out, view, names)}"])
    if view.outcome:
        _say(narration.narrate(view.outcome, view, names))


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
