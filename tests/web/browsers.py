"""A person at a browser, for tests and the screenshot to steer."""

import os
import shutil
from contextlib import asynccontextmanager, suppress
from io import BytesIO

import pytest
import zxingcpp
from PIL import Image
from playwright.async_api import TimeoutError as PlaywrightTimeout
from playwright.async_api import async_playwright, expect

from tests.harness import PATIENCE

# The headless shell has no windows to draw, and takes a quarter less time.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
CHROMIUM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
DESKTOP = {"viewport": {"width": 1280, "height": 760}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 640, "height": 360}}
# Chromium builds an address bar from web pages for each new window, and keeps a renderer in
# reserve: a third of a short test's CPU time. The flag replaces Playwright's own, so the features
# that hold input back or call other hosts are named again.
_FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,SpareRendererForSitePerProcess,PaintHolding,HttpsUpgrades,MediaRouter,"
    "LensOverlay,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)

# What a game or a replay should always show, and does not.
OUT_OF_SIGHT = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const shown = (selector) => all(selector).filter((element) => element.checkVisibility());
    const hidden = (element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        const middle = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        const outside = Math.min(left, top, innerWidth - right, innerHeight - bottom) < -0.5;
        return outside || !element.contains(middle);
    };
    const overflows = ({ scrollHeight, clientHeight, scrollWidth, clientWidth }) =>
        scrollHeight > clientHeight + 1 || scrollWidth > clientWidth + 1;
    const corners = all(".board:not([inert]) .row:is(:first-child, :last-child)")
        .flatMap((row) => [row.firstChild, row.lastChild]);
    const parts = ".status > :not(.flags), .held, .tools > *, .action-row > *, .zoom, .forward";
    return [
        ...(corners.length ? [] : [document.body]),
        ...[...corners, ...shown(parts)].filter(hidden),
        ...shown("html, .app, .fitted, .action-row > .button").filter(overflows),
    ].map((element) => element.outerHTML.slice(0, 120));
}"""

expect.set_options(timeout=PATIENCE * 1000)


def require(found, advice):
    """Skip a test whose program is missing, except in CI, which must run them all."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(advice)


@asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=CHROMIUM, args=[f"--disable-features={_FEATURES_OFF}"]
        )
        yield browser
        await browser.close()


class Tab:
    """Whatever the page throws, or writes to its console, is added to `complaints`."""

    def __init__(self, page, url, complaints):
        self.page, self.url, self.complaints = page, url, complaints
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: complaints.append(error.stack or error.message))
        page.on("console", lambda line: complaints.append(line.text))
        self.headline = page.locator("main h1")
        self.detail = page.locator(".status p")
        self.notice = page.locator(".notice-line")
        self.banner = page.locator("#banner")
        self.toast = page.locator("#toasts")
        self.announced = page.locator("#announcer")
        self.sheet = page.locator("dialog.sheet")
        self.chat = page.get_by_role("log", name="Chat")

    async def open(self, fragment=""):
        await self.page.goto(f"{self.url}/{fragment}")
        return self

    async def another_tab(self, fragment=""):
        page = await self.page.context.new_page()
        return await Tab(page, self.url, self.complaints).open(fragment)

    @property
    def code(self):
        return self.page.url.rpartition("/")[2]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, name):
        return self.page.get_by_label(name, exact=True)

    def board(self, player=None):
        """That player's, or else the only opponent's."""
        return self.page.locator(
            f'[data-player="{player}"]' if player else ".player-board:not(.mine)"
        )

    @property
    def own_board(self):
        return self.page.locator(".player-board.mine, .placing")

    def cell(self, name, player=None):
        return self.board(player).locator(f"[data-cell={name}]")

    def own_cell(self, name):
        return self.own_board.locator(f"[data-cell={name}]")

    async def own_fleet(self):
        """Each ship's cells by its name, as a screen reader is told them."""
        cells = self.own_board.get_by_role("gridcell")
        await cells.first.wait_for()
        fleet = {}
        for label in await cells.evaluate_all("cells => cells.map(cell => cell.ariaLabel)"):
            cell, what, *_ = label.split(", ")
            if what not in ("water", "not shot", "miss"):
                fleet.setdefault(what, []).append(cell)
        return fleet

    async def sees(self, headline):
        await expect(self.headline).to_have_text(headline)

    async def take_name(self, name):
        """Returns the recovery phrase."""
        await self.page.locator(".who").click()
        await self.page.get_by_role("textbox", name="Name").fill(name)
        await self.button("Use this name").click()
        phrase = await self.page.locator(".phrase").inner_text()
        await self.button("I have written it down").click()
        await expect(self.button(f"Your name: {name}")).to_be_visible()
        return phrase

    async def join(self):
        """Take the seat that a link has led to."""
        await self.button("Join").click()
        return self

    async def set_hidden(self, hidden):
        """As if its owner had switched to another app, or back."""
        await self.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    async def scan(self):
        """What a camera reads from the QR code."""
        picture = await self.page.get_by_role("img", name="QR code").screenshot()
        return zxingcpp.read_barcode(Image.open(BytesIO(picture))).text

    async def ready(self):
        """Accept the layout on offer, and return it."""
        await self.sees("Place your fleet")
        fleet = await self.own_fleet()
        await self.button("Ready").click()
        await self.page.locator(".boards").wait_for()
        return fleet

    async def fire(self, cell, player=None):
        await self.board(player).and_(self.page.locator(".target")).wait_for()
        await self.cell(cell, player).click()
        await self.cell(cell, player).and_(self.page.locator(":not(.open)")).wait_for()

    async def settle(self):
        """Wait until presses count again. Clicks and taps wait by themselves, and keys do not."""
        await self.page.locator("html:not(.ignoring-presses)").wait_for(state="attached")

    async def open_sheet(self, name):
        """`Chat` or `Menu`. A large screen shows both already."""
        await self.page.locator(".game").wait_for()
        opener = self.page.locator(".sheet-buttons").get_by_role("button", name=name)
        if await opener.is_visible() and not await self.sheet.is_visible():
            await opener.click()

    async def say(self, text):
        await self.open_sheet("Chat")
        await self.field("Message").fill(text)
        await self.field("Message").press("Enter")

    async def resign(self):
        await self.open_sheet("Menu")
        await self.button("Resign").click()
        await self.page.locator("dialog.card").get_by_role("button", name="Resign").click()

    async def stop_timers(self, from_milliseconds=0):
        """Timers that the page sets from now on, for that long or longer, never run."""
        await self.settle()
        await self.page.evaluate(
            """(least) => {
                const set = setTimeout;
                window.setTimeout = (run, delay = 0) => (delay < least ? set(run, delay) : 0);
            }""",
            from_milliseconds,
        )

    async def shows_everything(self):
        """The status, the whole board in play and the actions are in sight, and none is cut."""
        with suppress(PlaywrightTimeout):  # the layout follows the window by a frame or two
            await self.page.wait_for_function(f"() => !({OUT_OF_SIGHT})().length")
        await self.settle()
        assert await self.page.evaluate(OUT_OF_SIGHT) == []

    async def fits_its_window(self):
        width = await self.page.evaluate("document.documentElement.scrollWidth")
        return width <= self.page.viewport_size["width"]
