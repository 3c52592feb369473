"""`battleship admin` on whole and damaged databases."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from battleship.store import page, schema
from tests.harness import on_both_stores, on_postgres
from tests.harness.players import open_fire, seat_at_one_game, sink_fleet, take_turn
from tests.harness.tournaments import host
from tests.store.databases import (
    add_finished_games,
    admin,
    rewrite_log,
    run_sql,
    spoil_page_of_game,
)

# A copy folds the journal into the live games' own rows. A server saves its own address.
NOT_COPIED = {"page", "journal"}


@pytest.fixture
async def codes(server, database):
    """Of a rated game that is over, and of one under way. They put a row in every table."""
    players = [await server.talker("alice"), await server.talker("bob")]
    finished = await seat_at_one_game(players, how="PLAY")
    await sink_fleet(*await open_fire(players))
    live = await seat_at_one_game(players)
    first, second = await open_fire(players)
    await take_turn(first, [second], "A0")
    await first.ask("SAY good luck", "CHAT")
    await first.ask(f"MUTE {second.name}", "IGNORED")
    carol = await server.talker("carol", confirm=True)
    tournament = await host(carol, "swiss")
    await carol.ask(f"ENTER {tournament}", "ENTERED")
    await carol.ask(f"FINISH {tournament}", "TOURNAMENT")
    await admin(database, "promote", "carol")
    await carol.ask("PHRASE", "PHRASE")
    await page.save_address(server.store, "http://club.example/")
    await run_sql(database, "INSERT INTO pauses VALUES (1, 2)")
    await carol.ask("NUDGES", "NUDGES")
    await run_sql(database, "INSERT INTO nudges VALUES ('carol', 'd', 'g', 'o', 0, $1, 0)", 2**62)
    return finished, live


async def faults(database):
    status, output = await admin(database, "check")
    *found, last = output.splitlines()
    assert (status, last.partition(" has ")[2].split()[0]) == (1, str(len(found)))
    return found


@on_both_stores
async def test_check_finds_a_running_servers_database_whole(codes, database):
    status, output = await admin(database, "check")
    assert status == 0
    assert output.endswith(" is whole: 1 finished game and 1 game under way replay.\n")


@on_both_stores
async def test_check_names_each_damaged_game(codes, server, database):
    finished, live = codes
    await server.stop()
    await add_finished_games(database, 2)
    await rewrite_log(database, live, lambda log: log + b"0 f 7 0\n")
    await run_sql(database, "UPDATE games SET log = substr(log, 1, 40) WHERE code = $1", finished)
    await run_sql(database, "UPDATE games SET rules = 'size=big' WHERE code = 'OLD2'")
    await run_sql(
        database, "INSERT INTO seats (player, game, made, state) VALUES ('c', 'GONE', 0, 'turn')"
    )
    found = await faults(database)
    assert [fault.partition(":")[0] for fault in found] == [
        f"game {live}, under way",
        "a seat is held by game GONE, which is not under way",
        f"game {finished}, sunk",
        "game OLD2, sunk",
    ]
    assert await faults(database) == found


@on_both_stores
async def test_check_finds_a_damaged_page(codes, server, database, request):
    await server.stop()
    await add_finished_games(database, 200)
    await spoil_page_of_game(database, "OLD100", request)
    assert (await faults(database))[-1].startswith("the finished games cannot all be read: ")


async def test_check_finds_an_index_that_disagrees_with_its_table(codes, server, database):
    await server.stop()
    with closing(sqlite3.connect(database)) as db:
        db.executescript(
            "PRAGMA writable_schema = on; UPDATE sqlite_schema"
            " SET sql = replace(sql, 'rating DESC', 'wins')"
            " WHERE name = 'players_by_rating'"
        )
    assert "missing from index players_by_rating" in "\n".join(await faults(database))


async def test_check_leaves_a_backup_as_it_is(codes, database, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    await admin(database, "backup", copy := folder / "monday.db")
    before = copy.read_bytes()
    assert (await admin(copy, "check"))[0] == 0
    assert (list(folder.iterdir()), copy.read_bytes()) == ([copy], before)


async def test_check_says_when_a_file_is_cut_short(codes, server, database):
    await server.stop()
    Path(database).write_bytes(Path(database).read_bytes()[:20_000])
    status, output = await admin(database, "check")
    assert (status, "cannot be read as a battleship database" in output) == (1, True)


@on_postgres
async def test_a_command_makes_no_tables_in_the_wrong_database(database):
    status, output = await admin(database, "check")
    assert (status, "there is no battleship database at" in output) == (1, True)
    assert await run_sql(database, "SELECT relname FROM pg_stat_user_tables") == []


@on_postgres
async def test_a_command_says_why_postgres_refuses_it(codes, database):
    read_only = f"{database}?default_transaction_read_only=on"
    status, output = await admin(read_only, "reset-token", "alice")
    assert (status, "in a read-only transaction" in output) == (1, True)


async def tables_of(database):
    """Every table's columns, as SQLite has them."""
    rows = await run_sql(
        database,
        "SELECT t.name, group_concat(c.name) FROM sqlite_schema AS t,"
        " pragma_table_info(t.name) AS c WHERE t.type = 'table' GROUP BY t.name",
    )
    return dict(rows)


async def contents(database, tables):
    """A table with no rows would prove nothing: give a new one some in `codes`."""
    found = {
        name: set(await run_sql(database, f"SELECT {columns} FROM {name}"))
        for name, columns in tables.items()
    }
    assert [name for name, rows in found.items() if not rows] == []
    return found


async def test_a_backup_has_every_row_of_every_table(codes, database, tmp_path):
    assert (await admin(database, "backup", copy := tmp_path / "copy.db"))[0] == 0
    tables = await tables_of(database)
    assert await contents(copy, tables) == await contents(database, tables)
    assert await run_sql(copy, "PRAGMA user_version") == [(schema.VERSION,)]


async def test_a_copy_has_every_row_of_every_table(codes, server, database, postgres):
    await server.stop()
    tables = await tables_of(database)
    with postgres.empty_database() as url:
        assert (await admin(database, "copy", url))[0] == 0
        copied = {name: tables[name] for name in tables.keys() - NOT_COPIED}
        assert await contents(url, copied) == await contents(database, copied)
        own = await run_sql(url, "SELECT relname FROM pg_stat_user_tables")
    assert {name for (name,) in own} - copied.keys() == {
        "battleship",
        "servers",
        "notices",
        "online",
        "page",
    }


async def test_a_damaged_log_does_not_hold_up_a_copy(codes, server, database, postgres):
    await server.stop()
    await rewrite_log(database, codes[1], lambda log: log.replace(b"alice", b"al\0\xffe"))
    with postgres.empty_database() as url:
        assert (await admin(database, "copy", url))[0] == 0
        [fault] = await faults(url)
    assert fault.startswith(f"game {codes[1]}, under way")


@on_both_stores
async def test_prune_takes_all_that_is_old_and_nothing_under_way(codes, server, database):
    dan = await server.talker("dan")
    await dan.ask(f"ENTER {(running := await host(dan, 'knockout'))}", "ENTERED")
    old = "1 game, 1 tournament, 1 logged act."
    assert f"would delete {old}" in (await admin(database, "prune", "--older-than=0"))[1]
    assert await admin(database, "prune", "--older-than=0", "--yes") == (0, f"Deleted {old}\n")
    for table in ("games", "appearances", "ratings", "chat", "acts"):
        assert await run_sql(database, f"SELECT * FROM {table}") == [], table
    assert set(await run_sql(database, "SELECT game FROM seats")) == {(codes[1],)}
    for select in (
        "code FROM tournaments",
        "tournament FROM tournament_logs",
        "tournament FROM entrants",
    ):
        assert set(await run_sql(database, f"SELECT {select}")) == {(running,)}
    assert len(await run_sql(database, "SELECT * FROM ignored")) == 1
    assert (await admin(database, "check"))[1].endswith("1 game under way replay.\n")


@on_both_stores
async def test_check_names_a_damaged_tournament(codes, database):
    await run_sql(
        database, 'UPDATE tournament_logs SET lines = \'[0,"game","X",null]\' WHERE seq = 3'
    )
    [fault] = await faults(database)
    assert "its log has an entry that cannot have happened" in fault
