"""Every newcomer replays a game's log, so coming and going must not make it grow for ever."""

from battleship.store.opening import beside_any_server
from tests.harness import on_both_stores
from tests.harness.players import open_fire, seat_at_one_game, take_turn
from tests.store.databases import rewrite_log

pytestmark = on_both_stores


async def game_with_no_clock(server):
    players = [await server.talker("alice"), await server.talker("bob")]
    return await seat_at_one_game(players, "clock=off"), *await open_fire(players)


async def test_reconnects_add_at_most_two_lines_a_minute(serve, clock, database):
    server = await serve(clock)
    code, first, second = await game_with_no_clock(server)
    async with beside_any_server(database) as store:
        before = (await store.live_logs())[code]
        for _ in range(60):
            clock.jump(2)
            first.close()
            await second.expect("AWAY")
            first = await server.talker(first.name, first.token)
            await first.expect("TURN")
        added = (await store.live_logs())[code].removeprefix(before)
    assert added.count("\n") == 4
    await first.drain()
    assert (await take_turn(first, [second], "A0"))[0].endswith("A0 HIT")


async def test_a_game_is_aborted_after_5000_comings_and_goings(server, database):
    code, first, _ = await game_with_no_clock(server)
    await server.stop()
    await rewrite_log(database, code, lambda log: log + b"0 here 0 host\n" * 5000)
    await server.start()
    again = await server.talker(first.name, first.token)
    assert await again.expect("OVER") == "OVER - aborted"
