"""axe-core finds no fault with any page, in light or in dark."""

import asyncio
from pathlib import Path

import pytest
from playwright.async_api import expect

from battleship.server.players.moderation import Moderation
from battleship.store.clock import Clock
from tests.harness.players import FLEET, WATER_CELLS, seat_at_one_game
from tests.harness.tournaments import TINY, all_play, describe, host, open_with
from tests.web.browsers import DESKTOP, PHONE, require
from tests.web.scenes import crowd, finished_game, signed_in, until_the_browsers_turn

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# All of its usual rules, and those of WCAG 2.2, which it leaves out unless asked.
RUN = """async () => {
    const options = { resultTypes: ["violations"], rules: { "target-size": { enabled: true } } };
    const { violations } = await axe.run(options);
    return violations.flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
    );
}"""
on_each_device = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])


@pytest.fixture
def check(complaints):
    """`await check(tab, what)` adds each fault to the complaints, so that one run finds all."""
    require(AXE.exists(), "axe-core is not installed. Run: make axe")

    async def run_axe(tab, what):
        if not await tab.page.evaluate("'axe' in window"):
            await tab.page.evaluate(AXE.read_text(encoding="utf-8"))
        await tab.settle()
        for scheme in ("light", "dark"):
            await tab.page.emulate_media(color_scheme=scheme)
            complaints.extend(f"{what}, {scheme}: {x}" for x in await tab.page.evaluate(RUN))

    return run_axe


@on_each_device
async def test_the_pages_around_a_game(server, browse, check, device):
    code, winner, _ = await finished_game(server)
    await seat_at_one_game([await server.talker(name) for name in ("cy", "dee")])
    played, organiser, bots = await open_with(server, "eve flo", f"knockout {TINY}")
    await asyncio.gather(describe(organiser, played, "START"), all_play(bots))
    opened = await host(organiser, "swiss")
    await bots[0].ask(f"ENTER {opened}", "ENTERED")
    tab = await browse(server.url, **device)
    for fragment, sign in {
        "#/ranking": winner,
        "#/history": "won after",
        f"#/history/{winner}": "Hit rate",
        f"#/replay/{code}/5": "Show the fleets",
        f"#/review/{code}/5": "Who was ahead",
        "#/host": "Pause between rounds",
        "#/tournaments": "hosted by",
        f"#/tournament/{opened}": "Entrants",
        f"#/projector/{opened}": "eve",
        f"#/tournament/{played}": "Final",
        f"#/projector/{played}": "Final",
        "#/moderate": "For moderators",
        "#/game/NOSUCH": "No game here",
        "#/nowhere": "Uncharted waters",
        "#/": "dee",
    }.items():
        await tab.open(fragment)
        await expect(tab.page.locator("main")).to_contain_text(sign)
        await check(tab, fragment)

    for opener in ("Customise", "Choose a name"):
        await tab.button(opener).click()
        await check(tab, opener)
        await tab.page.keyboard.press("Escape")
    await tab.button("Create a game").click()
    await tab.sees("Waiting for 1 more player")
    await check(tab, "waiting")
    friend = await browse(server.url, f"#/game/{tab.code}", **device)
    await friend.button("Join").wait_for()
    await check(friend, "joining")
    await friend.page.get_by_label("Your name, or nothing").fill("eve")
    await friend.button("Join").click()
    await friend.button("Sign in with your phrase").click()
    await check(friend, "signing in")
    named = await signed_in(server, browse, "gil", **device)
    await named.button("Your name: gil").click()
    await named.button("Recovery phrase").click()
    await named.button("Save as a password").wait_for()
    await check(named, "recovery phrase")


@on_each_device
async def test_each_phase_of_a_game(server, browse, check, device):
    tab, talkers = await crowd(server, browse, ["bob", "cy"], "shots=2", **device)
    await tab.button("Clear").click()
    await tab.own_cell("A0").click()
    await check(tab, "placing")

    await tab.page.get_by_role("button", name="Ready").click()
    for talker in talkers.values():
        await talker.ask(f"PLACE {FLEET}", "PLACED")
    await until_the_browsers_turn(tab, talkers, WATER_CELLS)
    await tab.cell("A0", "bob").click()
    await talkers["cy"].ask("SAY ahoy", "CHAT")
    await talkers["cy"].ask("RESIGN", "OUT")
    await expect(tab.detail).to_contain_text("cy is out")
    await check(tab, "firing")

    await tab.say("hello")
    await expect(tab.chat).to_contain_text("hello")
    for page in await tab.sheet.get_by_role("radio").all():
        await page.check()
        await check(tab, "the sheet")
    await tab.button("Resign").click()
    await check(tab, "resigning")

    talkers["bob"].send("RESIGN")
    await tab.sees("Victory")
    await check(tab, "the end")


async def test_the_pages_behind_a_password_and_a_moderators_mark(serve, browse, check):
    server = await serve(web_port=0, password="sesame")
    tab = await browse(server.url, **PHONE)
    await tab.field("Club password").fill("sesame")
    await check(tab, "the password")
    await tab.button("Come in").click()
    await tab.take_name("mo")
    await Moderation(server.store, Clock()).mark("promote", "mo")
    await tab.open("#/moderate")
    await expect(tab.page.locator("main")).to_contain_text("promote mo")
    await check(tab, "moderating")
