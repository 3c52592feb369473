"""The SQLite journal. What is committed is all that `kill -9` leaves, so tests read that."""

import asyncio
from random import Random

import pytest

from battleship.store import journal, transfer
from battleship.store.opening import beside_any_server, open_store
from battleship.store.records import Deserted, Verdict
from tests.store.databases import append, listing, run_sql


@pytest.fixture(autouse=True)
def small_journal(monkeypatch):
    sizes = {"_AT_LEAST": 400, "_FOR_EACH_GAME": 0, "_LOGS_A_COMMIT": 2, "_ROWS_A_COMMIT": 4}
    for name, size in sizes.items():
        monkeypatch.setattr(journal, name, size)


async def stored_logs(database):
    async with beside_any_server(str(database)) as reader:
        return await reader.live_logs()


async def commit_something(store, logs, rng):
    """Some games open, move, are filed again or end. A dropped game's code is not used again."""
    verdicts = []
    for game in rng.sample([*logs, *(f"G{rng.getrandbits(32)}" for _ in range(7 - len(logs)))], 2):
        line = f"{rng.randrange(1000)} é\n"
        seq = logs.get(game, "").count("\n")
        if seq and rng.random() < 0.08:
            verdicts.append(append(store, game, seq, line, Deserted()))
            del logs[game]
        else:
            change = None if seq and rng.random() < 0.9 else listing()
            verdicts.append(append(store, game, seq, line, change, after=logs.get(game, "")))
            logs[game] = logs.get(game, "") + line
    assert set(await asyncio.gather(*verdicts)) == {Verdict.STORED}


async def test_every_commit_leaves_every_log_whole_and_the_journal_short(database, opened):
    store, logs, rng = await open_store(database, serving=True), {}, Random(1)
    opened.push_async_callback(store.close)
    for _ in range(300):
        await commit_something(store, logs, rng)
        assert await store.live_logs() == logs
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
        assert await stored_logs(database) == await stored_logs(left) == logs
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
    [(row,)] = await store.query("SELECT appends FROM journal WHERE id = 1")
    for length in range(len(row)):
        await store.query("UPDATE journal SET appends = $1 WHERE id = 1", row[:length])
        logs = await store.live_logs()
        marked = {game for game, log in logs.items() if "\ndamaged: " in log}
        assert marked == ({"OTHER"} if length >= row.index("\f") else {"GAME1", "OTHER"})
        assert {logs[game] for game in logs.keys() - marked} == {"a\nb\nc\nd\n"}
