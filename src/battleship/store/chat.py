"""Each game's recent chat, for those who come later."""

from typing import NamedTuple

from battleship.store.ratings import DAY
from battleship.store.records import Sql

LINES_KEPT = 50
KEPT_FOR = DAY


class ChatLine(NamedTuple):
    key: str
    name: str
    text: str
    for_players: bool
    """Otherwise only spectators hear it."""


class Chat:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def add(self, room: str, line: ChatLine, now: int) -> None:
        await self._sql(
            "INSERT INTO chat (room, said, player, for_players, text) VALUES ($1, $2, $3, $4, $5)",
            *(room, now, line.key, int(line.for_players), line.text),
        )
        # Spectators who talk among themselves must not push the players' lines out.
        await self._sql(
            "DELETE FROM chat WHERE said < $1 OR (room = $2 AND for_players = $3 AND id <= ("
            "SELECT id FROM chat WHERE room = $2 AND for_players = $3"
            " ORDER BY id DESC LIMIT 1 OFFSET $4))",
            *(now - KEPT_FOR, room, int(line.for_players), LINES_KEPT),
        )

    async def recent(self, room: str, now: int) -> list[ChatLine]:
        rows = await self._sql(
            "SELECT key, name, text, for_players FROM chat JOIN players ON key = player"
            " WHERE room = $1 AND said >= $2 AND silenced = 0 AND banned = 0 ORDER BY id",
            *(room, now - KEPT_FOR),
        )
        return [ChatLine(key, name, text, bool(heard)) for key, name, text, heard in rows]
