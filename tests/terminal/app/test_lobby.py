import asyncio

from battleship.core import BadRules, Rules
from battleship.terminal.app.screens import lobby, records, replay
from tests.harness.players import play_out
from tests.terminal.app.driver import SMALL, duel, playing


async def test_the_list_is_live_and_keeps_its_place(server, monkeypatch):
    monkeypatch.setattr(lobby, "REFRESH_SECONDS", 0.1)
    bob, carol = await server.client("bob"), await server.client("c" * 32)
    async with playing(server, name="alice") as ui:
        await ui.see("No games are open")
        await carol.play("russian", vs="easy")
        await ui.see("0 open, 1 under way", "russian")
        await ui.press("right")
        await ui.see("Enter watch")
        await bob.create("salvo")
        await ui.see(
            "1 open, 1 under way", "1 of 2", bob.game.code, "salvo", "russian", "Enter watch"
        )
        await ui.press("enter")
        await ui.see("Watching", carol.game.code)
        await ui.press("escape")
        await ui.see("Lobby")
        await ui.press("up")
        await ui.see("Enter join")
        await ui.press("enter")
        await ui.see("Place your", bob.game.code)


async def test_the_rules_form_makes_the_game_it_shows(serve):
    server = await serve(presets={"pond": "size=6x6 fleet=Duck:2 shots=7"})
    async with playing(server, name="alice") as ui:
        await ui.see("Lobby")
        await ui.press("c")
        await ui.see("◄ classic ►", "2,3,3,4,5")
        await ui.press("left")
        await ui.see("◄ pond ►", "Duck:2", "◄ 7 ►")
        await ui.fill("down", *"[/]")
        await ui.see("Size must be ROWSxCOLS", "'[/]'")
        await ui.fill("ctrl+u", *"2x2", "down", *"2,2,2")
        await ui.see("Too crowded")
        await ui.fill("enter", "up", *"6x8", "down", "down", "right", "down", "right")
        await ui.fill(
            "down", "right", "down", "right", "down", "down", *"off", "down", "right", "enter"
        )
        await ui.see("Waiting for 2 more players")
        await ui.see(f"--join {ui.game.code}")
        assert ui.game.rules == Rules.parse(
            "size=6x8 fleet=2,2,2 touch=no tell=sunk players=3 clock=off"
        )
        bob = await server.client("bob")
        assert await bob.games() == []
        await bob.join(ui.game.code)
        await ui.see("Waiting for 1 more player", "bob")
        await ui.press("escape")
        await ui.click("Give it up")
        await ui.see("Lobby")
        await bob.until(lambda: bob.game.players == ("bob",))


async def test_joining_by_code(server):
    bob = await server.client("bob")
    game = await bob.create(private=True)
    async with playing(server) as ui:
        await ui.see("Lobby", "guest-")
        await ui.press("j")
        await ui.see("Join a game")
        for typed, why in [
            ("", "Type the game's code"),
            ("[b]", "'[b]' is not"),
            ("x", "no game X"),
        ]:
            await ui.fill("ctrl+u", *typed, "enter")
            await ui.see(why)
        await ui.fill("ctrl+u", *game.code.lower(), "enter")
        await ui.see("Place your")


async def test_the_ranking_leads_to_a_players_history_page_by_page(server, monkeypatch):
    monkeypatch.setattr(records, "PAGE", 2)
    bob, carol = await server.client("bob"), await server.client("carol")
    codes = []
    for _ in range(3):
        codes.append((await bob.play()).code)
        await carol.play()
        await asyncio.gather(play_out(bob), play_out(carol))
    [leader, _] = await bob.top()
    async with playing(server, name="alice") as ui:
        await ui.see("Lobby")
        await ui.press("r")
        await ui.see(f"1  {leader.player}", f"{leader.rating:.1f}", "You are unranked")
        await ui.press("enter")
        await ui.see(f"History of {leader.player}", codes[2])
        await ui.press("down")
        await ui.until(lambda: ui.text.count("classic") == 3)
        await ui.press("down")
        await ui.see(codes[0])


async def test_a_replay_steps_both_ways(server, monkeypatch):
    monkeypatch.setattr(replay, "SECONDS_A_SHOT", 0.02)
    async with duel(server) as (ui, bob):
        await ui.enter("e4")
        await ui.see("bob to fire")
        await bob.resign()
        await ui.see("You win")
        shots = len(ui.game.shots)
        await ui.press("escape")
        await ui.see("Lobby")
        await ui.press("h")
        await ui.see("History of alice", bob.game.code)
        await ui.press("enter")
        await ui.see(f"Shot 0 of {shots}")
        await ui.see_square("bob", "E4", "■")
        await ui.press(*["right"] * shots)
        await ui.see(f"Shot {shots} of {shots}. alice wins: bob resigned.", "Buoy is sunk")
        await ui.see_square("bob", "E4", "(#)")
        await ui.press("left", "f")
        await ui.see(f"Shot {shots - 1} of", without="Buoy is sunk")
        await ui.see_square("bob", "E4", "·")
        await ui.press("home", "space")
        await ui.see("alice wins")


async def test_the_computer_is_played_from_the_menu_with_no_server():
    async with playing() as ui:
        await ui.click("Play the computer")
        await ui.see("◄ medium ►", "no clock")
        await ui.press("right", "enter")
        await ui.place_at_random()
        await ui.see("Your turn", "computer-hard")
        await ui.press("escape", "r")
        await ui.see("You lose")
        await ui.press("escape")
        await ui.see("Connect to a server")
        await ui.press("h")
        await ui.see("player, computer-ha")


async def test_a_board_file_that_does_not_suit_the_game_is_left_out(server):
    def board_for(rules):
        raise BadRules("the boards in x.txt are 3x3")

    await (await server.client("bob")).create(SMALL)
    async with playing(server, board_for=board_for) as ui:
        await ui.see("1 open")
        await ui.press("right")
        await ui.see("Enter join")
        await ui.press("enter")
        await ui.see("Place your Raft", "The boards in x.txt are 3x3.")
