"""The game screen on a small phone: what is in sight, and what fingers do."""

import io

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.web.browsers import PHONE, PHONE_ON_ITS_SIDE
from tests.web.fingers import flick, middle, spread
from tests.web.scenes import Duel, crowd, invited, mounted_at, until_the_browsers_turn

LARGEST_FLEET = "fleet=" + ",".join(["26", *"1" * 8, *"2" * 10, *"5" * 16])


@pytest.mark.parametrize(
    ("rules", "players"),
    [
        ("size=1x2 fleet=Raft:2", 2),
        ("salvo", 2),
        ("size=26x2 fleet=5,4 shots=2", 3),
        ("size=2x26 fleet=5,4", 5),
        pytest.param(f"size=26x26 {LARGEST_FLEET} shots=3", 8, id="largest"),
    ],
)
async def test_everything_is_in_sight_in_every_phase(server, browse, rules, players):
    names = [letter * 32 for letter in "WMABCDE"[: players - 1]]
    tab, talkers = await crowd(server, browse, names, rules, **PHONE)

    async def look():
        for device in (PHONE_ON_ITS_SIDE, PHONE):
            await tab.page.set_viewport_size(device["viewport"])
            await tab.shows_everything()

    await tab.button("Clear").tap()
    await look()
    await tab.page.get_by_role("button", name="Ready").tap()
    await tab.sees("Your fleet is hidden")
    await look()
    for talker in talkers.values():
        await talker.ask("PLACE RANDOM", "PLACED")
    await until_the_browsers_turn(tab, talkers, ["A0", "B0", "A1", "B1", "A2"])
    await expect(tab.page.get_by_role("timer")).to_be_visible()
    await look()
    for talker in talkers.values():
        talker.send("RESIGN")
    await tab.sees("Victory")
    await look()
    await tab.link("Replay").tap()
    await tab.page.locator(".replay").wait_for()
    await look()


async def test_a_tap_brings_a_small_board_forward_and_fires_nothing(server, browse):
    duel = await Duel.begin(server, browse, **PHONE)
    tab = duel.tab
    await tab.button("Show your waters").tap()
    await expect(tab.board()).to_contain_class("small")
    await tab.shows_everything()

    await tab.button("Show bob’s waters").tap()
    await expect(tab.own_board).to_contain_class("small")
    await tab.cell("J9").tap()
    assert (await duel.bob.expect("SHOT")).endswith("J9 MISS")


async def test_on_small_cells_the_first_tap_aims_and_the_second_fires(server, browse):
    tab, talkers = await crowd(server, browse, ["bob"], "size=20x20", **PHONE)
    await talkers["bob"].ask("PLACE RANDOM", "PLACED")
    await tab.ready()
    await until_the_browsers_turn(tab, talkers, ["A0"])

    for cell in ("K9", "T19"):
        await tab.cell(cell).tap()
        await expect(tab.button(f"Fire at {cell}")).to_be_enabled()
    assert await talkers["bob"].drain() == []
    await tab.cell("T19").tap()
    assert (await talkers["bob"].expect("SHOT")).split()[3] == "T19"


@pytest.mark.parametrize("way", ["button", "pinch"])
async def test_a_large_board_zooms_and_panning_moves_no_ship(server, browse, way):
    tab, _ = await invited(server, browse, "size=26x26 fleet=Ark:9", **PHONE)
    await tab.button("Clear").tap()
    await tab.own_cell("I12").tap()
    fleet, cell, board = await tab.own_fleet(), tab.own_cell("M12"), tab.page.locator(".board")

    if way == "button":
        await tab.button("Zoom in").tap()
    else:
        await spread(tab, await middle(cell), 3)
    await expect(tab.button("Show the whole board")).to_be_visible()
    assert (await cell.bounding_box())["width"] > 30
    start, panned = await middle(cell), await board.evaluate("board => board.scrollTop")
    await flick(tab, start, start | {"y": start["y"] - 100})
    await tab.page.wait_for_function(
        "before => document.querySelector('.board').scrollTop > before", arg=panned
    )
    assert await tab.own_fleet() == fleet

    await tab.button("Show the whole board").press("Enter")
    await tab.shows_everything()


async def test_a_swipe_in_the_dock_scrolls_it_and_moves_no_ship(server, browse):
    tab, _ = await invited(server, browse, f"size=26x26 {LARGEST_FLEET}", **PHONE)
    fleet, start = await tab.own_fleet(), await middle(tab.page.locator(".dock"))

    await flick(tab, start, start | {"x": 10})

    await tab.page.wait_for_function("() => document.querySelector('.dock').scrollLeft > 0")
    assert await tab.own_fleet() == fleet


async def test_a_finger_that_leaves_the_board_takes_no_ship_off(server, browse):
    tab, _ = await invited(server, browse, **PHONE)
    fleet = await tab.own_fleet()

    await flick(tab, await middle(tab.own_cell(fleet["Carrier"][0])), await middle(tab.headline))

    assert await tab.own_fleet() == fleet


async def test_the_page_can_be_added_to_the_home_screen(server, browse):
    async with mounted_at("/games/sea", server.ports["web"]) as url:
        tab = await browse(url, **PHONE)
        devtools = await tab.page.context.new_cdp_session(tab.page)
        answer = await devtools.send("Page.getAppManifest")
        await tab.page.close()
    manifest = answer["manifest"]

    assert answer["errors"] == []
    assert (manifest["startUrl"], manifest["display"]) == (f"{url}/", "kStandalone")
    assert {"192x192", "512x512"} <= {icon["sizes"] for icon in manifest["icons"]}
    for icon in manifest["icons"]:
        reply = await tab.page.context.request.get(icon["url"].replace(url, server.url))
        assert "{}x{}".format(*Image.open(io.BytesIO(await reply.body())).size) == icon["sizes"]


async def test_the_header_fits_however_wide_its_words_are(server, browse):
    tab = await browse(server.url, **PHONE)
    await tab.page.locator("nav").evaluate("nav => (nav.style.letterSpacing = '3px')")

    await expect(tab.button("Choose a name")).to_be_in_viewport(ratio=1)
    assert await tab.fits_its_window()
