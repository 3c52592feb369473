"""Hints, the review and habits."""

import re

from battleship.core import Board
from tests.terminal.app.driver import duel, playing
from tests.web.scenes import finished_game


async def test_a_review_is_one_key_from_the_end(server):
    async with duel(server) as (ui, bob):
        assert "hint" not in ui.text
        for mine, bobs in (("h7", "A6"), ("a0", "B6"), ("h0", "C6")):
            await ui.see("Your turn")
            await ui.enter(mine)
            await bob.until(lambda: bob.game.view.my_turn)
            await bob.fire(bobs)
        await bob.resign()
        await ui.see("a review")
        await ui.press("a")
        await ui.see(
            "You won", "1. Shot 3 at H0 cost", "You left a wounded ship", "3. Shot 1 at H7"
        )
        await ui.press("3")
        await ui.see("Your shot 1 at H7: miss.", "bob's waters", "[ ] fired", "s summary")
        await ui.press("right")
        await ui.see("Your shot 2 at A0: hit.")
        await ui.press("tab")
        await ui.see("bob lost")
        await ui.press("right")
        await ui.see("bob's shot 1 at", "Your waters")
        await ui.press("escape")
        await ui.see("a review")


async def test_a_hint_asks_first_if_the_game_is_rated_and_then_takes_aim(server):
    def fleet(rules):
        return Board.parse("1:A0:H 2:A2:H 3:A4:H 4:A6:H 5:A8:H", rules)

    async with playing(server, name="alice", vs="easy", board_for=fleet) as ui:
        await ui.see("Your fleet is ready")
        await ui.press("enter")
        await ui.see("* hint")
        await ui.press("asterisk")
        await ui.see("will then not be rated")
        await ui.press("n")
        await ui.see("* hint")
        assert ui.game.rated
        await ui.press("asterisk")
        await ui.see("will then not be rated")
        await ui.press("h")
        await ui.see("the chance of a hit is")
        await ui.see(f"Aim {re.search(r'Try ([A-J][0-9])', ui.text)[1]}")
        await ui.see("rated if lost")


async def test_the_history_leads_to_a_review_and_to_habits(server):
    async with duel(server) as (ui, bob):
        await bob.resign()
        await ui.see("a review")
    async with playing(server, name="alice") as ui:
        await ui.see("Lobby")
        await ui.press("h")
        await ui.see("a review")
        await ui.press("a")
        await ui.see("You fired no shot.")
        await ui.press("escape")
        await ui.see("p habits")
        await ui.press("p")
        await ui.see("Habits of alice", "No rated games yet.", "Your waters: where", "100  100")


async def test_joining_a_finished_game_opens_its_replay_which_tells_how_it_ended(server):
    code, winner, loser = await finished_game(server)
    async with playing(server, name="carol") as ui:
        await ui.see("Lobby")
        await ui.press("j")
        await ui.see("Join a game")
        await ui.settle()
        await ui.enter(code)
        await ui.see(f"Replay of {code}", "That game is over")
        await ui.press("end")
        await ui.see("Shot 33 of 33", f"{winner} wins: {loser}", f"Last shot: {winner} fires")
        await ui.press("left")
        await ui.see("Shot 32 of 33", without="wins")


async def test_a_keyboard_in_another_script_works_by_the_place_of_its_keys(server):
    async with duel(server) as (ui, _):
        for typed, aim in (("в3", "D3"), ("Ψ٢", "C2"), ("נ5", "B5"), ("ｅ１", "E1")):
            await ui.press(*typed)
            await ui.see(f"Aim {aim}")
        await ui.press("ㅁ")
        await ui.see("switch to a Latin keyboard")
        await ui.press("slash")
        await ui.settle()
        await ui.enter("привет")
        await ui.see("привет", "Aim E1")
