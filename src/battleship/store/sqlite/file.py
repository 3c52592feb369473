"""Opening a SQLite file: whose it is, which version, and who else has it."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from battleship.store import schema
from battleship.store.records import Durability, InUse, Unusable, as_text

_APPLICATION_ID = int.from_bytes(b"BSHP")
_OLDEST_SQLITE = (3, 35, 5)  # for RETURNING, and a DROP COLUMN that damages nothing


def inspect(path: Path, *, may_be_new: bool) -> int:
    """Its version. A foreign or newer file is refused, without writing to it or beside it."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise Unusable(
            f"this Python has SQLite {sqlite3.sqlite_version}, and battleship needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later: use a newer Python, or PostgreSQL"
        )
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        if may_be_new:
            return 0
        raise Unusable(f"there is no database at {path}")
    try:
        with closing(_only_reading(path)) as db:
            [(owner,)] = db.execute("PRAGMA application_id")
            [(version,)] = db.execute("PRAGMA user_version")
            [(tables,)] = db.execute("SELECT count(*) FROM sqlite_schema")
    except sqlite3.DatabaseError as error:
        raise Unusable(f"{path} cannot be read as a battleship database: {error}") from None
    if owner != _APPLICATION_ID and (owner or tables):
        raise Unusable(f"{path} is some other program's database")
    if not (tables or may_be_new):
        raise Unusable(f"there is no database at {path}")
    schema.refuse_newer(version, str(path))
    return int(version)


def _only_reading(path: Path) -> sqlite3.Connection:
    # Even a read-only connection makes side files, unless told that nobody else is writing.
    mode = "mode=ro" if wal_of(path).exists() else "immutable=1"
    return sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)


@contextmanager
def temporary_copy(path: Path) -> Iterator[Path]:
    """One moment of it, even while a server writes. Page by page, so any damage comes too."""
    with tempfile.TemporaryDirectory(prefix="battleship-") as folder:
        copy = Path(folder, "copy.db")
        try:
            with closing(_only_reading(path)) as source, closing(connect(copy, "process")) as db:
                source.backup(db)
        except sqlite3.Error as error:
            raise Unusable(
                f"cannot make a temporary copy of {path} in {tempfile.gettempdir()}: {error}"
            ) from None
        yield copy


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
    path: Path, durability: Durability = "power", *, any_thread: bool = False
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


async def migrate(path: Path) -> None:
    """To the newest version, or not at all. For whoever has its `lock`."""

    async def sql(statement: str, /, *values: object) -> list[Any]:
        return db.execute(statement.replace("$", "?"), values).fetchall()

    async def script(text: str) -> None:
        statement = ""  # `executescript` would commit first
        for part in text.split(";"):
            if sqlite3.complete_statement(statement := f"{statement}{part};"):
                db.execute(statement)
                statement = ""
        db.execute(statement)

    with closing(connect(path)) as db, db:
        [(version,)] = db.execute("PRAGMA user_version")
        if version < schema.VERSION:
            db.execute("BEGIN IMMEDIATE")
            await schema.migrate(schema.SQLITE[version:], script, sql)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {schema.VERSION}")
