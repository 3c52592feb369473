import pytest
from playwright.async_api import expect

from tests.harness.players import FLEET
from tests.web.browsers import PHONE
from tests.web.fingers import flick, middle
from tests.web.scenes import invited


def dock_ship(tab, name):
    return tab.page.get_by_role("group", name="Your ships").get_by_role("button", name=name)


async def test_by_mouse(server, browse):
    tab, bob = await invited(server, browse, "size=6x6 fleet=Raft:2,Ark:3 touch=no")
    await tab.button("Clear").click()
    await dock_ship(tab, "Ark").drag_to(tab.own_cell("F0"))
    assert await tab.own_fleet() == {"Ark": ["D0", "E0", "F0"]}

    await tab.own_cell("E0").drag_to(tab.own_cell("B3"))
    await tab.own_cell("B3").dblclick()
    assert await tab.own_fleet() == {"Ark": ["B2", "B3", "B4"]}

    await dock_ship(tab, "Raft").drag_to(tab.own_cell("C5"))
    await expect(tab.detail).to_have_text("The Raft would touch the Ark, and ships may not touch.")
    await dock_ship(tab, "Raft").drag_to(tab.own_cell("E5"))
    await tab.own_cell("E5").drag_to(tab.headline)
    await tab.page.reload()
    assert await tab.own_fleet() == {"Ark": ["B2", "B3", "B4"]}

    await tab.button("Ready: hide the rest for me").click()
    await bob.expect("READY")
    await tab.sees("Your fleet is hidden")
    fleet = await tab.own_fleet()
    assert (fleet["Ark"], len(fleet["Raft"])) == (["B2", "B3", "B4"], 2)


async def test_randomising_with_a_ship_in_hand_leaves_no_extra_ship(server, browse):
    tab, _ = await invited(server, browse)
    layouts = []
    for emptied in (False, True):
        if emptied:
            await tab.button("Clear").click()
        await dock_ship(tab, "Carrier").click()
        await tab.button("Randomise").click()
        layouts.append(fleet := await tab.own_fleet())
        taken = [cell for cells in fleet.values() for cell in cells]
        await tab.own_cell(
            next(f"{c}{r}" for c in "AB" for r in range(10) if f"{c}{r}" not in taken)
        ).click()
        assert await tab.own_fleet() == fleet
        assert sorted(map(len, fleet.values())) == [2, 3, 3, 4, 5]
        await expect(tab.page.locator(".sea .ship")).to_have_count(5)
    assert layouts[0] != layouts[1] == await tab.ready()


async def test_by_keyboard_alone_from_the_lobby_to_a_shot(server, browse):
    tab = await browse(server.url)
    keyboard = tab.page.keyboard

    async def press(keys):
        for key in keys.split():
            await tab.settle()
            await keyboard.press(key)

    async def tab_to(target, key="Tab"):
        await target.wait_for()
        for _ in range(30):
            if await target.evaluate("element => element === document.activeElement"):
                return
            await keyboard.press(key)
        raise AssertionError(f"{key} does not reach {target}")

    await tab_to(tab.page.get_by_role("radio", name="Classic"))
    await press("ArrowRight")
    await tab_to(tab.button("Play the computer"), "Shift+Tab")
    await press("Enter")
    await expect(tab.button("Ready")).to_be_focused()
    await press("Shift+Tab Enter")  # Clear
    await tab_to(tab.own_cell("A0"), "Shift+Tab")
    await press("Enter ArrowDown Enter ArrowDown Space ArrowDown Enter End r Enter")
    await press("PageUp Home Enter PageDown Enter")
    fleet = await tab.own_fleet()
    assert (fleet["Scoutship"], fleet["Carrier"]) == (["A9", "B9"], ["J3", "J4", "J5", "J6", "J7"])

    await tab_to(tab.button("Ready"))
    await press("Enter")
    await tab.sees("Your turn")
    await expect(tab.cell("A0")).to_be_focused()
    await press("Enter ArrowRight " * 5 + "f")
    await expect(tab.announced).to_contain_text("5 of 5 marked. Press F to fire.")
    await expect(tab.announced).to_contain_text("You fire at E0: ")
    await expect(tab.cell("F0")).to_be_focused()


async def test_by_touch_on_a_small_phone(server, browse):
    tab, bob = await invited(server, browse, **PHONE)
    assert await tab.fits_its_window()
    await tab.button("Clear").tap()
    for row in range(5):
        await tab.own_cell(f"A{row}").tap()
    for _ in range(2):
        await tab.own_cell("E4").tap()
    assert (await tab.own_fleet())["Carrier"] == ["E0", "E1", "E2", "E3", "E4"]

    await flick(tab, await middle(tab.own_cell("A0")), await middle(tab.own_cell("G8")))
    await expect(tab.own_cell("H8")).to_have_accessible_name("H8, Scoutship")

    await tab.button("Ready").tap()
    await bob.ask(f"PLACE {FLEET}", "PLACED")
    if (await bob.expect("TURN")).startswith("TURN bob"):
        await bob.ask("FIRE J9", "TURN")
    await tab.sees("Your turn")
    for corner in ("A0", "J9"):
        await expect(tab.cell(corner)).to_be_in_viewport(ratio=1)
    assert (await tab.cell("J9").bounding_box())["width"] >= 30
    await tab.cell("B0").tap()
    assert (await bob.expect("SHOT")).endswith("bob B0 HIT")

    bob.send("SAY ahoy")
    await expect(tab.toast).to_have_text("bob: ahoy")
    bob.send("RESIGN")
    await tab.sees("Victory")
    assert await tab.fits_its_window()
    for link, sign in (
        ("Replay", ".replay-controls"),
        ("Go to the lobby", ".rules"),
        ("History", ".rows a"),
    ):
        await tab.link(link).tap()
        await tab.page.locator(sign).wait_for()
        assert await tab.fits_its_window(), link


@pytest.mark.parametrize("source", ["board", "dock"])
async def test_the_tap_after_a_quick_drag_counts(server, browse, source):
    tab, bob = await invited(server, browse, "fleet=Raft:2", **PHONE)
    await tab.button("Clear").tap()
    await tab.own_cell("A0").tap()
    ship = tab.own_cell("A0") if source == "board" else dock_ship(tab, "Raft").locator(".ship-art")
    await ship.scroll_into_view_if_needed()
    ready = await middle(tab.button("Ready"))
    await tab.stop_timers()  # as on a busy phone, which handles touches first

    await flick(tab, await middle(ship), await middle(tab.own_cell("G4")))
    await tab.page.touchscreen.tap(**ready)

    await bob.expect("READY")
    await tab.sees("Your fleet is hidden")
    assert "G4" in (await tab.own_fleet())["Raft"]


async def test_the_click_that_ends_a_drag_is_ignored_and_the_next_counts(server, browse):
    tab, bob = await invited(server, browse, "fleet=Raft:2")
    await tab.button("Clear").click()
    await tab.own_cell("A0").click()
    await tab.stop_timers()

    async def nudge():
        cell = tab.own_cell("A0")
        await cell.drag_to(
            cell, source_position={"x": 10, "y": 10}, target_position={"x": 25, "y": 10}
        )
        assert await tab.detail.inner_text() == "Raft at A0, across."

    await nudge()
    await tab.button("Rotate").click()
    assert await tab.own_fleet() == {"Raft": ["A0", "A1"]}
    await tab.button("Rotate").click()
    await nudge()
    await tab.button("Ready").press("Enter")
    await bob.expect("READY")


async def test_undo_takes_back_each_change(server, browse):
    tab, _ = await invited(server, browse)
    layouts = [await tab.own_fleet()]
    for change in ("Randomise", "Clear", "A0", "A0 A0"):
        for name in change.split():
            await (tab.own_cell if name == "A0" else tab.button)(name).click()
        layouts.append(await tab.own_fleet())
    assert layouts.pop() == {"Scoutship": ["A0", "A1"]}

    for way in ("Enter", "u", "Control+z", "Enter"):
        await tab.button("Undo").press(way)
        assert await tab.own_fleet() == layouts.pop()
    await expect(tab.button("Undo")).to_be_disabled()


async def test_the_ship_in_hand_and_why_it_cannot_go_there_are_shown(server, browse):
    tab, _ = await invited(server, browse, "size=20x20 touch=no", **PHONE)
    await tab.button("Clear").tap()
    await tab.own_cell("S19").tap()
    await tab.button("Rotate").tap()
    await expect(tab.page.locator(".held")).to_have_text("Transport 3 cells down")

    await tab.own_cell("T17").tap()
    await expect(tab.detail).to_have_text("The Transport would overlap the Scoutship.")
    await expect(tab.page.locator(".ship.refused")).to_have_count(1)
    await tab.shows_everything()
