"""The page has no list of shot rules: it learns them from the server."""

import json
import shutil
from pathlib import Path

from playwright.async_api import expect

import battleship
from tests.harness.players import FLEET, WATER_CELLS
from tests.web.browsers import PHONE

DESCRIPTION = "two shots, and two more for as long as each turn sinks a ship"
NEW_RULE = f"""
SHOT_RULES["2more"] = ShotRule(
    {DESCRIPTION!r}, shots=lambda afloat: 2, fires_again=lambda hits, sunk: sunk > 0
)
"""


async def test_a_rule_added_to_the_table_is_offered_described_and_played(
    spawn, opened, browse, tmp_path, monkeypatch
):
    package = shutil.copytree(Path(battleship.__file__).parent, tmp_path / "src" / "battleship")
    with (package / "core" / "shot_rules.py").open("a") as table:
        table.write(NEW_RULE)
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    server = spawn("--thinkers=0", opened=opened)

    tab = await browse(server.url, **PHONE)
    await tab.button("Customise").tap()
    await tab.page.get_by_label("Shot rule").select_option(label=f"2more: {DESCRIPTION}")
    await tab.button("Use these rules").tap()
    await expect(tab.page.locator(".summary")).to_contain_text(DESCRIPTION)
    assert await tab.fits_its_window()
    await tab.button("Customise").tap()
    await expect(tab.page.get_by_label("Shot rule")).to_have_value("2more")
    await tab.button("Cancel").tap()
    await tab.button("Quick match").tap()
    await tab.sees("Waiting for 1 more player")

    bob = await server.talker("bob")
    code = (await bob.ask("PLAY shots=2more", "GAME")).split()[1]
    await bob.ask(f"PLACE {FLEET}", "PLACED")
    await tab.ready()
    if (await bob.expect("TURN")).startswith("TURN bob"):
        taken = {cell for cells in (await tab.own_fleet()).values() for cell in cells}
        misses = [cell for cell in WATER_CELLS if cell not in taken][:2]
        await bob.ask(f"FIRE {' '.join(misses)}", "TURN")
    for cells, news in ((("A0", "B0"), "2 hits, Scoutship sunk"), (("J8", "J9"), "all miss")):
        await tab.sees("Your turn")
        for cell in cells:
            await tab.cell(cell).tap()
        await tab.button("Fire 2/2").tap()
        await expect(tab.detail).to_contain_text(f"You fire 2 shots: {news}.")
    await tab.sees("bob to fire")

    async def is_described_when_opened_directly(fragment):
        await tab.page.goto("about:blank")
        await tab.open(fragment)
        await expect(tab.page.get_by_text(DESCRIPTION).locator("visible=true").last).to_be_visible()

    await is_described_when_opened_directly(f"#/watch/{code}")
    await tab.open()
    await expect(tab.page.locator(".lists")).to_contain_text(DESCRIPTION)
    await bob.ask("RESIGN", "OVER")
    await is_described_when_opened_directly(f"#/replay/{code}")
    await is_described_when_opened_directly("#/history")


async def test_a_saved_rule_that_the_server_lacks_is_not_taken_for_one_shot(server, browse):
    saved = {"rows": 5, "cols": 5, "fleet": [{"name": "Raft", "length": 2}], "shots": "gone"}
    saved |= {"touch": True, "players": 2, "clock": None}

    async def save(context):
        await context.add_init_script(f"localStorage['battleship:/:rules'] = '{json.dumps(saved)}'")

    tab = await browse(server.url, before=save)
    await expect(tab.page.locator(".summary")).to_contain_text("1 ship · shots=gone · no clock")
    await tab.button("Play the computer").click()
    await expect(tab.toast).to_contain_text("shots must be")
    await tab.button("Customise").click()
    await tab.button("Use these rules").click()
    await expect(tab.page.get_by_role("dialog").get_by_role("status")).to_contain_text(
        "shots must be"
    )
