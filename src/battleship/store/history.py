"""Finished games. The SQL suits both databases."""

import zlib
from contextlib import suppress

from battleship.protocol.names import computer_name
from battleship.store.ratings import DAY, rate
from battleship.store.records import Damaged, Ending, PastGame, Sql

OPERATOR = "*"
"""The reader who has the database itself. No player has this key."""

_NO_LATER_GAME = 2**62
# Stored logs are compressed against this text, so it can never change.
_COMMON_TEXT = (
    b"\n0 join guest-bot- anonymous - 10000\n0 join computer-hard computer named - -\n0 start 0"
    b" open quick 1 1800000 - size=10x10 fleet=Scoutship:2,Transport:3,Submarine:3,Battleship:4,"
    b"Carrier:5 shots=1 touch=yes players=2 clock=60\n0 place 0 0000000000\n0 f 1 \n0 f 0 "
)


def _pack(log: str) -> bytes:
    # Longer searches and larger tables take twice the time, and gain nothing on a log.
    packer = zlib.compressobj(level=4, wbits=12, memLevel=4, zdict=_COMMON_TEXT)
    return packer.compress(log.encode()) + packer.flush()


def unpack(game: str, packed: bytes) -> str:
    unpacker = zlib.decompressobj(zdict=_COMMON_TEXT)
    with suppress(zlib.error, TypeError, UnicodeError):
        log = unpacker.decompress(packed)
        if unpacker.eof:
            return log.decode()
    raise Damaged(f"the record of game {game}")


async def file_game(sql: Sql, game: str, ending: Ending, now: int) -> None:
    """Runs in the transaction of the game's last append, and so exactly once."""
    if rated := ending.rated:
        await rate(sql, ending)
    [(game_id,)] = await sql(
        "INSERT INTO games (code, ended, names, winner, reason, shots, rated, rules, log, public)"
        " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING id",
        game,
        now,
        ",".join(ending.names),
        ending.winner,
        ending.reason,
        sum(standing.shots for standing in ending.standings),
        int(rated),
        ending.rules,
        _pack(ending.log),
        int(ending.public),
    )
    for level in {standing.anchor[0] for standing in ending.standings if standing.anchor}:
        await sql("INSERT INTO appearances VALUES ($1, $2)", computer_name(level), game_id)
    for standing in ending.standings:
        if standing.key is None:
            continue
        await sql("INSERT INTO appearances VALUES ($1, $2)", standing.key, game_id)
        if rated:
            await sql(
                "INSERT INTO ratings SELECT key, $2, rating FROM players WHERE key = $1",
                *(standing.key, game_id),
            )
        if ending.winner:
            await sql(
                "UPDATE players SET games = games + 1, wins = wins + $2, shots = shots + $3,"
                " hits = hits + $4 WHERE key = $1",
                standing.key,
                int(standing.won),
                standing.shots,
                standing.hits,
            )


def _listed_anyway(reader: str) -> str:
    return "TRUE" if reader == OPERATOR else "public = 1"


def _listed_for(reader: str) -> str:
    """A condition on a row of `games`, in a statement whose `$1` is the reader."""
    played = "EXISTS (SELECT 1 FROM appearances AS own WHERE own.player = $1 AND own.game = id)"
    return f"({_listed_anyway(reader)} OR {played})"


class History:
    """A private game is listed only for a `reader` who played in it. Its code opens it."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def log(self, game: str) -> str | None:
        rows = await self._sql("SELECT log FROM games WHERE code = $1", game)
        return unpack(game, rows[0][0]) if rows else None

    async def ratings(self, key: str, reader: str, limit: int) -> list[tuple[int, float]]:
        """When each of the player's last rated games ended, and their rating then. Oldest first."""
        rows = await self._sql(
            "SELECT ended, rating FROM ratings JOIN games ON id = game"
            f" WHERE player = $2 AND {_listed_for(reader)} ORDER BY game DESC LIMIT $3",
            *(reader, key, limit),
        )
        return [(ended, rating) for ended, rating in reversed(rows)]

    async def codes(self) -> list[str]:
        return [code for (code,) in await self._sql("SELECT code FROM games")]

    async def delete(self, game: str) -> None:
        """Records and ratings stay as they are."""
        await self._sql(
            "DELETE FROM appearances WHERE game = (SELECT id FROM games WHERE code = $1)", game
        )
        await self._sql("DELETE FROM games WHERE code = $1", game)

    async def over_daily_limit(self, game: str) -> bool:
        """For a live or finished game that is rated for all that its log shows."""
        select = (
            "SELECT 1 FROM live WHERE game = $1 AND over_limit = 1"
            " UNION ALL SELECT 1 FROM games WHERE code = $1 AND rated = 0"
        )
        return bool(await self._sql(select, game))

    async def rated_today(self, pair: str | None, now: int) -> int:
        select = "SELECT games FROM pairings WHERE pair = $1 AND day = $2"
        rows = await self._sql(select, pair, now // DAY)
        return rows[0][0] if rows else 0

    async def page(
        self, key: str | None, reader: str, before: str | None, limit: int
    ) -> list[PastGame] | None:
        """Newest first, everybody's or one player's. None if `before` is not a listed game."""
        below, listed = _NO_LATER_GAME, _listed_for(reader)
        if before:
            find = f"SELECT id FROM games WHERE code = $2 AND {listed}"
            if not (rows := await self._sql(find, reader, before)):
                return None
            below = rows[0][0]
        select = "SELECT id, code, ended, names, winner, reason, shots, rated, rules FROM games"
        theirs = f"{select} JOIN appearances ON game = id WHERE game < $2 AND player ="
        if key is None:
            # Each half has an index, so that other people's private games are never passed over.
            rows = await self._sql(
                f"SELECT * FROM ({select} WHERE id < $2 AND {_listed_anyway(reader)}"
                " ORDER BY id DESC LIMIT $3) AS others"
                f" UNION SELECT * FROM ({theirs} $1 ORDER BY game DESC LIMIT $3) AS own"
                " ORDER BY id DESC LIMIT $3",
                *(reader, below, limit),
            )
        else:
            rows = await self._sql(
                f"{theirs} $4 AND {listed} ORDER BY game DESC LIMIT $3", reader, below, limit, key
            )
        return [
            PastGame(code, ended, names.split(","), winner, reason, shots, bool(rated), rules)
            for _, code, ended, names, winner, reason, shots, rated, rules in rows
        ]
