"""Names, their tokens and their records. The SQL suits both databases."""

import hashlib
import hmac
import secrets

from battleship.store.records import Account, PlayerRecord, Sql

_RECORD = "name, rating, games, wins, shots, hits"


def _new_token() -> str:
    return secrets.token_hex(16)


def _digest(token: str) -> str:
    # A token has 128 random bits, so it needs no salt and no slow hash.
    return hashlib.sha256(token.lower().encode()).hexdigest()


class Players:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def claim(self, key: str, name: str, *, guest: bool, now: int) -> str | None:
        """The new name's token, or None if the name is taken."""
        token = _new_token()
        claimed = await self._sql(
            "INSERT INTO players (key, name, token, guest, created) VALUES ($1, $2, $3, $4, $5)"
            " ON CONFLICT DO NOTHING RETURNING 1",
            key,
            name,
            _digest(token),
            int(guest),
            now,
        )
        return token if claimed else None

    async def exists(self, key: str) -> bool:
        return bool(await self._sql("SELECT 1 FROM players WHERE key = $1", key))

    async def sign_in(self, key: str, token: str) -> Account | None:
        rows = await self._sql("SELECT token, name, guest, untold FROM players WHERE key = $1", key)
        for digest, name, guest, untold in rows:
            if hmac.compare_digest(digest, _digest(token)):
                return Account(name, bool(guest), untold)
        return None

    async def reset_token(self, key: str) -> str | None:
        token = _new_token()
        changed = await self._sql(
            "UPDATE players SET token = $2 WHERE key = $1 RETURNING 1", key, _digest(token)
        )
        return token if changed else None

    async def mark_told(self, key: str, game: str) -> None:
        await self._sql(
            "UPDATE players SET untold = NULL WHERE key = $1 AND untold = $2", key, game
        )

    async def record(self, key: str) -> PlayerRecord | None:
        rows = await self._sql(
            "SELECT CASE WHEN rating IS NOT NULL THEN"
            " (SELECT count(*) + 1 FROM players AS better WHERE better.rating > players.rating)"
            f" END, {_RECORD} FROM players WHERE key = $1",
            key,
        )
        return PlayerRecord(*rows[0]) if rows else None

    async def top(self, limit: int) -> list[PlayerRecord]:
        """Equal ratings share a place."""
        rows = await self._sql(
            f"SELECT {_RECORD} FROM players WHERE rating IS NOT NULL"
            " ORDER BY rating DESC, key LIMIT $1",
            limit,
        )
        ratings = [row[1] for row in rows]
        return [PlayerRecord(ratings.index(row[1]) + 1, *row) for row in rows]
