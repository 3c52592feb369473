"""The end of a game, and what a small screen must keep in sight on the way there."""

import pytest
from playwright.async_api import expect

from tests.harness.players import FLEET, FLEET_CELLS, WATER_CELLS
from tests.web.browsers import PHONE, PHONE_ON_ITS_SIDE
from tests.web.scenes import Duel, crowd, signed_in, until_the_browsers_turn

either_way_up = pytest.mark.parametrize("phone", [PHONE, PHONE_ON_ITS_SIDE], ids=["up", "side"])


async def against_computers(server, browse, rules, **options):
    tab = await signed_in(server, browse, "ada", **options)
    ada = await server.talker("ada", tab.token)
    code = (await ada.ask(f"PLAY vs=medium clock=off {rules}", "GAME")).split()[1]
    await ada.ask("PLACE RANDOM", "TURN ada")
    await ada.ask("QUIT", "BYE")
    await (await tab.open(f"#/game/{code}")).sees("Your turn")
    return tab


async def salvo(tab, cells):
    for cell in cells:
        await tab.cell(cell).dispatch_event("click")
    await tab.button(f"Fire {len(cells)}/{len(cells)}").click()


@either_way_up
@pytest.mark.parametrize("wins", [True, False])
async def test_the_ending_has_a_moment_both_fleets_and_figures(server, browse, phone, wins):
    duel = await Duel.begin(server, browse, "shots=17", **phone)
    tab, own = duel.tab, [cell for cells in duel.fleet.values() for cell in cells]
    await salvo(tab, WATER_CELLS[:2] + FLEET_CELLS[:15])
    await duel.bob.expect("TURN bob")
    if wins:
        await duel.bob.ask(f"FIRE {' '.join(own[:16] + duel._misses[:1])}", "TURN")
        await tab.sees("Your turn")
        await salvo(tab, WATER_CELLS[2:17] + FLEET_CELLS[15:])
    else:
        await duel.bob.ask(f"FIRE {' '.join(own)}", "OVER")

    margin = "Won in 34 shots, one hit from defeat." if wins else "You were 2 hits from winning."
    await expect(tab.detail).to_contain_text(margin)
    figures = ["34", "50%", "15", "1 of 5"] if wins else ["17", "88%", "15", "0 of 5"]
    await expect(tab.own_board.locator("dd")).to_have_text(figures)
    await tab.shows_everything()
    for cell in (tab.cell("A0"), tab.own_cell("A0")):
        assert (await cell.bounding_box())["width"] >= 17

    moment = tab.page.locator(".ending")
    await expect(moment).to_be_hidden()
    await tab.page.emulate_media(reduced_motion="no-preference")
    await expect(moment).to_contain_text(f"{'Victory' if wins else 'Defeat'}{margin}")
    await expect(moment).to_have_count(0)


# As on a phone so slow that seconds pass between lines, and no timer gets its turn.
COUNT_DRAWINGS = """() => {
    let now = Date.now();
    Date.now = () => (now += 2000);
    performance.now = () => 0;
    window.drawings = 0;
    const boards = document.querySelector(".boards");
    new MutationObserver(() => drawings++)
        .observe(boards, { subtree: true, attributeFilter: ["aria-label"] });
}"""


async def test_a_burst_of_shots_is_not_drawn_shot_by_shot(server, browse):
    tab = await against_computers(server, browse, "players=8", **PHONE)
    await tab.open_sheet("Menu")
    await tab.button("Resign").click()
    await tab.stop_timers(50)
    await tab.page.evaluate(COUNT_DRAWINGS)
    await tab.page.locator("dialog.card").get_by_text("Resign", exact=True).dispatch_event("click")
    await tab.sees("Defeat")
    assert await tab.page.locator(".cell:not(.open)").count() > 100
    assert await tab.page.evaluate("drawings") <= 5


async def test_among_eight_on_its_side_the_target_and_ones_own_result_are_told(server, browse):
    tab = await against_computers(server, browse, "players=8 size=26x26", **PHONE_ON_ITS_SIDE)
    await tab.button("Show computer-medium-3’s waters").tap()
    name = tab.board("computer-medium-3").locator("h2 bdi")
    assert await name.evaluate("name => name.scrollWidth <= name.clientWidth")
    await tab.fire("Z25", "computer-medium-3")
    await tab.sees("Your turn")
    await expect(tab.detail).to_contain_text("Z25: ")


async def test_a_sinking_and_ones_own_result_outlast_a_strangers_miss(server, browse):
    names = [f"captain-number-{n}" for n in range(4)]
    tab, talkers = await crowd(server, browse, names, **PHONE_ON_ITS_SIDE)
    for talker in talkers.values():
        await talker.ask(f"PLACE {FLEET}", "PLACED")
    await tab.ready()
    await until_the_browsers_turn(tab, talkers, WATER_CELLS)
    await tab.fire("J9", names[0])
    for name, target, cell in zip(names, (3, 3, 0, 0), ("A0", "B0", "J8", "J7"), strict=True):
        await talkers[names[0]].expect(f"TURN {name}")
        talkers[name].send(f"FIRE @{names[target]} {cell}")
    await tab.sees("Your turn")
    for words in ("J9: miss", "Scoutship"):
        await expect(tab.detail).to_contain_text(words)


async def test_a_hint_on_a_zoomed_board_is_in_sight(server, browse):
    tab = await against_computers(server, browse, "size=26x26", **PHONE)
    await tab.board().get_by_role("button", name="Zoom in").tap()
    await tab.board().locator(".board").evaluate("board => board.scrollTo(0, 9999)")
    await tab.button("Hint").tap()
    await expect(tab.board().locator(".aimed")).to_be_in_viewport(ratio=0.9)
    await expect(tab.button("Show the whole board")).to_be_visible()


@either_way_up
async def test_a_chat_pop_up_covers_no_board(server, browse, phone):
    tab, talkers = await crowd(server, browse, ["bob", "cy", "di"], **phone)
    await tab.ready()
    await tab.stop_timers(3000)
    talkers["bob"].send(f"SAY {'a long story ' * 20}")
    await expect(tab.toast).to_contain_text("long story")
    assert await tab.page.evaluate("""() => {
        const note = document.querySelector(".toast").getBoundingClientRect();
        return [...document.querySelectorAll(".board, .forward, .action-row > *")]
            .map((part) => part.getBoundingClientRect())
            .every((part) => !part.width || part.top >= note.bottom || part.right <= note.left);
    }""")


async def test_back_closes_what_is_open_and_then_leaves(server, browse):
    tab = await against_computers(server, browse, "", **PHONE)
    page = tab.page
    await tab.open_sheet("Menu")
    await tab.button("Resign").click()
    for left_open in (1, 0):
        await page.go_back()
        await expect(page.locator("dialog[open]")).to_have_count(left_open)
    await tab.sees("Your turn")

    for _ in range(2):
        await tab.open_sheet("Menu")
        await tab.button("Close").click()
    await page.go_back()
    await tab.sees("Battleship")
