"""`battleship admin`."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from battleship.cli._output import say
from battleship.core.text import counted, printable
from battleship.protocol.errors import NotFound
from battleship.protocol.names import check_name, name_key
from battleship.server.settings import load_settings
from battleship.store import open_store, transfer
from battleship.store.base import Store

_DAY = 86_400_000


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


@asynccontextmanager
async def _opened(database: str) -> AsyncIterator[Store]:
    store = await open_store(database, serving=False)
    try:
        yield store
    finally:
        await store.close()


@command.command("reset-token")
@click.argument("name")
@_on_a_database
async def reset_token(database: str, name: str) -> str:
    """Print a new token for NAME. The old one stops working."""
    async with _opened(database) as store:
        if token := await store.players.reset_token(name_key(check_name(name))):
            return token
    raise NotFound(f"nobody has the name {name}")


@command.command("prune")
@click.option("--older-than", "days", type=click.IntRange(0, 36_500), required=True, metavar="DAYS")
@click.option("--yes", is_flag=True, help="Delete them. Without this, they are only counted.")
@_on_a_database
async def prune(database: str, days: int, yes: bool) -> str:
    """Delete old finished games. Names, records and ratings stay.

    Guests of that age with no game left are deleted too.
    """
    async with _opened(database) as store:
        cutoff = store.clock.now() - days * _DAY
        if yes:
            return f"Deleted {counted(await store.history.prune(cutoff), 'game')}."
        games = counted(await store.history.count_before(cutoff), "game")
        return f"This would delete {games}. Add --yes to do it."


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
