from contextlib import suppress

from tests.harness.players import FLEET, FLEET_CELLS, WATER_CELLS
from tests.web.browsers import DESKTOP, OUT_OF_SIGHT, PHONE, PHONE_ON_ITS_SIDE, require
from tests.web.firefox import FIREFOX, firefox


async def test_a_whole_game(server, opened, tmp_path):
    require(FIREFOX, "Firefox is not on the PATH. On Debian: sudo apt-get install firefox-esr")
    bob = await server.talker("bob")
    code = await bob.open("CREATE clock=600")
    async with firefox(tmp_path) as page:

        async def fits_every_window():
            for device in (DESKTOP, PHONE_ON_ITS_SIDE, PHONE):
                await page.resize(device["viewport"])
                with suppress(TimeoutError):
                    await page.wait_for(f"({OUT_OF_SIGHT})().length === 0")
                assert await page.evaluate(f"({OUT_OF_SIGHT})()") == [], device

        await page.open(f"{server.url}/#/game/{code}")
        await page.click("button", "Join")
        await page.sees("Place your fleet")
        await fits_every_window()
        await page.click("button", "Clear")
        for row in range(5):
            await page.click(f"[data-cell=A{row}]")
        await page.drag("[data-cell=A0]", "[data-cell=H0]")
        await page.click("button", "Ready")
        await bob.ask(f"PLACE {FLEET}", "PLACED")

        misses = iter(WATER_CELLS)
        for cell in FLEET_CELLS:
            if (await bob.expect("TURN")).startswith("TURN bob"):
                await bob.ask(f"FIRE {next(misses)}", "TURN")
            await page.sees("Your turn")
            await page.click(f".target [data-cell={cell}]")
        await page.sees("Victory")
        await fits_every_window()
        moved = await page.evaluate("document.querySelector('.mine [data-cell=I0]').ariaLabel")
        assert moved == "I0, Scoutship, not shot"

        await page.click("a", "Replay")
        await page.click("[aria-label='Next shot']")
        await page.wait_for("document.querySelector('.counter').textContent.startsWith('1 /')")
        await fits_every_window()
        assert page.complaints == []
