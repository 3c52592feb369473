"""From a path or a URL to the store of that kind."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.cluster import Cluster
from battleship.store.records import Durability, Purpose, Unavailable, Unusable, cause_of
from battleship.store.sqlite.store import SqliteStore


async def open_store(
    location: str,
    *,
    serving: bool,
    purpose: Purpose = "change",
    durability: Durability = "power",
    clock: Clock | None = None,
) -> Store:
    """Open a file path or a `postgresql://` URL, or raise `Unusable`.

    A store that is `serving` owns the database, and so may make it or migrate it. Any other has a
    `purpose`, can be opened beside a running server, and runs no games.
    """
    store: Store
    scheme, is_url, _ = location.partition("://")
    if not is_url:
        store = SqliteStore(
            Path(location), serving, durability, clock or Clock(), only_reads=purpose == "read"
        )
    elif scheme in ("postgresql", "postgres"):
        try:
            from battleship.store.postgres.store import PostgresStore
        except ModuleNotFoundError:
            raise Unusable(
                "PostgreSQL needs the postgres extra: in the project's folder, "
                "run pip install '.[postgres]'"
            ) from None
        store = PostgresStore(
            location, clock or Clock(), serving=serving, may_be_new=serving or purpose == "fill"
        )
    else:
        raise Unusable("a database is a file's path or a postgresql:// URL")
    await store.open()
    return store


@asynccontextmanager
async def beside_any_server(
    location: str, purpose: Purpose = "change", *, create: bool = False
) -> AsyncIterator[Store]:
    """For a command. Its user, unlike a player, is told why the database fails."""
    store = await open_store(location, serving=create, purpose=purpose)
    try:
        yield store
    except Unavailable as error:
        raise Unavailable(f"cannot use {store.label}: {cause_of(error)}") from None
    finally:
        await store.close()


def cluster_of(store: Store, clock: Clock) -> Cluster:
    """The servers that share this store."""
    if isinstance(store, SqliteStore):
        return Cluster(store, clock)
    from battleship.store.postgres.cluster import PostgresCluster
    from battleship.store.postgres.store import PostgresStore

    assert isinstance(store, PostgresStore)
    return PostgresCluster(store, clock)
