"""Whom each player has blocked or muted."""

from dataclasses import dataclass

from battleship.store.records import Sql


@dataclass(frozen=True, slots=True)
class IgnoredPlayer:
    key: str
    name: str
    blocked: bool
    muted: bool


class Ignored:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def set(self, key: str, other: str, what: str, *, on: bool) -> None:
        """`what` is `block` or `mute`."""
        add = "INSERT INTO ignored VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
        remove = "DELETE FROM ignored WHERE player = $1 AND other = $2 AND what = $3"
        await self._sql(add if on else remove, key, other, what)

    async def by(self, key: str) -> list[IgnoredPlayer]:
        rows = await self._sql(
            "SELECT other, name, min(what), max(what) FROM ignored JOIN players ON key = other"
            " WHERE player = $1 GROUP BY other, name ORDER BY other",
            key,
        )
        return [
            IgnoredPlayer(key, name, "block" in what, "mute" in what) for key, name, *what in rows
        ]

    async def around(self, key: str) -> tuple[frozenset[str], frozenset[str]]:
        """The keys of those whom a player has muted, and of those blocked by or blocking them."""
        rows = await self._sql(
            "SELECT other, what FROM ignored WHERE player = $1"
            " UNION SELECT player, what FROM ignored WHERE other = $1 AND what = 'block'",
            key,
        )
        muted = frozenset(other for other, what in rows if what == "mute")
        return muted, frozenset(other for other, what in rows if what == "block")
