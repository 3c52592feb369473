"""`battleship top`."""

import asyncio

import click

from battleship.cli.shared.archives import Source, source_options
from battleship.cli.shared.output import print_json, print_table, say
from battleship.core.text import counted
from battleship.protocol.commands import MAX_ROWS, USUAL_ROWS
from battleship.protocol.messages import Rank
from battleship.protocol.names import check_name
from battleship.text.lobby import PROVISIONAL, describe_rating, label_bot
from battleship.text.tables import draw_table

_HEADINGS = ("place", "player", "rating", "rated games", "won", "all games", "won", "accuracy")


@click.command("top")
@click.argument("player", required=False)
@click.option(
    "--limit", type=click.IntRange(1, MAX_ROWS), default=USUAL_ROWS, help="How many players."
)
@click.option("--skip", type=click.IntRange(0), default=0, help="Start after this many places.")
@click.option("--people", is_flag=True, help="Rank only the people.")
@click.option("--bots", is_flag=True, help="Rank only the bots.")
@source_options
def command(
    player: str | None,
    limit: int,
    skip: int,
    people: bool,
    bots: bool,
    source: Source,
    as_json: bool,
) -> None:
    """Show the ranking, or PLAYER's record.

    Unless told where, it asks the server on this machine, or else reads your own databases.
    """
    if bool(player) + people + bots > 1:
        raise click.UsageError("give only one of PLAYER, --people and --bots")
    only = "people" if people else "bots" if bots else None
    ranks = asyncio.run(_fetch(source, player and check_name(player), limit, skip, only))
    if as_json:
        print_json([_document(rank) for rank in ranks])
    elif ranks:
        print_table(draw_table(_HEADINGS, map(_row, ranks), right=(0, *range(2, 8))))
        if any(rank.provisional and rank.place for rank in ranks):
            say(PROVISIONAL)
    elif skip:
        say(f"The ranking has no more than {counted(skip, 'player')}.")
    elif only:
        say(f"No {only} are ranked yet.")
    else:
        say("No rated games yet: play a classic game under a name.")


async def _fetch(
    source: Source, player: str | None, limit: int, skip: int, only: str | None
) -> list[Rank]:
    async with source.open() as archive:
        return [await archive.record(player)] if player else await archive.top(limit, skip, only)


def _row(rank: Rank) -> tuple[object, ...]:
    rating = describe_rating(rank.rating, provisional=rank.provisional)
    games = rank.rated_games, rank.rated_wins, rank.games, rank.wins
    return rank.place, label_bot(rank.player, bot=rank.bot), rating, *games, f"{rank.accuracy:.0%}"


def _document(rank: Rank) -> dict[str, object]:
    # To the protocol's precision, so that a server and its database give the same answer.
    rating = None if rank.rating is None else round(rank.rating, 1)
    return vars(rank) | {"rating": rating, "accuracy": round(rank.accuracy, 4)}
