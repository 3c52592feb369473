"""Filling an empty PostgreSQL database with another's rows."""

from collections.abc import Iterable, Mapping, Sequence

from battleship.store import schema
from battleship.store.base import Store
from battleship.store.postgres.connection import LONG_JOB, has_a_server
from battleship.store.postgres.store import PostgresStore
from battleship.store.records import Unusable


async def fill(store: Store, tables: Mapping[str, Iterable[Sequence[object]]]) -> dict[str, int]:
    """Take in the rows of `schema.SHARED`, all or none. Returns how many each table got."""
    assert isinstance(store, PostgresStore)
    counts = {}
    async with store.queries.use() as connection, connection.transaction():
        await connection.execute(f"LOCK {', '.join(tables)}, servers")
        # The clocks of copied games must stand still until a server starts.
        if await has_a_server(connection):
            raise Unusable(f"{store.label} is in use by a running server")
        await connection.execute("DELETE FROM alive")
        for name, rows in tables.items():
            if await connection.fetch(f"SELECT FROM {name} LIMIT 1"):
                raise Unusable(f"{store.label} is not empty: it has players or games already")
            status = await connection.copy_records_to_table(
                name, records=rows, columns=schema.SHARED[name].split(), timeout=LONG_JOB
            )
            counts[name] = int(status.split()[-1])
        for name in tables:
            if "id" in schema.SHARED[name].split():
                await connection.execute(
                    f"SELECT setval(pg_get_serial_sequence('{name}', 'id'), max(id)) FROM {name}"
                )
    return counts
