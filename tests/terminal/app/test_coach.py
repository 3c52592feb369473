"""Hints, the review and habits."""

import re

from battleship.core import Board
from tests.terminal.app.driver import duel, playing


async def test_a_review_is_one_key_from_the_end(server):
    async with duel(server, size=(80, 40)) as (ui, bob):
        assert "hint" not in ui.text
        for mine, bobs in (("h7", "A6"), ("a0", "B6"), ("h0", "C6")):
            await ui.see("Your turn")
            await ui.enter(mine)
            await bob.until(lambda: bob.game.view.my_turn)
            await bob.fire(bobs)
        await bob.resign()
        await ui.see("a review")
        await ui.press("a")
        await ui.see("You won, ", "You left a wounded ship", "Shots gained")
        await ui.press("n")
        await ui.see("[ ] fired", "the chance at", "s summary")
        await ui.press("s", "right")
        await ui.see("'s waters", "1. ")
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
        await ui.see("Habits of alice", "No rated games yet.", "Where the ships lay", "99  99")
