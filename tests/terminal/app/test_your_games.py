"""Several games at once, and the five rules as the app shows them."""

import pytest
from textual import events

from battleship.terminal import notices
from tests.terminal.app.driver import SMALL, duel, playing

DAY = 86_400


@pytest.fixture(autouse=True)
def tell_absence_at_once(monkeypatch):
    monkeypatch.setattr(notices, "BRIEF_ABSENCE", 0)


def client_of(ui):
    return ui.app.connector.session.client


async def look_away(ui):
    ui.app.post_message(events.AppBlur())
    await ui.until(lambda: not ui.app.connector.session.attention.looking)


async def with_slow_games(server, **clocks):
    """Alice has seen a game with each, in which they have placed. Returns her flags, and them."""
    alice, others = await server.client("alice"), []
    for name, clock in clocks.items():
        others.append(other := await server.client(name))
        await alice.join((await other.create(f"clock={clock}")).code)
        await other.until(lambda other=other: other.game.phase == "placing")
        await other.place()
    await alice.__aexit__()
    return {"name": "alice", "token": alice.token}, others


async def test_games_at_ones_turn_come_first_and_the_next_is_offered_after_a_move(serve, clock):
    server = await serve(clock)
    flags, (bob, carol, dave) = await with_slow_games(server, bob="14d", carol="2d", dave="3d")
    await dave.resign()
    async with playing(server, **flags) as ui:
        await ui.see("Your games: 3", "2 to move  1 result", "you won", "days")
        assert ui.find("carol")[1] < ui.find("bob")[1] < ui.find("dave")[1]
        await ui.press("right")
        await ui.see("Place your fleet against carol. You lose on time in")
        await ui.press("enter")
        await ui.see("ship 1 of 5", carol.game.code, without="against bob")
        await ui.place_at_random()
        await ui.until(lambda: ui.game.view.turn)
        if ui.game.view.my_turn:
            await ui.see("Your turn")
            await ui.enter("a0")
        await ui.see("Next (Ctrl+N): Place your fleet against bob.")
        await ui.press("ctrl+n")
        await ui.see("ship 1 of 5", bob.game.code)
        await ui.press("escape", "r")
        await ui.see("You lose", "You won against dave: they resigned.")
        await ui.until(lambda: len(client_of(ui).yours) == 2)
        await ui.click("Ctrl+N next")
        await ui.see("You win: dave resigned.")
        await ui.until(lambda: len(client_of(ui).yours) == 1)


async def test_the_next_game_comes_round_to_each_that_waits(server):
    flags, others = await with_slow_games(server, bob="1d", carol="2d", dave="3d")
    async with playing(server, **flags) as ui:
        await ui.see("Your games: 3")
        for other in others * 2:
            await ui.press("ctrl+n")
            await ui.see("ship 1 of 5", other.game.code)


async def test_a_slow_game_keeps_nobody_from_the_lobby_or_another_game(server):
    async with duel(server) as (ui, bob):
        await ui.see("Lapses in")
        await ui.press("escape")
        await ui.see("With no move in", without="Call it off")
        await ui.press("l")
        await ui.see("Lobby", "your turn", "1 to move")
    async with playing(server, vs="easy") as ui:
        await ui.see("Place your", "Whoever runs out of time loses.", without="Ctrl+N")
        await ui.press("escape")
        await ui.see("your clock runs on", without="Go to the lobby")
    await bob.ping()
    assert bob.game.phase == "firing"


async def test_an_invitation_is_live_or_slow(server):
    bob = await server.client("bob")
    async with playing(server, name="alice") as ui:
        await ui.see("Lobby")
        await ui.press("i")
        await ui.see("◄ live ►", "60 s a turn")
        await ui.fill(*"bob", "up", "up", "up", "right")
        await ui.see("a day or more a move", "24 h a turn")
        await ui.fill("down", *"15d")
        await ui.see("Clock must be")
        await ui.fill("ctrl+u", *"5m")
        await ui.see("◄ live ►")
        await ui.fill("ctrl+u", *"14d", "enter")
        await bob.until(lambda: bob.invitations)
        assert bob.invitations[0].rules.clock == 14 * DAY


async def test_a_friend_who_was_ready_and_looked_away_does_not_lose_on_time(serve, clock):
    server = await serve(clock)
    bob = await server.talker("bob")
    code = await bob.open("CREATE private")
    await bob.ask("QUIT", "BYE")
    async with playing(server, name="alice", join=code) as ui:
        await ui.place_at_random()
        await ui.see("bob has not come yet.", "it ends with no result")
        await look_away(ui)
        await clock.advance(500)
        bob = await server.again(bob)
        await bob.ask("PLACE RANDOM", "TURN")
        await clock.advance(3600)
        await ui.see("Press a key to show that you are here")
        assert ui.game.seconds_left is None
        await ui.press("down")
        await bob.expect("CLOCK running 60")


async def test_whoever_waits_in_the_lobby_is_called_back_when_the_host_comes(serve, clock):
    server = await serve(clock)
    bob = await server.talker("bob")
    code = await bob.open("CREATE private")
    await bob.ask("QUIT", "BYE")
    async with playing(server, name="alice", join=code) as ui:
        await ui.see("bob has not come yet.")
        await ui.press("escape", "l")
        await ui.see("Lobby", "you place")
        await clock.advance(500)
        await server.again(bob)
        await ui.see("Place your", "3:00")


async def test_a_quick_match_that_was_not_seen_is_not_lost(serve, clock):
    server = await serve(clock)
    async with playing(server, name="alice", rules="") as ui:
        await ui.see("Waiting for 1 more player")
        await look_away(ui)
        await (await server.client("bob")).play()
        await ui.see("Press a key", "Come within")
        await clock.advance(30)
        await ui.see("Nobody wins.", "alice did not come in time.", "It has no result.")


async def test_whoever_saw_such_a_quick_match_is_told_why_they_wait_again(serve, clock):
    server = await serve(clock)
    await (await server.talker("bob", confirm=True)).open("PLAY")
    async with playing(server, name="alice", rules="") as ui:
        await ui.see("bob has not come yet.", "back into the queue")
        await clock.advance(30)
        await ui.see("Waiting for 1 more player", "bob did not come in time.")


async def test_joining_from_a_live_game_says_why_not(server):
    code = (await (await server.client("bob")).create()).code
    async with playing(server, name="alice", vs="easy") as ui:
        await ui.see("Place your")
    async with playing(server, join=code) as ui:
        await ui.see("You are in a live game with computer-easy: finish or resign it first", code)
        assert ui.game.code != code


async def test_joining_leaves_ones_own_link_open(server):
    code = (await (await server.client("bob")).create()).code
    async with playing(server, name="alice", create=True) as ui:
        await ui.see("Others join")
    async with playing(server, join=code) as ui:
        await ui.see("Place your")
        assert [row.state for row in await client_of(ui).status()][1:] == ["waiting"]


async def test_two_who_challenge_each_other_meet_in_one_game(server):
    bob = await server.client("bob")
    async with playing(server, name="alice") as ui:
        await ui.see("Lobby")
    game = await bob.create(invite="alice")
    async with playing(server, challenge="bob") as ui:
        await ui.see("ship 1 of 5", game.code)


async def test_only_a_player_who_has_been_kept_waiting_is_offered_to_call_off(serve, clock):
    server = await serve(clock)
    async with duel(server) as (ui, _):
        await clock.advance(2 * DAY)
    async with playing() as ui:
        await ui.see("Your turn", without="call it off")
        await ui.enter("a0")
        await ui.see("bob to fire", without="call it off")
    await clock.advance(DAY)
    async with playing() as ui:
        await ui.see("With no move in", "call it off: Esc.")
        await ui.press("escape", "c")
        await ui.see("Nobody wins.", "alice called it off")


async def test_a_result_that_nobody_looked_at_is_told_after_another_game(server):
    async with duel(server) as (ui, bob):
        await look_away(ui)
        await bob.resign()
        await ui.see("You win")
        await client_of(ui).ping()
    async with playing(server, vs="easy") as ui:
        await ui.see("Place your", "1 result")
        await ui.press("escape", "r")
        await ui.see("You lose", "You won against bob: they resigned.")


async def test_a_game_with_no_clock_says_why_it_ended(serve, clock):
    server = await serve(clock)
    async with duel(server) as (ui, _):
        await clock.advance(30 * DAY)
        await ui.see("Nobody wins.", "Nobody moved for 30 days.")


async def begin_a_round(server, ui):
    host = await server.client("host")
    code = (await host.host("knockout", SMALL.replace("off", "30"))).code
    for entrant in (host, client_of(ui)):
        await entrant.enter(code)
    await host.start(code)


@pytest.mark.parametrize("where", ["result", "slow game", "help"])
async def test_an_entrant_is_warned_wherever_they_are_when_the_round_begins(server, where):
    async with duel(server) as (ui, bob):
        if where == "result":
            await bob.resign()
        elif where == "help":
            await ui.press("?")
        await begin_a_round(server, ui)
        await ui.see("Your tournament game with host has begun. Come within", "you forfeit")
        await ui.press("ctrl+n")
        await ui.see("Your fleet is ready", without="forfeit")
        await ui.until(lambda: not ui.game.unseen)


async def test_an_entrant_in_the_queue_is_taken_to_the_round(server):
    async with playing(server, name="alice", rules="") as ui:
        await ui.see("Waiting for 1 more player")
        await look_away(ui)
        await begin_a_round(server, ui)
        await ui.see("Place your Raft", "Press a key", "you forfeit", without="called off")


async def test_an_entrant_in_a_live_game_is_warned_too(server):
    async with playing(server, name="alice", vs="easy") as ui:
        await ui.see("Place your")
        await begin_a_round(server, ui)
        await ui.see("Your tournament game with host has begun.", "Finish or resign this")
