"""Tournaments' logs, and a summary of each for lists. The SQL suits both databases."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from operator import attrgetter

from battleship.store import seats
from battleship.store.records import Damaged, SeatRow, Sql, Transaction, placeholders
from battleship.tournament.standings import Standing, Summary
from battleship.tournament.terms import Terms

_NO_LATER_ONE = 2**62
_SEATS_AT_ONCE = 16  # SQLite takes quadratic time over a statement's numbered parameters
_ENTERED = "EXISTS (SELECT 1 FROM entrants WHERE tournament = code AND player = $1)"
_LISTING = f"SELECT code, summary, host = $1, {_ENTERED} FROM tournaments"
# Each kind has an index in this order, so that other people's private ones cost nothing.
_NEWEST = " UNION ".join(
    f"SELECT * FROM (SELECT {key} FROM {rows} AND {key} < $2 ORDER BY {key} DESC LIMIT $3) AS part"
    for key, rows in (
        ("id", "tournaments WHERE public = 1"),
        ("id", "tournaments WHERE host = $1"),
        ("number", "entrants WHERE player = $1"),
    )
)
_as_list = attrgetter(*(field.name for field in fields(Standing)))


@dataclass(frozen=True, slots=True)
class Addition:
    """New lines of a log, with all that is written in the same transaction."""

    lines: str
    summary: Summary
    standings: Sequence[Standing] | None
    """Once it is over."""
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
        facts = json.loads(summary)
        facts["terms"] = Terms(**facts["terms"])
        return Listed(code, Summary(**facts), bool(hosts), bool(entered))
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
        table, summary = addition.standings, addition.summary
        ended, final = (None, None) if table is None else (now, json.dumps([*map(_as_list, table)]))
        async with self._transaction() as sql:
            if not (
                found := await sql(
                    "UPDATE tournaments SET seq = seq + 1, summary = $3, public = $4,"
                    " standings = $5, ended = coalesce(ended, $6)"
                    " WHERE code = $1 AND seq = $2 RETURNING id",
                    *(code, seq, json.dumps(asdict(summary)), int(not summary.terms.private)),
                    *(final, ended),
                )
            ):
                return False
            await sql(
                "INSERT INTO tournament_logs VALUES ($1, $2, $3)", code, seq + 1, addition.lines
            )
            for key in addition.entered:
                insert = "INSERT INTO entrants VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
                await sql(insert, code, key, found[0][0])
            for key in addition.left:
                await sql("DELETE FROM entrants WHERE tournament = $1 AND player = $2", code, key)
            rows = sorted(addition.seats)
            for start in range(0, len(rows), _SEATS_AT_ONCE):
                await seats.write(sql, rows[start : start + _SEATS_AT_ONCE])
        return True

    async def read(self, code: str, after: int = 0, most: int = _NO_LATER_ONE) -> list[str]:
        """The lines of each addition to the log after the first `after`."""
        rows = await self._sql(
            "SELECT seq, lines FROM tournament_logs WHERE tournament = $1 AND seq > $2"
            " ORDER BY seq LIMIT $3",
            *(code, after, most),
        )
        if rows and rows[-1][0] != after + len(rows):
            raise Damaged(f"the record of tournament {code}")
        return [lines for _, lines in rows]

    async def final_standings(self, code: str) -> list[Standing] | None:
        """None until it is over, and for one that ended before they were kept."""
        select = "SELECT standings FROM tournaments WHERE code = $1 AND standings IS NOT NULL"
        for (stored,) in await self._sql(select, code):
            try:
                return [Standing(*row) for row in json.loads(stored)]
            except (ValueError, TypeError):
                raise Damaged(f"the record of tournament {code}") from None
        return None

    async def exists(self, code: str) -> bool:
        return bool(await self._sql("SELECT 1 FROM tournaments WHERE code = $1", code))

    async def codes(self) -> list[str]:
        return [code for (code,) in await self._sql("SELECT code FROM tournaments ORDER BY id")]

    async def under_way(self) -> dict[str, int]:
        """By code, how many additions each one's log has had."""
        rows = await self._sql("SELECT code, seq FROM tournaments WHERE ended IS NULL")
        return {row[0]: row[1] for row in rows}

    async def under_way_of(self, host: str) -> list[str]:
        select = "SELECT id, code FROM tournaments WHERE ended IS NULL AND host = $1"
        return [code for _, code in sorted(map(tuple, await self._sql(select, host)))]

    async def under_way_with(self, player: str) -> list[str]:
        select = f"SELECT code FROM tournaments WHERE ended IS NULL AND {_ENTERED}"
        return [code for (code,) in await self._sql(select, player)]

    async def entered_by(self, player: str) -> list[str]:
        """Those that have not ended."""
        select = f"SELECT code FROM tournaments WHERE ended IS NULL AND {_ENTERED} ORDER BY id"
        return [code for (code,) in await self._sql(select, player)]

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
            f"{_LISTING} WHERE id IN ({_NEWEST}) ORDER BY id DESC LIMIT $3", asker, below, limit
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
