"""Whichever write fails, players are told exactly what is stored, and the game goes on."""

import itertools
import sqlite3

import pytest

from battleship.client import Refused, messages
from battleship.store import base
from battleship.store.records import Unavailable
from tests.harness import eventually, on_both_stores
from tests.harness.players import FLEET, RawBot, open_fire, seat_at_one_game, take_turn


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(base, "RETRY_SECONDS", 0.002)


async def insist(request):
    while True:
        try:
            return await request()
        except Refused as error:
            if error.code != "unavailable":
                raise


async def play_a_rated_game(server, number):
    """Returns the winner's rating, having checked that all agree on what happened."""
    clients = [await insist(lambda n=n: server.client(f"{n}{number}")) for n in "ab"]
    for client in clients:
        await insist(client.play)
    for client in clients:
        await client.until(lambda client=client: client.game.phase != "waiting")
        await insist(client.place)
    for client in clients:
        await client.until(lambda client=client: client.game.view.turn)
    first, second = sorted(clients, key=lambda client: not client.game.view.my_turn)
    for client, cell in ((first, "A0"), (second, "B1"), (first, "C2")):
        await client.until(lambda client=client: client.game.view.my_turn)
        await insist(lambda client=client, cell=cell: client.fire(cell))
    await insist(second.resign)
    await first.until(lambda: first.game.phase == "over")
    stored = await insist(lambda: first.replay(first.game.code))
    assert [str(line.cell) for line in stored if isinstance(line, messages.Shot)] == [
        *("A0", "B1", "C2")
    ]
    assert first.game.shots == second.game.shots
    assert len(first.game.shots) == 3
    record = await insist(first.record)
    assert (record.games, record.wins, record.shots) == (1, 1, 2)
    return record.rating


class Tripwire:
    """Goes off at one use, counted from `set`."""

    left = -1

    def set(self, uses):
        self.left = uses

    def trips(self):
        self.left -= 1
        return self.left == 0


async def fail_each_in_turn(server, wire):
    """Returns how many places there were to fail at."""
    rating = await play_a_rated_game(server, 0)
    for number in itertools.count(1):
        wire.set(number)
        assert await play_a_rated_game(server, number) == rating
        if wire.left > 0:
            break
    wire.set(-1)
    return number - 1


@on_both_stores
@pytest.mark.parametrize("after_commit", [False, True])
async def test_each_commit_fails_in_turn(serve, after_commit):
    server = await serve(commands_per_second=100_000)
    store, wire = server.store, Tripwire()
    commit = store._commit

    async def failing_commit(*batch):
        if not wire.trips():
            return await commit(*batch)
        if after_commit:
            await commit(*batch)
        raise Unavailable

    store._commit = failing_commit
    assert await fail_each_in_turn(server, wire) == 8


async def test_each_sqlite_write_fails_in_turn(serve):
    server = await serve(commands_per_second=100_000)
    store, wire = server.store, Tripwire()

    class FailingConnection:
        def __init__(self, real):
            self.real = real

        def __getattr__(self, name):
            return getattr(self.real, name)

        def execute(self, statement, *values):
            if not statement.startswith("SELECT") and wire.trips():
                raise sqlite3.OperationalError("disk I/O error")
            return self.real.execute(statement, *values)

    store._connection.writer.db = FailingConnection(store._connection.writer.db)
    assert await fail_each_in_turn(server, wire) > 30


def forbid_writes(server, forbidden):
    server.store._connection.writer.db.execute(f"PRAGMA query_only = {forbidden}")


async def test_while_writes_fail_nobody_hears_the_move_and_nobody_forfeits(serve, clock, caplog):
    server = await serve(clock)
    players = [await server.talker("alice"), await server.talker("bob")]
    await seat_at_one_game(players)
    first, second = await open_fire(players)
    forbid_writes(server, True)
    assert await first.refusal("FIRE A0") == "unavailable"
    await clock.advance(120)
    assert await second.drain() == ["PAUSED"]
    assert "games are paused: cannot write to" in caplog.text
    forbid_writes(server, False)
    for talker in players:
        assert (await talker.until("TURN"))[-2:] == ["RESUMED", f"TURN {first.name} 1 60"]
    assert (await take_turn(first, [second], "A0"))[0].endswith("A0 HIT")


async def test_a_raw_bot_is_asked_again_when_writes_work(serve, opened):
    server = await serve(raw_opponent="random")
    bot = await RawBot.connect(server.ports["raw"])
    opened.callback(bot.close)
    await bot.request()
    bot.send(FLEET)
    request = await bot.request()
    forbid_writes(server, True)
    bot.send(0)
    await eventually(lambda: not server.store.healthy)
    forbid_writes(server, False)
    assert await bot.request() == request
    bot.send(0)
    assert (await bot.play())[-2] == "GameOver"
