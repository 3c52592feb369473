"""Several servers on one PostgreSQL: their heartbeats, and the notices that pass between them."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from battleship.store.clock import SILENT_AFTER, Clock
from battleship.store.cluster import Cluster, Online
from battleship.store.events import AppendedElsewhere, Notice, NoticesLost
from battleship.store.postgres.connection import CHANNEL, DEAD_AFTER, NOW, LastingConnection
from battleship.store.postgres.store import PostgresStore
from battleship.store.records import Unavailable

# All in milliseconds.
_CLOCKS_HELD = 30_000
"""How long all clocks wait for the players of a server that has fallen silent."""
_NOTICES_KEPT = 60_000
_SERVERS_KEPT = 3_600_000
_SLOW_ANSWER = 500

_NOTICES_LOCK = 0x42534850_02
_ONLINE_ELSEWHERE = (
    f"FROM online JOIN servers USING (host) WHERE host <> $1 AND beat > {NOW} - {DEAD_AFTER}"
)


class PostgresCluster(Cluster):
    shared = True

    def __init__(self, store: PostgresStore, clock: Clock) -> None:
        super().__init__(store, clock)
        self._signature = store.signature
        # A heartbeat never queues behind a move or a look-up.
        self._beats = LastingConnection(store.url, self._notified)
        self._last_notice = 0
        self._outbox: list[str] = []
        self._comings: dict[str, Online | None] = {}
        self._others_alive: set[str] = set()
        self._notices_wanted = asyncio.Event()
        self._steady_since = clock.now()
        store.probes.append(self._beat_after_outage)

    async def join(self) -> None:
        [(self._last_notice,)] = await self._store.query("SELECT coalesce(max(id), 0) FROM notices")
        await self._store.query("DELETE FROM online WHERE host NOT IN (SELECT host FROM servers)")
        await super().join()
        self._tasks.start(self._exchange_notices())

    async def leave(self) -> None:
        await super().leave()
        self._store.probes.remove(self._beat_after_outage)
        with suppress(Unavailable):
            await self._store.query("DELETE FROM servers WHERE host = $1", self.host)
        await self._beats.close()

    def post(self, notice: str) -> None:
        if self._store.healthy:
            self._outbox.append(notice)
            self._notices_wanted.set()

    def set_online(self, key: str, state: Online | None) -> None:
        self._comings[key] = state
        self._notices_wanted.set()

    async def online_elsewhere(self, keys: Sequence[str]) -> dict[str, bool]:
        rows = await self._store.query(
            f"SELECT key, bool_or(holds) {_ONLINE_ELSEWHERE} AND key = ANY($2) GROUP BY key",
            *(self.host, keys),
        )
        return {row[0]: row[1] for row in rows}

    async def named_elsewhere(self, limit: int) -> Sequence[str]:
        rows = await self._store.query(
            f"SELECT DISTINCT key {_ONLINE_ELSEWHERE} AND named ORDER BY key LIMIT $2",
            *(self.host, limit),
        )
        return [key for (key,) in rows]

    async def behind(self, known: Iterable[tuple[str, int]]) -> Sequence[str]:
        seqs = dict(known)
        if not seqs:
            return ()
        rows = await self._store.query(
            "SELECT game FROM unnest($1::text[], $2::int[]) AS known (game, seq)"
            " LEFT JOIN live USING (game)"
            " WHERE live.seq IS NULL OR live.seq < known.seq OR (shared AND live.seq > known.seq)",
            list(seqs),
            list(seqs.values()),
        )
        return [game for (game,) in rows]

    async def orphans(self) -> dict[str, Collection[str]]:
        now = self._clock.now()
        # Just after an outage every heartbeat is old, and says nothing about who is dead.
        can_judge = now - self._steady_since > DEAD_AFTER
        rows = await self._store.query(
            "SELECT game, dead FROM live, LATERAL (SELECT array("
            "   SELECT unnest(string_to_array(hosts, ',')) EXCEPT"
            "   SELECT host FROM servers WHERE beat > $1 OR host = $2) AS dead) AS judged"
            " WHERE wake = 0 AND hosts NOT IN ('', $2) AND dead <> '{}'",
            now - DEAD_AFTER if can_judge else 0,
            self.host,
        )
        return {row[0]: row[1] for row in rows}

    async def _resumed_by_others(self) -> int | None:
        select = "SELECT max(resumed) FROM servers WHERE beat > $1"
        [(resumed,)] = await self._store.query(select, self._clock.now() - SILENT_AFTER)
        return resumed and int(resumed)

    async def _beat(self) -> None:
        """Say that this server lives, and take the database's time and the others' pauses."""
        clock = self._clock
        async with self._beats.use() as connection:
            asked = clock.now()
            [(now, resumed, alive)] = await connection.fetch(
                f"WITH old_notices AS (DELETE FROM notices WHERE posted < {NOW} - {_NOTICES_KEPT}),"
                f" old_servers AS (DELETE FROM servers WHERE beat < {NOW} - {_SERVERS_KEPT}"
                "   AND host <> $1),"
                # Time that this server was silent for is a pause, even if it has not noticed yet.
                f" mine AS (INSERT INTO servers VALUES ($1, {NOW}, $2) ON CONFLICT (host)"
                "   DO UPDATE SET beat = excluded.beat, resumed = CASE"
                f"   WHEN servers.beat < excluded.beat - {SILENT_AFTER} THEN excluded.beat"
                "   ELSE greatest($2, servers.resumed) END)"
                f" SELECT {NOW}, max(CASE WHEN beat > {NOW} - {SILENT_AFTER} THEN resumed"
                f"   ELSE least({NOW}, beat + {_CLOCKS_HELD}) END),"
                f" array_agg(host) FILTER (WHERE beat > {NOW} - {DEAD_AFTER})"
                " FROM servers WHERE host <> $1",
                self.host,
                clock.checked_pauses().resumed,
            )
        if clock.now() - asked < _SLOW_ANSWER:  # or else it is no longer that time
            clock.set(now)
        if resumed and resumed > clock.pauses.resumed:
            clock.note_pauses((resumed, resumed))
        clock.beat()
        before, self._others_alive = self._others_alive, set(alive or ())
        if before - self._others_alive:
            self._store.events.publish(NoticesLost())
        self._notices_wanted.set()

    async def _beat_after_outage(self) -> None:
        await self._beat()
        self._steady_since = self._clock.now()

    def _notified(self, payload: str) -> None:
        sender, *games = payload.split(" ")
        if sender != self._signature:
            for game in games:
                self._store.events.publish(AppendedElsewhere(game))
            if not games:
                self._notices_wanted.set()

    async def _exchange_notices(self) -> None:
        while True:
            await self._notices_wanted.wait()
            self._notices_wanted.clear()
            with suppress(Unavailable):
                await self._send_notices()
                for number, host, body in await self._store.query(
                    "SELECT id, host, body FROM notices WHERE id > $1 ORDER BY id",
                    self._last_notice,
                ):
                    self._last_notice = number
                    if host != self.host:
                        self._store.events.publish(Notice(body))

    async def _write_comings(self) -> None:
        comings, self._comings = self._comings, {}
        if not comings:
            return
        here = {key: state for key, state in comings.items() if state}
        try:
            await self._store.query(
                "WITH gone AS (DELETE FROM online WHERE host = $1 AND key = ANY($2))"
                " INSERT INTO online SELECT key, $1, named, holds"
                " FROM unnest($3::text[], $4::bool[], $5::bool[]) AS new (key, named, holds)"
                " ON CONFLICT (key, host) DO UPDATE"
                " SET named = excluded.named, holds = excluded.holds",
                *(self.host, list(comings.keys() - here.keys()), list(here)),
                [state.named for state in here.values()],
                [state.holds for state in here.values()],
            )
        except Unavailable:
            self._comings = comings | self._comings
            raise

    async def _send_notices(self) -> None:
        bodies, self._outbox = self._outbox, []
        await self._write_comings()  # first, since a notice may send its readers there
        if bodies:
            # Under the lock ids commit in order, so a reader can trust "all after the last".
            await self._store.query(
                "WITH posted AS (INSERT INTO notices (host, posted, body)"
                f" SELECT $1, {NOW}, body FROM pg_advisory_xact_lock({_NOTICES_LOCK}),"
                f" unnest($2::text[]) AS body) SELECT pg_notify('{CHANNEL}', $3)",
                self.host,
                bodies,
                self._signature,
            )
