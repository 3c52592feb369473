"""Writes docs/images/browser.png. Run it with `python -m tests.tools.browser_screenshot`."""

import asyncio
import io
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from PIL import Image

from tests.harness.servers import LocalServer
from tests.web.browsers import Tab, chromium

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "browser.png"
# Each ship's first cell, in the order of the fleet, and whether it is turned.
OURS = [("B8", False), ("I5", True), ("F0", False), ("B1", True), ("D3", False)]
THEIRS = "1:I7:V 2:C2:H 3:A5:V 4:E6:V 5:E0:H"
OUR_SHOTS = "G4 B8 D2 E2 C2 H2 C5 G8 E7 E6"
THEIR_SHOTS = "E6 C1 C8 B8 G7 J2 D5 A3 G3 F3"


async def lay_out(tab):
    await tab.button("Clear").click()
    for cell, turned in OURS:
        if turned:
            await tab.button("Rotate").click()
        await tab.own_cell(cell).click()
    await tab.ready()


async def reach_mid_game(server, tab):
    await tab.take_name("Nelson")
    rival = await server.talker("Villeneuve")
    code = (await rival.ask("CREATE", "WAITING")).split()[1]
    await tab.open(f"#/game/{code}")
    await tab.join()
    await lay_out(tab)
    await rival.ask(f"PLACE {THEIRS}", "PLACED")
    await rival.ask("SAY You will never find my carrier.", "TURN")
    if rival.heard[-1].startswith("TURN Villeneuve"):
        await rival.ask("FIRE H9", "TURN")
    for ours, theirs in zip(OUR_SHOTS.split(), THEIR_SHOTS.split(), strict=True):
        await tab.fire(ours)
        await rival.expect("TURN Villeneuve")
        await rival.ask(f"FIRE {theirs}", "TURN")
    await tab.say("I seem to have found something.")
    await rival.expect("CHAT Nelson")
    await tab.field("Message").blur()
    await tab.cell("E5").hover()
    await tab.page.locator(".toast").wait_for(state="detached")


async def main():
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        server = await LocalServer(stack, db=f"{folder}/games.db", web_port=0).start()
        stack.push_async_callback(server.stop)
        browser = await stack.enter_async_context(chromium())
        page = await browser.new_page(
            viewport={"width": 1200, "height": 700}, reduced_motion="reduce"
        )
        await reach_mid_game(server, await Tab(page, server.url, []).open())
        picture = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
    palette = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=4)
    palette.save(PICTURE, optimize=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size // 1000} kB")


if __name__ == "__main__":
    asyncio.run(main())
