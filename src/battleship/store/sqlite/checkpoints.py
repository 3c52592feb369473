"""Copying SQLite's write-ahead log into the database: safely, and off the event loop.

SQLite before 3.51.3 can corrupt a file if one connection checkpoints while another commits. So
automatic checkpoints are off, and ours are made while holding the write lock. SQLite's own FULL
mode would not do: if it cannot get that lock, it goes on without it.

Commits wait for as long as the lock is held. Most of a checkpoint is forcing the log to the disk,
so that is done first, while they go on.
"""

import asyncio
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from battleship.store.records import Durability
from battleship.store.sqlite import file

WAL_BYTES = 4 << 20  # moves wait for a checkpoint, and a small one is quick
_COMMITS_A_LOOK = 16  # asking for the log's size would add a tenth to a small commit


class Checkpoints:
    def __init__(self, path: Path, durability: Durability) -> None:
        self.under_way: asyncio.Task[None] | None = None
        self._wal = file.wal_of(path)
        self._commits = 0
        with ExitStack() as stack:
            # Two, because a connection cannot checkpoint inside its own transaction.
            self._locker, self._copier = (
                stack.enter_context(closing(file.connect(path, durability, any_thread=True)))
                for _ in range(2)
            )
            for db in (self._locker, self._copier):
                db.execute("PRAGMA busy_timeout = 0")
            self._thread = stack.enter_context(ThreadPoolExecutor(1, "checkpoint"))
            self._held = stack.pop_all()

    def close(self) -> None:
        """It waits for the thread, so the lock is never let go in the middle of a copy."""
        if self.under_way:
            self.under_way.cancel()
        self._held.close()

    def count_commit(self) -> None:
        """Start a checkpoint if one is due."""
        self._commits += 1
        if self._commits % _COMMITS_A_LOOK or self.under_way:
            return
        with suppress(OSError):
            if self._wal.stat().st_size > WAL_BYTES:
                self.under_way = asyncio.create_task(self._make_one())

    async def _make_one(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            await loop.run_in_executor(self._thread, self._sync_log)
            self._locker.execute("BEGIN IMMEDIATE")  # here, between two of the loop's own commits
            await loop.run_in_executor(self._thread, self._copy_and_unlock)
        except (OSError, sqlite3.Error):
            pass  # a later commit tries again, and a disk that fails here fails that too
        finally:
            self.under_way = None

    def _sync_log(self) -> None:
        # Closing a file drops all of the process's locks on it, but SQLite has none on this one.
        with self._wal.open("r+b") as log:
            os.fsync(log)

    def _copy_and_unlock(self) -> None:
        with self._locker:
            self._copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
