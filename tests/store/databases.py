"""Looking into a database from outside, and damaging it."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import asyncpg
import pytest
from click.testing import CliRunner

from battleship.cli import main
from battleship.store.opening import open_store
from battleship.store.records import Append, Listing, SeatRow, Unusable

NEVER = 1 << 62


def append(store, game, seq, lines, change=None, due=NEVER, *, after="", claim=None, bound=()):
    """Returns the verdict to come. `after` is the log so far, which a `change` needs."""
    answer = asyncio.Future()
    seats = [SeatRow(key, game, seq, 0, "turn", bound=1) for key in bound]
    running = None if change else getattr(store, "_live", {}).get(game)
    whole = (running.text if running else after) + lines
    store.append(Append(game, seq, lines, due, answer.set_result, change, whole, seats, claim))
    return answer


def listing(*, public=True, started=False, rests=False):
    return Listing(public, started, ["al"], "rules", rests=rests)


async def refusal(location):
    with pytest.raises(Unusable) as caught:
        await open_store(location, serving=True)
    assert "\n" not in str(caught.value)
    return str(caught.value)


async def run_sql(database, statement, *values):
    """One statement on either kind of database. Returns its rows."""
    if "://" not in str(database):
        with closing(sqlite3.connect(database, isolation_level=None)) as db:
            db.execute("PRAGMA wal_autocheckpoint = 0")  # a server may be writing
            return db.execute(statement.replace("$", "?"), values).fetchall()
    connection = await asyncpg.connect(database)
    try:
        return [tuple(row) for row in await connection.fetch(statement, *values)]
    finally:
        await connection.close()


async def load_release(database, version):
    """Make it the database that a release left, of either kind."""
    fixtures = Path(__file__).with_name("fixtures")
    if "://" not in database:
        shutil.copy(fixtures / f"version-{version}.db", database)
        return
    connection = await asyncpg.connect(database)
    await connection.execute((fixtures / f"postgres-version-{version}.sql").read_text("utf-8"))
    await connection.close()


async def version_of(database):
    select = "SELECT version FROM battleship" if "://" in str(database) else "PRAGMA user_version"
    [(version,)] = await run_sql(database, select)
    return version


async def admin(database, *arguments):
    """The exit status and output of `battleship admin`. It runs its own loop, so in a thread."""
    command = ["admin", *map(str, arguments), "--db", str(database)]
    result = await asyncio.to_thread(CliRunner().invoke, main, command, catch_exceptions=False)
    return result.exit_code, result.output


async def rewrite_log(database, code, change):
    """Replace a live game's log with `change(its bytes)`, which need not be text."""
    [(log,)] = await run_sql(database, "SELECT log FROM live WHERE game = $1", code)
    data = change(log.encode())
    if "://" not in database:
        update = "UPDATE live SET log = CAST($2 AS TEXT), seq = $3 WHERE game = $1"
        await run_sql(database, update, code, data, data.count(b"\n"))
        return
    await run_sql(database, "CREATE CAST (bytea AS text) WITHOUT FUNCTION")
    update = "UPDATE live SET log = $2::bytea::text, seq = $3 WHERE game = $1"
    await run_sql(database, update, code, data, data.count(b"\n"))
    await run_sql(database, "DROP CAST (bytea AS text)")


async def add_finished_games(database, count, ended=0):
    """Copies of the first finished game, with the codes OLD1, OLD2 and so on."""
    await run_sql(
        database,
        f"WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers"
        f" WHERE n < {count})"
        " INSERT INTO games (code, ended, names, winner, reason, shots, rated, rules, log)"
        f" SELECT 'OLD' || n, {ended}, names, winner, reason, shots, rated, rules, log"
        " FROM numbers, (SELECT * FROM games ORDER BY id LIMIT 1) AS first ORDER BY n",
    )


async def spoil_page_of_game(database, code, request):
    """Overwrite the page that holds this finished game. No server may be running."""
    row = (await run_sql(database, "SELECT log FROM games WHERE code = $1", code))[0][0]
    if "://" not in database:
        await run_sql(database, "VACUUM")  # so that no free page has an old copy of the row
        return _spoil(Path(database), 4096, code.encode(), row)
    postgres = request.getfixturevalue("postgres")
    [(file,)] = await run_sql(database, "SELECT pg_relation_filepath('games')")
    await run_sql(database, "CHECKPOINT")
    postgres.stop()
    _spoil(postgres.data / file, 8192, code.encode(), row)
    return postgres.start()


def _spoil(path, size, *contents):
    data = path.read_bytes()
    pages = range(0, len(data), size)
    [start] = [at for at in pages if all(part in data[at : at + size] for part in contents)]
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * size)
