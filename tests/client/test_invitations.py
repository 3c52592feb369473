"""Invitations, absence, chat and names, as the client knows them."""

import pytest

from battleship.client import GameState, Reconnected, messages
from battleship.core import Rules
from tests.harness.proxy import Proxy


@pytest.fixture
async def network(server):
    async with Proxy(server.ports["text"]) as proxy:
        yield proxy


@pytest.fixture
async def alice(server, network):
    return await server.client("alice", via=network)


@pytest.fixture
async def bob(server):
    return await server.client("bob")


async def reconnect(network, client):
    """Returns what its listeners heard meanwhile."""
    news, heard = client.listen(), []
    network.cut()
    while not isinstance(message := await anext(news), Reconnected):
        heard.append(message)
    return heard


async def begin(host, guest, rules=""):
    await guest.join((await host.create(rules)).code)
    await host.until(lambda: host.game.phase == "placing")
    return host.game


async def finish(host, guest):
    game = await begin(host, guest)
    await guest.resign()
    await host.until(lambda: game.view.outcome)
    return game


async def test_a_challenge_is_listed_until_it_is_answered(network, alice, bob):
    await alice.status()
    code = (await bob.create(invite="alice", rated=True)).code
    await alice.until(lambda: alice.yours)
    await reconnect(network, alice)
    assert [(row.game, row.state, row.rated) for row in alice.yours] == [(code, "invited", True)]
    assert [(each.game, each.player) for each in alice.invitations] == [(code, "bob")]
    await alice.decline(code)
    await alice.until(lambda: not alice.yours)
    assert alice.invitations == []
    await bob.until(lambda: bob.game is None)
    game = await alice.join((await bob.create(invite=["alice"])).code)
    assert (game.rated, game.why_unrated) == (False, "it was not opened as a rated game")
    assert alice.invitations == []


async def test_status_does_not_take_the_seat(server, opened, alice):
    await alice.play(vs="easy")
    follower = await opened.enter_async_context(type(alice)(server.address))
    [row] = await follower.status("alice", alice.token)
    assert (row.state, follower.held) == ("placing", "elsewhere")
    await alice.resign()
    await follower.until(lambda: all(row.state != "placing" for row in follower.yours))


async def test_giving_up_one_seat_leaves_the_other_game_alone(alice):
    link = await alice.create()
    game = await alice.play(vs="easy")
    await alice.cancel(link.code)
    assert alice.game is game


async def test_an_open_link_does_not_pull_a_spectator_away_after_a_break(network, alice, bob):
    await alice.create()
    game = await alice.watch((await bob.play(vs="easy")).code)
    heard = await reconnect(network, alice)
    assert alice.game is game
    assert not any(isinstance(line, messages.Seated) for line in heard)


async def test_a_link_that_was_declined_during_a_break_is_gone(network, alice, bob):
    code = (await alice.create(invite="bob")).code
    network.refusing = True
    network.cut()
    await bob.decline(code)
    network.refusing = False
    await alice.until(lambda: alice.game is None and alice.connected)


async def test_a_place_in_the_queue_outlasts_a_restart(server, alice):
    first = await alice.play()
    await server.stop()
    await server.start()
    await alice.until(lambda: alice.connected and alice.game is not first)
    assert (await (await server.client("bob")).play()).players == ("alice", "bob")


async def test_the_computer_takes_the_empty_seats(alice):
    game = await alice.create("players=3")
    await alice.fill("easy")
    assert game.players == ("alice", "computer-easy", "computer-easy-2")


async def test_somebody_who_has_not_come_stops_the_clock_and_can_be_called_off(server, bob):
    carol = await server.client("carol", confirm=True)
    game = await bob.join((await carol.create()).code)
    await bob.place()
    assert (game.absent["carol"].came, game.seconds_left, game.can_call_off) == (False, None, True)
    assert 86_000 < game.absent["carol"].seconds_left <= 86_400
    await bob.call_off()
    assert (game.view.outcome.winner, game.absent) == (None, {})


async def test_chat_reaches_a_latecomer_once_and_a_muted_player_not_at_all(network, alice, bob):
    await bob.create()
    for text in ("hi", "hi"):
        await bob.say(text)
    game = await alice.join(bob.game.code)
    await alice.say("hello")
    heard = await reconnect(network, alice)
    assert [line.text for line in game.chat] == ["hi", "hi", "hello"]
    assert not any(isinstance(line, messages.Said) for line in heard)
    assert await alice.mute("bob") == messages.Ignored("bob", blocked=False, muted=True)
    assert [line.text for line in game.chat] == ["hello"]
    assert [row.player for row in await alice.ignored()] == ["bob"]


async def test_an_offer_of_a_rematch_stands_until_it_is_withdrawn(network, alice, bob):
    game = await finish(alice, bob)
    await bob.rematch()
    await alice.until(lambda: game.want_rematch)
    await reconnect(network, alice)
    assert (alice.game, game.want_rematch) == (game, {"bob"})
    await bob.cancel()
    await alice.until(lambda: not game.want_rematch)
    assert game.why_no_rematch == ""


async def test_a_declined_offer_is_gone(alice, bob):
    game = await finish(alice, bob)
    offer = await bob.rematch()
    await alice.until(lambda: game.want_rematch and alice.invitations)
    await alice.decline(offer.code)
    assert game.want_rematch == set()


def test_it_is_not_the_turn_of_a_player_who_has_just_gone_out():
    game = GameState("X7", ("a", "b", "c"), Rules(players=3), "a")
    game.apply(messages.Turn("a", 1, 60))
    assert game.view.my_turn
    game.apply(messages.Out("a", "resigned"))
    assert not game.view.my_turn


async def test_a_guest_who_takes_a_name_keeps_the_seat(server, network):
    guest = await server.client(via=network)
    game = await guest.play("clock=off", vs="easy")
    await guest.take_name("dora")
    await guest.place()
    await reconnect(network, guest)
    await guest.until(lambda: game.view.my_turn)
    await guest.fire("A0")
    assert (guest.name, guest.game, game.players[game.view.seat]) == ("dora", game, "dora")
    assert [row.player for row in await guest.who()] == ["dora"]
