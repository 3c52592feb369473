"""A SQLite file as the event loop uses it: never sleeping on a lock."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path
from typing import Any

from battleship.store.clock import SILENT_AFTER
from battleship.store.records import Damaged, Durability, Unavailable
from battleship.store.sqlite import file
from battleship.store.sqlite.checkpoints import WAL_BYTES, Checkpoints

_LOCK_RETRY_SECONDS = 0.003
# Seconds to wait for another process's write lock. A server then pauses its games' clocks.
_SERVER_PATIENCE, _COMMAND_PATIENCE = 0.5, 10.0
_CHECKPOINT_PATIENCE = SILENT_AFTER / 1000  # our own gets longer, since a disk may be slow
_DAMAGE = (
    *("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_READ", "SQLITE_IOERR_SHORT_READ"),
    "SQLITE_CONSTRAINT",  # rows that contradict each other
)


class Locked(Unavailable):
    """The write lock was not to be had, so nothing was written."""


def _name_of(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")


def _is_busy(error: sqlite3.Error) -> bool:
    return _name_of(error).startswith("SQLITE_BUSY")


def _translate(error: sqlite3.Error) -> Damaged | Unavailable:
    if _is_busy(error):
        return Locked()
    return Damaged() if _name_of(error).startswith(_DAMAGE) else Unavailable()


class Connection:
    """Its methods raise `Damaged` or `Unavailable`."""

    def __init__(self, path: Path, durability: Durability, *, serving: bool) -> None:
        self._serving = serving
        self._patience = _SERVER_PATIENCE if serving else _COMMAND_PATIENCE
        with ExitStack() as stack:
            self.db = stack.enter_context(closing(file.connect(path, durability)))
            if serving:  # this rewrites the header, and a command may be reading a backup
                self.db.execute("PRAGMA journal_mode = WAL")
            self._checkpoints = stack.enter_context(closing(Checkpoints(path, durability)))
            self.db.execute("PRAGMA busy_timeout = 0")
            # The log shrinks to this when it starts over, so any more is still to be copied.
            self.db.execute(f"PRAGMA journal_size_limit = {WAL_BYTES}")
            self.close = stack.pop_all().close

    async def query(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]:
        began = time.monotonic()
        while True:
            changes = self.db.total_changes
            try:
                rows = self.db.execute(statement.replace("$", "?"), values).fetchall()
            except sqlite3.Error as error:
                if not (_is_busy(error) and await self._wait_for_lock(began)):
                    raise _translate(error) from error
            else:
                if not self.db.in_transaction and self.db.total_changes != changes:
                    await self._committed()
                return rows

    @asynccontextmanager
    async def transaction(self, mode: str = "IMMEDIATE") -> AsyncIterator[None]:
        """It waits only to begin, so no other task can slip a statement into it."""
        await self.query(f"BEGIN {mode}")
        try:
            with self.db:
                yield
        except sqlite3.Error as error:
            raise _translate(error) from error
        if mode == "IMMEDIATE":
            await self._committed()

    async def _wait_for_lock(self, began: float) -> bool:
        """Whether it is worth another try."""
        if checkpoint := self._checkpoints.under_way:
            finished, _ = await asyncio.wait([checkpoint], timeout=_CHECKPOINT_PATIENCE)
            return bool(finished)
        if time.monotonic() - began > self._patience:
            return False
        await asyncio.sleep(_LOCK_RETRY_SECONDS)
        return True

    async def _committed(self) -> None:
        self._checkpoints.count_commit()
        if not self._serving and self._checkpoints.under_way:
            await self._checkpoints.under_way  # or a command might never give it a turn
