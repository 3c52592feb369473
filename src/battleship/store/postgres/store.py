"""A live game is one row, and an append is an UPDATE that names the `seq` it expects.

A row becomes `shared` when a server reads it, and only moves in shared games are announced with
NOTIFY, so a game played on one server costs the others nothing.
"""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import asyncpg

from battleship.store import live, schema
from battleship.store.base import Refusals, Store
from battleship.store.clock import Clock
from battleship.store.postgres.batched_reads import BatchedReads
from battleship.store.postgres.connection import (
    CHANNEL,
    LONG_JOB,
    Connection,
    LastingConnection,
    as_sql,
    prepare,
)
from battleship.store.postgres.url import parse_url
from battleship.store.records import (
    Append,
    Damaged,
    Listing,
    Sql,
    Unavailable,
    Verdict,
    as_text,
    checked,
)

_GAMES_A_STATEMENT = 400  # their codes must fit the 8,000 bytes of one NOTIFY
_FOLLOWERS_FIRST = 1000  # milliseconds in which an overdue game is left to those who follow it

_ADVANCE = f"""
    WITH moved AS (
        UPDATE live SET log = live.log || new.lines, seq = new.seq + new.count, due = new.due
        FROM unnest($1::text[], $2::int[], $3::int[], $4::text[], $5::bigint[])
            WITH ORDINALITY AS new (game, seq, count, lines, due, position)
        WHERE live.game = new.game AND live.seq = new.seq
        RETURNING new.position, live.game, live.shared
    )
    SELECT array_agg(position), CASE WHEN bool_or(shared) THEN
        pg_notify('{CHANNEL}', $6 || ' ' || string_agg(game, ' ') FILTER (WHERE shared))
    END FROM moved
"""

# A log's bytes as they are. Read as text, one that is not UTF-8 would fail the whole query.
_LOG = r"decode(replace(log, E'\\', E'\\\\'), 'escape')"

_Result = TypeVar("_Result")


async def _despite_deadlocks(write: Callable[[], Awaitable[_Result]]) -> _Result:
    """PostgreSQL undoes one side of a deadlock. The other then finishes, so a retry gets on."""
    while True:
        with suppress(asyncpg.DeadlockDetectedError):
            return await write()


def _logs(rows: Sequence[Sequence[Any]]) -> dict[str, str]:
    return {game: checked(as_text(data), seq) for game, data, seq in rows}


class PostgresStore(Store):
    def __init__(self, url: str, clock: Clock, *, serving: bool, may_be_new: bool) -> None:
        super().__init__(clock)
        self._serving, self._may_be_new = serving, may_be_new
        self.url = parse_url(url)
        self.label = self.url.label
        self.signature = secrets.token_hex(4)
        """The first word of this store's notifications, so that it can skip its own."""
        # Moves never queue behind a look-up.
        self._moves, self.queries = LastingConnection(self.url), LastingConnection(self.url)
        self._shared_logs = BatchedReads(self._read_shared, self._tasks.start)

    async def _connect(self) -> None:
        now = await prepare(
            self.queries, self.label, serving=self._serving, may_be_new=self._may_be_new
        )
        self._clock.set(now)

    async def _disconnect(self) -> None:
        await self._moves.close()
        await self.queries.close()

    async def query(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]:
        if not self.healthy:
            raise Unavailable
        async with self.queries.use() as connection:
            return await as_sql(connection)(statement, *values)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Sql]:
        async with self.queries.use() as connection, connection.transaction():
            yield as_sql(connection)

    async def read_live(self, game: str) -> str | None:
        if (log := await self._shared_logs.get(game)) is not None:
            return log
        # Marking the row waits for an append under way, so that none goes unread and unannounced.
        rows = await self.query(
            "WITH marked AS (UPDATE live SET shared = true WHERE game = $1 AND NOT shared"
            f" RETURNING log, seq) SELECT game, coalesce((SELECT {_LOG} FROM marked), {_LOG}),"
            " coalesce((SELECT seq FROM marked), seq) FROM live WHERE game = $1",
            game,
        )
        return _logs(rows).get(game)

    async def _read_shared(self, games: Sequence[str]) -> Mapping[str, str]:
        select = f"SELECT game, {_LOG}, seq FROM live WHERE game = ANY($1) AND shared"
        return _logs(await self.query(select, games))

    async def live_logs(self) -> Mapping[str, str]:
        return _logs(await self.query(f"SELECT game, {_LOG}, seq FROM live"))

    async def overdue(self) -> Sequence[str]:
        before = self._clock.now() - _FOLLOWERS_FIRST
        running = await self.query("SELECT game FROM live WHERE wake = 0 AND due <= $1", before)
        return [game for (game,) in running] + await live.awake(self.query, self._clock.now())

    async def damage(self) -> Sequence[str]:
        """Reads every row. Indexes are for PostgreSQL's own pg_amcheck."""
        async with self.queries.use() as connection:
            for table in schema.SHARED.keys() - {"games", "live"}:  # their logs are replayed
                await connection.execute(
                    f"SELECT max(length(t::text)) FROM {table} AS t", timeout=LONG_JOB
                )
        return ()

    async def _commit(self, moves: list[Append], filings: list[Append]) -> Refusals:
        refused = dict.fromkeys(moves, Verdict.CONFLICT)
        moves = sorted(moves, key=lambda append: append.game)
        try:
            async with self._moves.use() as connection:
                for start in range(0, len(moves), _GAMES_A_STATEMENT):
                    some = moves[start:][:_GAMES_A_STATEMENT]
                    for stored in await _despite_deadlocks(
                        partial(self._advance, connection, some)
                    ):
                        del refused[stored]
        except Damaged as error:  # no game can go on without this table
            raise Unavailable from error.__cause__
        for append in filings:
            if (verdict := await self._commit_change(append)) is not Verdict.STORED:
                refused[append] = verdict
        return refused

    async def _commit_change(self, append: Append) -> Verdict:
        try:
            async with self._moves.use() as connection:
                await _despite_deadlocks(partial(self._apply_change, connection, append))
        except live.LostRace:
            return Verdict.CONFLICT
        except Damaged as error:
            return self._cannot_file(append.game, error)
        return Verdict.STORED

    async def _advance(self, connection: Connection, batch: list[Append]) -> list[Append]:
        """Returns the appends that were stored."""
        positions = await connection.fetchval(
            _ADVANCE,
            [append.game for append in batch],
            [append.seq for append in batch],
            [append.lines.count("\n") for append in batch],
            [append.lines for append in batch],
            [append.due for append in batch],
            self.signature,
        )
        return [batch[position - 1] for position in positions or ()]

    async def _apply_change(self, connection: Connection, append: Append) -> None:
        sql, date = as_sql(connection), self._clock.date()
        notify = f"CASE WHEN shared THEN pg_notify('{CHANNEL}', '{self.signature} ' || game) END"
        try:
            async with connection.transaction():
                await live.apply_change(sql, append, append.seq, date, notify)
                # The insert may have waited for another server to file a game with this code.
                opens = append.seq == 0 and isinstance(append.change, Listing)
                if opens and await sql("SELECT 1 FROM games WHERE code = $1", append.game):
                    raise live.LostRace
        except asyncpg.UniqueViolationError as error:
            if error.as_dict().get("constraint_name") == "one_live_game":
                raise live.LostRace from None
            raise

    async def _probe(self) -> None:
        for lasting in (self._moves, self.queries):
            async with lasting.use() as connection:
                await connection.execute("DELETE FROM seats WHERE false")
