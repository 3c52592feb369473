"""The steps of migrations that SQL alone cannot do. Their SQL suits both databases.

A step sees the tables as they were at its place in `schema`, so it has SQL of its own.
"""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from battleship.core.errors import Malformed
from battleship.core.log import Opened, read_entries
from battleship.protocol.lookalikes import shapes_of
from battleship.protocol.names import name_key
from battleship.store.history import unpack
from battleship.store.records import Damaged, Sql, arena_key

_ROWS_AT_ONCE = 500


async def shape_names(sql: Sql) -> None:
    """Of a name that has been changed only the key is left, without its capitals."""
    tables = "names LEFT JOIN players ON players.key = player"
    async for key, name in _walk(sql, "names.key", "", "coalesce(name, '')", tables):
        await sql(
            "UPDATE names SET shape = $2, folded_shape = $3 WHERE key = $1",
            *(key, *shapes_of(name if name_key(name) == key else key)),
        )


async def hide_private_games(sql: Sql) -> None:
    """Until now only a game's log said so. The arena's games are nobody's secret."""
    in_arena = (
        f"EXISTS (SELECT 1 FROM appearances WHERE game = id AND player LIKE '{arena_key('%')}')"
    )
    async for number, code, log, arena in _walk(sql, "id", 0, f"code, log, {in_arena}", "games"):
        if not (arena or _was_public(code, log)):
            await sql("UPDATE games SET public = 0 WHERE id = $1", number)


def _was_public(code: str, packed: bytes) -> bool:
    """Not if it is too damaged to tell."""
    try:
        _, opened = next(read_entries(unpack(code, packed)), (0, None))
    except (Damaged, Malformed):
        return False
    return isinstance(opened, Opened) and opened.public


async def _walk(
    sql: Sql, key: str, after: object, columns: str, tables: str
) -> AsyncIterator[Sequence[Any]]:
    """Each row's key and columns, without holding a whole table in memory."""
    select = f"SELECT {key}, {columns} FROM {tables} WHERE {key} > $1 ORDER BY 1 LIMIT $2"
    while rows := await sql(select, after, _ROWS_AT_ONCE):
        for row in rows:
            yield row
        after = rows[-1][0]
