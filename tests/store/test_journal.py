"""The SQLite journal. What is committed is all that `kill -9` leaves, so tests read that."""

import asyncio
import sqlite3
from contextlib import closing
from random import Random

import pytest

from battleship.store import transfer
from battleship.store.opening import beside_any_server, open_store
from battleship.store.records import Deserted, Verdict
from battleship.store.sqlite import journal
from tests.store.databases import append, listing, run_sql


@pytest.fixture(autouse=True)
def small_journal(monkeypatch):
    sizes = {"_AT_LEAST": 400, "_FOR_EACH_GAME": 0, "_LOGS_A_COMMIT": 2, "_ROWS_A_COMMIT": 4}
    for name, size in sizes.items():
        monkeypatch.setattr(journal, name, size)


async def stored_logs(database):
    async with beside_any_server(str(database)) as reader:
        return await reader.live_logs()


def logs_by_schema_1(database):
    """As the first release reads them, since a database may go back to it."""
    with closing(sqlite3.connect(database)) as db:
        logs = dict(db.execute("SELECT game, log FROM live"))
        rows = [row for (row,) in db.execute("SELECT appends FROM journal ORDER BY id")]
    for entry in filter(None, "\f".join(rows).split("\f")):
        game, seq, lines = entry.split(" ", 2)
        if game in logs:
            logs[game] = lines if seq == "0" else logs[game] + lines
    return logs


async def commit_something(store, logs, rng):
    """Some games open, move or end. A code is used again after its game is dropped."""
    verdicts = []
    for game in rng.sample("ABCDEFG", rng.randint(1, 3)):
        line = f"{rng.randrange(1000)} é\n"
        seq = logs.get(game, "").count("\n")
        if seq and rng.random() < 0.08:
            verdicts.append(append(store, game, seq, line, Deserted()))
            del logs[game]
        else:
            verdicts.append(append(store, game, seq, line, None if seq else listing()))
            logs[game] = logs.get(game, "") + line
    assert set(await asyncio.gather(*verdicts)) == {Verdict.STORED}


async def test_every_commit_leaves_every_log_whole_and_the_journal_short(database, opened):
    store, logs, rng = await open_store(database, serving=True), {}, Random(1)
    opened.push_async_callback(store.close)
    for _ in range(300):
        await commit_something(store, logs, rng)
        assert await store.live_logs() == logs_by_schema_1(database) == logs
        assert (await store.query("SELECT count(*) FROM journal"))[0][0] < 50


async def test_a_server_can_take_over_at_any_point_of_shortening_it(database, tmp_path):
    """Each server starts from what the last had committed, and is cut off in its turn."""
    logs, rng = {}, Random(2)
    for commits in range(1, 25):
        store = await open_store(database, serving=True)
        assert {game: await store.read(game) for game in logs} == logs
        for _ in range(commits):
            await commit_something(store, logs, rng)
        transfer.back_up(database, left := tmp_path / f"left-{commits}.db")
        await store.close()
        assert await run_sql(database, "SELECT * FROM journal") == []
        assert logs_by_schema_1(database) == logs_by_schema_1(left) == logs
        database = str(left)


async def test_wherever_a_row_is_cut_only_the_games_that_lose_something_are_marked(
    database, opened
):
    store = await open_store(database, serving=True)
    opened.push_async_callback(store.close)
    games = ["GAME1", "OTHER", "THIRD"]
    await asyncio.gather(*(append(store, game, 0, "a\n", listing()) for game in games))
    await asyncio.gather(*(append(store, game, 1, "b\nc\n") for game in games[:2]))
    await append(store, "THIRD", 1, "b\nc\n")
    await asyncio.gather(*(append(store, game, 3, "d\n") for game in games))
    [(row,)] = await store.query("SELECT appends FROM journal WHERE id = 2")
    for length in range(len(row)):
        await store.query("UPDATE journal SET appends = $1 WHERE id = 2", row[:length])
        logs = await store.live_logs()
        marked = {game for game, log in logs.items() if "\ndamaged: " in log}
        assert marked == ({"OTHER"} if length >= row.index("\f") else {"GAME1", "OTHER"})
        assert {logs[game] for game in logs.keys() - marked} == {"a\nb\nc\nd\n"}
