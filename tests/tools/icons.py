"""Draws the home-screen icons from icon.svg. Run it with `python -m tests.tools.icons`."""

import asyncio
import io
from pathlib import Path

from PIL import Image

from tests.web.browsers import chromium

WEB = Path(__file__).parents[2] / "src" / "battleship" / "web"
WHOLE = "svg { width: 100vw }"
# A phone cuts a maskable icon to a shape of its own, so the sky and the sea go on to the edges.
MASKABLE = """
    html { background: #123453; overflow: hidden }
    svg { width: 76vw; margin: 12vw; overflow: visible }
    path:last-child { d: path("M-32 47q8-5 16 0t16 0 16 0 16 0 16 0 16 0 16 0 16 0V99H-32Z") }
"""
ICONS = {"192.png": (192, WHOLE), "512.png": (512, WHOLE), "maskable.png": (512, MASKABLE)}


async def main():
    drawing = (WEB / "icon.svg").read_text()
    async with chromium() as browser:
        for name, (size, style) in ICONS.items():
            page = await browser.new_page(viewport={"width": size, "height": size})
            await page.set_content(f"<style>body {{ margin: 0 }} {style}</style>{drawing}")
            picture = Image.open(io.BytesIO(await page.screenshot(omit_background=True)))
            picture.save(WEB / "icons" / name, optimize=True)


if __name__ == "__main__":
    asyncio.run(main())
