import asyncio

import pytest

from battleship.server.games import invitations
from tests.harness import on_both_stores
from tests.harness.players import open_fire, resign_after_a_shot_each, seat_at_one_game

pytestmark = on_both_stores


@pytest.fixture
async def server(serve, clock):
    return await serve(clock, max_invitations=3)


async def finished(players, rules=""):
    code = await seat_at_one_game(players, rules)
    await players[0].ask("RESIGN", "OVER")
    for player in players:
        await player.drain()
    return code


async def test_a_challenge_keeps_the_seat_for_that_name_and_is_not_listed(server):
    alice, bob, carol = await server.people("alice bob carol")
    code = await alice.open("CREATE quick for=BOB")
    assert (await bob.expect("INVITED")).startswith(f"INVITED {code} alice size=7x7 ")
    assert await carol.ask("LIST", "LISTED", "END") == "END LIST"
    assert await carol.ask(f"JOIN {code}", "ERROR") == "ERROR game-full that seat is kept for bob"
    assert " alice,bob " in await bob.ask(f"JOIN {code}", "GAME")
    await alice.expect("PLACING")
    assert not [line for line in await bob.drain() if line.startswith("CLOSED")]


async def test_it_waits_through_a_restart_and_its_maker_learns_later_why_it_is_off(server):
    alice, bob = await server.people()
    code = await alice.open("CREATE for=bob")
    await server.stop()
    await server.start()
    bob = await server.again(bob)
    assert (await bob.expect("INVITED")).split()[1:3] == [code, "alice"]
    assert await bob.ask("DECLINE", "DECLINED") == f"DECLINED {code}"
    assert await bob.refusal(f"DECLINE {code}") == "not-found"
    assert await (await server.again(alice)).drain() == [f"CLOSED {code} declined bob"]
    assert await (await server.again(alice)).drain() == []


async def test_it_lapses_after_a_day_and_both_are_told(server, clock):
    alice, bob = await server.people()
    code = await alice.open("CREATE for=bob")
    await bob.expect("INVITED")
    await clock.advance(86_400)
    assert await alice.until("CLOSED") == [f"CANCELLED {code}", f"CLOSED {code} lapsed -"]
    assert (await bob.expect("CLOSED")).split()[1] == code


@pytest.mark.parametrize("words", ["for=bob", "private"])
async def test_its_maker_plays_something_else_and_comes_when_free(server, words):
    alice, bob = await server.people()
    code = await alice.open(f"CREATE {words}")
    await alice.ask("PLAY vs=easy", "PLACING")
    await bob.ask(f"JOIN {code}", "PLACING")
    assert await bob.expect("ABSENT") == "ABSENT alice no 86400 yes 0"
    assert not [line for line in await alice.drain() if line.startswith("GAME")]
    await alice.ask("RESIGN", "OVER")
    assert (await alice.expect("GAME")).split()[1] == code
    await bob.expect("PRESENT alice")
    await open_fire([alice, bob])


async def test_one_that_is_withdrawn_from_elsewhere_leaves_the_present_game_alone(server):
    alice, bob = await server.people()
    code = await alice.open("CREATE for=bob")
    await bob.expect("INVITED")
    await alice.ask("PLAY vs=easy", "PLACING")
    assert await bob.refusal(f"CANCEL {code}") == "not-found"
    assert await alice.ask(f"CANCEL {code}", "CANCELLED") == f"CANCELLED {code}"
    assert await bob.expect("CLOSED") == f"CLOSED {code} withdrawn -"
    await alice.ask("PLACE RANDOM", "PLACED")


async def test_what_cannot_be_an_invitation_is_refused(server, monkeypatch):
    monkeypatch.setattr(invitations, "MOST_RECEIVED", 1)
    alice, _, carol = await server.people("alice bob carol")
    await alice.open("CREATE for=bob")
    for words, code in {
        "for=nobody": "not-found",
        "for=alice": "no-invitation",
        "for=bob": "no-invitation",
        "for=bob,carol": "bad-rules",
        "for=": "bad-name",
        "salvo rated": "bad-rules",
    }.items():
        assert await alice.refusal(f"CREATE {words}") == code
    assert await carol.refusal("CREATE for=bob") == "no-invitation"
    for _ in range(2):
        await alice.open("CREATE")
    assert "3 games open already" in await alice.ask("CREATE", "ERROR")


async def test_blocking_declines_what_is_open_and_refuses_more_until_it_is_undone(server):
    alice, bob = await server.people()
    code = await alice.open("CREATE for=bob")
    assert await bob.ask("BLOCK Alice", "IGNORED") == "IGNORED alice yes no"
    assert await alice.expect("CLOSED") == f"CLOSED {code} declined bob"
    assert await alice.refusal("CREATE for=bob") == "no-invitation"
    bob = await server.again(bob)
    assert await bob.ask("IGNORED", "IGNORED") == "IGNORED alice yes no"
    assert await bob.ask("UNBLOCK alice", "IGNORED") == "IGNORED alice no no"
    await alice.open("CREATE for=bob")


async def test_only_the_creator_gives_the_empty_seats_to_the_computer(server):
    alice, bob = await server.people()
    code = await alice.open("CREATE players=4")
    await bob.open(f"JOIN {code}")
    assert await bob.refusal("FILL") == "illegal"
    game = await alice.ask("FILL vs=easy", "GAME")
    assert game.split()[2] == "alice,bob,computer-easy,computer-easy-2"
    await bob.expect("READY computer-easy-2")
    assert await alice.refusal("FILL") == "wrong-phase"


async def test_a_rated_challenge_says_so_first_and_counts_and_so_does_its_rematch(server):
    alice, bob = await server.people()
    code = await alice.open("CREATE for=bob rated clock=5m")
    assert alice.heard[-2] == (await bob.until("INVITED"))[-2] == f"RATED {code} yes"
    await bob.ask(f"JOIN {code}", "PLACING")
    await resign_after_a_shot_each(alice, bob)
    rank = (await bob.ask("RECORD", "RANK")).split()
    assert (rank[1], rank[8:11]) == ("1", ["1", "1", "yes"])
    assert (await alice.ask("REMATCH", "RATED")).endswith(" yes")


async def test_a_rematch_offer_stands_while_either_is_away_and_through_a_restart(server):
    alice, bob = await server.people()
    old = await finished([alice, bob])
    bob.close()
    await alice.expect("AWAY bob")
    offer = await alice.open("REMATCH")
    await server.stop()
    await server.start()
    alice, bob = await server.again(alice), await server.again(bob)
    assert await alice.expect("WAITING") == f"WAITING {offer}"
    assert (await bob.expect("INVITED")).split()[1:3] == [offer, "alice"]
    assert await bob.ask(f"WATCH {old}", "REMATCH ") == "REMATCH alice"
    assert (await bob.ask("REMATCH", "GAME")).split()[1] == offer
    await alice.expect("PLACING")


@pytest.mark.parametrize("way", ["CANCEL", "DECLINE", "PLAY vs=easy"])
async def test_whoever_offered_a_rematch_is_told_that_it_is_declined(server, way):
    alice, bob = await server.people()
    await finished([alice, bob])
    offer = await alice.open("REMATCH")
    await bob.expect("INVITED")
    bob.send(way)
    assert await alice.expect("CLOSED") == f"CLOSED {offer} declined bob"


async def test_two_who_ask_at_once_get_one_rematch_and_may_then_both_quit(server):
    players = await server.people()
    await finished(players)
    assert len(set(await asyncio.gather(*(p.ask("REMATCH", "GAME") for p in players)))) == 1
    await players[0].ask("RESIGN", "OVER")
    await players[1].expect("OVER")
    players[0].send("REMATCH")
    await asyncio.gather(*(p.ask("QUIT", "BYE", "ERROR no-rematch") for p in players))


async def test_chat_reaches_those_who_join_or_return_and_goes_on_during_an_offer(server):
    alice, bob = await server.people()
    code = await alice.open("CREATE private")
    await alice.ask("SAY anybody there?", "CHAT")
    assert await bob.ask(f"JOIN {code}", "SAID") == "SAID alice anybody there?"
    await alice.ask("RESIGN", "OVER")
    await alice.open("REMATCH")
    alice.send("SAY again?")
    assert await bob.expect("CHAT") == "CHAT alice again?"
    bob.send("SAY wait")
    assert await alice.expect("CHAT bob") == "CHAT bob wait"
    await server.stop()
    await server.start()
    said = [line for line in await (await server.again(alice)).drain() if line.startswith("SAID")]
    assert said == ["SAID alice anybody there?", "SAID alice again?", "SAID bob wait"]
