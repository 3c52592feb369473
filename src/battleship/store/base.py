"""What the server may ask of any store, and the batching that all of them share.

Appends are conditional and are answered later, through their `done`. All that arrive in one tick
of the event loop, or while the last commit is under way, share the next commit.
"""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

from battleship._events import Events
from battleship._tasks import Tasks, settle
from battleship.store import live
from battleship.store.acts import Acts
from battleship.store.chat import Chat
from battleship.store.clock import Clock
from battleship.store.devices import Devices
from battleship.store.events import Committed, HealthChanged, NoticesLost
from battleship.store.history import History
from battleship.store.ignored import Ignored
from battleship.store.names import Names
from battleship.store.nudges import Nudges
from battleship.store.players import Players
from battleship.store.records import (
    Append,
    Damaged,
    Ending,
    Listing,
    Sql,
    Unavailable,
    Unreadable,
    Verdict,
    cause_of,
)
from battleship.store.seats import Seats
from battleship.store.tournaments import Tournaments

logger = logging.getLogger(__name__)

Refusals = dict[Append, Verdict]
"""The appends of a batch that were not stored."""

RETRY_SECONDS = 0.25
_FILED_A_COMMIT = 24
"""Beginning or ending a game takes many moves' time, and thousands may end at once."""


class Store(ABC):
    label: str
    """Where the data is, fit for a log: never a password."""

    def __init__(self, clock: Clock) -> None:
        self.healthy = True
        self.players = Players(self.query, self.transaction)
        self.devices = Devices(self.query, self.transaction)
        self.names = Names(self.query, self.transaction)
        self.seats = Seats(self.query, self.transaction)
        self.nudges = Nudges(self.query, self.transaction)
        self.ignored = Ignored(self.query)
        self.chat = Chat(self.query)
        self.history = History(self.query)
        self.tournaments = Tournaments(self.query, self.transaction)
        self.acts = Acts(self.query, self.transaction)
        self.events = Events()
        self.probes: list[Callable[[], Awaitable[None]]] = [self._probe]
        """Play goes on after a pause when none of these raises `Unavailable` or `Damaged`."""
        self._clock = clock
        self._batch: list[Append] = []
        self._to_file = deque[Append]()
        self._writer: asyncio.Task[None] | None = None
        self._tasks = Tasks(Unavailable)
        self._unfiled: set[str] = set()

    async def open(self) -> None:
        try:
            await self._connect()
        except BaseException:
            await self._disconnect()
            raise

    async def close(self) -> None:
        """Commit what is waiting, then let go."""
        while self._writer:
            await self._writer
        await self._tasks.cancel()
        await self._disconnect()

    def append(self, append: Append) -> None:
        (self._to_file if append.change else self._batch).append(append)
        if self._writer is None:
            self._writer = asyncio.create_task(self._write_batches())

    async def file(self, game: str, ending: Ending | Unreadable) -> Verdict:
        """Put a whole game into history at once."""
        verdict: asyncio.Future[Verdict] = asyncio.Future()
        self.append(Append(game, 0, "", 0, partial(settle, verdict), ending))
        return await verdict

    async def holders(self, claim: str) -> dict[int, str]:
        return await live.holders(self.query, claim)

    async def listings(self, limit: int) -> dict[str, Listing]:
        """Public live games by code: those with a free seat first, then the newest."""
        return await live.listings(self.query, limit)

    async def read(self, game: str) -> str | None:
        """The whole log of a live or finished game."""
        log = await self.read_live(game)
        return await self.history.log(game) if log is None else log

    async def read_when_possible(self, game: str) -> str | None:
        while True:
            try:
                return await self.read(game)
            except Unavailable:
                await asyncio.sleep(RETRY_SECONDS)

    def pause(self, error: Exception) -> None:
        """Refuse appends until writing works again."""
        if self.healthy:
            self.healthy = False
            expected = isinstance(error, Unavailable | Damaged)
            logger.error(
                "games are paused: cannot write to %s: %s",
                self.label,
                cause_of(error),
                exc_info=None if expected else error,
            )
            self._tasks.start(self._resume_when_possible(self._clock.now()))
            self.events.publish(HealthChanged(healthy=False))

    @abstractmethod
    async def read_live(self, game: str) -> str | None: ...

    @abstractmethod
    async def live_logs(self) -> Mapping[str, str]:
        """Every live game's log, by code."""

    @abstractmethod
    async def overdue(self) -> Sequence[str]:
        """The live games that are past their `due`."""

    @abstractmethod
    async def damage(self) -> Sequence[str]:
        """What the database's own check finds wrong with its pages and indexes."""

    @abstractmethod
    async def query(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]:
        """One statement, committed by itself. For the store package only.

        Raises `Unavailable` or `Damaged`.
        """

    @abstractmethod
    def transaction(self) -> AbstractAsyncContextManager[Sql]:
        """As `query`, for several statements: all or none."""

    @abstractmethod
    async def _connect(self) -> None: ...

    @abstractmethod
    async def _disconnect(self) -> None: ...

    @abstractmethod
    async def _commit(self, moves: list[Append], filings: list[Append]) -> Refusals:
        """Only `filings` have a `change`. Raises `Unavailable`."""

    @abstractmethod
    async def _probe(self) -> None:
        """Raise `Unavailable` unless writes work again."""

    def _cannot_file(self, game: str, error: Damaged) -> Verdict:
        """Only this game is held up. It will keep trying, so the log says so once."""
        if game not in self._unfiled:
            self._unfiled.add(game)
            logger.error("game %s cannot be filed: %s; %s", game, error.__cause__, error)
        return Verdict.FAILED

    async def _write_batches(self) -> None:
        try:
            while self._batch or self._to_file:
                moves, self._batch = self._batch, []
                room = min(len(self._to_file), _FILED_A_COMMIT)
                filings = [self._to_file.popleft() for _ in range(room)]
                began = time.perf_counter()
                refused = await self._try_commit(moves, filings)
                seconds, stored = time.perf_counter() - began, Verdict.STORED
                for append in moves + filings:
                    try:
                        append.done(refused.get(append, stored))
                    except Exception:
                        logger.exception("game %s: fault after a commit", append.game)
                if self.healthy:
                    self.events.publish(Committed(seconds))
                if self._batch or self._to_file:
                    await asyncio.sleep(0)  # computers answer at once: let the sockets have a turn
        finally:
            self._writer = None

    async def _try_commit(self, moves: list[Append], filings: list[Append]) -> Refusals:
        if self.healthy:
            try:
                return await self._commit(moves, filings)
            except Exception as error:
                self.pause(error)
        return dict.fromkeys(moves + filings, Verdict.FAILED)

    async def _resume_when_possible(self, paused: int) -> None:
        while not self.healthy:
            await asyncio.sleep(RETRY_SECONDS)
            # First, so that no other server sees this one alive with its old time.
            self._clock.note_pauses((paused, self._clock.now()))
            try:
                for probe in self.probes:
                    await probe()
            except (Unavailable, Damaged):
                continue
            self._clock.note_pauses((paused, self._clock.now()))
            self.healthy = True
        logger.warning("games go on: %s works again", self.label)
        self.events.publish(HealthChanged(healthy=True))
        self.events.publish(NoticesLost())
