"""What the operator and moderators do to players. Each change is logged in its own transaction."""

from dataclasses import dataclass

from battleship.store import devices, names
from battleship.store.records import Sql, Transaction

MOST_ACTS = 100_000
"""In the log. The oldest gives way."""
LINK_LASTS = 60 * 60_000

MARKINGS = {
    "silence": ("silenced", True),
    "unsilence": ("silenced", False),
    "ban": ("banned", True),
    "unban": ("banned", False),
    "unrank": ("unranked", True),
    "rerank": ("unranked", False),
    "promote": ("moderator", True),
    "demote": ("moderator", False),
}
"""The acts that set or clear one of a player's marks."""


@dataclass(frozen=True, slots=True)
class Act:
    made: int
    moderator: str | None
    """None for the operator. Like `player`, it is a key, which `Names.current` can show."""
    act: str
    player: str
    detail: str = ""


async def _log(sql: Sql, act: Act) -> None:
    [(number,)] = await sql(
        "INSERT INTO acts (made, moderator, act, player, detail) VALUES ($1, $2, $3, $4, $5)"
        " RETURNING id",
        *(act.made, act.moderator, act.act, act.player, act.detail),
    )
    await sql("DELETE FROM acts WHERE id <= $1", number - MOST_ACTS)


class Acts:
    def __init__(self, sql: Sql, transaction: Transaction) -> None:
        self._sql, self._transaction = sql, transaction

    async def mark(self, act: Act) -> None:
        """One of `MARKINGS`. It is not logged if it changes nothing."""
        column, on = MARKINGS[act.act]
        async with self._transaction() as sql:
            if await sql(
                f"UPDATE players SET {column} = $2 WHERE key = $1 AND {column} <> $2 RETURNING 1",
                *(act.player, int(on)),
            ):
                await _log(sql, act)

    async def rename(self, act: Act, name: str) -> bool:
        """False if the name is another's."""
        async with self._transaction() as sql:
            if free := await names.change(sql, act.player, name):
                await _log(sql, act)
        return free

    async def make_link(self, act: Act) -> str:
        """A secret for `Devices.add_by_link`. It replaces any earlier one."""
        secret = devices.new_link()
        async with self._transaction() as sql:
            await sql(
                "UPDATE players SET link = $2, link_until = $3 WHERE key = $1",
                *(act.player, devices.digest_of(secret), act.made + LINK_LASTS),
            )
            await _log(sql, act)
        return secret

    async def reset_token(self, act: Act) -> str:
        async with self._transaction() as sql:
            token = await devices.start_over(sql, act.player, act.made)
            await _log(sql, act)
        return token

    async def latest(self, limit: int) -> list[Act]:
        rows = await self._sql(
            "SELECT made, moderator, act, player, detail FROM acts ORDER BY id DESC LIMIT $1", limit
        )
        return [Act(*row) for row in rows]

    async def pending(self, limit: int) -> dict[int, Act]:
        """By number, the oldest that no server has applied to games and connections yet."""
        rows = await self._sql(
            "SELECT id, made, moderator, act, player, detail FROM acts WHERE applied = 0"
            " ORDER BY id LIMIT $1",
            limit,
        )
        return {number: Act(*fields) for number, *fields in rows}

    async def note_applied(self, number: int) -> None:
        await self._sql("UPDATE acts SET applied = 1 WHERE id = $1", number)
