"""The five rules of a seat, and several games at once, as the page shows them."""

import re

import pytest
from playwright.async_api import expect

from tests.harness.players import FLEET
from tests.harness.tournaments import describe, host
from tests.store.databases import admin
from tests.web.browsers import PHONE
from tests.web.scenes import (
    Duel,
    create,
    forgive_failed_connections,
    invited,
    signed_in,
    with_a_clock_to_steer,
)

DAY = 86_400
SLOW = "A day or more a move"


@pytest.fixture
def sent():
    """What the page has sent, once `sent.record` is its `before`."""

    class Sent(list):
        async def record(self, context):
            context.on("page", lambda page: page.on("websocket", self._listen))

        def _listen(self, socket):
            socket.on("framesent", lambda line: self.append(line))

        def verbs(self):
            return [line.removeprefix(":1 ").split()[0] for line in self]

    return Sent()


async def joined_without_its_host(server, browse, rules="", **options):
    bob = await server.talker("bob")
    code = await bob.open(f"CREATE {rules} private")
    await bob.ask("QUIT", "BYE")
    tab = await (await browse(server.url, f"#/game/{code}", **options)).join()
    await tab.sees("Place your fleet")
    return tab, bob


def rows(tab):
    return tab.page.locator(".your-games .banner")


async def test_a_friend_who_is_ready_and_looks_away_is_waited_for(serve, clock, browse, sent):
    server = await serve(clock, web_port=0)
    tab, bob = await joined_without_its_host(server, browse, before=sent.record)
    await tab.ready()
    await expect(tab.notice).to_contain_text(
        "bob has not come yet. The clock starts when you are all here. If that takes 24 h,"
    )
    await expect(tab.page.get_by_role("timer")).to_be_hidden()
    await tab.set_hidden(True)
    sent.clear()
    await clock.advance(500)
    bob = await server.again(bob)
    await bob.ask("PLACE RANDOM", "TURN")
    await expect(tab.page).to_have_title("Your game has begun · Battleship")
    await clock.advance(3600)
    assert "SEEN" not in sent.verbs()

    await tab.set_hidden(False)
    assert await bob.expect("CLOCK running", "OVER") == "CLOCK running 60 -"
    await expect(tab.page.get_by_role("timer")).to_have_text(re.compile(r"^[3-6]\d$"))


@pytest.mark.parametrize("where", ["game", "lobby"])
async def test_a_friend_who_is_still_there_answers_when_the_host_comes(serve, clock, browse, where):
    server = await serve(clock, web_port=0)
    tab, bob = await joined_without_its_host(server, browse)
    await tab.ready()
    if where == "lobby":
        await tab.link("Play").click()
        await expect(rows(tab)).to_contain_text("Its clock has not started.")
    await clock.advance(500)
    bob = await server.again(bob)
    await bob.expect("CLOCK running")
    await tab.sees("Your fleet is hidden")


async def test_a_friend_who_closes_the_page_before_ready_comes_back(serve, clock, browse):
    server = await serve(clock, web_port=0)
    tab, bob = await joined_without_its_host(server, browse)
    await tab.page.goto("about:blank")
    await clock.advance(DAY - 60)
    bob = await server.again(bob)
    await tab.open()
    await tab.sees("Place your fleet")
    await bob.expect("CLOCK running")


@pytest.mark.parametrize("why", ["bob did not come in time.", "called it off"])
async def test_a_game_that_its_host_never_comes_to_says_why_it_ended(serve, clock, browse, why):
    tab, _ = await joined_without_its_host(await serve(clock, web_port=0), browse)
    await tab.button("Call off").wait_for()
    if why.startswith("bob"):
        await clock.advance(DAY)
    else:
        await tab.button("Call off").click()
        await tab.page.get_by_role("dialog").get_by_role("button", name="Call off").click()
    await tab.sees("Nobody wins")
    await expect(tab.detail).to_contain_text(why)


async def test_a_quick_match_in_a_hidden_tab_has_no_result_and_the_other_waits_on(
    serve, clock, browse, sent
):
    server = await serve(clock, web_port=0)
    gone, here = await browse(server.url, before=sent.record), await browse(server.url)
    await gone.button("Quick match").click()
    await gone.sees("Waiting for 1 more player")
    await gone.set_hidden(True)
    await here.button("Quick match").click()
    await expect(here.notice).to_contain_text("no result, and you go back into the queue.")
    await clock.advance(30)
    await expect(here.toast).to_contain_text("did not come in time. You are back in the queue.")
    await here.sees("Waiting for 1 more player")
    await gone.sees("Nobody wins")
    assert "SEEN" not in sent.verbs()

    await here.page.reload()
    await here.sees("Waiting for 1 more player")
    await (await server.talker("bob")).ask("PLAY", "CLOCK running")
    await here.sees("Place your fleet")


async def test_a_quick_match_costs_the_server_few_commands(server, browse, sent):
    bob = await server.talker("bob")
    await bob.open("PLAY")
    tab = await browse(server.url, before=sent.record)
    await tab.button("Quick match").click()
    await tab.ready()
    if (await bob.ask(f"PLACE {FLEET}", "TURN")).split()[1] == "bob":
        bob.send("FIRE A0")
    await tab.fire("A0")
    polled = ("LIST", "WHO", "TOURNAMENTS", "PING")
    assert [verb for verb in sent.verbs() if verb not in polled] == [
        *("HINTS", "OPTIONS", "CONFIRM", "HELLO", "STATUS", "PLAY", "SEEN", "PLACE", "FIRE")
    ]
    assert "FIRE @bob A0" in sent


async def test_a_slow_challenge_waits_for_its_maker_and_takes_nobody_away(serve, clock, browse):
    server = await serve(clock, web_port=0)
    bob = await server.talker("bob")
    tab = await signed_in(server, browse, "ada")
    await tab.button("Challenge bob").click()
    dialog = tab.page.get_by_role("dialog")
    await dialog.get_by_role("radio", name=SLOW).check()
    await dialog.get_by_label("Time a move").select_option("14 days")
    await tab.button("Send the challenge").click()
    invitation = await bob.expect("INVITED")
    assert invitation.endswith(f"clock={14 * DAY}")
    await tab.page.goto("about:blank")
    await bob.ask(f"JOIN {invitation.split()[1]}", "PLACING")
    await clock.advance(DAY)

    await tab.open()
    await expect(rows(tab)).to_contain_text("no result unless you open it within 13 days.")
    await tab.link("Move").click()
    await tab.sees("Place your fleet")
    await expect(tab.notice).to_contain_text("You lose unless you move within 42 days.")


async def test_the_pace_of_a_link_follows_ones_own_slow_rules(server, browse):
    tab = await browse(server.url)
    await tab.button("Customise").click()
    await tab.field("Time a turn").fill("5d")
    await tab.button("Use these rules").click()
    await expect(tab.page.get_by_role("radio", name=SLOW)).to_be_checked()
    await create(tab)
    await expect(tab.notice).to_contain_text("5d a turn")
    await tab.link("Play").click()
    await tab.page.get_by_role("radio", name="Live").check()
    await create(tab)
    await expect(tab.notice).to_contain_text("60 s a turn")


async def test_with_no_clock_only_the_announced_30_days_end_a_game(serve, clock, browse):
    duel = await Duel.begin(await serve(clock, web_port=0), browse)
    tab = duel.tab
    await expect(tab.notice).to_contain_text("no result if nobody moves for 30 days.")
    await tab.page.goto("about:blank")
    duel.bob.close()
    await clock.advance(2 * DAY)
    await tab.open()
    await expect(rows(tab)).to_contain_text("no result if nobody moves for 28 days.")
    await tab.link("Move").click()
    await tab.sees("Your turn")
    await expect(tab.button("Call off")).to_have_count(0)
    await clock.advance(28 * DAY)
    await expect(tab.detail).to_have_text("Nobody moved for 30 days.")


async def test_an_opponent_who_never_moves_binds_nobody_and_can_be_left(serve, clock, browse):
    duel = await Duel.begin(await serve(clock, web_port=0), browse, before=with_a_clock_to_steer)
    tab = duel.tab
    await tab.fire("J9")
    await tab.link("Your games").click()
    await tab.button("Play the computer").click()
    await tab.resign()
    await tab.link("Lobby").click()
    await clock.advance(DAY)
    await tab.link("Open").click()
    await expect(tab.notice).to_contain_text("bob has not moved for a long time.")
    await tab.button("Call off").click()
    await tab.page.get_by_role("dialog").get_by_role("button", name="Call off").click()
    await tab.sees("Nobody wins")


async def test_a_live_clock_says_what_it_will_do_before_it_does(serve, clock, browse):
    server = await serve(clock, web_port=0)
    tab = (await Duel.begin(server, browse, "clock=600", before=with_a_clock_to_steer)).tab
    await tab.page.clock.fast_forward(420_000)
    await expect(tab.notice).to_have_text("You lose unless you move within 3 min.")
    await tab.link("Play").click()
    await expect(rows(tab)).to_contain_text("your turn against bob.You lose unless you move")
    await clock.advance(600)
    await expect(rows(tab)).to_contain_text("You have lost against bob.You ran out of time.")


async def test_a_second_link_during_a_live_game_says_so(server, browse):
    duel = await Duel.begin(server, browse, "clock=600")
    cy = await server.talker("cy")
    live, slow = await cy.open("CREATE private"), await cy.open("CREATE private clock=1d")
    second = await duel.tab.another_tab(f"#/game/{live}")
    await expect(second.page.locator("main")).to_contain_text("You are in a live game already.")
    await expect(second.button("Join")).to_be_disabled()
    await duel.exchange("A0")

    await duel.tab.open(f"#/game/{live}")
    await duel.tab.sees("You are in a live game")
    await second.open(f"#/game/{slow}")
    await second.join()
    await expect(second.notice).to_contain_text("In your live game: You lose unless")
    await second.button("Go there").click()
    await second.fire("B0")


async def test_joining_leaves_ones_own_link_open(server, browse):
    theirs = await (await server.talker("bob")).open("CREATE")
    tab = await browse(server.url)
    own = await create(tab)
    await tab.open(f"#/game/{theirs}")
    await tab.join()
    await tab.sees("Place your fleet")
    await tab.link("Play").click()
    await expect(rows(tab)).to_contain_text(["Place your fleet", f"Your game {own} is open."])
    await (await server.talker("cy")).ask(f"JOIN {own}", "GAME")


async def test_a_game_that_has_not_started_takes_nobody_from_a_second_link(server, browse):
    tab, _ = await joined_without_its_host(server, browse)
    code = await (await server.talker("cy")).open("CREATE")
    await tab.page.goto("about:blank")
    await (await tab.open(f"#/game/{code}")).join()
    await expect(tab.notice).to_contain_text("Against cy")


async def test_two_who_challenge_each_other_get_one_game(server, browse):
    ada, bob = [await signed_in(server, browse, name) for name in ("ada", "bob")]
    await ada.button("Challenge bob").click()
    await bob.button("Challenge ada").click()
    for tab in (ada, bob):
        await tab.button("Send the challenge").click()
    for tab in (ada, bob):
        await tab.sees("Place your fleet")
    assert ada.code == bob.code


async def test_your_games_are_in_order_and_a_move_leads_to_the_next(server, browse):
    tab = await signed_in(server, browse, "ada", **PHONE)
    ada = await server.talker("ada", tab.token)
    for name, rules in [("bob", "clock=7d"), ("cy", "clock=1d"), ("dan", "clock=2d"), ("eve", "")]:
        other = await server.talker(name)
        await ada.ask(f"JOIN {await other.open(f'CREATE {rules}')}", "PLACING")
        if name == "dan":
            await ada.ask("PLACE RANDOM", "PLACED")
    await other.ask("RESIGN", "OVER")
    await expect(rows(tab)).to_contain_text([
        "against cy.You lose unless you move within 3 days.",
        "against bob.You lose unless you move within 21 days.",
        "You have won against eve.They resigned.",
        "dan loses unless they move within 6 days.",
    ])  # fmt: skip
    assert await tab.fits_its_window()

    await tab.link("Move").first.click()
    await tab.ready()
    await tab.link("Next game").wait_for()
    await tab.shows_everything()
    await tab.link("Next game").click()
    await expect(tab.notice).to_contain_text("Against bob")
    await tab.ready()
    await tab.link("Your games").click()
    await expect(rows(tab).first).to_contain_text("You have won against eve.")


async def test_a_result_is_told_until_it_is_seen_whatever_is_played_meanwhile(server, browse):
    tab, bob = await invited(server, browse)
    await tab.set_hidden(True)
    await bob.ask("RESIGN", "OVER")
    await tab.link("Lobby").click()
    await tab.button("Play the computer").wait_for()
    await tab.set_hidden(False)
    await tab.button("Play the computer").click()
    await tab.resign()
    await tab.link("Lobby").click()
    await tab.page.reload()
    await expect(rows(tab)).to_contain_text(["You have won against bob."])
    await tab.link("See how it ended").click()
    await tab.link("Lobby").click()
    await expect(tab.banner).to_be_empty()


async def test_a_rematch_reaches_whoever_has_left_and_only_one_is_open(server, browse):
    tab, bob, codes = await signed_in(server, browse, "ada"), await server.talker("bob"), []
    for _ in range(2):
        codes.append(await bob.open("CREATE"))
        await (await tab.open(f"#/game/{codes[-1]}")).join()
        await bob.expect("PLACING")
        await bob.ask("RESIGN", "OVER")
        await tab.sees("Victory")
    await bob.ask("CANCEL", "CANCELLED")
    await tab.button("Rematch").click()
    await bob.expect("INVITED")
    await tab.sees("Rematch offered")
    await tab.open(f"#/game/{codes[0]}")
    await tab.button("Rematch").click()
    await expect(tab.toast).to_contain_text("You have invited bob already")


async def test_a_blocked_player_is_no_opponent(server, browse):
    bob = await server.talker("bob")
    tab = await signed_in(server, browse, "ada")
    await bob.ask("BLOCK ada", "IGNORED")
    code = await bob.open("CREATE")
    await bob.open("PLAY")
    await tab.button("Quick match").click()
    await tab.sees("Waiting for 1 more player")
    await (await tab.open(f"#/game/{code}")).join()
    await expect(tab.page.get_by_role("alert")).to_contain_text("You cannot join that game")


async def test_a_ban_while_the_server_is_stopped_ends_their_invitation(
    server, database, browse, complaints
):
    tab = await signed_in(server, browse, "ada")
    await (await server.talker("bob")).open("CREATE for=ada")
    await expect(rows(tab)).to_contain_text("It lapses in 24 h.")
    await server.stop()
    await admin(database, "ban", "bob")
    await server.start()
    await expect(tab.banner).to_be_empty()
    forgive_failed_connections(complaints)


@pytest.mark.parametrize("where", ["queue", "slow game", "result", "hidden"])
async def test_a_round_finds_an_entrant_wherever_they_are(server, browse, where):
    tab = await signed_in(server, browse, "ada")
    cy, bob = await server.people("cy bob")
    code = await host(cy, "knockout wait=10m")
    await (await server.talker("ada", tab.token)).ask(f"ENTER {code}", "ENTERED")
    await bob.ask(f"ENTER {code}", "ENTERED")
    if where == "queue":
        await tab.button("Quick match").click()
        await tab.sees("Waiting for 1 more player")
    else:
        await (await tab.open(f"#/game/{await cy.open('CREATE clock=3d')}")).join()
        await tab.sees("Place your fleet")
    if where in ("result", "hidden"):
        await tab.resign()
        await tab.sees("Defeat")
    await tab.set_hidden(where == "hidden")
    await describe(cy, code, "START")

    if where == "queue":
        await expect(tab.toast).to_contain_text("You have stopped waiting for a quick match.")
    elif where == "slow game":
        await expect(tab.notice).to_contain_text("has begun. You forfeit it in 10 min.")
        await tab.button("Go there").click()
    elif where == "result":
        await expect(tab.banner).to_contain_text("has begun.You forfeit it in 10 min.")
    else:
        await expect(tab.page).to_have_title("Your game has begun · Battleship")
        await tab.set_hidden(False)
    await expect(tab.notice).to_contain_text("Against bob")
    await bob.expect("PRESENT ada")
