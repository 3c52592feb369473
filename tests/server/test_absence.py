import pytest

from tests.harness import on_both_stores
from tests.harness.players import open_fire, seat_at_one_game, take_turn

pytestmark = on_both_stores


@pytest.fixture
async def server(serve, clock):
    return await serve(clock, absence=600)


async def begun_without_alice(server):
    alice, bob = await server.people()
    code = await alice.open("CREATE quick private")
    await alice.ask("QUIT", "BYE")
    await bob.ask(f"JOIN {code}", "PLACING")
    assert await bob.expect("ABSENT") == "ABSENT alice no 600 yes 0"
    await bob.ask("PLACE RANDOM", "PLACED")
    return code, alice, bob


async def test_the_placing_clock_starts_when_the_maker_of_a_link_comes_back(server, clock):
    _, alice, bob = await begun_without_alice(server)
    await clock.advance(500)
    alice = await server.again(alice)
    assert await alice.expect("PLACING") == "PLACING 60"
    await bob.expect("PRESENT alice")
    await bob.ask("SHOW", "END")
    await alice.drain()
    await clock.advance(59)
    assert await bob.drain() == []
    await clock.advance(1)
    assert await bob.expect("OVER") == "OVER bob timeout"


async def test_a_phone_that_is_still_connected_has_seen_nothing_until_it_says_so(server, clock):
    alice, bob = await server.talker("alice", confirm=True), await server.talker("bob")
    code = await alice.open("CREATE quick")
    await bob.ask(f"JOIN {code}", "ABSENT alice no")
    await bob.ask("PLACE RANDOM", "PLACED")
    await clock.advance(500)
    await alice.drain()
    alice.send(f"SEEN {code}")
    assert (await alice.until("SEEN"))[-2] == "PLACING 60"
    await clock.advance(60)
    assert await bob.expect("OVER") == "OVER bob timeout"


@pytest.mark.parametrize("how", ["called off", "waited out"])
async def test_a_game_that_one_never_came_to_has_no_result(server, clock, how):
    code, alice, bob = await begun_without_alice(server)
    if how == "called off":
        bob.send("CALLOFF")
    else:
        await clock.advance(600)
    assert await bob.expect("OVER") == "OVER - aborted"
    alice = await server.again(alice)
    assert await alice.expect("CLOSED") == f"CLOSED {code} missed -"
    assert (await alice.ask("RECORD", "RANK")).split()[4] == "0"


async def test_whoever_got_tired_of_waiting_does_not_lose_on_time_for_it(server, clock):
    _, alice, bob = await begun_without_alice(server)
    await bob.ask("QUIT", "BYE")
    alice = await server.again(alice)
    await alice.expect("ABSENT bob no")
    if (await alice.ask("PLACE RANDOM", "TURN")).split()[1] == "alice":
        await alice.ask("FIRE A0", "TURN")
    await clock.advance(500)
    assert await (await server.again(bob)).expect("TURN", "OVER") == "TURN bob 1 20"


async def test_with_no_clock_a_minutes_absence_lets_the_other_call_it_off(server, clock):
    players = await server.people()
    await seat_at_one_game(players, "clock=off", how="PLAY")
    first, second = await open_fire(players)
    assert await first.refusal("CALLOFF") == "illegal"
    await clock.advance(100)
    second.close()
    assert await first.expect("ABSENT") == f"ABSENT {second.name} yes 600 no 60"
    await clock.advance(59)
    assert await first.refusal("CALLOFF") == "illegal"
    await take_turn(first, [], "A0")
    assert await first.expect("ABSENT") == f"ABSENT {second.name} yes 600 yes 1"
    await clock.advance(1)
    assert await first.ask("CALLOFF", "OVER") == "OVER - aborted"


async def test_with_a_clock_absence_is_told_after_a_restart_and_is_no_way_out(server, clock):
    alice, _ = players = await server.people()
    await seat_at_one_game(players, how="PLAY")
    await server.stop()
    await server.start()
    alice = await server.again(alice)
    assert (await alice.until("ABSENT"))[-2:] == ["AWAY bob", "ABSENT bob yes 180 yes -"]
    await clock.advance(100)
    assert await alice.refusal("CALLOFF") == "illegal"


async def test_of_three_only_the_one_who_never_came_is_out(server, clock):
    alice, bob, carol = await server.people("alice bob carol")
    code = await alice.open("CREATE players=3")
    await alice.ask("QUIT", "BYE")
    for talker in (bob, carol):
        await talker.ask(f"JOIN {code}", "SEATED", "GAME")
    for talker in (bob, carol):
        await talker.ask("PLACE RANDOM", "PLACED")
    await clock.advance(600)
    assert await bob.expect("OUT") == "OUT alice left"
    await carol.expect("TURN")
