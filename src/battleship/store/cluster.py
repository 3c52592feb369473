"""The servers that share a store: which of them this is, which are alive, and what they say.

This base class is a server that is alone, as it always is on SQLite.
"""

import asyncio
import secrets
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from battleship._tasks import Tasks
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import Damaged, Unavailable

BEAT_SECONDS = 1.0
_ALIVE_EVERY = 15_000
"""Milliseconds. After a crash, slow games gain at most so much more than the outage."""


class Online(NamedTuple):
    named: bool
    holds: bool
    """One of their connections has said HELLO, and does not only follow their status."""


class Cluster:
    shared = False
    """Whether there may be other servers."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self.host = secrets.token_hex(4)
        """This run of this server."""
        self._store = store
        self._clock = clock
        self._tasks = Tasks(Unavailable)
        self._may_have_orphans = True
        self._stored_spans: Collection[tuple[int, int]] = ()
        self._alive = 0

    async def join(self) -> None:
        now = self._clock.now()
        [(alive,)] = await self._store.query("SELECT max(at) FROM alive")
        resumed = await self._resumed_by_others()
        self._clock.note_pauses((resumed, resumed) if resumed else (min(alive or now, now), now))
        await self._beat()
        with suppress(Unavailable):  # a full disk must not keep the server from saying so
            await self._share_pauses()
        self._tasks.start(self._keep_beating())

    async def leave(self) -> None:
        await self._tasks.cancel()
        if self._alive and self._store.healthy:
            with suppress(Unavailable, Damaged):
                await self._share_pauses()

    def post(self, notice: str) -> None:
        """Tell the other servers something that belongs in no game's log."""

    def set_online(self, key: str, state: Online | None) -> None:
        """Let the other servers know that this player is connected here, or no longer."""

    async def online_elsewhere(self, keys: Sequence[str]) -> dict[str, bool]:
        """Which of these players are connected to other servers, and whether they hold the name."""
        return {}

    async def named_elsewhere(self, limit: int) -> Sequence[str]:
        """The keys of the named players who are connected to other servers."""
        return ()

    async def behind(self, known: Iterable[tuple[str, int]]) -> Sequence[str]:
        """Of these games and sequence numbers, the games whose stored log has changed."""
        return ()

    async def orphans(self) -> dict[str, Collection[str]]:
        """The live games with a seat that depends on a dead server, and those servers."""
        if not self._may_have_orphans:
            return {}
        rows = await self._store.query(
            "SELECT game, hosts FROM live WHERE wake = 0 AND hosts NOT IN ('', $1)", self.host
        )
        self._may_have_orphans = bool(rows)  # they can only be from before this server started
        return {game: set(hosts.split(",")) - {self.host} for game, hosts in rows}

    async def _resumed_by_others(self) -> int | None:
        """When play last went on, if other servers are running: this one's absence was no pause."""
        return None

    async def _share_pauses(self) -> None:
        """Store the new ones and that play is possible now, and read those of other servers."""
        spans, now = self._clock.pauses.spans, self._clock.now()
        stored = await self._store.query("SELECT began, ended FROM pauses")
        self._clock.note_pauses(*((began, ended) for began, ended in stored))
        async with self._store.transaction() as sql:
            await sql("UPDATE alive SET at = $1 WHERE at < $1", now)
            for span in set(spans) - {(began, ended) for began, ended in stored}:
                await sql("INSERT INTO pauses VALUES ($1, $2) ON CONFLICT DO NOTHING", *span)
            await sql("DELETE FROM pauses WHERE ended < $1", self._oldest_pause())
        self._stored_spans, self._alive = spans, now

    def _oldest_pause(self) -> int:
        return next((began for began, _ in self._clock.pauses.spans), 0)

    async def _beat(self) -> None:
        self._clock.beat()

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            if self._store.healthy:
                try:
                    await self._beat()
                    paused = self._clock.pauses.spans != self._stored_spans
                    if paused or self._clock.now() - self._alive > _ALIVE_EVERY:
                        await self._share_pauses()
                except (Unavailable, Damaged) as error:
                    self._store.pause(error)
