"""The five rules of a seat, as players meet them."""

import pytest

from tests.harness import on_both_stores
from tests.harness.players import FLEET, RawBot, open_fire, seat_at_one_game, take_turn
from tests.harness.tournaments import describe, host
from tests.store.databases import admin

pytestmark = on_both_stores
DAY = 86_400


@pytest.fixture
async def server(serve, clock):
    return await serve(clock)


async def phone(server, name, token=""):
    """A client for people: it confirms what it has seen, and follows its status."""
    talker = await server.talker(name, token, confirm=True)
    await talker.ask("STATUS", "STATUS")
    return talker


async def yours(talker):
    await talker.drain()
    talker.send("STATUS")
    rows = [line.split() for line in await talker.until("STATUS") if line.startswith("YOURS")]
    return {row[1]: row[2] for row in rows}


async def nothing_has_ended(server, talker):
    await server.games.take_what_is_due()
    return not [line for line in await talker.drain() if line.startswith(("OVER", "OUT"))]


async def begun_without_alice(server, rules="quick"):
    alice, bob = await server.talker("alice"), await phone(server, "bob")
    code = await alice.open(f"CREATE {rules} private")
    await alice.ask("QUIT", "BYE")
    await bob.ask(f"JOIN {code}", "ABSENT alice no")
    await bob.ask(f"SEEN {code}", "SEEN")
    return code, alice, bob


async def test_the_clock_waits_for_a_friend_who_was_ready_and_then_looked_away(server, clock):
    code, alice, bob = await begun_without_alice(server)
    assert f"CLOCK together {DAY} 0" in bob.heard
    await bob.ask("PLACE RANDOM", "PLACED")
    await clock.advance(500)
    alice = await server.again(alice)
    await alice.expect("ABSENT bob yes")
    await alice.ask("PLACE RANDOM", "TURN")
    await clock.advance(3600)
    assert await nothing_has_ended(server, alice)
    assert await yours(bob) == {code: "begun"}
    assert await bob.ask(f"SEEN {code}", "CLOCK") == "CLOCK running 20 -"
    await clock.advance(20)
    assert (await alice.expect("OVER")).endswith(" timeout")


async def test_a_phone_that_is_still_looking_is_asked_again_and_the_clock_starts(server, clock):
    code, alice, bob = await begun_without_alice(server)
    await clock.advance(500)
    await server.again(alice)
    await bob.expect(f"YOURS {code} begun")
    assert await bob.ask(f"SEEN {code}", "CLOCK running") == "CLOCK running 60 -"


async def test_a_friend_who_leaves_before_placing_can_come_back_all_day(server, clock):
    code, alice, bob = await begun_without_alice(server)
    await bob.ask("QUIT", "BYE")
    await clock.advance(DAY - 1)
    alice, bob = await server.again(alice), await server.again(bob)
    assert (await alice.expect("CLOCK running", "OVER")) == "CLOCK running 60 -"
    assert await yours(bob) == {code: "placing"}


@pytest.mark.parametrize("how", ["called-off bob", "no-show alice"])
async def test_a_game_that_one_never_came_to_has_no_result_and_says_why(server, clock, how):
    code, alice, bob = await begun_without_alice(server)
    if how.startswith("called"):
        bob.send("CALLOFF")
    else:
        await clock.advance(DAY)
    because, over = (await bob.until("OVER"))[-2:]
    assert (because.startswith(f"BECAUSE {how} "), over) == (True, "OVER - aborted")
    alice = await server.again(alice)
    assert await alice.expect("CLOSED") == f"CLOSED {code} missed -"
    assert (await alice.ask("RECORD", "RANK")).split()[4] == "0"


async def test_if_both_came_but_never_together_nobody_is_blamed(server, clock):
    _, alice, bob = await begun_without_alice(server)
    await bob.ask("QUIT", "BYE")
    alice = await server.again(alice)
    await alice.expect("CLOCK together")
    await clock.advance(DAY)
    assert (await alice.expect("BECAUSE")).startswith("BECAUSE lapsed - ")


async def test_an_unseen_quick_match_has_no_result_and_the_other_waits_again(server, clock):
    alice, bob = await phone(server, "alice"), await server.talker("bob")
    code = await alice.open("PLAY")
    assert await bob.ask("PLAY", "CLOCK") == "CLOCK quick 30 -"
    await clock.advance(30)
    assert await bob.expect("OVER") == "OVER - aborted"
    again = (await bob.expect("SEATED")).split()[1]
    assert await alice.expect("CLOSED") == f"CLOSED {code} missed -"
    carol = await server.talker("carol")
    assert (await carol.ask("PLAY", "GAME")).split()[1:3] == [again, "bob,carol"]
    assert await yours(bob) == {again: "placing"}


async def test_a_raw_bot_hears_nothing_of_a_quick_match_that_never_started(server, clock, opened):
    alice = await phone(server, "alice")
    await alice.open("PLAY")
    opened.callback((bot := await RawBot.connect(server.ports["raw"])).close)
    await alice.expect("GAME")
    await clock.advance(30)
    await alice.expect("OVER - aborted")
    await (await server.talker("carol")).ask("PLAY", "PLACING")
    assert await bot.request() == "Board request"
    bot.send(FLEET)


async def test_a_challenge_with_a_day_a_move_waits_for_its_maker(server, clock):
    code, alice, bob = await begun_without_alice(server, "clock=24h")
    await bob.ask("PLACE RANDOM", "PLACED")
    await bob.ask("QUIT", "BYE")
    await clock.advance(32 * 60)
    alice = await server.again(alice)
    assert (await alice.ask("PLACE RANDOM", "TURN")).endswith(f" 1 {DAY}")
    assert code in await yours(alice)


async def test_with_no_clock_only_30_days_untouched_end_a_game(server, clock):
    players = await server.people()
    await seat_at_one_game(players, "clock=off")
    first, second = await open_fire(players)
    assert f"CLOCK off {30 * DAY} -" in first.heard
    await first.ask("QUIT", "BYE")
    await clock.advance(29 * DAY)
    first = await server.again(first)
    await take_turn(first, [], "A0")
    await clock.advance(30 * DAY - 1)
    assert await nothing_has_ended(server, second)
    await clock.advance(1)
    assert (await second.until("OVER"))[-2:] == [
        *("BECAUSE untouched - Nobody moved for 30 days.", "OVER - aborted")
    ]


async def test_only_whoever_is_kept_waiting_for_a_day_can_call_a_game_off(server, clock):
    players = await server.people()
    await seat_at_one_game(players, "clock=off", how="PLAY")
    first, second = await open_fire(players)
    await take_turn(first, [second], "A0")
    first.close()
    await clock.advance(2 * DAY)
    assert await second.refusal("CALLOFF") == "illegal"
    assert await second.ask("FIRE A0", "CLOCK") == f"CLOCK off {30 * DAY} {DAY}"
    await clock.advance(DAY - 1)
    assert await second.refusal("CALLOFF") == "illegal"
    await clock.advance(1)
    assert await second.ask("CALLOFF", "OVER") == "OVER - aborted"


async def test_with_a_clock_absence_is_told_after_a_restart_and_is_no_way_out(server, clock):
    alice, _ = players = await server.people()
    await seat_at_one_game(players, how="PLAY")
    await server.stop()
    await server.start()
    alice = await server.again(alice)
    assert (await alice.until("ABSENT"))[-2:] == ["AWAY bob", "ABSENT bob yes 180 yes -"]
    await clock.advance(100)
    assert await alice.refusal("CALLOFF") == "illegal"


async def test_a_game_whose_clock_has_not_started_keeps_nobody_from_another(server):
    code, _, bob = await begun_without_alice(server)
    live = (await bob.ask("PLAY vs=easy", "GAME")).split()[1]
    await server.games.find(code)
    assert await yours(bob) == {live: "placing", code: "begun"}
    assert (
        await bob.ask(f"JOIN {code}", "ERROR")
        == f"ERROR in-game you are in game {live}: RESIGN first"
    )


async def test_joining_another_game_leaves_ones_own_link_open(server):
    alice, bob = await server.people()
    own, other = await alice.open("CREATE private"), await bob.open("CREATE private")
    await alice.ask(f"JOIN {other}", "PLACING")
    assert await yours(alice) == {other: "placing", own: "waiting"}


async def test_two_who_challenge_each_other_get_one_game(server):
    alice, bob, carol = await server.people("alice bob carol")
    code = await alice.open("CREATE for=bob")
    assert await bob.refusal("CREATE salvo for=alice") == "no-invitation"
    assert (await bob.ask("CREATE for=alice", "GAME")).split()[1] == code
    dan = await server.talker("dan")
    carol.send("CREATE for=dan")
    dan.send("CREATE for=carol")
    assert await carol.expect("GAME") == await dan.expect("GAME")


async def test_every_result_is_told_until_it_has_been_seen(server):
    alice, codes = await phone(server, "alice"), []
    for _ in range(2):
        codes.append((await alice.ask("PLAY vs=easy", "GAME")).split()[1])
        await alice.ask("RESIGN", "OVER")
    await server.stop()
    await server.start()
    alice = await phone(server, "alice", alice.token)
    assert await yours(alice) == dict.fromkeys(codes, "lost")
    for code in codes:
        await alice.ask(f"JOIN {code}", "OVER")
    await alice.ask(f"SEEN {codes[0]}", "SEEN")
    assert await yours(alice) == {codes[1]: "lost"}


async def test_a_rematch_is_an_invitation_like_any_other(server):
    alice, _ = players = await server.people()
    codes = []
    for _ in range(2):
        codes.append(await seat_at_one_game(players))
        await alice.ask("RESIGN", "OVER")
    await players[1].ask("PLAY vs=easy", "PLACING")
    offer = await alice.open("REMATCH")
    await alice.ask(f"WATCH {codes[0]}", "OVER")
    assert await alice.ask("REMATCH", "ERROR") == (
        f"ERROR no-invitation you have invited bob already, to game {offer}"
    )


@pytest.mark.parametrize("blocker", [0, 1])
async def test_those_who_have_blocked_each_other_never_meet(server, blocker):
    alice, bob, carol, dan = players = await server.people("alice bob carol dan")
    await players[blocker].ask(f"BLOCK {players[1 - blocker].name}", "IGNORED")
    assert await bob.refusal(f"JOIN {await alice.open('CREATE')}") == "no-invitation"
    assert await alice.open("PLAY") != await bob.open("PLAY")
    games = [(await other.ask("PLAY", "GAME")).split()[2] for other in (carol, dan)]
    assert sorted(game.split(",")[0] for game in games) == ["alice", "bob"]


async def test_a_ban_while_no_server_runs_ends_their_invitations_and_games(server, database):
    alice, bob, carol = await server.people("alice bob carol")
    slow = await seat_at_one_game([alice, carol], "clock=3d")
    code = await alice.open("CREATE for=bob")
    await server.stop()
    await admin(database, "ban", "alice")
    await server.start()
    bob = await server.again(bob)
    assert (await yours(bob), await bob.refusal(f"JOIN {code}")) == ({}, "not-found")
    assert await yours(await phone(server, "carol", carol.token)) == {slow: "won"}


async def test_a_round_takes_an_entrant_out_of_the_queue(server):
    alice, bob = players = await server.people()
    code = await host(alice, "knockout")
    for player in players:
        await player.ask(f"ENTER {code}", "ENTERED")
    queue = await bob.open("PLAY salvo")
    await describe(alice, code, "START")
    await bob.expect(f"CANCELLED {queue}")
    assert sorted((await bob.expect("GAME")).split()[2].split(",")) == ["alice", "bob"]


async def test_a_private_games_chat_reaches_only_its_players(server):
    alice, bob, carol = await server.people("alice bob carol")
    code = await seat_at_one_game([alice, bob], "private")
    assert len(code) == 10
    await alice.ask("SAY before", "CHAT")
    await alice.ask("RESIGN", "OVER")
    await carol.ask(f"WATCH {code}", "OVER")
    await alice.ask("SAY after", "CHAT")
    await bob.expect("CHAT alice after")
    await carol.ask("SAY anybody?", "CHAT")
    assert [line for line in carol.heard if line.startswith(("SAID", "CHAT"))] == [
        "CHAT carol anybody?"
    ]
    assert await bob.drain() == []
