"""What the game screen tells the player, and that none of it is cut off or hurried past."""

import pytest
from playwright.async_api import expect

from battleship.server.games import actions
from tests.harness.players import FLEET, FLEET_CELLS, WATER_CELLS
from tests.web.browsers import PHONE
from tests.web.scenes import Duel, crowd, invited, until_the_browsers_turn


async def test_a_salvo_is_told_whole_and_can_be_read_back(server, browse):
    duel = await Duel.begin(server, browse, "salvo clock=600", **PHONE)
    tab = duel.tab
    for cell in FLEET_CELLS[:5]:
        await tab.cell(cell).tap()
    await tab.button("Fire 5/5").tap()
    await duel.bob_misses()

    mine = "You fire 5 shots: 5 hits, Scoutship and Transport sunk."
    await expect(tab.detail).to_have_text(f"{mine} bob fires 3 shots: all miss.")
    await tab.shows_everything()
    await tab.detail.tap()
    turns = tab.sheet.get_by_role("list", name="Last turns").get_by_role("listitem")
    await expect(turns.nth(1)).to_have_text(f"{mine}A0 B0 A1 B1 C1")


async def test_a_win_by_the_longest_name_is_told_whole(server, browse):
    name = "W" * 32
    tab, _ = await crowd(server, browse, [name], **PHONE)
    await tab.resign()

    await expect(tab.detail).to_have_text(f"You resigned. {name} wins.")
    await tab.shows_everything()


async def test_whoever_is_out_is_announced_and_moved_aside(server, browse):
    tab, talkers = await crowd(server, browse, ["bob", "cy"], **PHONE)
    for talker in talkers.values():
        await talker.ask(f"PLACE {FLEET}", "PLACED")
    await tab.ready()
    await until_the_browsers_turn(tab, talkers, WATER_CELLS)
    talkers["bob"].send("RESIGN")

    await expect(tab.detail).to_contain_text("bob is out: they resigned.")
    boards = tab.page.locator(".player-board")
    await expect(boards.first).to_have_attribute("data-player", "cy")
    await expect(boards.last).to_have_attribute("data-player", "bob")


async def test_resigning_while_the_others_place(server, browse):
    tab, _ = await crowd(server, browse, ["bob", "cy"], **PHONE)
    await tab.resign()

    await tab.sees("You are out")
    await expect(tab.notice).to_have_text("You are out. The others play on.")
    await tab.shows_everything()


async def stop_time(context):
    """Nothing but Hurry can then end a pause."""
    await context.add_init_script("{ const now = Date.now(); Date.now = () => now; }")


@pytest.mark.parametrize("first", [0, 1], ids=["bob fires first", "the browser does"])
async def test_a_long_run_of_shots_can_be_hurried(server, browse, monkeypatch, first):
    monkeypatch.setattr(actions, "_anybody", lambda names: first)
    duel = await Duel.begin(server, browse, "shots=5", before=stop_time)
    tab = duel.tab
    await tab.page.emulate_media(reduced_motion="no-preference")
    for cell in WATER_CELLS[:5]:
        await tab.cell(cell).click()
    await tab.button("Fire 5/5").click()
    await duel.bob.expect("TURN bob")
    await duel.bob.ask("FIRE J0 J1 J2 J3 J4", "TURN")

    await expect(tab.cell(WATER_CELLS[0])).not_to_contain_class("open")
    await expect(tab.own_cell("J4")).to_contain_class("open")
    await tab.button("Hurry").click()
    await expect(tab.own_cell("J4")).to_contain_class("last")


async def test_emoji_and_direction_marks_are_shown_as_typed_and_kept_apart(server, browse):
    tab, bob = await invited(server, browse, **PHONE)
    wales = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
    text = f"\u200fשלום! \U0001fa77 {wales}"
    bob.send(f"SAY {text}")

    await expect(tab.toast.locator("bdi")).to_have_text(["bob", text])
    await tab.open_sheet("Chat")
    line = tab.chat.locator("p")
    assert await line.text_content() == text
    await expect(line).to_have_css("unicode-bidi", "isolate")
