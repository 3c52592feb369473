"""A page that does not come whole says so."""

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
