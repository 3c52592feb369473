import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import asyncpg
import pytest

from battleship.store.opening import open_store
from battleship.store.records import Unusable
from tests.harness import on_postgres
from tests.harness.players import play_out
from tests.harness.postgres import PASSWORD, free_port


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


async def refusal(location):
    with pytest.raises(Unusable) as caught:
        await open_store(location, serving=True)
    assert "\n" not in str(caught.value)
    return str(caught.value)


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
    run_sql(database, "CREATE TABLE recipes (name)")
    await assert_refused_untouched(database, "some other program's database")


async def test_a_newer_database_is_refused_untouched(database):
    await (await open_store(database, serving=True)).close()
    run_sql(database, "PRAGMA user_version = 99")
    await assert_refused_untouched(database, "written by a newer battleship")


async def test_a_second_server_is_refused_even_through_a_link(server, database, tmp_path):
    (tmp_path / "link.db").symlink_to(database)
    assert "is in use by a running server" in await refusal(str(tmp_path / "link.db"))


@pytest.mark.parametrize(("durability", "synchronous"), [("process", 1), ("power", 2)])
async def test_durability_is_a_setting(serve, database, durability, synchronous):
    store = (await serve(durability=durability)).services.store
    assert await store.query("PRAGMA synchronous") == [(synchronous,)]
    assert await store.query("PRAGMA fullfsync") == [(durability == "power",)]
    assert await store.query("PRAGMA journal_mode") == [("wal",)]
    assert Path(database).stat().st_mode & 0o077 == 0


async def test_a_finished_classic_game_takes_under_1_kib(server, database):
    async def play(number):
        client = await server.client(f"player{number}")
        for _ in range(10):
            await client.play(vs="random")  # the longest games there are
            await play_out(client, number)

    def bytes_used():
        run_sql(database, "VACUUM")
        return Path(database).stat().st_size

    await server.stop()
    empty = bytes_used()
    await server.start()
    await asyncio.gather(*map(play, range(6)))
    await server.stop()
    assert (bytes_used() - empty) / 60 < 1024


@on_postgres
async def test_servers_starting_together_migrate_once(database):
    stores = await asyncio.gather(*(open_store(database, serving=True) for _ in range(5)))
    assert list(map(tuple, await stores[0].query("SELECT * FROM battleship"))) == [(1,)]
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
