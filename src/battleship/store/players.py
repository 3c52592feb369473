"""Players and their records. The SQL suits both databases."""

from collections.abc import Sequence

from battleship.store import devices, names
from battleship.store.records import (
    Account,
    PlayerRecord,
    Sql,
    Transaction,
    placeholders,
)

MARKS = ("moderator", "silenced", "banned", "unranked", "bot")

_ACCOUNT = f"key, name, guest, created, games, {', '.join(MARKS)}"
_RANKED = "rating IS NOT NULL AND unranked = 0"
_RATING = "CASE WHEN unranked = 0 THEN rating END"
_RECORD = f"name, {_RATING}, games, wins, shots, hits, rated_games, rated_wins, bot"
_BY_ANY_NAME = "key = coalesce((SELECT player FROM names WHERE names.key = $1), $1)"


def _account(key: str, name: str, guest: int, created: int, games: int, *flags: int) -> Account:
    marks = tuple(mark for mark, on in zip(MARKS, flags, strict=True) if on)
    return Account(key, name, bool(guest), created, games, marks)


class Players:
    """`find`, `sign_in` and `record` take the key of any name that the player has had."""

    def __init__(self, sql: Sql, transaction: Transaction) -> None:
        self._sql, self._transaction = sql, transaction

    async def claim(self, key: str, name: str, *, guest: bool, now: int) -> str | None:
        """The new name's token, or None if the name is taken."""
        async with self._transaction() as sql:
            claimed = (guest or await names.add(sql, name, key)) and await sql(
                "INSERT INTO players (key, name, guest, created) VALUES ($1, $2, $3, $4)"
                " ON CONFLICT DO NOTHING RETURNING 1",
                *(key, name, int(guest), now),
            )
            return await devices.add_first(sql, key, now) if claimed else None

    async def find(self, key: str) -> Account | None:
        rows = await self._sql(f"SELECT {_ACCOUNT} FROM players WHERE {_BY_ANY_NAME}", key)
        return _account(*rows[0]) if rows else None

    async def sign_in(self, key: str, token: str, now: int) -> Account | None:
        rows = await self._sql(
            f"SELECT used, {_ACCOUNT} FROM players JOIN devices ON devices.player = key"
            f" WHERE {_BY_ANY_NAME} AND token = $2",
            *(key, devices.digest_of(token)),
        )
        if not rows:
            return None
        account = _account(*rows[0][1:])
        await devices.note_use(self._sql, account.key, token, rows[0][0], now)
        return account

    async def set_bot(self, key: str, *, on: bool) -> None:
        async with self._transaction() as sql:
            await sql("UPDATE players SET bot = $2 WHERE key = $1", key, int(on))

    async def search(self, text: str, limit: int, skip: int) -> list[Account]:
        """The newest first: those who have had a name with this text, or have it as a mark."""
        found = "$1 = '' OR key IN (SELECT player FROM names WHERE replace(key, $1, '') <> key)"
        marked = f" OR {text} = 1" if text in ("guest", *MARKS) else ""
        rows = await self._sql(
            f"SELECT {_ACCOUNT} FROM players WHERE {found} OR replace(key, $1, '') <> key{marked}"
            " ORDER BY created DESC, key LIMIT $2 OFFSET $3",
            *(text, limit, skip),
        )
        return [_account(*row) for row in rows]

    async def ratings(self, keys: Sequence[str]) -> dict[str, float]:
        select = (
            f"SELECT key, rating FROM players WHERE {_RANKED} AND key IN ({placeholders(keys)})"
        )
        return {row[0]: row[1] for row in await self._sql(select, *keys)}

    async def activity(self, keys: Sequence[str]) -> list[tuple[str, bool, float | None, bool]]:
        """Each one's name, whether they are in a game, their rating, and whether it is a bot."""
        rows = await self._sql(
            "SELECT name, EXISTS (SELECT 1 FROM seats"
            f" WHERE player = key AND bound = 1 AND state <> 'waiting'), {_RATING}, bot"
            f" FROM players WHERE key IN ({placeholders(keys)})",
            *keys,
        )
        return [(name, bool(playing), rating, bool(bot)) for name, playing, rating, bot in rows]

    async def record(self, key: str) -> PlayerRecord | None:
        rows = await self._sql(
            f"SELECT CASE WHEN {_RANKED} THEN (SELECT count(*) + 1 FROM players AS better"
            " WHERE better.rating > players.rating AND better.unranked = 0)"
            f" END, {_RECORD} FROM players WHERE {_BY_ANY_NAME}",
            key,
        )
        return PlayerRecord(*rows[0]) if rows else None

    async def top(self, limit: int, skip: int = 0, bots: bool | None = None) -> list[PlayerRecord]:
        """Of only the `bots`, only the others, or all. Equal ratings share a place among those."""
        shown = _RANKED if bots is None else f"{_RANKED} AND bot = {int(bots)}"
        rows = await self._sql(
            f"SELECT {_RECORD} FROM players WHERE {shown}"
            " ORDER BY rating DESC, key LIMIT $1 OFFSET $2",
            *(limit, skip),
        )
        places: dict[float, int] = {}
        if rows and skip:  # the first may be level with some on the page before
            better = await self._sql(
                f"SELECT count(*) FROM players WHERE {shown} AND rating > $1", rows[0][1]
            )
            places[rows[0][1]] = better[0][0] + 1
        numbered = enumerate(rows, skip + 1)
        return [PlayerRecord(places.setdefault(row[1], number), *row) for number, row in numbered]
