"""Opening a SQLite file: whose it is, which version, and who else has it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from battleship.store import schema
from battleship.store.records import Durability, Unusable

_APPLICATION_ID = int.from_bytes(b"BSHP")
_CHECKPOINT_SECONDS = 0.5
_WAL_PAGES = 8000


class InUse(Unusable):
    """Another server has this file."""


def inspect(path: Path, *, may_be_new: bool) -> None:
    """Refuse a foreign or newer file, without writing to it or beside it."""
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        if may_be_new:
            return
        raise Unusable(f"there is no database at {path}")
    # Even a read-only connection makes side files, unless told that nobody else is writing.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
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


def lock(path: Path) -> FileLock:
    """Held for as long as a server runs; the system frees it if the process dies."""
    held = FileLock(f"{path.resolve()}.lock", thread_local=False)
    try:
        held.acquire(blocking=False)
    except Timeout:
        raise InUse(f"{path} is in use by a running server") from None
    return held


def connect(path: Path, durability: Durability) -> sqlite3.Connection:
    """Create or migrate the file, in WAL mode."""
    if not path.exists():
        path.touch(mode=0o600)  # it holds the fleets of games under way
    db = sqlite3.connect(path, isolation_level=None, timeout=2)
    try:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA cache_size = -1024")  # KiB; most pages are journal, and never read
        db.execute(f"PRAGMA synchronous = {'FULL' if durability == 'power' else 'NORMAL'}")
        [(version,)] = db.execute("PRAGMA user_version")
        for number, migration in enumerate(schema.SQLITE[version:], version + 1):
            db.executescript(
                f"BEGIN IMMEDIATE; {migration} PRAGMA application_id = {_APPLICATION_ID};"
                f" PRAGMA user_version = {number}; COMMIT;"
            )
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def checkpointing(path: Path, db: sqlite3.Connection) -> Iterator[None]:
    """Have a thread copy the write-ahead log into the file, since that waits for the disk.

    The log can start over only when all of it is copied, which the thread may never achieve beside
    a busy writer. So `db` still makes checkpoints, but seldom, and finds little left to do.
    """
    stop = threading.Event()

    def keep_up() -> None:
        while not stop.wait(_CHECKPOINT_SECONDS):
            with suppress(sqlite3.Error):  # a disk that fails here fails the writer too
                other.execute("PRAGMA wal_checkpoint(PASSIVE)")

    db.execute(f"PRAGMA wal_autocheckpoint = {_WAL_PAGES}")
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        thread = threading.Thread(target=keep_up, name="checkpoints", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
