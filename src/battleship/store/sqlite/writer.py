"""The one connection that writes. Its statements run on the event loop, and the disk's work off it.

Writers take turns. All who came in one tick, or while the last commit was under way, share a
transaction, and so one wait for the disk. None of them returns before it is over.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

from battleship._tasks import settle
from battleship.store.clock import SILENT_AFTER
from battleship.store.records import Durability, Sql, Unavailable
from battleship.store.sqlite import file
from battleship.store.sqlite.checkpoints import WAL_BYTES, Checkpoints
from battleship.store.sqlite.statements import Rows, run, run_patiently

_STALL_SECONDS = SILENT_AFTER / 1000


class Writer:
    def __init__(
        self, path: Path, durability: Durability, patience: float, stalled: Callable[[], None]
    ) -> None:
        """`patience` is for another process's lock. `stalled` is called if the disk hangs."""
        self._waits_for_disk = durability == "power"
        self._patience, self._stalled = patience, stalled
        self._turn = asyncio.Lock()
        self._sharers: list[asyncio.Future[sqlite3.Error | None]] = []
        """Those whose writes are in the open transaction."""
        self._changes = 0
        """The connection's count of changed rows when that began."""
        self._chores: set[asyncio.Task[None]] = set()
        self.checkpoint: asyncio.Task[None] | None = None
        with ExitStack() as stack:
            self.db = stack.enter_context(closing(file.connect(path, durability, any_thread=True)))
            self.db.execute("PRAGMA busy_timeout = 0")
            self.db.execute("PRAGMA temp_store = MEMORY")  # or a savepoint may need a file
            # The log shrinks to this when it starts over, so any more is still to be copied.
            self.db.execute(f"PRAGMA journal_size_limit = {WAL_BYTES}")
            self._checkpoints = stack.enter_context(closing(Checkpoints(path, durability)))
            self._thread = stack.enter_context(ThreadPoolExecutor(1, "disk"))
            self._held = stack.pop_all()

    async def close(self) -> None:
        """It waits for the thread, so the lock is never let go in the middle of a checkpoint."""
        with self._held:
            while self._chores:
                await asyncio.wait(self._chores)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Sql]:
        """All or none. Raises `Damaged` or `Unavailable`."""
        loop = asyncio.get_running_loop()
        async with self._turn:
            if first := not self._sharers:
                await run_patiently(self.db, self._patience, "BEGIN IMMEDIATE")
                self._changes = self.db.total_changes
            try:
                if not first:
                    run(self.db, "SAVEPOINT turn")
                yield self._sql
                if not first:
                    run(self.db, "RELEASE turn")
            except BaseException:
                self._undo_turn()
                raise
            self._sharers.append(committed := loop.create_future())
            if first:
                self._start(self._commit_in_turn())
        if error := await committed:
            raise Unavailable from error

    async def _sql(self, statement: str, /, *values: object) -> Rows:
        return run(self.db, statement, values)

    def _undo_turn(self) -> None:
        if not self._sharers:
            self.db.rollback()
            return
        try:
            self.db.execute("ROLLBACK TO turn")
            self.db.execute("RELEASE turn")
        except sqlite3.Error as error:  # after a full disk, say, SQLite has undone everybody's
            self._finish(error)

    async def _commit_in_turn(self) -> None:
        async with self._turn:  # after all who are waiting now
            await self._commit()

    async def _commit(self) -> None:
        if not self._sharers:
            return
        try:
            if self._waits_for_disk and self.db.total_changes != self._changes:
                await self._off_the_loop(self._end_transaction)
            else:
                self._end_transaction()
        except sqlite3.Error as error:
            self._finish(error)
        else:
            self._finish(None)
            if not self.checkpoint and self._checkpoints.is_due():
                self.checkpoint = self._start(self._make_checkpoint())

    def _end_transaction(self) -> None:
        self.db.execute("COMMIT")

    def _finish(self, error: sqlite3.Error | None) -> None:
        sharers, self._sharers = self._sharers, []
        for committed in sharers:
            settle(committed, error)
        if error:
            self.db.rollback()

    async def _make_checkpoint(self) -> None:
        # A later commit tries again, and a disk that fails here fails that too.
        with suppress(OSError, sqlite3.Error):
            if not self._waits_for_disk:
                await asyncio.wrap_future(self._thread.submit(self._checkpoints.sync_log))
            async with self._turn:
                await self._commit()
                await self._off_the_loop(lambda: self._checkpoints.copy(self.db))
        self.checkpoint = None

    async def _off_the_loop(self, work: Callable[[], None]) -> None:
        """It is never given up on, since nobody would know whether it had been done."""
        loop = asyncio.get_running_loop()
        alarm = loop.call_later(_STALL_SECONDS, self._stalled)
        try:
            await loop.run_in_executor(self._thread, work)
        finally:
            alarm.cancel()

    def _start(self, chore: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._chores.add(task := asyncio.create_task(chore))
        task.add_done_callback(self._chores.discard)
        return task
