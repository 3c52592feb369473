"""A store that several servers share. PostgreSQL does all the coordinating.

A live game is one row, and an append is an UPDATE that names the `seq` it expects. A row becomes
`shared` when a server reads it, and only moves in shared games are announced with NOTIFY, so a
game played on one server costs the others nothing.
"""

import asyncio
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Collection,
    Iterable,
    Mapping,
    Sequence,
)
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import asyncpg

from battleship.store import live, postgres_link, schema
from battleship.store.base import Store
from battleship.store.batched_reads import BatchedReads
from battleship.store.clock import Clock
from battleship.store.postgres_link import LONG_JOB, NOW, Line
from battleship.store.records import Append, Sql, Unavailable, Unusable, Verdict

_BEAT_SECONDS = 1.0
_SILENT_AFTER = 2_500
_DEAD_AFTER = 10_000
_CLOCKS_HELD = 30_000
"""Milliseconds for which all clocks wait for the players of a server that has fallen silent."""
_NOTICES_KEPT = 60_000
_SERVERS_KEPT = 3_600_000
_CHANNEL = "battleship"
_NOTICES_LOCK = 0x42534850_02
_GAMES_A_STATEMENT = 400  # their codes must fit the 8,000 bytes of one NOTIFY

_ADVANCE = f"""
    WITH moved AS (
        UPDATE live SET log = live.log || new.lines, seq = new.seq + new.count, due = new.due
        FROM unnest($1::text[], $2::int[], $3::int[], $4::text[], $5::bigint[])
            WITH ORDINALITY AS new (game, seq, count, lines, due, position)
        WHERE live.game = new.game AND live.seq = new.seq
        RETURNING new.position, live.game, live.shared
    )
    SELECT array_agg(position), CASE WHEN bool_or(shared) THEN
        pg_notify('{_CHANNEL}', $6 || ' ' || string_agg(game, ' ') FILTER (WHERE shared))
    END FROM moved
"""

_Result = TypeVar("_Result")


async def _despite_deadlocks(write: Callable[[], Awaitable[_Result]]) -> _Result:
    """PostgreSQL undoes one side of a deadlock. The other then finishes, so a retry gets on."""
    while True:
        with suppress(asyncpg.DeadlockDetectedError):
            return await write()


class PostgresStore(Store):
    def __init__(self, url: str, serving: bool, clock: Clock) -> None:
        super().__init__(serving, clock)
        self.label = postgres_link.describe(url)
        # Moves never queue behind a look-up, nor a heartbeat behind either.
        self._moves, self._queries = Line(url), Line(url)
        self._beats = Line(url, listen=(_CHANNEL, self._hinted))
        self._shared_logs = BatchedReads(self._read_shared, self._start_chore)
        self._last_notice = 0
        self._outbox: list[str] = []
        self._notices_wanted = asyncio.Event()
        self._steady_since = 0

    async def _connect(self) -> None:
        self.clock.set(await postgres_link.prepare(self._queries, self.label))
        self.resumed = self._steady_since = self.clock.now()
        if not self._serving:
            return
        # Where other servers were running all along, there was no pause to make up for.
        [(self.resumed, self._last_notice)] = await self.query(
            "SELECT (SELECT coalesce(max(resumed), $1) FROM servers WHERE beat > $1 - $2),"
            " (SELECT coalesce(max(id), 0) FROM notices)",
            self.resumed,
            _SILENT_AFTER,
        )
        await self._beat()
        self._start_chore(self._keep_beating())
        self._start_chore(self._exchange_notices())

    async def _disconnect(self) -> None:
        if self._serving and self.healthy and self._steady_since:
            with suppress(Unavailable):
                await self.query("DELETE FROM servers WHERE host = $1", self.host)
        for line in (self._moves, self._queries, self._beats):
            await line.close()

    async def query(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]:
        if not self.healthy:
            raise Unavailable
        async with self._queries.use() as connection:
            return await connection.fetch(statement, *values)  # type: ignore[return-value]

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Sql]:
        async with self._queries.use() as connection, connection.transaction():
            yield postgres_link.as_sql(connection)

    async def fill(self, tables: Mapping[str, Iterable[Sequence[object]]]) -> dict[str, int]:
        """Take in the rows of `schema.SHARED`, all or none. Returns how many each table got."""
        counts = {}
        async with self._queries.use() as connection, connection.transaction():
            await connection.execute(f"LOCK {', '.join(tables)}, servers")
            # The clocks of copied games must stand still until a server starts.
            if await connection.fetch(f"SELECT FROM servers WHERE beat > {NOW} - {_DEAD_AFTER}"):
                raise Unusable(f"{self.label} is in use by a running server")
            for name, rows in tables.items():
                if await connection.fetch(f"SELECT FROM {name} LIMIT 1"):
                    raise Unusable(f"{self.label} is not empty: it has players or games already")
                status = await connection.copy_records_to_table(
                    name, records=rows, columns=schema.SHARED[name].split(), timeout=LONG_JOB
                )
                counts[name] = int(status.split()[-1])
            await connection.execute(
                "UPDATE live SET seq = length(log) - length(replace(log, E'\\n', ''));"
                " SELECT setval(pg_get_serial_sequence('games', 'id'), max(id)) FROM games",
                timeout=LONG_JOB,
            )
        return counts

    async def _read_live(self, game: str) -> str | None:
        if log := await self._shared_logs.get(game):
            return log
        # Marking the row waits for an append under way, so that none goes unread and unannounced.
        rows = await self.query(
            "WITH marked AS (UPDATE live SET shared = true WHERE game = $1 AND NOT shared"
            " RETURNING log) SELECT coalesce((SELECT log FROM marked), log) FROM live"
            " WHERE game = $1",
            game,
        )
        return rows[0][0] if rows else None

    async def _read_shared(self, games: Sequence[str]) -> Mapping[str, str]:
        rows = await self.query("SELECT game, log FROM live WHERE game = ANY($1) AND shared", games)
        return {row[0]: row[1] for row in rows}

    async def neglected(self) -> dict[str, Collection[str]]:
        now = self.clock.now()
        # Just after an outage every heartbeat is old, and says nothing about who is dead.
        can_judge = now - self._steady_since > _DEAD_AFTER
        rows = await self.query(
            "SELECT game, dead FROM live, LATERAL (SELECT array("
            "   SELECT unnest(string_to_array(hosts, ',')) EXCEPT"
            "   SELECT host FROM servers WHERE beat > $2 OR host = $3) AS dead) AS judged"
            " WHERE due <= $1 OR (hosts NOT IN ('', $3) AND dead <> '{}')",
            now - int(_BEAT_SECONDS * 1000),  # the servers that are following it go first
            now - _DEAD_AFTER if can_judge else 0,
            self.host,
        )
        return {row[0]: row[1] for row in rows}

    async def behind(self, known: Iterable[tuple[str, int]]) -> Sequence[str]:
        seqs = dict(known)
        if not seqs:
            return ()
        rows = await self.query(
            "SELECT game FROM unnest($1::text[], $2::int[]) AS known (game, seq)"
            " LEFT JOIN live USING (game)"
            " WHERE live.seq IS NULL OR live.seq < known.seq OR (shared AND live.seq > known.seq)",
            list(seqs),
            list(seqs.values()),
        )
        return [game for (game,) in rows]

    async def _commit(self, batch: list[Append]) -> Sequence[Verdict]:
        stored: set[int] = set()
        moves = sorted((a for a in batch if a.change is None), key=lambda append: append.game)
        async with self._moves.use() as connection:
            for start in range(0, len(moves), _GAMES_A_STATEMENT):
                some = moves[start:][:_GAMES_A_STATEMENT]
                stored |= await _despite_deadlocks(partial(self._advance, connection, some))
            for append in batch:
                if append.change is not None:
                    with suppress(live.LostRace):
                        await _despite_deadlocks(partial(self._apply_change, connection, append))
                        stored.add(id(append))
        return [Verdict.STORED if id(append) in stored else Verdict.CONFLICT for append in batch]

    async def _advance(self, connection: postgres_link.Connection, batch: list[Append]) -> set[int]:
        positions = await connection.fetchval(
            _ADVANCE,
            [append.game for append in batch],
            [append.seq for append in batch],
            [append.lines.count("\n") for append in batch],
            [append.lines for append in batch],
            [append.due for append in batch],
            self.host,
        )
        return {id(batch[position - 1]) for position in positions or ()}

    async def _apply_change(self, connection: postgres_link.Connection, append: Append) -> None:
        sql, now = postgres_link.as_sql(connection), self.clock.now()
        async with connection.transaction():
            if append.seq == 0:
                await live.open_game(sql, append.game, now)
            if not await self._advance(connection, [append]):
                raise live.LostRace
            await live.apply_change(sql, append, now)

    def _hinted(self, payload: str) -> None:
        host, *games = payload.split(" ")
        if host != self.host:
            for game in games:
                self.watcher.game_changed(game)
            if not games:
                self._notices_wanted.set()

    def post(self, notice: str) -> None:
        if self.healthy:
            self._outbox.append(notice)
            self._notices_wanted.set()

    async def _exchange_notices(self) -> None:
        while True:
            await self._notices_wanted.wait()
            self._notices_wanted.clear()
            with suppress(Unavailable):
                await self._send_notices()
                for number, host, body in await self.query(
                    "SELECT id, host, body FROM notices WHERE id > $1 ORDER BY id",
                    self._last_notice,
                ):
                    self._last_notice = number
                    if host != self.host:
                        self.watcher.notice_arrived(body)

    async def _send_notices(self) -> None:
        bodies, self._outbox = self._outbox, []
        if bodies:
            # Under the lock ids commit in order, so a reader can trust "all after the last".
            await self.query(
                "WITH posted AS (INSERT INTO notices (host, posted, body)"
                f" SELECT $1, {NOW}, body FROM pg_advisory_xact_lock({_NOTICES_LOCK}),"
                f" unnest($2::text[]) AS body) SELECT pg_notify('{_CHANNEL}', $1)",
                self.host,
                bodies,
            )

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            if self.healthy:
                try:
                    await self._beat()
                except Unavailable as error:
                    self._fall_ill(error)
                self._notices_wanted.set()

    async def _beat(self) -> None:
        """Say that this server lives, and take the database's time and the others' pauses."""
        async with self._beats.use() as connection:
            [(now, resumed)] = await connection.fetch(
                f"WITH old_notices AS (DELETE FROM notices WHERE posted < {NOW} - {_NOTICES_KEPT}),"
                f" old_servers AS (DELETE FROM servers WHERE beat < {NOW} - {_SERVERS_KEPT}"
                "   AND host <> $1),"
                f" mine AS (INSERT INTO servers VALUES ($1, {NOW}, $2) ON CONFLICT (host)"
                "   DO UPDATE SET beat = excluded.beat, resumed = $2)"
                f" SELECT {NOW}, max(CASE WHEN beat > {NOW} - {_SILENT_AFTER} THEN resumed"
                f"   ELSE least({NOW}, beat + {_CLOCKS_HELD}) END) FROM servers WHERE host <> $1",
                self.host,
                self.resumed,
            )
        self.clock.set(now)
        self.resumed = max(self.resumed, resumed or 0)

    async def _probe(self) -> None:
        self.resumed = self.clock.now()  # the others must never see it alive with its old time
        await self._beat()
        for line in (self._moves, self._queries):
            async with line.use() as connection:
                await connection.execute("SELECT")
        self._steady_since = self.clock.now()
