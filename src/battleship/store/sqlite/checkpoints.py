"""Copying SQLite's write-ahead log into the database, safely.

SQLite before 3.51.3 can corrupt a file if one connection checkpoints while another commits. So
automatic checkpoints are off, and ours are made while holding the write lock. SQLite's own FULL
mode would not do: if it cannot get that lock, it goes on without it.
"""

import os
import sqlite3
from pathlib import Path

from battleship.store.records import Durability
from battleship.store.sqlite import file

WAL_BYTES = 4 << 20  # moves wait for a checkpoint, and a small one is quick
_COMMITS_A_LOOK = 16  # asking for the log's size would add a tenth to a small commit


class Checkpoints:
    def __init__(self, path: Path, durability: Durability) -> None:
        self._wal = file.wal_of(path)
        self._commits = 0
        # Its own, because a connection cannot checkpoint inside its own transaction.
        self._copier = file.connect(path, durability, any_thread=True)
        self._copier.execute("PRAGMA busy_timeout = 0")
        self.close = self._copier.close

    def is_due(self) -> bool:
        """Ask after each commit."""
        self._commits += 1
        try:
            return not self._commits % _COMMITS_A_LOOK and self._wal.stat().st_size > WAL_BYTES
        except OSError:
            return False

    def sync_log(self) -> None:
        """Most of the work, unless commits have done it. It needs no lock, so they may go on."""
        # Closing a file drops all of the process's locks on it, but SQLite has none on this one.
        with self._wal.open("r+b") as log:
            os.fsync(log)

    def copy(self, writer: sqlite3.Connection) -> None:
        writer.execute("BEGIN IMMEDIATE")
        try:
            self._copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        finally:
            writer.rollback()
