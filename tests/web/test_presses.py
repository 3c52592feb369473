"""Nothing that cannot be undone happens by accident, and nothing that was chosen is lost."""

import pytest
from playwright.async_api import expect

from tests.harness.players import FLEET, WATER_CELLS
from tests.web.browsers import PHONE
from tests.web.fingers import middle
from tests.web.scenes import Duel, crowd, invited, until_the_browsers_turn


async def shots_heard(tab, talker):
    """Of the browser's. Its chat line goes the same way as any shot, and so comes after it."""
    await tab.page.locator(".chat form").evaluate(
        "form => { form[0].value = 'done'; form.requestSubmit(); }"
    )
    heard = [line.split() for line in await talker.until("CHAT guest")]
    return [words[3] for words in heard if words[0] == "SHOT" and words[1] != talker.name]


@pytest.mark.parametrize("press", ["click", "Enter"])
async def test_a_second_press_on_ready_fires_no_shot(server, browse, press):
    tab, bob = await invited(server, browse)
    await bob.ask(f"PLACE {FLEET}", "PLACED")
    await tab.stop_timers()  # so that the second press is a quick one on any machine
    await tab.page.keyboard.press("Enter")
    if (await bob.expect("TURN")).startswith("TURN bob"):
        await bob.ask("FIRE J9", "TURN")
    await tab.sees("Your turn")

    await expect(tab.cell("A0")).to_be_focused()
    if press == "click":
        await tab.page.mouse.click(**await middle(tab.cell("E5")))
    else:
        await tab.page.keyboard.press("Enter")

    assert await shots_heard(tab, bob) == []


async def test_a_double_click_on_rematch_offers_one(server, browse):
    tab, bob = await invited(server, browse)
    bob.send("RESIGN")
    await tab.button("Rematch").dblclick()
    await bob.expect("REMATCH")
    await bob.ask("REMATCH", "GAME")

    await tab.sees("Place your fleet")
    await expect(tab.toast).to_be_empty()


async def test_a_tap_on_a_chat_pop_up_opens_the_chat_and_presses_nothing(server, browse):
    tab, bob = await invited(server, browse, **PHONE)
    fleet = await tab.own_fleet()
    await tab.stop_timers(3000)  # so that the pop-up stays, however slow the machine
    bob.send("SAY ahoy")
    await expect(tab.button("Chat, 1 unread")).to_be_visible()
    await tab.page.locator(".toast").tap()

    await expect(tab.chat).to_contain_text("ahoy")
    await tab.button("Close").tap()
    await expect(tab.button("Chat")).to_be_visible()
    await tab.sees("Place your fleet")
    assert await tab.own_fleet() == fleet


async def test_a_hatched_cell_is_not_fired_at(server, browse):
    tab, bob = await invited(server, browse, "size=5x5 fleet=Raft:1,Ark:2 touch=no")
    await bob.ask("PLACE 1:A0:H 2:D4:H", "PLACED")
    await tab.ready()
    await until_the_browsers_turn(tab, {"bob": bob}, ["A0"])
    await tab.fire("A0")
    await until_the_browsers_turn(tab, {"bob": bob}, ["E4"])

    await tab.cell("B1").click()

    await expect(tab.toast).to_have_text("No ship can be at B1: ships may not touch.")
    assert await shots_heard(tab, bob) == []


async def test_marks_outlast_a_reload_and_a_look_at_another_board(server, browse):
    tab, talkers = await crowd(server, browse, ["bob", "cy"], "shots=3", **PHONE)
    for talker in talkers.values():
        await talker.ask(f"PLACE {FLEET}", "PLACED")
    await tab.ready()
    await until_the_browsers_turn(tab, talkers, WATER_CELLS)
    for cell in ("A0", "B0"):
        await tab.cell(cell, "bob").tap()
    await tab.button("Show cy’s waters").tap()
    await tab.cell("J0", "cy").tap()

    await tab.page.reload()
    await expect(tab.cell("J0", "cy")).to_have_accessible_name("J0, marked")
    await tab.button("Show bob’s waters").tap()
    await tab.cell("C0", "bob").tap()
    await tab.button("Fire 3/3").press("f")

    heard = await talkers["bob"].until("TURN")
    shots = [line.split()[2:4] for line in heard if line.startswith("SHOT")]
    assert shots == [["bob", cell] for cell in ("A0", "B0", "C0")]


async def test_the_keys_are_shown(server, browse):
    tab = (await Duel.begin(server, browse, "salvo")).tab
    await expect(tab.button("Fire 0/5").locator("kbd")).to_have_text("F")


async def test_an_offer_leaves_the_focus_on_rematch(server, browse):
    tab, bob = await invited(server, browse)
    await bob.ask("RESIGN", "OVER")
    await tab.button("Rematch").focus()
    bob.send("REMATCH")

    await expect(tab.button("Accept rematch")).to_be_focused()


async def test_the_end_of_the_game_closes_the_resign_dialog(server, browse):
    tab, bob = await invited(server, browse, **PHONE)
    await tab.open_sheet("Menu")
    await tab.button("Resign").tap()
    await expect(tab.button("Fight on")).to_be_visible()
    bob.send("RESIGN")

    await tab.sees("Victory")
    await expect(tab.page.locator("dialog[open]")).to_have_count(0)


async def test_going_back_closes_the_rules_form(server, browse):
    tab = await browse(server.url, "#/ranking")
    await tab.link("Play").click()
    await tab.button("Customise").click()
    await tab.page.go_back()

    await expect(tab.page.locator("dialog[open]")).to_have_count(0)


async def test_a_second_tap_does_not_go_through_a_dialog(server, browse):
    tab = await browse(server.url, **PHONE)
    computer = await middle(tab.button("Play the computer"))
    await tab.button("Choose a name").click()
    await tab.stop_timers()
    await tab.button("Close").tap()
    await expect(tab.page.get_by_role("dialog", include_hidden=True)).to_have_count(0)
    under_finger = "({x, y}) => document.elementFromPoint(x, y).closest('button')?.textContent"
    assert await tab.page.evaluate(under_finger, computer) is None
