"""`battleship admin`."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import wraps
from pathlib import Path
from typing import Any

import click

from battleship.cli.shared.output import say
from battleship.core.errors import BattleshipError
from battleship.core.text import counted, printable
from battleship.protocol.errors import NotFound
from battleship.protocol.names import check_name, name_key
from battleship.server.settings import load_settings
from battleship.store import transfer
from battleship.store.check import check
from battleship.store.clock import Clock
from battleship.store.opening import beside_any_server
from battleship.store.prune import count_old_games, prune
from battleship.store.ratings import DAY

_MOST_LISTED = 100


@click.group("admin")
def command() -> None:
    """Look after a server's database.

    It is found as `battleship serve` finds it. Only `copy` needs the server stopped.
    """


def _on_a_database(job: Callable[..., Coroutine[Any, Any, str]]) -> Callable[..., None]:
    @click.option("--db", metavar="PATH|URL", help="Default: as for battleship serve.")
    @click.option("--config", type=Path, metavar="FILE", help="The server's TOML file.")
    @wraps(job)
    def run(db: str | None, config: Path | None, **arguments: Any) -> None:
        settings = load_settings({"db": db} if db else {}, config)
        say(printable(asyncio.run(job(settings.database, **arguments))))

    return run


@command.command("reset-token")
@click.argument("name")
@_on_a_database
async def reset_token(database: str, name: str) -> str:
    """Print a new token for NAME. The old one stops working."""
    async with beside_any_server(database) as store:
        if token := await store.players.reset_token(name_key(check_name(name))):
            return token
    raise NotFound(f"nobody has the name {name}")


@command.command("prune")
@click.option("--older-than", "days", type=click.IntRange(0, 36_500), required=True, metavar="DAYS")
@click.option("--yes", is_flag=True, help="Delete them. Without this, they are only counted.")
@_on_a_database
async def prune_games(database: str, days: int, yes: bool) -> str:
    """Delete old finished games. Names, records and ratings stay.

    Guests of that age with no game left are deleted too.
    """
    async with beside_any_server(database) as store:
        cutoff = Clock().date() - days * DAY
        if yes:
            return f"Deleted {counted(await prune(store, cutoff), 'game')}."
        games = counted(await count_old_games(store, cutoff), "game")
        return f"This would delete {games}. Add --yes to do it."


@command.command("check")
@_on_a_database
async def check_database(database: str) -> str:
    """Say whether the database is whole and every game's log replays. It changes nothing."""
    async with beside_any_server(database) as store:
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
@_on_a_database
async def backup(database: str, file: Path) -> str:
    """Write a copy of a SQLite database, with its games under way, to a new FILE."""
    transfer.back_up(database, file)
    return f"Wrote {file}."


@command.command("copy")
@click.argument("url")
@_on_a_database
async def copy(database: str, url: str) -> str:
    """Copy a SQLite database, whole, into the empty PostgreSQL database at URL."""
    rows = await transfer.copy_to_postgres(database, url)
    return (
        f"Copied {counted(rows['players'], 'player')}, {counted(rows['games'], 'finished game')} "
        f"and {counted(rows['live'], 'game')} under way."
    )
