"""What the boards show under each `tell=`, and the player's own notes."""

import pytest

from tests.terminal.app.driver import SMALL, duel, give_turn, playing


async def fire(ui, bob, *cells):
    for cell in cells:
        await ui.enter(cell.lower())
        await ui.see(f"You fire at {cell}")
        await give_turn(ui, bob)


async def test_the_form_offers_each_rule_and_says_why_a_mix_is_refused(server):
    async with playing(server, name="alice") as ui:
        await ui.see("Lobby")
        await ui.fill("enter")
        await ui.see("Preset")
        await ui.fill("left")
        await ui.see("paper", "a sinking only names the ship")
        await ui.fill(*["down"] * 5, "right", "right")
        await ui.see("keeps sinkings secret")


@pytest.mark.parametrize(
    ("tell", "wounded", "wreck", "fleet", "ruled_out"),
    [
        ("cells", "X", "##", "1/2 afloat", "/ / / /"),
        ("sunk", "X", "X#", "1/2 afloat", "/ / / ·"),
        ("ship", "1", "##", "1/2 afloat", "/ / / /"),
        ("hit", "X", "XX", "hit: 2 of 3", "/ / / ·"),
    ],
)
async def test_it_draws_what_is_known(server, tell, wounded, wreck, fleet, ruled_out):
    async with duel(server, f"{SMALL} touch=no tell={tell}") as (ui, bob):
        await fire(ui, bob, "A0")
        await ui.see_square("bob", "A0", f"[{wounded}]")
        await fire(ui, bob, "B0", "H7")
        await ui.see(fleet)
        assert ui.square("bob", "A0") + ui.square("bob", "B0") == wreck
        assert " ".join(ui.square("bob", cell) for cell in ("A1", "B1", "C1", "C0")) == ruled_out


async def test_notes_survive_a_restart_and_give_way_to_a_shot(server):
    async with duel(server, f"{SMALL} tell=hit") as (ui, bob):
        await fire(ui, bob, "A0")
        await ui.press(".", *"b0.", *"c5..", *"d5...", *"z9.")
        await ui.see("Z9 is off the board")
        await ui.click_square("bob", "F5", button=3)
        await ui.see_square("bob", "F5", "[?]")
    async with playing(server, name="alice", join=bob.game.code) as ui:
        await ui.see("Your turn")
        cells = "A0", "B0", "C5", "D5", "F5"
        assert [ui.square("bob", cell) for cell in cells] == ["(%)", "?", "~", "·", "?"]
        await fire(ui, bob, "B0")
        await ui.see_square("bob", "B0", "[X]")
