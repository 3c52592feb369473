"""What is a player's: a row for each of their games, kept until they have seen how it ended."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from battleship.store.records import SeatRow, Sql, Transaction, placeholders

GONE = "gone"
"""The state of a row that is to be deleted."""
RESULTS = ("won", "lost", "ended")
TO_BE_SEEN = (*RESULTS, "closed", "finished")
"""The states in which nothing is left but to tell the player."""


COLUMNS = ", ".join(SeatRow._fields)


@lru_cache(maxsize=16)
def _upsert(rows: int) -> str:
    fields = SeatRow._fields
    values = ", ".join(f"({placeholders(fields, 1 + n * len(fields))})" for n in range(rows))
    changes = ", ".join(f"{field} = excluded.{field}" for field in fields[2:])
    return (
        f"INSERT INTO seats ({COLUMNS}) VALUES {values}"
        f" ON CONFLICT (player, game) DO UPDATE SET {changes}"
    )


async def write(sql: Sql, rows: Sequence[SeatRow]) -> None:
    """Call it in the transaction of the change that the rows come from."""
    # In one order everywhere, so that servers cannot deadlock.
    if kept := sorted([row for row in rows if row.state != GONE]):
        await sql(_upsert(len(kept)), *[value for row in kept for value in row])
    for row in rows:
        if row.state == GONE:
            await sql("DELETE FROM seats WHERE player = $1 AND game = $2", row.player, row.game)


class Seats:
    def __init__(self, sql: Sql, transaction: Transaction) -> None:
        self._sql, self._transaction = sql, transaction

    async def of(self, key: str) -> list[SeatRow]:
        """Oldest first."""
        select = f"SELECT {COLUMNS} FROM seats WHERE player = $1 ORDER BY made, game"
        return [SeatRow(*row) for row in await self._sql(select, key)]

    async def forget(self, rows: Iterable[tuple[str, str, int]]) -> None:
        """By player, game and seq, so that a row which has changed since stays."""
        async with self._transaction() as sql:
            for row in sorted(rows):
                await sql("DELETE FROM seats WHERE player = $1 AND game = $2 AND seq = $3", *row)
