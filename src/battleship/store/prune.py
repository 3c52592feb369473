"""Deleting what is old, a little at a time, so that a running server never waits for long."""

import asyncio

from battleship.store.base import Store
from battleship.store.ratings import DAY
from battleship.store.seats import TO_BE_SEEN

_ROWS_AT_ONCE = 200
_PAUSE_SECONDS = 0.01  # longer than a waiting server sleeps between tries

_RECORDS = {"games": "ended < $1", "tournaments": "ended < $1", "acts": "made < $1"}
"""The tables whose rows somebody might miss, and what makes one old."""
_IDLE_GUEST = (
    "guest = 1 AND created < $1 AND NOT EXISTS (SELECT 1 FROM appearances WHERE player = key)"
    " AND NOT EXISTS (SELECT 1 FROM seats WHERE player = key)"
    " AND NOT EXISTS (SELECT 1 FROM entrants WHERE player = key)"
)
_PARTS = {
    "players": ("key", ["nudges WHERE player", "devices WHERE player"]),
    "games": ("id", ["appearances WHERE game", "ratings WHERE game"]),
    "tournaments": ("code", ["tournament_logs WHERE tournament", "entrants WHERE tournament"]),
}
"""The rows that go when a row of these tables does, and the column by which they name it."""
_GONE = "NOT EXISTS (SELECT 1 FROM players WHERE key = ignored.{})"


async def count_old(store: Store, cutoff: int) -> dict[str, int]:
    """What `prune` would return."""
    counts = {}
    for table, old in _RECORDS.items():
        [(counts[table],)] = await store.query(f"SELECT count(*) FROM {table} WHERE {old}", cutoff)
    return counts


async def prune(store: Store, cutoff: int) -> dict[str, int]:
    """Delete what is older than that. Returns how many `games`, `tournaments` and `acts`."""
    counts = {
        table: await _delete(store, table, "id", 0, old, cutoff) for table, old in _RECORDS.items()
    }
    await _delete(store, "seats", "player", "", f"made < $1 AND state IN {TO_BE_SEEN}", cutoff)
    await _delete(store, "players", "key", "", _IDLE_GUEST, cutoff)
    await _delete(store, "pairings", "pair", "", "day < $1", cutoff // DAY)
    await _delete(store, "chat", "id", 0, "said < $1", cutoff)
    await store.query(
        f"DELETE FROM ignored WHERE {_GONE.format('player')} OR {_GONE.format('other')}"
    )
    return counts


async def _delete(store: Store, table: str, key: str, after: object, old: str, cutoff: int) -> int:
    """Walk the table in the order of its key, so that no statement reads more than one batch."""
    total = 0
    select = f"SELECT {key}, {old} FROM {table} WHERE {key} > $2 ORDER BY {key} LIMIT $3"
    chosen = f"FROM {table} WHERE {key} > $2 AND {key} <= $3 AND {old}"
    while rows := await store.query(select, cutoff, after, _ROWS_AT_ONCE):
        bounds = cutoff, after, (after := rows[-1][0])
        if any(is_old for _, is_old in rows):
            async with store.transaction() as sql:
                column, parts = _PARTS.get(table, ("", []))
                for part in parts:
                    await sql(f"DELETE FROM {part} IN (SELECT {column} {chosen})", *bounds)
                total += len(await sql(f"DELETE {chosen} RETURNING 1", *bounds))
            await asyncio.sleep(_PAUSE_SECONDS)
    return total
