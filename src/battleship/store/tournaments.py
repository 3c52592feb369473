"""Tournaments' logs, and a summary of each for lists. The SQL suits both databases."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass

from battleship.store import seats
from battleship.store.records import Damaged, SeatRow, Sql, Transaction, placeholders
from battleship.tournament.standings import Summary
from battleship.tournament.terms import Terms

_NO_LATER_ONE = 2**62
_ENTERED = "EXISTS (SELECT 1 FROM entrants WHERE tournament = code AND player = $1)"
_LISTING = f"SELECT code, summary, host = $1, {_ENTERED} FROM tournaments"


@dataclass(frozen=True, slots=True)
class Addition:
    """New lines of a log, with all that is written in the same transaction."""

    lines: str
    summary: Summary
    finished: bool
    entered: Sequence[str]
    left: Sequence[str]
    seats: Sequence[SeatRow]


@dataclass(frozen=True, slots=True)
class Listed:
    """`hosts` and `entered` are about the player who asked."""

    code: str
    summary: Summary
    hosts: bool
    entered: bool


def _listed(code: str, summary: str, hosts: object, entered: object) -> Listed:
    try:
        fields = json.loads(summary)
        fields["terms"] = Terms(**fields["terms"])
        return Listed(code, Summary(**fields), bool(hosts), bool(entered))
    except (ValueError, LookupError, TypeError):
        raise Damaged(f"the record of tournament {code}") from None


class Tournaments:
    def __init__(self, sql: Sql, transaction: Transaction) -> None:
        self._sql, self._transaction = sql, transaction

    async def create(self, code: str, host: str, lines: str, summary: Summary) -> bool:
        """False if the code is taken."""
        async with self._transaction() as sql:
            if made := await sql(
                "INSERT INTO tournaments (code, seq, host, public, summary)"
                " VALUES ($1, 1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING 1",
                *(code, host, int(not summary.terms.private), json.dumps(asdict(summary))),
            ):
                await sql("INSERT INTO tournament_logs VALUES ($1, 1, $2)", code, lines)
        return bool(made)

    async def append(self, code: str, seq: int, addition: Addition, now: int) -> bool:
        """False, with nothing written, unless the log has had just `seq` additions so far."""
        ended, summary = now if addition.finished else None, json.dumps(asdict(addition.summary))
        async with self._transaction() as sql:
            if not await sql(
                "UPDATE tournaments SET seq = seq + 1, summary = $3, ended = coalesce(ended, $4)"
                " WHERE code = $1 AND seq = $2 RETURNING 1",
                *(code, seq, summary, ended),
            ):
                return False
            await sql(
                "INSERT INTO tournament_logs VALUES ($1, $2, $3)", code, seq + 1, addition.lines
            )
            for key in addition.entered:
                await sql("INSERT INTO entrants VALUES ($1, $2)", code, key)
            for key in addition.left:
                await sql("DELETE FROM entrants WHERE tournament = $1 AND player = $2", code, key)
            await seats.write(sql, addition.seats)
        return True

    async def read(self, code: str, after: int = 0) -> tuple[int, str]:
        """How many additions the log has had, and the lines of those after the first `after`."""
        rows = await self._sql(
            "SELECT seq, lines FROM tournament_logs WHERE tournament = $1 AND seq > $2"
            " ORDER BY seq",
            *(code, after),
        )
        if rows and rows[-1][0] != after + len(rows):
            raise Damaged(f"the record of tournament {code}")
        return after + len(rows), "".join(lines for _, lines in rows)

    async def codes(self) -> list[str]:
        return [code for (code,) in await self._sql("SELECT code FROM tournaments ORDER BY id")]

    async def under_way(self) -> dict[str, int]:
        """By code, how many additions each one's log has had."""
        rows = await self._sql("SELECT code, seq FROM tournaments WHERE ended IS NULL")
        return {row[0]: row[1] for row in rows}

    async def under_way_of(self, host: str) -> list[str]:
        select = "SELECT code FROM tournaments WHERE ended IS NULL AND host = $1 ORDER BY id"
        return [code for (code,) in await self._sql(select, host)]

    async def find(self, code: str, asker: str) -> Listed | None:
        rows = await self._sql(f"{_LISTING} WHERE code = $2", asker, code)
        return _listed(*rows[0]) if rows else None

    async def page(self, asker: str, before: str | None, limit: int) -> list[Listed] | None:
        """The public ones and the asker's own, the newest first. None if `before` is neither."""
        below, listed = _NO_LATER_ONE, f"(public = 1 OR host = $1 OR {_ENTERED})"
        if before:
            find = f"SELECT id FROM tournaments WHERE code = $2 AND {listed}"
            if not (rows := await self._sql(find, asker, before)):
                return None
            below = rows[0][0]
        rows = await self._sql(
            f"{_LISTING} WHERE {listed} AND id < $2 ORDER BY id DESC LIMIT $3", asker, below, limit
        )
        found = []
        for row in rows:
            with suppress(Damaged):  # one row must not spoil the list
                found.append(_listed(*row))
        return found

    async def live_games(self, games: Collection[str]) -> dict[str, int]:
        """When each was opened, for those of these games that are under way."""
        select = f"SELECT game, opened FROM live WHERE game IN ({placeholders(games)})"
        return {row[0]: row[1] for row in await self._sql(select, *games)}
