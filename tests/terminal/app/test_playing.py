import asyncio

from battleship.core import Board
from tests.harness.players import FLEET, FLEET_CELLS, play_out
from tests.terminal.app.driver import SMALL, SMALL_FLEET, duel, give_turn, playing


async def test_a_whole_classic_game_by_keyboard_at_80x24(server):
    bob = await server.client("bob")
    async with playing() as ui:
        await ui.see("Play the computer", "Connect to a server")
        await ui.fill("down", "enter")
        await ui.see("Your name")
        await ui.fill(*server.address, "tab", *"alice", "enter")
        await ui.see("Lobby", "alice @")
        await ui.fill("enter")
        await ui.see("Preset")
        await ui.fill("enter")
        await ui.see("Waiting for 1 more player")
        game = await bob.play()
        await bob.place(Board.parse(FLEET, game.rules))
        await ui.see("Place your Carrier: ship 1 of 5")
        await ui.fill(*["enter"] * 5)
        await ui.see("Enter confirms")
        await ui.fill("enter")
        for cell in FLEET_CELLS:
            await give_turn(ui, bob)
            if cell == "A1":
                await ui.see("4/5 afloat", "last: B0 sunk", "Scoutship is sunk", "Enter fire")
                assert ui.lines[1].rstrip()[-4:-2] in ("0:", "1:")
                assert all(ui.spot(t, c) for t in ("Your fleet", "bob") for c in ("A0", "J9"))
            await ui.enter(cell.lower())
            await ui.see(f"You fire at {cell}: hit")
        await ui.see(
            "You win: bob lost every ship.", "alice: 17 shots, 17 hits (100%)", "r rematch"
        )


async def test_a_game_by_mouse_alone(server):
    bob = await server.client("bob")
    game = await bob.create(SMALL)
    async with playing(server, name="alice") as ui:
        await ui.click(game.code)
        await ui.see("Place your Raft")
        await ui.settle()
        await ui.pilot.hover(offset=ui.spot("Your fleet", "B1"))
        await ui.see("B1 to C1")
        await ui.click_square("Your fleet", "B1", button=3)
        await ui.see("B1 to B2")
        await ui.click_square("Your fleet", "B1")
        await ui.click_square("Your fleet", "D0")
        await ui.see("Your fleet is ready")
        await ui.click_square("Your fleet", "D0")
        await ui.see("Place your Buoy")
        await ui.click_square("Your fleet", "E0")
        await ui.click("Confirm this fleet")
        await bob.place(Board.parse(SMALL_FLEET, game.rules))
        for cell in ("A0", "B0", "E4"):
            await give_turn(ui, bob)
            await ui.click_square("bob", cell)
            await ui.see(f"You fire at {cell}")
        await ui.see("You win")
        await bob.ping()
        assert game.view.sides[1].board == Board.parse("1:B1:V 2:E0:H", game.rules)
        await ui.click("Esc leave")
        await ui.see("Lobby")


async def test_placing_says_why_a_spot_is_illegal_and_can_be_undone(server):
    async with playing(
        server, (80, 16), vs="easy", rules="size=4x8 fleet=Ark:5,Raft:2 touch=no"
    ) as ui:
        await ui.see("Place your Ark", "A0 to E0")
        await ui.press("space")
        await ui.see("Not here: Ark leaves the board.")
        await ui.press("enter", "space", "enter")
        await ui.see("Place your Raft", "A2 to B2")
        await ui.press("up")
        await ui.see("Not here: Raft touches Ark at A0.")
        await ui.press("up", "enter")
        await ui.see("Not here: Raft crosses Ark at A0.")
        await ui.see_square("Your fleet", "A0", "!")
        await ui.press("u")
        await ui.see("Place your Ark", "0 of 2 placed")


async def test_a_fleet_is_sent_before_the_clock_runs_out(serve, clock):
    async with playing(await serve(clock), vs="easy", rules="clock=1") as ui:
        await ui.see("Your turn")
        assert len(ui.game.view.sides[ui.game.view.seat].board.ships) == 5


async def test_a_shot_that_cannot_be_fired_is_explained(server):
    async with duel(server) as (ui, bob):
        for typed, why in [("j2", "J2 is off the board"), ("b", "Give the row too, like B0")]:
            await ui.enter(typed)
            await ui.see(why)
        await ui.enter("C2")
        await ui.see("You fire at C2: miss.", "bob to fire")
        await ui.press("left", "enter")
        await ui.see("It is not your turn.")
        await give_turn(ui, bob)
        await ui.press("right", "enter")
        await ui.see("C2 has been shot already.")
        await ui.press("up", "enter", "enter")
        await ui.see("You fire at C1: miss.")
        await bob.ping()
        assert bob.game.view.sides[1].shots_fired == 2


async def test_a_salvo_is_counted_and_can_be_changed(server):
    async with duel(server, "salvo", FLEET) as (ui, bob):
        await ui.press(*"a0 j9 ")
        await ui.see("2 of 5", "Salvo A0 J9")
        await ui.see_square("bob", "A0", "+")
        await ui.press("backspace", *"b0", "enter", *"c5 d5 e5 f5 ")
        await ui.see("5 of 5", "The salvo is full")
        await ui.enter("d5")
        await ui.see("4 of 5")
        await ui.click_square("bob", "A1")
        await ui.see("5 of 5")
        assert bob.game.view.sides[1].shots_fired == 0
        await ui.press("enter")
        await ui.see("You fire at bob: A0 hit, B0 sinks Scoutship, A1 hit, C5 E5 miss.")
        await ui.see("last: 3 of 5 hit")


async def test_three_players_choose_their_targets(server):
    bob, carol = await server.client("bob"), await server.client("carol")
    game = await bob.create(f"{SMALL} players=3")
    await carol.join(game.code)
    board = Board.parse(SMALL_FLEET, game.rules)
    async with playing(server, name="alice", join=game.code, board_for=lambda _: board) as ui:
        await ui.see("Your fleet is ready")
        await ui.press("enter")
        await ui.see("Waiting for bob, carol to place")
        for other in (bob, carol):
            await other.place(board)
        await give_turn(ui, bob, carol)
        await ui.see("aiming at bob")
        await ui.press("tab")
        await ui.see("aiming at carol")
        await ui.enter("e4")
        await ui.see("carol's Buoy is sunk!", "carol ■1")
        assert ui.square("bob", "E4") == "·"
        await carol.resign()
        await ui.see("carol is out: they resigned.", "carol (out)")
        for cell in ("A0", "B0", "E4"):
            await give_turn(ui, bob)
            await ui.see("aiming at bob")
            await ui.enter(cell)
            await ui.see(f"You fire at bob's {cell}")
        await ui.see("You win: the last opponent lost every ship.")


async def test_boards_that_do_not_fit_are_chosen_from_the_roster(server):
    async with playing(server, vs="easy", rules="players=5 clock=off") as ui:
        await ui.place_at_random()
        await ui.see("Your turn")
        assert ui.spot("computer-easy-4", "A0") is None
        await ui.click("-4 ■5")
        await ui.see("aiming at computer-easy-4")
        await ui.click_square("computer-easy-4", "J9")
        await ui.until(lambda: any(shot.seat == 0 for shot in ui.game.shots))
        assert [shot.target for shot in ui.game.shots if shot.seat == 0] == [4]


async def test_a_player_who_is_out_watches_on_and_may_leave(server):
    bob, carol = await server.client("bob"), await server.client("carol")
    code = (await bob.create("players=3")).code
    await carol.join(code)
    async with playing(server, name="alice", join=code) as ui:
        await ui.place_at_random()
        await ui.press("escape")
        await ui.click("Resign")
        await ui.see("You are out: you resigned.")
        await ui.press("escape")
        await ui.see("Lobby")


async def test_losing_reveals_the_fleets_and_a_rematch_keeps_the_chat(server):
    async with duel(server) as (ui, bob):
        await ui.see_square("bob", "A0", "·")
        await ui.press("escape")
        await ui.see("Leave this game?")
        await ui.press("r")
        await ui.see("You lose: you resigned. bob wins.")
        await ui.see_square("bob", "A0", "◄")
        await bob.say("again?")
        await bob.rematch()
        await ui.see("bob asked for a rematch")
        await ui.press("r", "r")
        await ui.see("Your fleet is ready", "bob: again?", bob.game.code)


async def test_a_rematch_that_is_turned_down_leads_to_the_lobby_and_says_so(server):
    async with duel(server) as (ui, bob):
        await bob.resign()
        await ui.see("You win: bob resigned.")
        await ui.press("r")
        await ui.see("to accept the rematch")
        await bob.until(lambda: bob.invitations)
        await bob.decline(ui.game.code)
        await ui.see("Lobby", "bob declined game")


async def test_a_spectator_sees_shots_and_no_fleet_until_the_end(server):
    bob, carol = await server.client("bob"), await server.client("carol")
    game = await bob.create(SMALL)
    await carol.join(game.code)
    for player in (bob, carol):
        await player.place(Board.parse(SMALL_FLEET, game.rules))
    async with playing(server, watch=game.code) as ui:
        await ui.see("Watching:", "to fire")
        for name in game.players:
            await ui.see_square(name, "A0", "·")
        await asyncio.gather(play_out(bob), play_out(carol))
        await ui.see(f"{game.players[game.view.outcome.winner]} wins", without="rematch")


async def test_chat_is_text_and_never_a_move(server):
    hostile = "[bold red]x[/] [@click=app.quit]y[/nope] \\[ :smile: $accent"
    async with duel(server) as (ui, bob):
        await bob.say(hostile)
        await bob.say("\x1b[2J\x07\u202eevil")
        await ui.see(f"bob: {hostile}", r"bob: \x1b[2J\x07\u202eevil")
        await ui.enter("/b4 [/] r?")
        await ui.see("alice: b4 [/] r?", "Your turn", "Enter fire")
        assert bob.game.view.sides[1].shots_fired == 0
        await bob.say("山" * 150 + "w" * 150)
        await ui.see("www")
        assert ui.spot("bob", "E4")


async def test_chat_that_is_refused_is_kept(serve):
    async with duel(await serve(chat_per_minute=1)) as (ui, _):
        await ui.enter("/one")
        await ui.see("alice: one", "Enter fire")
        await ui.enter("/two")
        await ui.see("Say at most 1 lines")
        await ui.press("/")
        await ui.see("Say: two")


async def test_the_bell_rings_once_a_turn_and_only_if_asked(server):
    async with duel(server) as (ui, bob):
        rings = []
        ui.app.bell = lambda: rings.append(1)
        for cell, keys, rung in [("c1", [], 0), ("c2", ["!"], 1), ("c3", ["left"], 2)]:
            await ui.press(*keys)
            await ui.enter(cell)
            await ui.see("bob to fire")
            await give_turn(ui, bob)
            assert len(rings) == rung
