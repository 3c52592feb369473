"""Games' logs, players and history, in SQLite or PostgreSQL. Private."""

from pathlib import Path

from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import Durability, Unusable
from battleship.store.sqlite import SqliteStore


async def open_store(
    location: str,
    *,
    serving: bool,
    durability: Durability = "process",
    clock: Clock | None = None,
) -> Store:
    """Open a file path or a `postgresql://` URL, or raise `Unusable`.

    A store that is not `serving` can be opened beside a running server, and runs no games.
    """
    store: Store
    scheme, is_url, _ = location.partition("://")
    if not is_url:
        store = SqliteStore(Path(location), serving, durability, clock or Clock())
    elif scheme in ("postgresql", "postgres"):
        try:
            from battleship.store.postgres import PostgresStore
        except ModuleNotFoundError:
            raise Unusable(
                "PostgreSQL needs the postgres extra: in the project's folder, "
                "run pip install '.[postgres]'"
            ) from None
        store = PostgresStore(location, serving, clock or Clock())
    else:
        raise Unusable("a database is a file's path or a postgresql:// URL")
    await store.open()
    return store
