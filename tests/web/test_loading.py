"""A page that does not come whole says so, and so does one in too old a browser."""

import pytest
from playwright.async_api import expect

from tests.web.browsers import PHONE
from tests.web.scenes import with_a_clock_to_steer

FAILURE = "#load-failure"


def lost(route):
    return route.abort()


def garbled(route):
    return route.fulfill(body="const half = (", content_type="text/javascript")


@pytest.mark.parametrize(
    ("file", "fate"),
    [("main.*.js", lost), ("main.*.js", garbled), ("terminal.js", lost), ("*.css", lost)],
)
async def test_a_failed_load_can_be_tried_again(server, browse, complaints, file, fate):
    async def spoil(context):
        await context.route(f"**/{file}", fate)

    tab = await browse(server.url, "#/history", before=spoil, **PHONE)
    await expect(tab.page.locator(FAILURE)).to_contain_text("The page did not load")
    await tab.page.context.unroute_all()
    complaints.clear()
    async with tab.page.expect_event("load"):
        await tab.page.locator(FAILURE).get_by_role("button", name="Try again").tap()
    await tab.sees("History")
    await expect(tab.page.locator(FAILURE)).to_be_hidden()


async def test_a_slow_load_offers_to_try_again_and_still_finishes(server, browse):
    tab = await browse(server.url, before=with_a_clock_to_steer)
    page, held = tab.page, []
    await page.route("**/main.*.js", lambda route: held.append(route))
    await page.reload(wait_until="commit")
    await page.locator(".site-header").wait_for()
    await page.clock.fast_forward(15_000)
    await expect(page.locator(FAILURE)).to_be_visible()
    await page.unroute_all()
    await tab.sees("Battleship")
    await expect(page.locator(FAILURE)).to_be_hidden()


@pytest.mark.parametrize("age", ["delete Array.prototype.toSorted", "CSS.supports = () => false"])
async def test_an_old_browser_is_told_so_and_spends_no_link(server, browse, complaints, age):
    ada = await server.talker("ada")
    link = "#/sign-in/ada/" + (await ada.ask("LINK", "LINK")).split()[2]
    old = await browse(server.url, link, before=lambda it: it.add_init_script(age), **PHONE)
    await expect(old.page.get_by_role("alert")).to_contain_text("This browser is too old")
    await expect(old.page.locator("a:visible, button:visible, input:visible")).to_have_count(0)
    complaints[:] = [line for line in complaints if "too old" not in line]
    new = await browse(server.url, link)
    await expect(new.button("Your name: ada")).to_be_visible()


AUDIO_THAT_IOS_INTERRUPTS = """window.AudioContext = class extends AudioContext {
    get state() { return window.interrupted ? "interrupted" : super.state; }
    resume() { window.interrupted = false; return super.resume(); }
}"""


async def test_sound_comes_back_after_an_interruption(server, browse):
    tab = await browse(server.url, before=lambda it: it.add_init_script(AUDIO_THAT_IOS_INTERRUPTS))
    await tab.headline.click()
    for coming_back in (tab.headline.click, lambda: tab.set_hidden(False)):
        await tab.page.evaluate("window.interrupted = true")
        await coming_back()
        assert not await tab.page.evaluate("window.interrupted")
