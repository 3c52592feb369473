"""Only a program that owns a database migrates it."""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from battleship.store import schema
from battleship.store.opening import open_store
from battleship.store.postgres.connection import NOW
from tests.cli.test_archives import printed
from tests.harness import on_both_stores, on_postgres
from tests.store.databases import admin, load_release, refusal, run_sql, version_of


@pytest.fixture(params=[1, 2])
async def old(request, database, tmp_path, monkeypatch):
    """The version of the database. No temporary copy may be left behind."""
    (copies := tmp_path / "copies").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(copies))
    await load_release(database, request.param)
    yield request.param
    assert list(copies.glob("battleship-*/copy.db")) == []


async def test_commands_that_only_read_leave_every_byte(old, database):
    before = Path(database).read_bytes()
    assert (await admin(database, "check"))[1].startswith(f"{database} is whole")
    assert "alice" in (await admin(database, "players"))[1]
    assert (await admin(database, "acts"))[0] == 0
    assert "This would delete" in (await admin(database, "prune", "--older-than=0"))[1]
    games = json.loads(await printed("history", "alice", "--json", "--db", database))
    assert "alice" in await printed("replay", games[0]["game"], "--db", database)
    assert "alice" in await printed("top", "--db", database)
    assert Path(database).read_bytes() == before
    assert list(Path(database).parent.glob("games.db?*")) == []


async def test_they_see_an_older_servers_last_commit_and_need_no_lock(old, database):
    with closing(sqlite3.connect(database, isolation_level=None)) as server:
        server.executescript(
            "PRAGMA journal_mode = WAL; UPDATE players SET games = 777; BEGIN IMMEDIATE"
        )
        assert "777" in (await admin(database, "players"))[1]
    assert await version_of(database) == old


async def test_check_finds_damage_in_the_original(old, database):
    await run_sql(database, "UPDATE games SET log = x'00' WHERE id = 1")
    status, output = await admin(database, "check")
    assert (status, "its record cannot be read" in output) == (1, True)


@on_both_stores
async def test_commands_that_would_change_it_say_what_to_do(old, database):
    commands = [["ban", "alice"], ["link", "alice"], ["prune", "--older-than=0", "--yes"]]
    for command in commands + [["check"]] * ("://" in database):
        status, output = await admin(database, *command)
        assert (status, "start this release's battleship serve on it" in output) == (1, True)
    assert await version_of(database) == old


async def test_a_backup_is_as_old_as_its_original(old, database, tmp_path):
    before = Path(database).read_bytes()
    assert (await admin(database, "backup", backup := tmp_path / "backup.db"))[0] == 0
    assert (await admin(backup, "check"))[0] == 0
    assert (Path(database).read_bytes(), await version_of(backup)) == (before, old)


async def test_a_copy_leaves_its_source_old_and_an_old_target_too(old, database, postgres):
    before = Path(database).read_bytes()
    with postgres.empty_database() as url:
        assert (await admin(database, "copy", url))[0] == 0
        assert await version_of(url) == schema.VERSION
    with postgres.empty_database() as url:
        await load_release(url, old)
        assert (await admin(database, "copy", url))[0] == 1
        assert await version_of(url) == old
    assert Path(database).read_bytes() == before


@on_postgres
async def test_a_server_does_not_migrate_under_an_older_one(old, database):
    await run_sql(database, f"INSERT INTO servers VALUES ('older', {NOW} + 3600000, 0)")
    assert "in use by a server of an older release" in await refusal(database)
    assert await version_of(database) == old
    await run_sql(database, "UPDATE servers SET beat = 0")
    await (await open_store(database, serving=True)).close()
    assert await version_of(database) == schema.VERSION
