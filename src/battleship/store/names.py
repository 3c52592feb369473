"""Every name that a player has had. A name is never given out twice.

Games keep the names that they were played under, and `current` says how to show them today. So a
new name takes effect everywhere with one small write.
"""

from collections.abc import Iterable

from battleship.protocol.lookalikes import look_alike, shapes_of
from battleship.protocol.names import name_key
from battleship.store.records import Sql, Transaction, placeholders

_ROWS_AT_ONCE = 500


async def add(sql: Sql, name: str, player: str) -> bool:
    """False if the name is another player's."""
    key = name_key(name)
    await sql(
        "INSERT INTO names VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        *(key, player, *shapes_of(name)),
    )
    return bool(await sql("SELECT 1 FROM names WHERE key = $1 AND player = $2", key, player))


async def change(sql: Sql, key: str, name: str) -> bool:
    """Rename a player, who is then no guest. False if the name is another's."""
    if free := await add(sql, name, key):
        await sql("UPDATE players SET name = $2, guest = 0 WHERE key = $1", key, name)
    return free


class Names:
    def __init__(self, sql: Sql, transaction: Transaction) -> None:
        self._sql, self._transaction = sql, transaction

    async def look_alike(self, name: str, other_than: str = "") -> bool:
        """Whether a player, other than the one with that key, has had a name that looks like it."""
        rows = await self._sql(
            "SELECT names.key, name FROM names LEFT JOIN players ON players.key = player"
            " WHERE (shape = $1 OR folded_shape = $2) AND player <> $3",
            *(*shapes_of(name), other_than),
        )
        # How a former name was written is not kept, so its shape alone decides.
        return any(name_key(now or "") != key or look_alike(name, now) for key, now in rows)

    async def change(self, key: str, name: str) -> bool:
        async with self._transaction() as sql:
            return await change(sql, key, name)

    async def ever_of(self, key: str) -> set[str]:
        """The keys of all the names that this player has had. A guest's is the player's own."""
        rows = await self._sql("SELECT key FROM names WHERE player = $1", key)
        return {key, *(row[0] for row in rows)}

    async def current(self, names: Iterable[str | None]) -> dict[str, str]:
        """For those of these names that have been changed, what they are now."""
        keys = {name: name_key(name) for name in names if name}
        wanted = list(set(keys.values()))
        found: dict[str, str] = {}
        for start in range(0, len(wanted), _ROWS_AT_ONCE):
            some = wanted[start:][:_ROWS_AT_ONCE]
            rows = await self._sql(
                f"SELECT key, name FROM players WHERE key IN ({placeholders(some)}) UNION ALL"
                " SELECT names.key, name FROM names JOIN players ON players.key = player"
                f" WHERE names.key IN ({placeholders(some)}) AND names.key <> player",
                *some,
            )
            found |= {row[0]: row[1] for row in rows}
        return {name: found[key] for name, key in keys.items() if found.get(key, name) != name}
