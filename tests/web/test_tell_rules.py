"""What the page draws under each `tell=`, and the player's own notes."""

import re

from playwright.async_api import expect

from tests.web.browsers import PHONE
from tests.web.scenes import Duel


def reads(cell, words):
    return expect(cell).to_have_attribute("aria-label", re.compile(f"^{words}(, last shot)?$"))


async def test_the_form_offers_each_rule_and_says_why_a_mix_is_refused(server, browse):
    tab = await browse(server.url, **PHONE)
    await tab.page.get_by_role("radio", name="Paper").tap()
    await expect(tab.page.locator(".summary")).to_contain_text("a sinking only names the ship")
    assert await tab.fits_its_window()
    await tab.button("Customise").tap()
    telling, verdict = tab.page.get_by_label("What a shot tells"), tab.page.locator(".verdict")
    await expect(telling).to_have_value("sunk")
    await telling.select_option("hit")
    await expect(verdict).to_contain_text("would give them away")
    await tab.page.get_by_label("Shot rule").select_option("")
    await tab.button("Use these rules").tap()
    await tab.button("Quick match").tap()
    await tab.sees("Waiting for 1 more player")
    bob = await server.talker("bob")
    assert (await bob.ask("PLAY tell=hit", "GAME")).endswith("tell=hit")


async def test_a_hit_shows_its_ships_name_and_a_sinking_the_ship(server, browse):
    duel = await Duel.begin(server, browse, "boxed")
    tab = duel.tab
    await duel.exchange("A0")
    await reads(tab.cell("A0"), "A0, Scoutship, hit")
    await expect(tab.cell("A0")).to_have_text("Sc")
    await duel.exchange("B0")
    await reads(tab.cell("A0"), "A0, Scoutship, sunk")
    await expect(tab.board().locator(".ship.wreck")).to_have_count(1)


async def test_a_sinking_on_paper_shows_only_its_last_cell(server, browse):
    duel = await Duel.begin(server, browse, "tell=sunk")
    tab = duel.tab
    await duel.exchange("A0", "B0")
    await reads(tab.cell("B0"), "B0, Scoutship, sunk")
    await reads(tab.cell("A0"), "A0, hit")
    await expect(tab.board().locator(".afloat")).to_have_text("4 of 5 afloat")
    await expect(tab.board().locator(".ship")).to_have_count(0)


async def test_only_its_owner_sees_a_silent_sinking(server, browse):
    duel = await Duel.begin(server, browse, "tell=hit")
    tab = duel.tab
    scoutship = min(duel.fleet.values(), key=len)
    for theirs, mine in zip(("A0", "B0"), scoutship, strict=True):
        await tab.fire(theirs)
        await duel.bob.expect("TURN bob")
        assert (await duel.bob.ask(f"FIRE {mine}", "SHOT")).endswith(" HIT")
        await tab.sees("Your turn")
    await expect(tab.detail).to_contain_text("your Scoutship is sunk")
    await expect(tab.own_board.locator(".afloat")).to_have_text("4 of 5 afloat")
    await expect(tab.board().locator(".afloat")).to_have_text("15 cells to hit")
    await expect(tab.board().locator(".wreck, .sunk")).to_have_count(0)
    await duel.bob.ask("RESIGN", "OVER")
    await reads(tab.page.locator('[data-player="bob"] [data-cell="A0"]'), "A0, Scoutship, sunk")


async def test_notes_fire_nothing_survive_a_reload_and_give_way_to_a_shot(server, browse):
    duel = await Duel.begin(server, browse, "tell=hit", **PHONE)
    tab = duel.tab
    await duel.exchange("A0")
    await tab.button("Pencil").tap()
    for cell in ("A0", "B0", "C5", "C5", "D5", "D5", "D5"):
        await tab.cell(cell).tap()
    await tab.page.reload()
    await tab.sees("Your turn")
    await reads(tab.cell("A0"), "A0, hit, pencilled as sunk")
    await reads(tab.cell("B0"), "B0, not shot, pencilled as a ship")
    await reads(tab.cell("C5"), "C5, not shot, pencilled as water")
    await reads(tab.cell("D5"), "D5, not shot")
    await duel.exchange("B0")
    await reads(tab.cell("B0"), "B0, hit")
    await tab.cell("E5").click(button="right")
    await expect(tab.cell("E5")).to_have_text("?")
