"""The review, hints and a player's habits."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from battleship.server.commands import coach as coach_commands
from tests.harness.players import (
    FLEET_CELLS,
    resign_after_a_shot_each,
    seat_at_one_game,
)
from tests.server.test_coach import lose_with_a_layout_that_expert_knows
from tests.web.browsers import PHONE, PHONE_ON_ITS_SIDE
from tests.web.scenes import Duel, finished_game, signed_in


def square(tab, cell):
    return tab.page.get_by_role("cell", name=re.compile(f"^{cell},"))


async def test_a_review_is_one_press_from_the_end(server, browse):
    duel = await Duel.begin(server, browse, **PHONE)
    tab, comment = duel.tab, duel.tab.page.locator(".comment")
    await expect(tab.button("Hint")).to_have_count(0)
    await duel.exchange(FLEET_CELLS[-1], "J9", "J0")
    await duel.bob.ask("RESIGN", "OVER")
    await tab.link("Review").click()

    await expect(tab.page.locator(".opening")).to_contain_text("You won")
    await expect(tab.page.get_by_role("table", name="bob’s waters")).to_be_visible()
    await tab.page.get_by_role("button", name="Shot 2 at J9 cost").click()
    await expect(comment).to_contain_text("Your shot 2 at J9: miss. You left a wounded ship")
    await expect(square(tab, "J9")).to_have_accessible_name(re.compile(r"J9, \d%, fired"))
    await expect(square(tab, FLEET_CELLS[-1])).to_have_accessible_name(re.compile("hit$"))
    await expect(tab.page.get_by_role("cell", name="best")).to_have_text(re.compile(r"\d\d"))
    await expect(tab.page.get_by_role("img", name="Shots gained")).to_be_visible()
    await expect(tab.button("Next shot")).to_be_in_viewport()
    assert await tab.fits_its_window()

    await tab.button("Next shot").click()
    await expect(comment).to_contain_text("at J0: miss.")
    await expect(tab.page).to_have_url(re.compile(r"/review/\w+/[56]$"))
    await tab.page.reload()
    await expect(comment).to_contain_text("at J0: miss.")
    await tab.page.keyboard.press("ArrowLeft")
    await expect(comment).to_contain_text("at J9: miss.")
    await tab.field("Whose game").select_option("bob")
    await expect(tab.page.locator(".opening")).to_contain_text("bob lost")
    await expect(tab.page.get_by_role("table", name="Your waters")).to_be_visible()

    await tab.link("Replay").click()
    await tab.sees("Replay")
    await tab.link("Review").click()
    await tab.sees("Review")


@pytest.mark.parametrize("phone", [PHONE, PHONE_ON_ITS_SIDE])
async def test_the_story_is_on_the_first_screen_and_leads_to_habits(server, browse, phone):
    alice, game = await lose_with_a_layout_that_expert_knows(server)
    tab = await browse(server.url, f"#/sign-in/alice/{alice.token}", **phone)
    await tab.sees("Battleship")
    await tab.open(f"#/review/{game.code}")
    await expect(tab.page.locator(".opening")).to_contain_text("has learnt your layout")
    await expect(lessons := tab.page.locator(".costly li")).to_have_count(3)
    await expect(lessons.last).to_be_in_viewport(ratio=1)
    await tab.link("See your habits").click()
    await expect(tab.page.get_by_role("table", name="Your waters: where")).to_be_in_viewport()


async def test_a_large_map_can_be_zoomed_and_follows_the_shot(server, browse):
    alice = await server.client("alice")
    game = await alice.play("size=26x26", vs="random")
    await alice.place()
    for cell in ("A0", "Z25"):
        await alice.until(lambda: game.view.my_turn)
        await alice.fire(cell)
    await alice.resign()
    first = 1 + game.shots.index(next(s for s in game.shots if s.seat == game.view.seat))
    tab = await browse(server.url, f"#/review/{game.code}/{first}", **PHONE)
    await tab.button("Zoom in").click()
    assert (await square(tab, "A0").bounding_box())["width"] > 30
    await expect(square(tab, "Z25")).not_to_be_in_viewport()
    await tab.button("Next shot").click()
    await expect(square(tab, "Z25")).to_be_in_viewport()
    assert await tab.fits_its_window()


async def test_a_replay_says_the_last_shot_and_who_went_out_and_takes_the_arrows(server, browse):
    code, winner, loser = await finished_game(server)
    tab = await browse(server.url, f"#/replay/{code}", **PHONE)
    await tab.sees("Replay")
    news = tab.page.locator(".news")
    await tab.page.keyboard.press("End")
    await expect(news).to_have_text(re.compile(f"{winner} fires .* sunk. {loser} lost every ship."))
    await tab.page.keyboard.press("ArrowLeft")
    await expect(tab.page.locator(".counter")).to_have_text("32 / 33")

    clients = [await server.client(name) for name in ("cy", "di", "ed")]
    game = await clients[0].create("quick players=3")
    for client in clients[1:]:
        await client.join(game.code)
    for client in clients:
        await client.until(lambda client=client: client.game.view.must_place)
        await client.place()
    await clients[0].resign()
    await clients[1].ping()
    await next(c for c in clients[1:] if c.name == game.players[game.view.turn.seat]).fire("A0")
    await clients[1].resign()
    await tab.open(f"#/replay/{game.code}")
    await expect(news).to_have_text("cy is out: they resigned.")
    await tab.page.keyboard.press("ArrowRight")
    await expect(news).to_have_text(re.compile(r"A0: .*\. di resigned\.$"))


async def test_a_review_fits_a_phone_on_its_side(server, browse):
    code, *_ = await finished_game(server)
    tab = await browse(server.url, f"#/review/{code}", **PHONE_ON_ITS_SIDE)
    await tab.page.locator(".position").evaluate("card => card.scrollIntoView()")
    for part in (square(tab, "A0"), square(tab, "J9"), tab.button("Next shot")):
        await expect(part).to_be_in_viewport(ratio=1)


async def test_leaving_a_slow_review_frees_the_other_pages(server, browse, monkeypatch):
    asked, may_go_on = asyncio.Event(), asyncio.Event()

    async def slowly(session):
        asked.set()
        await may_go_on.wait()

    monkeypatch.setattr(coach_commands, "_until_read", slowly)
    code, *_ = await finished_game(server)
    tab = await browse(server.url, f"#/review/{code}")
    await asked.wait()
    await tab.stop_timers(from_milliseconds=10_000)  # or it would give the server up for dead
    await tab.link("History").click()
    await expect(tab.page.get_by_role("link", name="Replay")).to_be_visible()
    may_go_on.set()


async def test_a_game_under_way_has_no_review_and_one_with_no_shot_says_so(server, browse):
    players = await server.people()
    code = await seat_at_one_game(players)
    tab = await browse(server.url, f"#/review/{code}")
    await tab.sees("No review")
    await players[0].ask("RESIGN", "OVER")
    await tab.page.reload()
    await expect(tab.page.locator("main")).to_contain_text("fired no shot.")


async def test_a_hint_asks_first_if_the_game_is_rated_and_then_takes_aim(server, browse):
    tab = await signed_in(server, browse, "alice", **PHONE)
    await tab.button("Play the computer").click()
    await tab.ready()
    await tab.sees("Your turn")
    await tab.button("Hint").click()
    await tab.button("No hint").click()
    await expect(tab.notice).to_contain_text("Rated")
    await tab.button("Hint").click()
    await tab.page.locator("dialog.card").get_by_role("button", name="Hint", exact=True).click()
    await expect(tab.toast).to_contain_text("the chance of a hit is")
    await expect(tab.notice).to_contain_text("Rated if lost")
    cell = re.search(r"Try (\w+)", await tab.toast.text_content())[1]
    await tab.button(f"Fire at {cell}").click()
    await expect(tab.cell(cell)).not_to_have_class(re.compile("open"))


async def test_a_players_page_has_their_rating_and_only_their_own_has_more(server, browse):
    alice, bob = await server.people()
    for how in ("PLAY", "CREATE private"):
        await seat_at_one_game([alice, bob], "", how)
        await resign_after_a_shot_each(alice, bob)
    other = await browse(server.url, "#/history/bob", **PHONE)
    await expect(other.page.get_by_role("img", name="Rating from")).to_be_visible()
    await expect(other.page.get_by_role("link", name="Replay")).to_have_count(1)
    await expect(other.page.get_by_role("heading", name="Habits")).to_have_count(0)
    tab = await browse(server.url, f"#/sign-in/bob/{bob.token}", **PHONE)
    await tab.sees("Battleship")
    await tab.open("#/history/bob")
    await tab.page.reload()
    await expect(tab.page.get_by_role("link", name="Replay")).to_have_count(2)
    hides = tab.page.get_by_role("table", name="Your waters").get_by_role("cell", name="100%")
    await expect(hides).to_have_count(len(FLEET_CELLS))
    first = tab.page.get_by_role("table", name="Their waters").get_by_role("cell", name="100%")
    await expect(first).to_have_count(1)
    assert await tab.fits_its_window()
