"""What matters stays in sight on a small screen."""

from playwright.async_api import expect

from tests.harness.players import FLEET
from tests.web.browsers import PHONE
from tests.web.scenes import Duel, invited


async def test_the_result_is_in_sight_and_in_focus_after_resigning(server, browse):
    tab = (await Duel.begin(server, browse, **PHONE)).tab
    await tab.resign()

    await tab.sees("Defeat")
    await expect(tab.headline).to_be_in_viewport(ratio=1)
    await tab.page.keyboard.press("Tab")
    await expect(tab.button("Rematch")).to_be_focused()


async def test_taking_a_ship_from_the_dock_brings_the_board_back(server, browse):
    tab, _ = await invited(server, browse, **PHONE)
    await tab.button("Resign").scroll_into_view_if_needed()
    await tab.page.locator(".dock-ship").last.tap()

    await expect(tab.page.locator(".sea")).to_be_in_viewport(ratio=1)


async def test_a_battle_opens_at_the_top_of_a_tall_board(server, browse):
    tab, _ = await invited(server, browse, "size=26x26", **PHONE)
    await tab.ready()

    await expect(tab.cell("A0")).to_be_in_viewport()


async def test_word_of_a_salvo_fits_beside_the_fire_button(server, browse):
    duel = await Duel.begin(server, browse, "salvo clock=600", **PHONE)
    tab = duel.tab
    for row in range(5):
        await tab.cell(f"J{row}").tap()
    await tab.button("Fire 5/5").tap()
    await duel.bob_misses()

    await expect(tab.detail).to_have_text("bob fires 5 shots: all miss.")
    assert await tab.detail.evaluate("p => p.scrollHeight <= p.clientHeight + 1")


async def test_a_player_who_is_out_is_told_while_the_others_go_on(server, browse):
    bob, cy = await server.talker("bob"), await server.talker("cy")
    code = (await bob.ask("CREATE players=3 clock=off", "WAITING")).split()[1]
    await cy.ask(f"JOIN {code}", "WAITING")
    tab = await browse(server.url, f"#/game/{code}", **PHONE)
    await tab.ready()
    for talker in (bob, cy):
        await talker.ask(f"PLACE {FLEET}", "PLACED")
    await tab.resign()

    await expect(tab.detail).to_have_text("You are out.")
    await expect(tab.detail).to_be_in_viewport()


async def test_the_header_fits_however_wide_its_words_are(server, browse):
    tab = await browse(server.url, **PHONE)
    await tab.page.locator("nav").evaluate("nav => (nav.style.letterSpacing = '3px')")

    await expect(tab.button("Choose a name")).to_be_in_viewport(ratio=1)
    assert await tab.fits_its_window()
