import pytest

from tests.harness import on_both_stores
from tests.harness.players import FLEET, RawBot, open_fire, play_out, seat_at_one_game, take_turn

pytestmark = on_both_stores


@pytest.fixture
async def server(serve, clock):
    return await serve(clock)


@pytest.fixture
async def pair(server):
    return [await server.talker("alice"), await server.talker("bob")]


async def hang_up(talker, witness):
    talker.close()
    assert await witness.expect("AWAY") == f"AWAY {talker.name}"
    await witness.ask("SHOW", "END")


async def test_whoever_does_not_place_in_three_clocks_loses(pair, clock):
    alice, _ = pair
    await seat_at_one_game(pair, "clock=10")
    await alice.ask("PLACE RANDOM", "PLACED")
    await clock.advance(29.9)
    assert await alice.drain() == []
    await clock.advance(0.1)
    assert await alice.expect("OVER") == "OVER alice timeout"


async def test_if_nobody_places_nobody_wins(pair, clock):
    await seat_at_one_game(pair)
    await clock.advance(180)
    assert await pair[0].expect("OVER") == "OVER - timeout"


async def test_each_turn_has_a_fresh_clock_which_a_refusal_does_not_restart(pair, clock):
    await seat_at_one_game(pair)
    first, second = await open_fire(pair)
    await clock.advance(59)
    assert (await take_turn(first, [second], "A0"))[-1] == f"TURN {second.name} 1 60"
    await clock.advance(59)
    assert await second.refusal("FIRE Z9") == "off-board"
    await clock.advance(1)
    assert await first.expect("OVER") == f"OVER {first.name} timeout"


async def test_resuming_repeats_the_same_lines_and_replaces_the_old_connection(server, pair, clock):
    await seat_at_one_game(pair)
    first, second = await open_fire(pair)
    for cell in ("A0", "B0", "J9"):
        await take_turn(first, [second], cell)
        await take_turn(second, [first], cell)
    story = [line for line in first.heard if line.startswith(("RATED", "GAME", "PLACED", "SHOT"))]
    await clock.advance(20)
    again = await server.again(first)
    assert await again.until("TURN") == [*story, f"TURN {first.name} 1 40"]
    assert (await first.line()).startswith("BYE replaced")
    assert await first.line() == ""
    assert await second.drain() == []
    assert (await take_turn(again, [second], "A1"))[0].endswith("A1 HIT")


async def test_the_others_hear_who_is_away_and_back(server, pair):
    alice, bob = pair
    await seat_at_one_game(pair)
    await hang_up(alice, bob)
    await (await server.again(alice)).expect("PLACING")
    assert await bob.expect("BACK") == "BACK alice"


async def test_a_game_that_ended_meanwhile_is_told_once(server, pair):
    alice, bob = pair
    await seat_at_one_game(pair)
    await hang_up(alice, bob)
    await bob.ask("RESIGN", "OVER")
    again = await server.again(alice)
    assert await again.expect("OVER") == "OVER alice resigned"
    await again.ask("RECORD", "RANK")
    await again.ask("RECORD", "RANK")
    assert await (await server.again(alice)).drain() == []


async def test_a_stop_says_goodbye_and_the_downtime_costs_no_clock(server, pair, clock):
    await seat_at_one_game(pair)
    first, second = await open_fire(pair)
    await take_turn(first, [second], "A0")
    await clock.advance(50)
    await server.stop()
    assert (await second.line()).startswith("BYE shutdown")
    clock.jump(86_400)
    await server.start()
    again = await server.again(second)
    assert (await again.until("TURN"))[2:] == [
        f"PLACED {FLEET}",
        f"SHOT {first.name} {second.name} A0 HIT",
        f"TURN {second.name} 1 60",
    ]
    await clock.advance(60)
    assert await again.expect("OVER") == f"OVER {first.name} timeout"


async def test_a_created_game_waits_through_a_restart_but_not_for_ever(server, pair, clock):
    alice, bob = pair
    code = (await alice.ask("CREATE", "WAITING")).split()[1]
    await server.stop()
    await server.start()
    bob = await server.again(bob)
    assert (await bob.ask(f"WATCH {code}", "SEATED")).split()[2] == "alice"
    await clock.advance(86_399)
    assert await bob.drain() == []
    await clock.advance(1)
    assert await bob.expect("CANCELLED") == f"CANCELLED {code}"


async def test_the_computer_plays_on_after_a_restart(serve):
    server = await serve()
    alice = await server.client("alice")
    await alice.play("quick", vs="medium")
    await alice.place()
    await server.stop()
    await server.start()
    assert (await play_out(alice)).view.outcome.reason == "sunk"


async def test_a_game_with_an_anonymous_bot_is_aborted_by_a_stop(server, opened):
    bot, alice = await RawBot.connect(server.ports["raw"]), await server.talker("alice")
    opened.callback(bot.close)
    await alice.ask("PLAY", "PLACING")
    await server.stop()
    assert await alice.expect("OVER") == "OVER - aborted"
    await server.start()
    reader = await server.client()
    assert [(game.winner, game.reason) for game in await reader.history()] == [(None, "aborted")]
    assert (await reader.record("alice")).games == 0
