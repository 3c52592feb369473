"""Challenges, links, absence and ratings."""

import pytest

from battleship.terminal import attention, notices
from battleship.terminal.app.screens import records
from tests.harness.players import resign_after_a_shot_each, seat_at_one_game
from tests.terminal.app.driver import duel, playing


@pytest.fixture(autouse=True)
def tell_absence_at_once(monkeypatch):
    monkeypatch.setattr(notices, "BRIEF_ABSENCE", 0)


async def test_a_player_who_is_online_is_challenged_to_a_rated_game(server):
    bob = await server.client("bob")
    async with playing(server, name="alice") as ui:
        await ui.see("Lobby")
        await ui.press("o")
        await ui.see("bob", "free", "c challenge")
        await ui.press("c")
        await ui.see("Challenge a player", "This game is rated.")
        await ui.fill("up", "up", *"5m", "enter")
        await ui.see(
            "Waiting for bob to accept your invitation", "clock=5m  rated", without="--join"
        )
        await bob.until(lambda: bob.invitations)
        await bob.decline(code := ui.game.code)
        await ui.see("Lobby", f"bob declined game {code}.")
        await ui.press("down")
        await ui.see("Lobby", without="declined")


async def test_invitations_wait_in_the_lobby_to_be_declined_blocked_or_accepted(server):
    async with playing(server, name="alice") as ui:
        await ui.see("Lobby")
    others = [await server.client(name) for name in ("bob", "carol", "dave")]
    for other in others:
        await other.create("clock=24h", invite="alice")
    async with playing(server) as ui:
        await ui.see("3 invitations", "Your games: 3", "bob invites you to a friendly game")
        await ui.press("d")
        await ui.see("2 invitations", "d decline")
        await ui.until(lambda: not ui.app.screen.pending.busy)
        await ui.press("b")
        await ui.see("1 invitation ", "is no longer open", without="carol")
        await ui.until(lambda: not ui.app.screen.pending.busy)
        await ui.press("a")
        await ui.place_at_random()
        await others[2].place()
        await ui.until(lambda: "23 h 59 min" in ui.text or "24 h " in ui.lines[1])
        await ui.see("not rated: it was not opened as a rated game")
        assert [row.player for row in await ui.app.connector.session.client.ignored()] == ["carol"]


async def test_a_link_outlasts_quitting_and_calls_its_maker_back(serve, monkeypatch):
    server = await serve(web_port=0)
    async with playing(server, name="alice", create=True) as ui:
        await ui.see(f"{server.url}/#/game/", "It stays open until")
        code = ui.game.code
    bob = await server.client("bob")
    async with playing() as ui:
        await ui.see(f"--join {code}")
        await ui.press("escape", "k", "r")
        await ui.see("No rated games yet.")
        monkeypatch.setattr(attention, "AT_THE_KEYBOARD", 0)
        game = await bob.join(code)
        await ui.see("Place your", "Press a key to show that you are here", without="3:00")
        await bob.ping()
        assert not game.absent["alice"].came
        monkeypatch.setattr(attention, "AT_THE_KEYBOARD", 60)
        await ui.press("down")
        await bob.until(lambda: not game.absent)
        await ui.until(lambda: ui.game.seconds_left)


async def test_an_open_link_does_not_keep_its_maker_from_the_computer(server):
    async with playing(server, name="alice", create=True) as ui:
        await ui.see("Others join")
        code = ui.game.code
    bob = await server.client("bob")
    async with playing(server, vs="easy") as ui:
        await ui.see("Place your")
        await bob.join(code)
        await ui.press("escape", "r")
        await ui.see("You lose", "Your game with bob has begun.", "Ctrl+N")
        await ui.press("escape")
        await ui.see("Place your", code)


async def test_a_quick_match_has_no_link_and_gives_way_to_a_game_that_begins(server):
    async with playing(server, name="alice", create=True) as ui:
        await ui.see("Others join")
        code = ui.game.code
    async with playing(server, rules="") as ui:
        await ui.see("Waiting for 1 more player", "(free)", without="Others join")
        await (await server.client("bob")).join(code)
        await ui.see("Place your", code)


async def test_the_computer_takes_the_empty_seats(server):
    async with playing(server, create=True) as ui:
        await ui.click("fill with the computer")
        await ui.click("easy")
        await ui.place_at_random()
        await ui.see("computer-easy")


async def test_an_opponent_who_never_came_is_told_and_can_be_called_off(server):
    bob = await server.talker("bob")
    code = await bob.open("CREATE")
    await bob.ask("QUIT", "BYE")
    async with playing(server, name="alice", join=code) as ui:
        await ui.see("bob has not come yet. The clock starts when", "call it off")
        await ui.press("escape", "c")
        await ui.see("Nobody wins.", "alice called it off", without="has not come")


async def test_a_rematch_reaches_somebody_who_has_left(server):
    async with duel(server) as (ui, bob):
        await bob.resign()
        await bob.cancel()
        await ui.click("r rematch")
        await ui.see("Waiting for bob to accept the rematch")
        await bob.until(lambda: bob.invitations)


async def test_an_offer_of_a_rematch_and_its_chat_outlast_quitting(server):
    async with duel(server) as (ui, bob):
        await bob.resign()
        await ui.see("You win")
        await ui.press("r")
        await ui.see("Waiting for bob to accept the rematch")
    await bob.say("one moment")
    async with playing() as ui:
        await ui.see("Waiting for bob to accept the rematch", "bob: one moment")
        await bob.rematch()
        await ui.see("Place your")


async def test_muting_somebody_takes_their_chat_away(server):
    async with duel(server) as (ui, bob):
        await bob.say("rude")
        await ui.see("bob: rude", "@ mute")
        await ui.press("@")
        await ui.see("At this game", "m mute")
        await ui.press("m")
        await ui.see("muted", "m unmute")
        await ui.press("escape")
        await ui.see("Your turn", without="rude")


async def test_the_usual_game_against_the_computer_is_rated():
    async with playing() as ui:
        await ui.click("Play the computer")
        await ui.see("This game is rated.")
        await ui.press("enter")
        await ui.see("Place your", "classic clock=off  rated")


async def test_the_ranking_has_ones_own_row_beyond_its_first_page(server, monkeypatch):
    monkeypatch.setattr(records, "RANKED", 2)
    alice, *others = await server.people("alice bob carol")
    for other in others:
        await seat_at_one_game([alice, other], how="PLAY")
        await resign_after_a_shot_each(alice, other)
    await alice.ask("QUIT", "BYE")
    async with playing(server, name="alice", token=alice.token) as ui:
        await ui.see("Lobby")
        await ui.press("r")
        await ui.see("3  alice", "You are number 3: 0 wins in 2 rated games.", "provisional")
