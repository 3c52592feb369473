"""Seats, offers and absence: the page shows what the server says is yours."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.harness.players import FLEET, RawBot
from tests.harness.proxy import Proxy
from tests.web.scenes import (
    Duel,
    create,
    forgive_failed_connections,
    invited,
    signed_in,
    with_a_clock_to_steer,
)


async def two_after_a_game(server, browse):
    ada = await signed_in(server, browse, "ada")
    bob = await signed_in(server, browse, "bob", f"#/game/{await create(ada)}")
    await bob.join()
    await ada.sees("Place your fleet")
    await bob.resign()
    await ada.sees("Victory")
    return ada, bob


@pytest.mark.parametrize("gone", ["hidden", "closed"])
async def test_the_clock_waits_for_whoever_went_to_send_the_link(serve, clock, browse, gone):
    server = await serve(clock, web_port=0)
    tab = await browse(server.url)
    await tab.page.get_by_role("radio", name="Quick").check()
    code = await create(tab)
    await (tab.set_hidden(True) if gone == "hidden" else tab.page.goto("about:blank"))
    bob = await server.talker("bob")
    await bob.ask(f"JOIN {code}", "ABSENT")
    await bob.ask("PLACE RANDOM", "PLACED")
    if gone == "hidden":
        await expect(tab.page).to_have_title("Your game has begun · Battleship")
    await clock.advance(120)

    await (tab.set_hidden(False) if gone == "hidden" else tab.open())
    await tab.sees("Place your fleet")
    await bob.expect("PRESENT")
    await expect(tab.page.get_by_role("timer")).to_have_text(re.compile(r"^\d\d$"))


async def test_a_rematch_offer_stands_for_both(server, browse, complaints):
    ada, bob = await two_after_a_game(server, browse)
    await ada.button("Rematch").click()
    await ada.sees("Rematch offered")
    await ada.page.reload()
    await ada.sees("Rematch offered")
    await bob.link("Replay").click()
    await expect(bob.banner).to_contain_text("ada offers a rematch.")
    await bob.page.go_back()
    await bob.page.reload()
    await expect(bob.notice).to_contain_text("A rematch is offered by ada.")

    await server.stop()
    await expect(bob.notice).to_contain_text("Reconnecting")
    await server.start()
    await expect(ada.notice).not_to_contain_text("Reconnecting")
    await expect(bob.notice).to_contain_text("A rematch is offered by ada.")
    await ada.say("again?")
    await expect(bob.chat).to_contain_text("again?")
    await bob.button("Accept rematch").click()
    for tab in (ada, bob):
        await tab.sees("Place your fleet")
    forgive_failed_connections(complaints)


async def test_a_declined_rematch_says_who_declined(server, browse):
    ada, bob = await two_after_a_game(server, browse)
    await ada.button("Rematch").click()
    await bob.button("Decline").click()
    await expect(ada.page.locator("main")).to_contain_text("bob has declined your invitation.")
    await expect(bob.button("Accept rematch")).to_have_count(0)


async def test_chat_reaches_whoever_comes_later_and_only_once(server, browse):
    async with Proxy(server.ports["web"]) as proxy:
        bob = await server.talker("bob")
        code = (await bob.ask("CREATE clock=off", "WAITING")).split()[1]
        await bob.ask("SAY early", "CHAT")
        tab = await browse(f"http://{proxy.address}", f"#/game/{code}")
        await tab.join()
        await tab.sees("Place your fleet")
        proxy.cut()
        await bob.expect("AWAY")
        await bob.ask("SAY meanwhile", "CHAT")
        await expect(tab.chat.locator("p")).to_have_text(["early", "meanwhile"])
        await tab.page.close()


async def test_an_opponent_who_leaves_during_placing_is_away_after_a_restart(
    server, browse, complaints
):
    tab, bob = await invited(server, browse, "clock=600")
    bob.close()
    await expect(tab.notice).to_have_text("bob is away. They lose unless they move within 30 min.")
    await server.stop()
    await expect(tab.notice).to_contain_text("Reconnecting")
    await server.start()
    await expect(tab.notice).to_contain_text("bob is away.")
    await server.again(bob)
    await expect(tab.notice).to_contain_text("Not rated · 10×10")
    forgive_failed_connections(complaints)


async def test_a_link_that_lapses_says_so_until_that_is_seen(serve, clock, browse):
    server = await serve(clock, web_port=0, invitation_lasts=600)
    tab = await browse(server.url)
    first = await create(tab)
    await expect(tab.page.locator(".waiting")).to_contain_text("It stays open for 10 min")
    await tab.link("Play").click()
    second = await create(tab)
    await clock.advance(600)
    await expect(tab.page.locator("main")).to_contain_text(f"Game {second} has lapsed")
    await tab.link("Back to the lobby").click()
    await tab.page.reload()
    await expect(tab.banner).to_have_text(re.compile(f"^Game {first} has lapsed[^.]*.$"))
    await tab.button("Dismiss").click()
    await expect(tab.banner).to_be_empty()


async def test_called_back_from_the_ranking_after_a_reload(server, browse):
    tab = await browse(server.url)
    code = await create(tab)
    await tab.link("Ranking").click()
    await tab.page.reload()
    await expect(tab.banner).to_contain_text(f"Your game {code} is open.")
    bob = await server.talker("bob")
    await bob.ask(f"JOIN {code}", "GAME")
    await tab.sees("Place your fleet")

    await tab.link("Ranking").click()
    await bob.ask("RESIGN", "OVER")
    await expect(tab.banner).to_contain_text("against bob")
    await tab.button("Dismiss").click()
    await expect(tab.banner).to_be_empty()


async def test_a_second_device_is_led_back_and_the_first_takes_over_again(server, browse):
    first = await signed_in(server, browse, "ada")
    await first.button("Play the computer").click()
    await first.ready()
    await first.sees("Your turn")
    second = await browse(server.url, f"#/sign-in/ada/{first.token}")
    await expect(second.link("Return ada, computer-medium")).to_be_visible()
    await second.set_hidden(True)
    await expect(second.page).to_have_title("Your turn · Battleship")
    await second.set_hidden(False)
    await first.fire("A0")

    await second.link("Back to your game").click()
    await first.sees("Playing elsewhere")
    await second.fire("B5")
    await second.page.close()
    await first.fire("C7")


async def test_a_quick_match_has_no_link_and_a_cancelled_one_stays_cancelled(server, browse):
    tab = await browse(server.url)
    await tab.button("Quick match").click()
    await tab.page.get_by_text("Scanning for an opponent").wait_for()
    await expect(tab.button("Copy link")).to_have_count(0)
    await tab.page.reload()
    await tab.page.get_by_text("Scanning for an opponent").wait_for()
    await tab.link("Ranking").click()
    await tab.link("Open").click()
    await tab.page.locator("main").get_by_role("button", name="Cancel").click()
    await tab.sees("Battleship")
    await tab.page.go_back()
    await tab.page.go_back()
    await tab.sees("No game here")
    assert await (await server.talker()).ask("LIST", "") == "END LIST"


async def test_the_clock_runs_on_while_the_link_is_cut(server, browse, complaints):
    duel = await Duel.begin(server, browse, "clock=90", before=with_a_clock_to_steer)
    await server.stop()
    await expect(duel.tab.notice).to_contain_text("Reconnecting")
    await duel.tab.page.clock.fast_forward(50_000)
    await expect(duel.tab.page.get_by_role("timer")).to_have_text(re.compile(r"^[1-4]\d$"))
    await duel.tab.page.close()
    forgive_failed_connections(complaints)


async def test_no_rematch_against_a_raw_bot(server, browse):
    tab = await browse(server.url)
    await tab.button("Quick match").click()
    bot = asyncio.create_task((await RawBot.connect(server.ports["raw"])).play())
    await tab.sees("Place your fleet")
    await tab.resign()
    await expect(tab.notice).to_have_text(re.compile(r"No rematch: guest-bot-\w+ has left."))
    await expect(tab.button("Rematch")).to_have_count(0)
    await bot


async def test_the_computer_takes_the_empty_seat(server, browse):
    tab = await browse(server.url)
    await create(tab)
    await tab.button("Let the computer play").click()
    await tab.ready()
    await expect(tab.board("computer-medium")).to_be_visible()


async def test_a_rated_challenge_from_the_list_of_who_is_online(server, browse):
    bob = await signed_in(server, browse, "bob", "#/history")
    ada = await signed_in(server, browse, "ada")
    await ada.button("Challenge bob").click()
    await ada.page.get_by_role("dialog").get_by_label("Rated").check()
    await ada.button("Send the challenge").dblclick()
    await expect(ada.page.locator(".waiting")).to_contain_text("Waiting for bob to answer")
    await expect(bob.banner).to_contain_text("ada challenges you to a rated game.")
    await bob.button("Accept").click()
    for tab in (ada, bob):
        await tab.sees("Place your fleet")
        await expect(tab.notice).to_contain_text("Rated · ")
    await bob.resign()
    await expect(ada.notice).to_contain_text("not rated: it ended before every player had fired.")


async def test_muting_and_blocking(server, browse):
    bob = await server.talker("bob")
    code = (await bob.ask("CREATE clock=24h", "WAITING")).split()[1]
    tab = await (await signed_in(server, browse, "ada", f"#/game/{code}")).join()
    await expect(tab.page.get_by_role("timer")).to_have_text(
        re.compile("71h|3d")
    )  # three turns, to place
    await expect(tab.notice).to_contain_text("24h a turn")
    await bob.ask("SAY rude", "CHAT")
    await tab.chat.get_by_role("button", name="Mute or block bob").click()
    await tab.field("Mute their chat").check()
    await tab.field("Block their invitations").check()
    await tab.button("Close").click()
    await tab.say("enough")
    await bob.expect("CHAT ada")
    await bob.ask("SAY ruder", "CHAT")
    await bob.ask(f"PLACE {FLEET}", "PLACED")
    await bob.ask("RESIGN", "OVER")
    await tab.sees("Victory")
    await expect(tab.chat.locator("p")).to_have_text(["rude", "enough"])
    await bob.ask("CREATE for=ada", "ERROR no-invitation")

    await tab.button("Your name: ada").click()
    await tab.field("Block their invitations").uncheck()
    await tab.button("Close").click()
    await tab.say("all right")
    await bob.expect("CHAT ada")
    await bob.ask("CREATE for=ada", "WAITING")
    await expect(tab.banner).to_contain_text("bob challenges you to an unrated game.")
    await tab.button("Decline").click()
    assert (await bob.expect("CLOSED")).endswith("declined ada")
