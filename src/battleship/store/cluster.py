"""The servers that share a store: which of them this is, which are alive, and what they say.

This base class is a server that is alone, as it always is on SQLite.
"""

import asyncio
import secrets
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from battleship._tasks import Tasks
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import Damaged, Unavailable

BEAT_SECONDS = 1.0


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
        self.on_append: Callable[[str], None] = lambda game: None
        """A hint that another server has appended. Hints can be lost: see `behind`."""
        self.on_notice: Callable[[str], None] = lambda notice: None
        self.on_server_lost: Callable[[], None] = lambda: None
        self._store = store
        self._clock = clock
        self._tasks = Tasks(Unavailable)
        self._may_have_orphans = True

    async def join(self) -> None:
        self._clock.resume_from(await self._last_pause())
        await self._beat()
        self._tasks.start(self._keep_beating())

    async def leave(self) -> None:
        await self._tasks.cancel()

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
            "SELECT game, hosts FROM live WHERE hosts NOT IN ('', $1)", self.host
        )
        self._may_have_orphans = bool(rows)  # they can only be from before this server started
        return {game: set(hosts.split(",")) - {self.host} for game, hosts in rows}

    async def _last_pause(self) -> int:
        return self._clock.now()

    async def _beat(self) -> None:
        self._clock.beat()

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            if self._store.healthy:
                try:
                    await self._beat()
                except (Unavailable, Damaged) as error:
                    self._store.pause(error)
