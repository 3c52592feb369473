"""What matters stays in sight on a small screen."""

from playwright.async_api import expect

from tests.harness.players import FLEET
from tests.web.browsers import PHONE
from tests.web.scenes import Duel


async def test_the_result_is_in_sight_after_resigning(server, browse):
    tab = (await Duel.begin(server, browse, **PHONE)).tab
    await tab.resign()

    await tab.sees("Defeat")
    await expect(tab.headline).to_be_in_viewport(ratio=1)
    await expect(tab.button("Rematch")).to_be_in_viewport(ratio=1)


async def test_word_of_a_salvo_fits_beside_the_fire_button(server, browse):
    duel = await Duel.begin(server, browse, "salvo clock=600", **PHONE)
    tab = duel.tab
    for row in range(5):
        await tab.cell(f"J{row}").tap()
    await tab.button("Fire 5/5").tap()
    await duel.bob_misses()

    await expect(tab.detail).to_have_text(
        "You fire 5 shots: all miss. bob fires 5 shots: all miss."
    )
    assert await tab.detail.evaluate("p => p.scrollHeight <= p.clientHeight + 1")


async def test_a_player_who_is_out_is_told_while_the_others_go_on(server, browse):
    bob, cy = await server.talker("bob"), await server.talker("cy")
    code = (await bob.ask("CREATE players=3 clock=off", "WAITING")).split()[1]
    await cy.ask(f"JOIN {code}", "WAITING")
    tab = await browse(server.url, f"#/game/{code}", **PHONE)
    await tab.join()
    await tab.ready()
    for talker in (bob, cy):
        await talker.ask(f"PLACE {FLEET}", "PLACED")
    await tab.resign()

    await expect(tab.notice).to_have_text("You are out. The others play on.")
    await expect(tab.notice).to_be_in_viewport()


async def test_the_header_fits_however_wide_its_words_are(server, browse):
    tab = await browse(server.url, **PHONE)
    await tab.page.locator("nav").evaluate("nav => (nav.style.letterSpacing = '3px')")

    await expect(tab.button("Choose a name")).to_be_in_viewport(ratio=1)
    assert await tab.fits_its_window()
