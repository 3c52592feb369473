"""The report in Chromium, opened from the disk."""

import shutil

import pytest
from playwright.async_api import expect

from tests.harness.postgres import lacking
from tests.web.browsers import CHROMIUM, chromium

RUDE = "</script><img src=x>"


@pytest.fixture(autouse=True)
def played(classroom):
    if not CHROMIUM:
        lacking("Chromium")
    classroom.hand_in("ada", name=RUDE)
    classroom.hand_in("bob", "waste=2")
    classroom.play("--games", 20)


@pytest.fixture
async def page():
    complaints = []
    async with chromium() as browser:
        page = await browser.new_page(viewport={"width": 1280, "height": 720})
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: complaints.append(line.text))
        yield page
    assert not complaints


async def test_the_final_fills_a_projector_and_plays_at_the_chosen_speed(classroom, page):
    await page.clock.install()
    await page.goto((classroom.out / "index.html").as_uri())
    await expect(page.locator("#standings tbody tr").first).to_contain_text(RUDE)
    await expect(page.locator("#standings tbody tr").first).to_contain_text("clear")
    await expect(page.locator("#cross-table .heat")).to_have_text(["20", "0"])
    await page.get_by_role("link", name="Watch the final").click()
    await expect(page.locator("#story")).to_contain_text("fires first")
    assert (await page.locator(".waters").first.bounding_box())["height"] > 450
    assert await page.evaluate("document.documentElement.scrollHeight") == 720

    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 60"))
    await page.get_by_label("Speed").select_option("4")
    await page.get_by_role("button", name="Play").click()
    await page.clock.run_for(1100)
    await page.get_by_role("button", name="Pause").click()
    await page.keyboard.press("ArrowRight")
    await page.clock.run_for(5000)
    await expect(page.locator("#shot")).to_have_value("6")
    await page.get_by_role("button", name="Play").click()
    await page.clock.run_for(20_000)
    await expect(page.locator("#story")).to_have_text(f"{RUDE} wins in 17 shots.")
    await expect(page.locator(".waters").last.locator(".sunk")).to_have_count(17)


async def test_an_entrys_page_works_alone_and_on_a_phone(classroom, page, tmp_path):
    alone = shutil.move(classroom.out / "pages/bob.html", tmp_path)
    shutil.rmtree(classroom.out)
    await page.set_viewport_size({"width": 360, "height": 640})
    await page.goto(f"file://{alone}")
    ships, openings, _ = await page.locator(".map").all()
    await expect(ships.locator("tr").nth(1).locator("td")).to_have_text(["100"] * 2 + [""] * 8)
    await expect(openings.locator("tr").last.locator("td")).to_have_text([""] * 8 + ["100"] * 2)
    await expect(page.get_by_label("Game", exact=True).locator("option")).to_have_count(5)
    await page.get_by_label("One shot forward").dblclick()
    await expect(page.locator(".waters :is(.hit, .miss)")).to_have_count(2)
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    await expect(page.locator("a, img")).to_have_count(0)
