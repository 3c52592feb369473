"""What the server may ask of any store, and the batching that all of them share.

Appends are conditional and are answered later, through their `done`. All that arrive in one tick
of the event loop, or while the last commit is under way, share the next commit.
"""

import asyncio
import logging
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Coroutine, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any

from battleship.store import live
from battleship.store.clock import Clock
from battleship.store.history import History
from battleship.store.players import Players
from battleship.store.records import Append, Listing, Sql, Unavailable, Verdict

logger = logging.getLogger(__name__)

RETRY_SECONDS = 0.25


class Watcher:
    """What a store tells its server unasked."""

    def game_changed(self, game: str) -> None:
        """A hint that another server has appended. Hints can be lost: see `Store.behind`."""

    def notice_arrived(self, notice: str) -> None:
        """Another server has posted this."""

    def health_changed(self) -> None: ...

    def committed(self, seconds: float) -> None: ...

    def answered(self) -> None:
        """Every append of a batch has had its verdict."""


class Store(ABC):
    label: str
    """Where the data is, fit for a log: never a password."""

    def __init__(self, serving: bool, clock: Clock) -> None:
        self.clock = clock
        self.host = secrets.token_hex(4)
        """This run of this server."""
        self.healthy = True
        self.resumed = 0
        """When play last went on after a pause. No player's clock counts from before this."""
        self.watcher = Watcher()
        self.players = Players(self.query)
        self.history = History(self.query, self.transaction)
        self._serving = serving
        self._batch: list[Append] = []
        self._writer: asyncio.Task[None] | None = None
        self._chores: set[asyncio.Task[None]] = set()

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
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        await self._disconnect()

    def append(self, append: Append) -> None:
        self._batch.append(append)
        if self._writer is None:
            self._writer = asyncio.create_task(self._write_batches())

    async def holder(self, claim: str) -> str | None:
        """The live game that holds this claim."""
        return await live.holder(self.query, claim)

    async def listings(self, limit: int) -> dict[str, Listing]:
        """Public live games by code: those with a free seat first, then the newest."""
        return await live.listings(self.query, limit)

    async def read(self, game: str) -> str | None:
        """The whole log of a live or finished game."""
        return await self._read_live(game) or await self.history.log(game)

    @abstractmethod
    async def neglected(self) -> dict[str, Collection[str]]:
        """Live games that are past `due` or depend on a dead server, each with its dead hosts."""

    @abstractmethod
    async def behind(self, known: Iterable[tuple[str, int]]) -> Sequence[str]:
        """Of these games and sequence numbers, the games whose stored log has changed."""

    @abstractmethod
    def post(self, notice: str) -> None:
        """Tell the other servers something that belongs in no game's log."""

    @abstractmethod
    async def query(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]:
        """One statement, committed by itself. Raises `Unavailable`. For the store package only."""

    @abstractmethod
    def transaction(self) -> AbstractAsyncContextManager[Sql]:
        """Several, all or none. Raises `Unavailable`. For the store package only."""

    @abstractmethod
    async def _connect(self) -> None: ...

    @abstractmethod
    async def _disconnect(self) -> None: ...

    @abstractmethod
    async def _read_live(self, game: str) -> str | None: ...

    @abstractmethod
    async def _commit(self, batch: list[Append]) -> Sequence[Verdict]:
        """A verdict for each append. Raises `Unavailable`."""

    @abstractmethod
    async def _probe(self) -> None:
        """Raise `Unavailable` unless writes work again."""

    async def _write_batches(self) -> None:
        try:
            while self._batch:
                batch, self._batch = self._batch, []
                for append, verdict in zip(batch, await self._try_commit(batch), strict=True):
                    try:
                        append.done(verdict)
                    except Exception:
                        logger.exception("game %s: fault after a commit", append.game)
                self.watcher.answered()
                if self._batch:
                    await asyncio.sleep(0)  # computers answer at once: let the sockets have a turn
        finally:
            self._writer = None

    async def _try_commit(self, batch: list[Append]) -> Sequence[Verdict]:
        if self.healthy:
            began = time.perf_counter()
            try:
                verdicts = await self._commit(batch)
            except Exception as error:
                self._fall_ill(error)
            else:
                self.watcher.committed(time.perf_counter() - began)
                return verdicts
        return [Verdict.FAILED] * len(batch)

    def _fall_ill(self, error: Exception) -> None:
        if self.healthy:
            self.healthy = False
            expected = isinstance(error, Unavailable)
            cause = error.__cause__ if expected and error.__cause__ else error
            logger.error(
                "games are paused: cannot write to %s: %s",
                self.label,
                str(cause) or type(cause).__name__,
                exc_info=None if expected else error,
            )
            self._start_chore(self._recover())
            self.watcher.health_changed()

    async def _recover(self) -> None:
        while not self.healthy:
            await asyncio.sleep(RETRY_SECONDS)
            try:
                await self._probe()
            except Unavailable:
                continue
            self.healthy, self.resumed = True, self.clock.now()
        logger.warning("games go on: %s works again", self.label)
        self.watcher.health_changed()

    def _start_chore(self, chore: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
