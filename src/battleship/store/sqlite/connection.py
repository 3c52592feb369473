"""A SQLite file as the event loop uses it: never sleeping on a lock, and checkpointing safely.

SQLite before 3.51.3 can corrupt a file if one connection checkpoints while another commits. So
automatic checkpoints are off, and ours are made while holding the write lock. SQLite's own FULL
mode would not do: if it cannot get that lock, it goes on without it.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

from battleship.store.records import Damaged, Durability, Unavailable
from battleship.store.sqlite import file

_WAL_BYTES = 2 << 20  # games wait for a checkpoint, and a small one is quick
_COMMITS_A_LOOK = 16  # asking for the log's size would add a tenth to a small commit
_LOCK_RETRY_SECONDS = 0.003
# Seconds to wait for another process's write lock. A server then pauses its games' clocks.
_SERVER_PATIENCE, _COMMAND_PATIENCE = 0.5, 10.0
_DAMAGE = (
    *("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_READ", "SQLITE_IOERR_SHORT_READ"),
    "SQLITE_CONSTRAINT",  # rows that contradict each other
)


def _name_of(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")


def _translate(error: sqlite3.Error) -> Damaged | Unavailable:
    return Damaged() if _name_of(error).startswith(_DAMAGE) else Unavailable()


class Connection:
    """Its methods raise `Damaged` or `Unavailable`."""

    def __init__(self, path: Path, durability: Durability, *, serving: bool) -> None:
        self._wal = file.wal_of(path)
        self._commits = 0
        self._patience = _SERVER_PATIENCE if serving else _COMMAND_PATIENCE
        with ExitStack() as stack:
            self.db = stack.enter_context(closing(file.connect(path, durability)))
            if serving:  # this rewrites the header, and a command may be reading a backup
                self.db.execute("PRAGMA journal_mode = WAL")
            file.migrate(self.db)
            # A connection cannot checkpoint inside its own transaction.
            self._checkpointer = stack.enter_context(closing(file.connect(path, durability)))
            for db in (self.db, self._checkpointer):
                db.execute("PRAGMA busy_timeout = 0")
            # The log shrinks to this when it starts over, so any more is still to be copied.
            self.db.execute(f"PRAGMA journal_size_limit = {_WAL_BYTES}")
            self.close = stack.pop_all().close

    async def query(self, statement: str, /, *values: object) -> Sequence[Sequence[Any]]:
        give_up = time.monotonic() + self._patience
        while True:
            changes = self.db.total_changes
            try:
                rows = self.db.execute(statement.replace("$", "?"), values).fetchall()
            except sqlite3.Error as error:
                if not _name_of(error).startswith("SQLITE_BUSY") or time.monotonic() > give_up:
                    raise _translate(error) from error
                await asyncio.sleep(_LOCK_RETRY_SECONDS)
            else:
                if not self.db.in_transaction and self.db.total_changes != changes:
                    self._checkpoint_if_due()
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
            self._checkpoint_if_due()

    def _checkpoint_if_due(self) -> None:
        self._commits += 1
        if self._commits % _COMMITS_A_LOOK:
            return
        # After a failure a later commit tries again, and a disk that fails here fails that too.
        with suppress(OSError, sqlite3.Error):
            if self._wal.stat().st_size > _WAL_BYTES:
                with self.db:
                    self.db.execute("BEGIN IMMEDIATE")
                    self._checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
