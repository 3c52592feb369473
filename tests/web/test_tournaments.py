import asyncio
import csv
import re
from pathlib import Path

from playwright.async_api import expect

from battleship.server.players.moderation import Moderation
from battleship.store.clock import Clock
from tests.harness.tournaments import TINY, TINY_FLEET, all_play, describe, host, open_with, rows
from tests.web.browsers import PHONE
from tests.web.scenes import forgive_failed_connections, signed_in


async def agree(tab, button, answer):
    await tab.button(button).click()
    await tab.page.locator("dialog.card").get_by_role("button", name=answer, exact=True).click()


def main(tab):
    return tab.page.locator("main")


async def test_hosting_from_the_form_and_entering_by_qr_code_with_only_a_name(serve, browse):
    server = await serve(web_port=0, public_url="https://club.example/")
    organiser = await browse(server.url, **PHONE)
    await organiser.link("Host a tournament").click()
    await organiser.field("Your name").fill("olga")
    await organiser.field("Rounds").fill("2")
    await organiser.field("Pause between rounds").fill("soon")
    await organiser.button("Open the tournament").click()
    await expect(organiser.page.get_by_role("alert")).to_contain_text("write a time such as")
    await organiser.field("Pause between rounds").fill("5m")
    await organiser.button("Open the tournament").dblclick()
    fragment = (await organiser.scan()).removeprefix("https://club.example/")
    bob = await server.talker("bob")
    [made] = await rows(bob, "TOURNAMENTS")
    assert (made.format, made.pause, made.host) == ("swiss", 300, "olga")

    ann = await browse(server.url, fragment, **PHONE)
    await ann.field("Your name").fill("Ann")
    await bob.ask(f"ENTER {made.code}", "ENTERED")
    await expect(main(ann)).to_contain_text("1 player so far")
    await ann.button("Enter").click()
    await expect(main(ann)).to_contain_text("You are in.")
    await expect(ann.button("Start the tournament")).to_have_count(0)
    await expect(main(organiser)).to_contain_text("2 players so far")
    await agree(organiser, "Start the tournament", "Start")

    await ann.sees("Place your fleet")
    await bob.expect("PLACING")
    await bob.ask("RESIGN", "OVER")
    await expect(ann.notice).to_contain_text("Next you play bob in 5 min.")
    await ann.link("Back to the tournament").click()
    await expect(main(ann)).to_contain_text("Next you play bob in 5 min.")
    await organiser.button("Hold the next round").click()
    await expect(main(ann)).to_contain_text("Next you play bob when the host is ready.")
    await ann.page.reload()
    await organiser.button("Start the round now").click()
    await ann.sees("Place your fleet")
    assert await organiser.fits_its_window()


async def test_the_host_corrects_removes_ends_and_downloads(server, browse, complaints):
    tab = await signed_in(server, browse, "olga")
    olga = await server.talker("olga", tab.token)
    code = await host(olga, f"round-robin {TINY} pause=5m")
    entrants = await server.people("Zoë bob cy di")
    for entrant in entrants:
        await entrant.ask(f"ENTER {code}", "ENTERED")
    await describe(olga, code, "START")
    await tab.field("Code to join or watch").fill(code.lower())
    await tab.button("Go").click()
    await tab.page.get_by_role("link", name="Watch").first.wait_for()
    await server.stop()
    await server.start()

    await expect(tab.banner).not_to_contain_text("Reconnecting")
    await tab.page.get_by_role("button", name=re.compile("Correct .*Zoë")).click()
    await tab.button("Zoë").click()
    await expect(main(tab)).to_contain_text("given to Zoë by the host")
    await agree(tab, "Remove cy", "Remove")
    await expect(tab.page.get_by_role("row", name="cy removed")).to_be_visible()
    await agree(tab, "End early", "End it")
    await expect(tab.page.get_by_role("list", name="Podium")).to_contain_text("Zoë")

    async with tab.page.expect_download() as download:
        await tab.button("Download standings").click()
    saved = Path(await (await download.value).path()).read_bytes()
    assert saved.startswith(b"\xef\xbb\xbfplace,name,points")
    table = list(csv.DictReader(saved.decode("utf-8-sig").split("\r\n")))
    assert {row["name"]: row["points"] for row in table}["Zoë"] == "1"

    await tab.link("Tournaments").click()
    await expect(main(tab)).to_contain_text("Round robin, hosted by olga")
    await tab.link(f"Open tournament {code}").click()
    await tab.sees(f"Round robin {code}")
    forgive_failed_connections(complaints)


async def test_an_entrant_who_is_elsewhere_is_called_and_told_the_end(server, browse):
    code, organiser, [bob] = await open_with(server, "bob", f"knockout {TINY}")
    tab = await signed_in(server, browse, "ada", f"#/tournament/{code}")
    await tab.button("Enter").click()
    await agree(tab, "Withdraw", "Withdraw")
    await tab.button("Enter").click()
    await tab.button("Withdraw").wait_for()
    await tab.link("Ranking").click()
    await describe(organiser, code, "START")
    await tab.sees("Place your fleet")
    await tab.page.goto("about:blank")
    await bob.expect("PLACING")
    await bob.ask("RESIGN", "FINISHED")

    await tab.open()
    await expect(tab.banner).to_contain_text(f"Tournament {code} is over: ada has won.")
    await tab.link("Results").click()
    await expect(main(tab)).to_contain_text("You finished in place 1 of 2")
    await expect(tab.page.get_by_role("group", name="Bracket")).to_contain_text("Final")
    await expect(tab.banner).to_be_empty()


async def test_the_projector_follows_it_all_and_paces_bots(serve, browse):
    server = await serve(web_port=0, public_url="https://club.example/")
    code, organiser, bots = await open_with(server, "ada bob cy", f"knockout {TINY} pause=0")
    tab = await browse(server.url, f"#/projector/{code}")
    assert await tab.scan() == f"https://club.example/#/tournament/{code}"
    await expect(tab.page.locator(".seats li")).to_have_count(3)
    await tab.page.evaluate("""() => {
        window.counts = new Set();
        new MutationObserver(() => {
            const final = [...document.querySelectorAll(".duel")].at(-1);
            counts.add(final?.querySelectorAll(".cell:is(.miss, .hit, .sunk)").length);
        }).observe(document.body, { subtree: true, attributes: true });
    }""")
    await asyncio.gather(describe(organiser, code, "START"), all_play(bots))

    await expect(tab.page.get_by_role("list", name="Podium").locator("li").first).to_contain_text(
        "ada"
    )
    await expect(tab.page.get_by_role("list", name="Podium")).to_be_visible()
    await expect(tab.page.locator(".bracket .won").last).to_contain_text("ada")
    assert {1, 2, 3} <= set(await tab.page.evaluate("[...counts]"))


async def entered(server, browse, settings):
    """The browser is ada, who will play bob. Returns its tab, the code, the host and bob."""
    code, organiser, [bob] = await open_with(server, "bob", settings)
    tab = await signed_in(server, browse, "ada", f"#/tournament/{code}", **PHONE)
    await tab.button("Enter").click()
    await tab.button("Withdraw").wait_for()
    return tab, code, organiser, bob


async def test_a_round_calls_a_player_out_of_a_warm_up_game(server, browse):
    tab, code, organiser, _ = await entered(server, browse, "swiss wait=10m")
    await tab.open()
    await tab.button("Play the computer").click()
    await tab.ready()
    await describe(organiser, code, "START")
    await expect(tab.notice).to_contain_text(re.compile(r"Your tournament game .* \d+ min"))
    await tab.page.reload()
    await tab.shows_everything()
    await agree(tab, "Go there", "Resign and go")
    await tab.sees("Place your fleet")
    await expect(tab.notice).to_contain_text("Against bob")


async def test_a_game_shows_how_its_pairing_stands_and_has_a_review(server, browse):
    tab, code, organiser, bob = await entered(server, browse, f"knockout games=3 {TINY}")
    await describe(organiser, code, "START")
    await tab.sees("Place your fleet")
    await bob.expect("PLACING")
    await bob.ask("RESIGN", "OVER")
    await bob.expect("PLACING")
    await expect(tab.page).to_have_url(
        re.compile((await rows(bob, f"PAIRINGS {code}"))[0].games[1])
    )
    await expect(tab.notice).to_contain_text(re.compile("ada leads 1.0"))

    await describe(organiser, code, "RESULT", "1", "ada", "wins")
    await tab.sees("Given to you")
    await expect(tab.notice).to_contain_text("You finished in place 1 of 2")
    await tab.shows_everything()
    await tab.link("Review").click()
    await tab.sees("Review")


async def test_a_no_show_is_not_called_a_leaver(server, browse):
    tab, code, organiser, bob = await entered(server, browse, "swiss")
    await bob.ask("QUIT", "BYE")
    await describe(organiser, code, "START")
    await expect(tab.notice).to_contain_text("bob has not come yet")
    await describe(organiser, code, "REMOVE", "bob")
    await expect(tab.detail).to_have_text("bob was removed from the tournament.")


async def test_a_new_name_reaches_the_projectors_boards(server, browse):
    code, organiser, _ = await open_with(server, "rude bob", "swiss")
    tab = await browse(server.url, f"#/projector/{code}")
    await expect(tab.page.locator(".seats li")).to_have_count(2)
    await describe(organiser, code, "START")
    await tab.board("rude").wait_for()
    await Moderation(server.store, Clock()).rename("rude", "polite")
    await tab.board("polite").wait_for()
    await expect(main(tab)).not_to_contain_text("rude")


async def test_a_code_that_is_no_tournaments(server, browse):
    tab = await browse(server.url, "#/tournament/AAAAA")
    await tab.sees("No tournament here")


WALL = {"viewport": {"width": 1280, "height": 720}}
IS_CUT_OFF = """() => [...document.querySelectorAll(".projector bdi")].filter((name) => {
    const box = name.getBoundingClientRect();
    const clipped = box.bottom > innerHeight || box.right > innerWidth;
    return box.width && (clipped || name.scrollWidth > name.clientWidth);
}).map((name) => name.textContent)"""


async def test_the_projector_shows_no_ship_afloat_and_the_next_pairings_first(server, browse):
    names = " ".join(f"Bartholomew_{number}" for number in range(24))
    code, organiser, bots = await open_with(server, names, f"swiss pause=5m {TINY}")
    tab = await browse(server.url, f"#/projector/{code}", **WALL)
    await expect(tab.page.locator(".seats li")).to_have_count(24)
    await asyncio.gather(describe(organiser, code, "START"), all_play(bots, "OVER"))
    await expect(tab.page.locator(".coming h2")).to_have_text("Next: Round 2")
    await expect(tab.page.locator(".coming li").last).to_be_in_viewport(ratio=1)
    await tab.page.locator(".duel .tag", has_text="winner").first.wait_for()
    assert await tab.page.locator(".duel .board .ship:not(.wreck)").count() == 0
    assert await tab.page.locator(".duel .board .ship.wreck").count() > 0
    assert await tab.page.evaluate(IS_CUT_OFF) == []


async def test_a_bracket_of_sixteen_fits_the_wall_and_says_who_has_gone(server, browse):
    names = " ".join(f"{letter}_Featherstone" for letter in "abcdefghijklmnop")
    code, organiser, bots = await open_with(server, names, f"knockout pause=5m {TINY}")
    await asyncio.gather(describe(organiser, code, "START"), all_play(bots, "OVER"))
    await bots[0].ask(f"WITHDRAW {code}", "WITHDRAWN")
    tab = await browse(server.url, f"#/projector/{code}", **WALL)
    await expect(main(tab)).to_contain_text("a_Featherstone has withdrawn. The host can put p_")
    await expect(tab.page.locator(".match.next .lost")).to_contain_text("withdrawn")
    assert (await tab.page.locator(".bracket").bounding_box())["width"] > 1200
    assert await tab.page.evaluate(IS_CUT_OFF) == []


async def test_the_host_changes_settings_and_puts_a_beaten_player_through(server, browse):
    tab = await signed_in(server, browse, "olga", **PHONE)
    olga, bots = await server.talker("olga", tab.token), await server.people("a b c d")
    code = await host(olga, f"swiss {TINY}")
    for bot in bots:
        await bot.ask(f"ENTER {code}", "ENTERED")
    await tab.open(f"#/tournament/{code}")
    await tab.button("Settings").click()
    await tab.page.get_by_role("radio", name="Knockout").check()
    await tab.field("Play for third place").check()
    await tab.button("Save").click()
    await expect(main(tab)).to_contain_text("with a game for third place")
    await asyncio.gather(describe(olga, code, "START"), all_play(bots, "OVER"))
    await expect(main(tab)).to_contain_text("The final begins")
    await agree(tab, "Remove a", "Remove")
    await tab.button("Put d through").click()
    await expect(tab.page.locator(".match.next").first).to_have_text(re.compile("db|bd"))
    await tab.button("Start the round now").click()
    await expect(main(tab)).to_contain_text("The final is being played.")
    await tab.button("Earlier round").click()
    await expect(main(tab)).to_contain_text("given to d by the host")
    await expect(tab.page.get_by_role("button", name=re.compile("^Correct"))).to_have_count(0)


async def test_an_open_page_is_told_of_a_new_name_a_ban_its_end_and_a_removal(server, browse):
    tab, code, organiser, _ = await entered(server, browse, "swiss")
    moderation, page = Moderation(server.store, Clock()), tab.page.locator("body")
    await moderation.rename("ada", "eve")
    await expect(page).to_contain_text("Your name has been changed to eve.")
    await moderation.mark("ban", "eve")
    await expect(tab.banner).to_contain_text("You are banned")
    await expect(main(tab)).to_contain_text("1 player so far")
    await expect(tab.button("Enter")).to_have_count(0)
    await moderation.mark("unban", "eve")
    await tab.button("Enter").click()
    await expect(main(tab)).to_contain_text("You are in.")
    await describe(organiser, code, "REMOVE", "eve")
    await expect(main(tab)).to_contain_text("The host has removed you.")
    await expect(tab.button("Enter")).to_have_count(0)


async def test_a_phone_that_was_away_says_that_it_is_back(server, browse):
    tab, code, organiser, bob = await entered(server, browse, "swiss rounds=2 wait=1 pause=5m")
    await tab.page.goto("about:blank")
    await describe(organiser, code, "START")
    await bob.expect("OVER")
    await tab.open()
    await expect(tab.banner).to_contain_text("no more until you say that you are back")
    await tab.link("Open it").click()
    await expect(main(tab)).to_contain_text("No further round can be paired.")
    await tab.button("I am back").click()
    await expect(main(tab)).to_contain_text("Next you play bob")


async def test_a_games_limit_is_on_the_screen_with_who_would_lose_by_it(server, browse):
    tab, code, organiser, bob = await entered(server, browse, f"swiss limit=110 {TINY}")
    await describe(organiser, code, "START")
    await bob.expect("PLACING")
    await bob.ask(f"PLACE {TINY_FLEET}", "PLACED")
    await expect(tab.notice).to_contain_text(re.compile("you lose, as the slower"))
