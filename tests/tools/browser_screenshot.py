"""Writes the browser's pictures in docs/images: `python -m tests.tools.browser_screenshot`."""

import asyncio
import io
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from PIL import Image

from tests.harness.servers import LocalServer
from tests.web.browsers import PHONE, Tab, chromium

IMAGES = Path(__file__).parents[2] / "docs" / "images"
# Each ship's first cell, in the order of the fleet, and whether it is turned.
OURS = [("B8", False), ("I5", True), ("F0", False), ("B1", True), ("D3", False)]
THEIRS = "1:I7:V 2:C2:H 3:A5:V 4:E6:V 5:E0:H"
OUR_SHOTS = "G4 B8 D2 E2 C2 H2 C5 G8 E7 E6"
THEIR_SHOTS = "E6 C1 C8 B8 G7 J2 D5 A3 G3 F3"


async def picture_of(tab):
    await tab.page.locator(".toast").wait_for(state="detached")
    await tab.settle()
    return Image.open(io.BytesIO(await tab.page.screenshot())).convert("RGB")


def save(name, pictures, gap=24):
    """Side by side."""
    width, height = pictures[0].size
    row = Image.new("RGB", ((width + gap) * len(pictures) - gap, height), "white")
    for number, picture in enumerate(pictures):
        row.paste(picture, ((width + gap) * number, 0))
    row.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=4).save(IMAGES / name, optimize=True)
    print(f"{IMAGES / name}: {(IMAGES / name).stat().st_size // 1000} kB")


async def lay_out(tab):
    await tab.button("Clear").click()
    for cell, turned in OURS:
        if turned:
            await tab.button("Rotate").click()
        await tab.own_cell(cell).click()


async def reach_mid_game(server, tab):
    """Returns the rival, and a picture of the fleet being placed."""
    await tab.take_name("Nelson")
    rival = await server.talker("Villeneuve")
    code = (await rival.ask("CREATE", "WAITING")).split()[1]
    await tab.open(f"#/game/{code}")
    await tab.join()
    await lay_out(tab)
    placing = await picture_of(tab)
    await tab.ready()
    await rival.ask(f"PLACE {THEIRS}", "PLACED")
    await rival.ask("SAY You will never find my carrier.", "TURN")
    if rival.heard[-1].startswith("TURN Villeneuve"):
        await rival.ask("FIRE H9", "TURN")
    for ours, theirs in zip(OUR_SHOTS.split(), THEIR_SHOTS.split(), strict=True):
        await tab.fire(ours)
        await rival.expect("TURN Villeneuve")
        await rival.ask(f"FIRE {theirs}", "TURN")
    await tab.sees("Your turn")
    return rival, placing


async def on_a_desktop(server, tab):
    rival, _ = await reach_mid_game(server, tab)
    await tab.say("I seem to have found something.")
    await rival.expect("CHAT Nelson")
    await tab.field("Message").blur()
    await tab.cell("E5").hover()
    save("browser.png", [await picture_of(tab)])


async def on_a_phone(server, tab):
    rival, placing = await reach_mid_game(server, tab)
    firing = await picture_of(tab)
    await rival.ask("RESIGN", "OVER")
    await tab.link("Review").click()
    await tab.page.locator(".comment").wait_for()
    save("phone.png", [placing, firing, await picture_of(tab)])


async def main():
    desktop = {"viewport": {"width": 1200, "height": 700}}
    for scene, device in ((on_a_desktop, desktop), (on_a_phone, PHONE)):
        async with AsyncExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            server = await LocalServer(stack, db=f"{folder}/games.db", web_port=0).start()
            stack.push_async_callback(server.stop)
            browser = await stack.enter_async_context(chromium())
            page = await browser.new_page(**device, reduced_motion="reduce")
            await scene(server, await Tab(page, server.url, []).open())


if __name__ == "__main__":
    asyncio.run(main())
