"""What players have not been told yet, such as why an invitation came to nothing."""

from collections.abc import Iterable

from battleship.store.records import Note, Sql

MOST_NOTES = 50
"""For one player. The oldest gives way."""


async def add(sql: Sql, notes: Iterable[Note], now: int) -> None:
    """Call it in the transaction of the change that the notes are about."""
    for note in notes:
        await sql(
            "INSERT INTO notes VALUES ($1, $2, $3, $4, $5) ON CONFLICT (player, about)"
            " DO UPDATE SET what = $3, who = $4, made = $5",
            *(note.player, note.about, note.what, note.who, now),
        )
        await sql(
            "DELETE FROM notes WHERE player = $1 AND about NOT IN"
            " (SELECT about FROM notes WHERE player = $1 ORDER BY made DESC LIMIT $2)",
            *(note.player, MOST_NOTES),
        )


class Notes:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def of(self, key: str) -> list[Note]:
        rows = await self._sql(
            "SELECT player, about, what, who FROM notes WHERE player = $1 ORDER BY made", key
        )
        return [Note(*row) for row in rows]

    async def remove(self, key: str, about: str) -> None:
        await self._sql("DELETE FROM notes WHERE player = $1 AND about = $2", key, about)
