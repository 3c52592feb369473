"""Running statements on the event loop: never sleeping on a lock, and with our own errors."""

import asyncio
import sqlite3
import time
from collections.abc import Sequence
from typing import Any

from battleship.store.records import Damaged, Unavailable

Rows = Sequence[Sequence[Any]]

_LOCK_RETRY_SECONDS = 0.003
_DAMAGE = (
    *("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_READ", "SQLITE_IOERR_SHORT_READ"),
    "SQLITE_CONSTRAINT",  # rows that contradict each other
)


class Locked(Unavailable):
    """Another process had the lock, so nothing was done."""


class TooLong(Unavailable):
    """It was broken off."""


def translate(error: sqlite3.Error) -> Damaged | Unavailable:
    name: str = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_BUSY"):
        return Locked()
    if name == "SQLITE_INTERRUPT":
        return TooLong()
    return Damaged() if name.startswith(_DAMAGE) else Unavailable()


def run(db: sqlite3.Connection, statement: str, values: Sequence[object] = ()) -> Rows:
    try:
        return db.execute(statement.replace("$", "?"), values).fetchall()
    except sqlite3.Error as error:
        raise translate(error) from error


async def run_patiently(db: sqlite3.Connection, seconds: float, statement: str) -> Rows:
    """Try again for that long while another process has the lock."""
    give_up = time.monotonic() + seconds
    while True:
        try:
            return run(db, statement)
        except Locked:
            if time.monotonic() > give_up:
                raise
        await asyncio.sleep(_LOCK_RETRY_SECONDS)
