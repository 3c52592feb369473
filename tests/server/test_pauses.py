"""When the database is held by another process, or the server itself stands still."""

import asyncio
import signal
import sqlite3
import time
from contextlib import asynccontextmanager, closing, contextmanager
from datetime import UTC, datetime, timedelta

import aiohttp

from battleship.store import prune
from battleship.store.clock import SILENT_AFTER
from battleship.store.opening import beside_any_server
from battleship.store.ratings import DAY
from battleship.store.sqlite import connection
from tests.harness import PATIENCE, on_both_stores
from tests.harness.players import open_fire, seat_at_one_game, take_turn
from tests.store.databases import add_finished_games, run_sql

COUNTS = "SELECT (SELECT count(*) FROM games), (SELECT count(*) FROM pairings)"


async def duel(server, rules=""):
    players = [await server.talker("alice"), await server.talker("bob")]
    await seat_at_one_game(players, rules)
    return await open_fire(players)


@contextmanager
def write_lock(database):
    with closing(sqlite3.connect(database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


async def health(server):
    async with aiohttp.ClientSession() as http, http.get(f"{server.url}/healthz") as answer:
        return answer.status


async def test_the_server_answers_while_a_move_waits_for_the_write_lock(
    serve, database, monkeypatch
):
    """The lock is held from the server's own loop, so a server that slept on it would fail."""
    monkeypatch.setattr(connection, "_SERVER_PATIENCE", PATIENCE)
    server = await serve(web_port=0)
    first, second = await duel(server)
    with write_lock(database):
        first.send("FIRE A0")
        assert await health(server) == 200
        assert await second.drain() == []
    assert (await second.expect("SHOT", "PAUSED")).endswith("A0 HIT")


async def test_a_write_lock_that_is_held_for_long_pauses_games(serve, clock, database):
    server = await serve(clock, web_port=0)
    first, second = await duel(server)
    with write_lock(database):
        assert await first.refusal("FIRE A0") == "unavailable"
        await clock.advance(120)
        assert await second.drain() == ["PAUSED"]
        assert await health(server) == 503
    for talker in (first, second):
        assert (await talker.until("TURN"))[-2:] == ["RESUMED", f"TURN {first.name} 1 60"]
    assert await health(server) == 200
    assert (await take_turn(first, [second], "A0"))[0].endswith("A0 HIT")


@on_both_stores
async def test_a_game_goes_on_between_the_batches_of_a_prune(server, database, monkeypatch):
    monkeypatch.setattr(prune, "_ROWS_AT_ONCE", 10)
    carol = await server.talker("carol")
    await carol.ask("PLAY vs=random", "PLACING")
    await carol.ask("RESIGN", "OVER")
    await add_finished_games(database, 35)
    today = int(time.time() * 1000) // DAY
    await run_sql(database, "INSERT INTO pairings VALUES ('new', $1, 1)", today)
    for number in range(25):
        await run_sql(database, "INSERT INTO pairings VALUES ($1, 1, 1)", f"old {number}")
    first, second = await duel(server)
    left = []

    async with beside_any_server(database) as store:
        transaction = store.transaction

        @asynccontextmanager
        async def then_a_move():
            nonlocal first, second
            async with transaction() as sql:
                yield sql
            left.extend(await run_sql(database, COUNTS))
            await take_turn(first, [second], f"J{len(left)}")
            first, second = second, first

        store.transaction = then_a_move
        assert (await prune.prune(store, 2 * DAY))["games"] == 35
    assert left == [(27, 26), (17, 26), (7, 26), (1, 26), (1, 17), (1, 7), (1, 1)]


@on_both_stores
async def test_clocks_start_afresh_when_a_stopped_server_wakes(spawn, opened):
    seconds = SILENT_AFTER // 1000 + 1
    server = spawn("--web-port=off", opened=opened)
    first, second = await duel(server, f"clock={seconds}")
    server.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(seconds)  # a process's own clock cannot be set
    server.process.send_signal(signal.SIGCONT)
    assert [line for line in await first.drain() if line.startswith("OVER")] == []
    assert (await take_turn(first, [second], "A0"))[0].endswith("A0 HIT")


async def test_the_date_is_right_after_the_machine_has_slept(server, monkeypatch):
    """Sleep moves the date, and not the monotonic clock."""
    first, second = await duel(server)
    awake, asleep = time.time_ns, timedelta(days=3)
    monkeypatch.setattr(time, "time_ns", lambda: awake() + int(asleep.total_seconds() * 1e9))
    assert await first.ask("RESIGN", "OVER") == f"OVER {second.name} resigned"
    [past] = await (await server.client()).history()
    assert abs(past.ended - datetime.now(UTC) - asleep) < timedelta(hours=1)
