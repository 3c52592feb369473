"""Damage in the database stays with the game or the request that it is in."""

import re

import pytest

from battleship.store import transfer
from battleship.store.opening import beside_any_server
from tests.harness import eventually, on_both_stores, on_postgres
from tests.harness.players import open_fire, seat_at_one_game, take_turn
from tests.store.databases import add_finished_games, rewrite_log, run_sql, spoil_page_of_game

DAMAGE = {
    "not UTF-8": lambda log: log.replace(b"place 1", b"pl\xffce 1"),
    "not UTF-8 in a name": lambda log: log.replace(b"bob", b"b\xffb"),
    "zeros": lambda log: log[:-20] + bytes(20),
    "no such seat fires": lambda log: re.sub(rb" f \d ", b" f 7 ", log),
    "no such seat places": lambda log: log.replace(b"place 1", b"place 7"),
    "no such seat starts": lambda log: re.sub(rb"start \d", b"start 7", log),
    "no such seat is here": lambda log: log + b"0 arrive 7\n",
    "cut short": lambda log: log[:-2],
    "empty": lambda log: b"",
    "unknown level": lambda log: re.sub(rb"bob named (\w+) -", rb"bob computer \1 genius", log),
}


async def duel(server, *names):
    """Returns the code, and the players in the order of their turns, after one shot."""
    players = [await server.talker(name) for name in names]
    code = await seat_at_one_game(players)
    first, second = await open_fire(players)
    await take_turn(first, [second], "A0")
    return code, [second, first]


async def come_back(server, players):
    return [await server.talker(player.name, player.token) for player in players]


async def assert_goes_on(server, players):
    first, second = players = await come_back(server, players)
    for player in players:
        assert (await player.expect("TURN")).startswith(f"TURN {first.name}")
    assert (await take_turn(first, [second], "A0"))[-2].endswith("A0 HIT")


async def assert_aborted(server, database, code, players):
    """Returns the log that was kept."""
    players = await come_back(server, players)
    assert await seat_at_one_game(players) != code
    reader = await server.client()
    [past] = await reader.history("alice")
    assert (past.game, past.winner, past.reason) == (code, None, "aborted")
    assert await (await server.talker()).refusal(f"REPLAY {code}") == "internal"
    async with beside_any_server(database) as store:
        return await store.history.log(code)


@on_both_stores
@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_damaged_log_aborts_its_game_and_no_other(server, database, damage, caplog):
    code, players = await duel(server, "alice", "bob")
    _, others = await duel(server, "carol", "dave")
    await server.stop()
    await rewrite_log(database, code, DAMAGE[damage])
    await server.start()
    await assert_goes_on(server, others)
    kept = await assert_aborted(server, database, code, players)
    assert ("join alice" in kept) == (damage != "empty")
    assert caplog.text.count(f"game {code} is aborted") == 1


@on_both_stores
async def test_a_damaged_game_is_aborted_though_nobody_asks_for_it(serve, clock, database, caplog):
    server = await serve(clock)
    code, _ = await duel(server, "alice", "bob")
    await server.stop()
    await rewrite_log(database, code, DAMAGE["not UTF-8"])
    clock.jump(3600)
    await server.start()
    await eventually(lambda: f"game {code} is aborted" in caplog.text)
    assert await run_sql(database, "SELECT state, bound FROM seats") == [("ended", 0)] * 2


@on_postgres
async def test_a_log_that_is_damaged_while_two_servers_follow_it_is_aborted(serve, database):
    east, west = await serve(), await serve()
    players = [await east.talker("alice"), await west.talker("bob")]
    code = await seat_at_one_game(players)
    await open_fire(players)
    await rewrite_log(database, code, DAMAGE["no such seat is here"])
    for player in players:
        await player.expect("BYE")
    await assert_aborted(east, database, code, players)


@pytest.mark.parametrize("length", [3, 7, 8, 12])
async def test_a_journal_row_that_is_cut_aborts_its_game_and_no_other(
    serve, server, database, tmp_path, length
):
    code, players = await duel(server, "alice", "bob")
    _, others = await duel(server, "carol", "dave")
    transfer.back_up(database, left := tmp_path / "as-kill-leaves-it.db")
    await run_sql(
        left,
        "UPDATE journal SET appends = substr(appends, 1, $2)"
        " WHERE id = (SELECT max(id) FROM journal WHERE appends LIKE $1 || '%')",
        code,
        length,
    )
    server = await serve(db=str(left))
    await assert_goes_on(server, others)
    assert "join alice" in await assert_aborted(server, str(left), code, players)


@pytest.fixture
async def long_history(server, database):
    """Games OLD1 to OLD300, over several pages, and the server stopped."""
    alice = await server.talker("alice")
    await alice.ask("PLAY vs=random", "PLACING")
    await alice.ask("RESIGN", "OVER")
    await server.stop()
    await add_finished_games(database, 300)


@on_both_stores
async def test_a_damaged_page_of_history_fails_only_the_requests_for_it(
    long_history, server, database, request
):
    await spoil_page_of_game(database, "OLD150", request)
    await server.start()
    _, (first, second) = await duel(server, "carol", "dave")
    reader = await server.talker()
    for command in ("HISTORY before=OLD151", "REPLAY OLD150"):
        answer = await reader.ask(command, "ERROR")
        assert answer.startswith("ERROR internal")
        assert "battleship admin check" in answer
    assert await second.drain() == []
    await first.ask("RESIGN", "OVER")
    assert len(await (await server.client()).history(limit=5)) == 5


@on_both_stores
async def test_a_game_that_cannot_be_filed_holds_up_no_other(
    long_history, server, database, caplog
):
    await server.start()
    code, (stuck, _) = await duel(server, "erin", "frank")
    _, (first, second) = await duel(server, "carol", "dave")
    await run_sql(database, "UPDATE games SET code = $1 WHERE code = 'OLD1'", code)
    for _ in range(3):
        assert await stuck.refusal("RESIGN") == "unavailable"
    assert await second.drain() == []
    await first.ask("RESIGN", "OVER")
    assert caplog.text.count(f"game {code} cannot be filed") == 1


@on_both_stores
async def test_a_damaged_row_does_not_spoil_its_list(long_history, server, database):
    await run_sql(database, "UPDATE games SET rules = 'size=big' WHERE code = 'OLD299'")
    await server.start()
    games = await (await server.client()).history(limit=3)
    assert [past.game for past in games] == ["OLD300", "OLD298"]
