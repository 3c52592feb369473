import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import asyncpg
import pytest

from battleship.store import schema
from battleship.store.opening import open_store
from tests.harness import on_postgres
from tests.harness.players import play_out
from tests.harness.postgres import PASSWORD, free_port
from tests.store.databases import refusal, run_sql


async def assert_refused_untouched(database, cause):
    def files():
        return {path: path.read_bytes() for path in Path(database).parent.iterdir()}

    before = files()
    assert cause in await refusal(database)
    assert files() == before


async def test_a_file_that_is_no_database_is_refused_untouched(database):
    Path(database).write_text("my thesis\n" * 50)
    await assert_refused_untouched(database, "cannot be read as a battleship database")


async def test_a_foreign_database_is_refused_untouched(database):
    await run_sql(database, "CREATE TABLE recipes (name)")
    await assert_refused_untouched(database, "some other program's database")


async def test_a_newer_database_is_refused_untouched(database):
    await (await open_store(database, serving=True)).close()
    await run_sql(database, "PRAGMA user_version = 99")
    await assert_refused_untouched(database, "written by a newer battleship")


async def test_a_newer_version_that_is_only_in_the_log_is_seen_through_a_link(database, tmp_path):
    await (await open_store(database, serving=True)).close()
    (link := tmp_path / "link.db").symlink_to(database)
    with closing(sqlite3.connect(database)) as newer:
        newer.execute("PRAGMA user_version = 99")
        assert "written by a newer battleship" in await refusal(str(link))


async def test_a_file_whose_live_games_cannot_be_read_is_refused(database):
    await (await open_store(database, serving=True)).close()
    [(page,)] = await run_sql(database, "SELECT rootpage FROM sqlite_schema WHERE name = 'live'")
    with Path(database).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert await refusal(database) == f"cannot open {database}: database disk image is malformed"


async def test_an_old_sqlite_is_refused_before_any_file_is_made(database, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    await assert_refused_untouched(database, "has SQLite 3.34.1, and battleship needs 3.35.5 or")


async def test_a_second_server_is_refused_even_through_a_link(server, database, tmp_path):
    (tmp_path / "link.db").symlink_to(database)
    assert "is in use by a running server" in await refusal(str(tmp_path / "link.db"))


@pytest.mark.parametrize(("durability", "synchronous"), [("process", 1), ("power", 2)])
async def test_durability_is_a_setting(database, opened, durability, synchronous):
    store = await open_store(database, serving=True, durability=durability)
    opened.push_async_callback(store.close)
    async with store.transaction() as sql:
        assert await sql("PRAGMA synchronous") == [(synchronous,)]
        assert await sql("PRAGMA fullfsync") == [(durability == "power",)]
    assert await store.query("PRAGMA journal_mode") == [("wal",)]
    assert Path(database).stat().st_mode & 0o077 == 0


async def test_a_finished_classic_game_takes_under_1_kib(server, database):
    async def play(number):
        client = await server.client(f"player{number}")
        await client.play(vs="random")  # the longest games there are
        await play_out(client, number)

    async def bytes_used():
        await run_sql(database, "VACUUM")
        return Path(database).stat().st_size

    await server.stop()
    empty = await bytes_used()
    await server.start()
    await asyncio.gather(*map(play, range(6)))
    await server.stop()
    # Each is stored ten times over, so that partly filled pages do not count for much.
    for shift in range(6, 60, 6):
        await run_sql(
            database,
            "INSERT INTO games SELECT id + $1, printf('%06d', id + $1), ended, names, winner,"
            " reason, shots, rated, rules, log, public FROM games WHERE id <= 6",
            shift,
        )
        copy = "INSERT INTO appearances SELECT player, game + $1 FROM appearances WHERE game <= 6"
        await run_sql(database, copy, shift)
    assert (await bytes_used() - empty) / 60 < 1024


@on_postgres
async def test_servers_starting_together_migrate_once(database):
    stores = await asyncio.gather(*(open_store(database, serving=True) for _ in range(5)))
    assert list(map(tuple, await stores[0].query("SELECT * FROM battleship"))) == [
        (schema.VERSION,)
    ]
    await asyncio.gather(*(store.close() for store in stores))


@on_postgres
@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("CREATE TABLE players (name text)", "some other program's tables"),
        ("CREATE TABLE battleship AS SELECT 99 AS version", "written by a newer battleship"),
    ],
)
async def test_a_foreign_or_newer_postgres_database_is_left_alone(database, statement, cause):
    connection = await asyncpg.connect(database)
    await connection.execute(statement)
    assert cause in await refusal(database)
    assert await connection.fetchval("SELECT count(*) FROM pg_stat_user_tables") == 1
    await connection.close()


async def test_an_encoding_that_cannot_hold_every_name_is_refused(postgres):
    url = postgres.new_database("LATIN1")
    assert "has the encoding LATIN1" in await refusal(url)
    assert await run_sql(url, "SELECT relname FROM pg_stat_user_tables") == []


async def test_a_database_with_no_encoding_holds_any_name(serve, postgres):
    server = await serve(db=postgres.new_database("SQL_ASCII"))
    alice = await server.client("alice")
    await alice.play("size=2x2 fleet=Łódź:2", vs="random")
    await play_out(alice)
    [past] = await alice.history()
    assert "Łódź" in past.rules.words


@on_postgres
async def test_a_bad_url_is_one_line_without_the_password(database, postgres):
    urls = {
        database.replace(f":{postgres.port}/", f":{free_port()}/"): "cannot use postgresql://",
        database.replace(PASSWORD, f"{PASSWORD}2"): "password authentication failed",
        database.replace(PASSWORD, f"{PASSWORD}/x"): "percent-encoded",
        database.replace(PASSWORD, f"1?{PASSWORD}=x"): "percent-encoded",
        f"{database}x?password={PASSWORD}": "does not exist",
        f"{database}?sslmode={PASSWORD}": "options cannot be read",
        database.replace("postgresql", "mysql"): "a file's path or a postgresql:// URL",
    }
    for url, cause in urls.items():
        assert cause in (line := await refusal(url))
        assert PASSWORD not in line


async def test_a_missing_extra_is_one_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "battleship.store.postgres.store", None)
    assert "needs the postgres extra" in await refusal(f"postgresql://127.0.0.1:{free_port()}/x")
