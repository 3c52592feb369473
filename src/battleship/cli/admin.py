"""`battleship admin`."""

from pathlib import Path

import click

from battleship.cli import admin_players
from battleship.cli.shared.databases import on_a_database
from battleship.cli.shared.output import say
from battleship.core.errors import BattleshipError
from battleship.core.text import counted, printable
from battleship.server.settings import Settings
from battleship.store import transfer
from battleship.store.check import check
from battleship.store.clock import Clock
from battleship.store.opening import beside_any_server
from battleship.store.prune import count_old, prune
from battleship.store.ratings import DAY

_MOST_LISTED = 100


@click.group("admin", commands=admin_players.COMMANDS)
def command() -> None:
    """Look after a server's players and its database.

    The database is found as `battleship serve` finds it. Only `copy` needs the server stopped.
    What is done to a player reaches their open connections within seconds.
    """


@command.command("prune")
@click.option("--older-than", "days", type=click.IntRange(0, 36_500), required=True, metavar="DAYS")
@click.option("--yes", is_flag=True, help="Delete them. Without this, they are only counted.")
@on_a_database
async def prune_games(settings: Settings, days: int, yes: bool) -> str:
    """Delete old finished games and tournaments. Names, records and ratings stay.

    Moderators' acts of that age are deleted too, and so are guests with no game left.
    """
    async with beside_any_server(settings.database, "change" if yes else "read") as store:
        cutoff = Clock().date() - days * DAY
        counts = await (prune if yes else count_old)(store, cutoff)
    others = {"tournament": counts["tournaments"], "logged act": counts["acts"]}
    parts = [counted(count, noun) for noun, count in others.items() if count]
    what = ", ".join([counted(counts["games"], "game"), *parts])
    return f"Deleted {what}." if yes else f"This would delete {what}. Add --yes to do it."


@command.command("check")
@on_a_database
async def check_database(settings: Settings) -> str:
    """Say whether the database is whole and every game's log replays. It changes nothing."""
    async with beside_any_server(settings.database, "read") as store:
        report = await check(store)
    if not report.faults:
        return (
            f"{store.label} is whole: {counted(report.finished, 'finished game')} "
            f"and {counted(report.live, 'game')} under way replay."
        )
    for fault in report.faults[:_MOST_LISTED]:
        say(printable(fault))
    raise BattleshipError(printable(f"{store.label} has {counted(len(report.faults), 'fault')}"))


@command.command("backup")
@click.argument("file", type=Path)
@on_a_database
async def backup(settings: Settings, file: Path) -> str:
    """Write a copy of a SQLite database, with its games under way, to a new FILE."""
    transfer.back_up(settings.database, file)
    return f"Wrote {file}."


@command.command("copy")
@click.argument("url")
@on_a_database
async def copy(settings: Settings, url: str) -> str:
    """Copy a SQLite database, whole, into the empty PostgreSQL database at URL."""
    rows = await transfer.copy_to_postgres(settings.database, url)
    return (
        f"Copied {counted(rows['players'], 'player')}, {counted(rows['games'], 'finished game')} "
        f"and {counted(rows['live'], 'game')} under way."
    )
