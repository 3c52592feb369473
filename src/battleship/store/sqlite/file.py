"""Opening a SQLite file: whose it is, which version, and who else has it."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from battleship.store import schema
from battleship.store.records import Durability, InUse, Unusable, as_text

_APPLICATION_ID = int.from_bytes(b"BSHP")
_OLDEST_SQLITE = (3, 35, 5)  # for RETURNING, and a DROP COLUMN that damages nothing


def inspect(path: Path, *, may_be_new: bool) -> None:
    """Refuse a foreign or newer file, without writing to it or beside it."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise Unusable(
            f"this Python has SQLite {sqlite3.sqlite_version}, and battleship needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later: use a newer Python, or PostgreSQL"
        )
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        if may_be_new:
            return
        raise Unusable(f"there is no database at {path}")
    # Even a read-only connection makes side files, unless told that nobody else is writing.
    mode = "mode=ro" if wal_of(path).exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as db:
            [(owner,)] = db.execute("PRAGMA application_id")
            [(version,)] = db.execute("PRAGMA user_version")
            [(tables,)] = db.execute("SELECT count(*) FROM sqlite_schema")
    except sqlite3.DatabaseError as error:
        raise Unusable(f"{path} cannot be read as a battleship database: {error}") from None
    if owner != _APPLICATION_ID and (owner or tables):
        raise Unusable(f"{path} is some other program's database")
    schema.refuse_newer(version, str(path))


def wal_of(path: Path) -> Path:
    """SQLite keeps its write-ahead log beside the real file, not beside a link to it."""
    return Path(f"{path.resolve()}-wal")


def lock(path: Path) -> FileLock:
    """Held for as long as a server runs; the system frees it if the process dies."""
    held = FileLock(f"{path.resolve()}.lock", thread_local=False)
    try:
        held.acquire(blocking=False)
    except Timeout:
        raise InUse(f"{path} is in use by a running server") from None
    return held


def connect(
    path: Path, durability: Durability = "process", *, any_thread: bool = False
) -> sqlite3.Connection:
    """Every connection that can write is made here, so that none checkpoints by itself.

    SQLite still checkpoints as the last connection closes, under a lock that keeps all others out.
    """
    if not path.exists():
        path.touch(mode=0o600)  # it holds the fleets of games under way
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=not any_thread)
    db.text_factory = as_text
    power = durability == "power"
    try:
        db.executescript(
            f"""
            PRAGMA wal_autocheckpoint = 0;
            PRAGMA cache_size = -1024; -- KiB; most pages are journal, and never read
            PRAGMA synchronous = {"FULL" if power else "NORMAL"};
            PRAGMA fullfsync = {power}; -- on macOS, a plain fsync stops at the disk's own cache
            """
        )
    except BaseException:
        db.close()
        raise
    return db


async def migrate(db: sqlite3.Connection) -> None:
    """To the newest version, or not at all."""

    async def sql(statement: str, /, *values: object) -> list[Any]:
        return db.execute(statement.replace("$", "?"), values).fetchall()

    async def script(text: str) -> None:
        statement = ""  # `executescript` would commit first
        for part in text.split(";"):
            if sqlite3.complete_statement(statement := f"{statement}{part};"):
                db.execute(statement)
                statement = ""
        db.execute(statement)

    [(version,)] = db.execute("PRAGMA user_version")
    if version < schema.VERSION:
        db.execute("BEGIN IMMEDIATE")
        with db:
            await schema.migrate(schema.SQLITE[version:], script, sql)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {schema.VERSION}")
