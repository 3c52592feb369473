"""The ways into a name: a token for each device, one-time links, and a recovery phrase.

Only digests are stored. A token from before devices had their own is `shared`: other devices and
saved links may hold it too. So it never gives way to a newer one, and a device that came in by it
revokes it on signing out, because the browser's history may still have the link.
"""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass

from battleship.store.records import Sql, Transaction, Unavailable

MOST_DEVICES = 20
"""For one name. The one that has gone longest unused gives way."""
LINK_PREFIX = "once-"
LINK_LASTS = 10 * 60_000
_USE_NOTED_EVERY = 60 * 60_000


def digest_of(secret: str) -> str:
    # A token or a link has 128 random bits, so it needs no salt and no slow hash.
    return hashlib.sha256(secret.lower().encode()).hexdigest()


def new_link() -> str:
    return LINK_PREFIX + secrets.token_hex(16)


async def add_first(sql: Sql, key: str, now: int, came_by: str | None = None) -> str:
    """A new token, with no look at how many there are."""
    token = secrets.token_hex(16)
    await sql(
        "INSERT INTO devices (player, token, used, came_by) VALUES ($1, $2, $3, $4)",
        *(key, digest_of(token), now, came_by),
    )
    return token


async def _add(sql: Sql, key: str, now: int, came_by: str | None = None) -> str:
    # Locks the player, so that two servers cannot both take the last place.
    await sql("UPDATE players SET guest = guest WHERE key = $1", key)
    await sql(
        "DELETE FROM devices WHERE player = $1 AND token NOT IN"
        " (SELECT token FROM devices WHERE player = $1 ORDER BY shared DESC, used DESC LIMIT $2)",
        *(key, MOST_DEVICES - 1),
    )
    return await add_first(sql, key, now, came_by)


async def start_over(sql: Sql, key: str, now: int) -> str:
    """A token that is the only way in. Whoever stole the name may have made its phrase."""
    await sql("UPDATE players SET link = NULL, phrase = NULL WHERE key = $1", key)
    await sql("DELETE FROM devices WHERE player = $1", key)
    return await add_first(sql, key, now)


async def note_use(sql: Sql, key: str, token: str, last_used: int, now: int) -> None:
    if now - last_used > _USE_NOTED_EVERY:
        with suppress(Unavailable):  # a full disk is no reason to keep anybody out
            await sql(
                "UPDATE devices SET used = $3 WHERE player = $1 AND token = $2",
                *(key, digest_of(token), now),
            )


@dataclass(frozen=True, slots=True)
class Access:
    devices: int
    has_phrase: bool
    shared: bool
    """Whether signing this device out revokes a shared token."""


class Devices:
    """`key` is the player's own, and not that of a later name."""

    def __init__(self, sql: Sql, transaction: Transaction) -> None:
        self._sql, self._transaction = sql, transaction

    async def access(self, key: str, token: str) -> Access:
        [(devices, has_phrase, shared)] = await self._sql(
            "SELECT (SELECT count(*) FROM devices WHERE player = $1),"
            " EXISTS (SELECT 1 FROM players WHERE key = $1 AND phrase IS NOT NULL),"
            " EXISTS (SELECT 1 FROM devices WHERE player = $1 AND shared = 1 AND token IN"
            " ($2, (SELECT came_by FROM devices WHERE player = $1 AND token = $2)))",
            *(key, digest_of(token)),
        )
        return Access(devices, bool(has_phrase), bool(shared))

    async def make_link(self, key: str, token: str, now: int) -> str:
        """It replaces that device's last link, and goes when the device signs out."""
        secret = new_link()
        await self._sql(
            "UPDATE devices SET link = $3, link_until = $4 WHERE player = $1 AND token = $2",
            *(key, digest_of(token), digest_of(secret), now + LINK_LASTS),
        )
        return secret

    async def add_by_link(self, key: str, secret: str, now: int) -> str | None:
        """A new token. A link from a moderator closes every other way in."""
        spend = "SET link = NULL WHERE {} = $1 AND link = $2 AND link_until > $3 RETURNING 1"
        values = key, digest_of(secret), now
        async with self._transaction() as sql:
            if await sql(f"UPDATE devices {spend.format('player')}", *values):
                return await _add(sql, key, now)
            if await sql(f"UPDATE players {spend.format('key')}", *values):
                return await start_over(sql, key, now)
        return None

    async def add_by_token(self, key: str, token: str, now: int) -> str | None:
        async with self._transaction() as sql:
            rows = await sql(
                "SELECT CASE WHEN shared = 1 THEN token END FROM devices"
                " WHERE player = $1 AND token = $2",
                *(key, digest_of(token)),
            )
            return await _add(sql, key, now, came_by=rows[0][0]) if rows else None

    async def add_by_phrase(self, key: str, hashed: str, now: int) -> str | None:
        """None if the phrase has been replaced since it was checked."""
        async with self._transaction() as sql:
            same = await sql("SELECT 1 FROM players WHERE key = $1 AND phrase = $2", key, hashed)
            return await _add(sql, key, now) if same else None

    async def phrase(self, key: str) -> str | None:
        rows = await self._sql("SELECT phrase FROM players WHERE key = $1", key)
        return rows[0][0] if rows else None

    async def set_phrase(self, key: str, token: str, hashed: str) -> bool:
        """False if that device has been signed out meanwhile."""
        changed = await self._sql(
            "UPDATE players SET phrase = $3 WHERE key = $1"
            " AND EXISTS (SELECT 1 FROM devices WHERE player = $1 AND token = $2) RETURNING 1",
            *(key, digest_of(token), hashed),
        )
        return bool(changed)

    async def revoke(self, key: str, token: str) -> None:
        await self._sql(
            "DELETE FROM devices WHERE player = $1"
            " AND token IN ($2, (SELECT came_by FROM devices WHERE player = $1 AND token = $2))",
            *(key, digest_of(token)),
        )

    async def revoke_others(self, key: str, token: str) -> None:
        await self._sql(
            "DELETE FROM devices WHERE player = $1 AND token <> $2", key, digest_of(token)
        )
