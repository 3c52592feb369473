"""`battleship history`."""

import asyncio

import click

from battleship.cli.shared.archives import Source, source_options
from battleship.cli.shared.output import print_json, print_table, say
from battleship.protocol.commands import USUAL_ROWS, game_code
from battleship.protocol.fields import write_field
from battleship.protocol.messages import Past
from battleship.protocol.names import check_name
from battleship.text.tables import draw_table

_HEADINGS = ("game", "ended", "players", "winner", "why", "shots", "rated", "rules")


@click.command("history")
@click.argument("player", required=False)
@click.option("--limit", type=click.IntRange(1), default=USUAL_ROWS, help="How many games.")
@click.option("--before", metavar="GAME", help="Only games that ended before this one.")
@source_options
def command(
    player: str | None, limit: int, before: str | None, source: Source, as_json: bool
) -> None:
    """List finished games, newest first: everybody's, or PLAYER's.

    Unless told where, it asks the server on this machine, or else reads your own databases.
    A server lists a private game only if this machine has the name of one of its players.
    """
    games = asyncio.run(
        source.history(player and check_name(player), before and game_code(before), limit)
    )
    if as_json:
        print_json([_document(game) for game in games])
    elif games:
        print_table(draw_table(_HEADINGS, map(_row, games), right=[_HEADINGS.index("shots")]))
    else:
        say("No finished games.")


def _row(game: Past) -> tuple[object, ...]:
    return (
        game.game,
        f"{game.ended.astimezone():%Y-%m-%d %H:%M}",
        " v ".join(game.players),
        game.winner,
        game.reason,
        game.shots,
        write_field(game.rated),
        game.rules.brief,
    )


def _document(game: Past) -> dict[str, object]:
    return vars(game) | {"ended": write_field(game.ended), "rules": str(game.rules)}
