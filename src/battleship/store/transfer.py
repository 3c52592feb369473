"""Copying a SQLite database: to another file, or into PostgreSQL."""

import os
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, closing
from pathlib import Path

from battleship.store import schema
from battleship.store.opening import beside_any_server, open_store
from battleship.store.records import Unusable
from battleship.store.sqlite import file


def back_up(location: str, target: Path) -> None:
    """One consistent moment of a database, even while a server writes to it."""
    source = _existing_file(location, "back PostgreSQL up with pg_dump")
    try:
        target.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise Unusable(f"cannot write {target}: {error.strerror}") from None
    # It gets its name only when it is whole and on the disk, so half a backup never has it.
    draft = target.with_name(f".battleship-{secrets.token_hex(8)}.tmp")
    try:
        draft.touch(mode=0o600)
        with closing(file.connect(source)) as db:
            db.execute("VACUUM INTO ?", (str(draft.resolve()),))
        with draft.open("r+b") as written:
            os.fsync(written)
        draft.replace(target)
        if os.name == "posix":
            with ExitStack() as stack:
                stack.callback(os.close, folder := os.open(target.parent, os.O_RDONLY))
                os.fsync(folder)
    except (OSError, sqlite3.Error) as error:
        raise Unusable(f"cannot back {source} up to {target}: {error}") from None
    finally:
        draft.unlink(missing_ok=True)
        if not target.stat().st_size:
            target.unlink()


async def copy_to_postgres(location: str, url: str) -> dict[str, int]:
    """All or nothing, and the file is left as it is. Returns how many rows each table got."""
    source = _existing_file(location, "only a SQLite file can be copied")
    if "://" not in url:
        raise Unusable("the copy must go to a postgresql:// URL")
    async with AsyncExitStack() as stack:
        stack.callback(file.lock(source).release)
        copy = stack.enter_context(file.temporary_copy(source))
        # Opening migrates it. A clean stop leaves each game's whole log in its own row.
        try:
            await (await open_store(str(copy), serving=True)).close()
        except Unusable as error:
            raise Unusable(str(error).replace(str(copy), str(source))) from None
        db = stack.enter_context(closing(file.connect(copy)))
        if list(_rows(db, "journal", "id", source)):
            raise Unusable(f"the last moves of {source} cannot be gathered in {copy.parent.parent}")
        target = await stack.enter_async_context(beside_any_server(url, "fill"))
        from battleship.store.postgres.importing import fill  # opening has found the extra

        return await fill(
            target,
            {name: _rows(db, name, columns, source) for name, columns in schema.SHARED.items()},
        )


def _rows(
    db: sqlite3.Connection, table: str, columns: str, path: Path
) -> Iterator[Sequence[object]]:
    try:
        yield from db.execute(f"SELECT {', '.join(columns.split())} FROM {table}")
    except sqlite3.Error as error:
        raise Unusable(f"cannot read {path}: {error}") from None


def _existing_file(location: str, if_url: str) -> Path:
    if "://" in location:
        raise Unusable(if_url)
    path = Path(location).expanduser()
    file.inspect(path, may_be_new=False)
    return path
