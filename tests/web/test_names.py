import asyncio
import json

import pytest
from playwright.async_api import expect

from tests.store.databases import run_sql
from tests.web.browsers import PHONE
from tests.web.scenes import Duel, forgive_failed_connections, signed_in

STORED = "JSON.stringify([localStorage, sessionStorage])"


async def try_name(tab, name, problem):
    await tab.field("Name").fill(name)
    await tab.button("Use this name").click()
    await expect(tab.page.get_by_role("alert")).to_contain_text(problem)


async def token_of(tab):
    return await tab.page.evaluate("JSON.parse(localStorage['battleship:/:names'])[0].token")


async def with_saved(server, browse, *players):
    """A browser as an earlier release left it."""
    names = json.dumps([{"name": each.name, "token": each.token} for each in players])
    tab = await browse(server.url)
    await tab.page.evaluate("(v) => localStorage.setItem('battleship:/:names', v)", names)
    await tab.page.reload()
    await tab.button("Quick match").wait_for()
    return tab


async def sign_in(tab, name, phrase):
    await tab.page.get_by_role("textbox", name="Name").fill(name)
    await tab.page.get_by_label("Recovery phrase").fill(phrase)
    await tab.button("Sign in").click()


async def sign_out(tab):
    await tab.page.locator(".who").click()
    await tab.button("Sign out").click()
    await (
        tab.page.get_by_role("dialog", name="Sign out?").get_by_text("Sign out", exact=True).click()
    )


async def test_signing_out_forgets_the_name_in_every_tab(server, browse):
    tab = await signed_in(server, browse, "Alice")
    other = await tab.another_tab()
    await expect(other.button("Your name: Alice")).to_be_visible()
    token = await token_of(tab)
    await sign_out(tab)
    await expect(other.button("Choose a name")).to_be_visible()
    await expect(tab.toast).to_have_text("You are signed out.")
    assert token not in await tab.page.evaluate(STORED)
    assert await (await server.talker()).refusal(f"HELLO Alice {token}") == "bad-token"
    await tab.button("Quick match").wait_for()
    await tab.button("Choose a name").click()
    await try_name(tab, "Alice", "That name is taken")


@pytest.mark.parametrize("press", ["Use this name", "Quick match"])
async def test_a_press_waits_for_the_connection_that_follows_signing_out(server, browse, press):
    may_connect = asyncio.Event()

    async def connect(socket):
        await may_connect.wait()
        socket.connect_to_server()

    may_connect.set()
    tab = await signed_in(
        server, browse, "Alice", before=lambda context: context.route_web_socket("**", connect)
    )
    await tab.button("Quick match").wait_for()
    may_connect.clear()
    await sign_out(tab)
    if press == "Use this name":
        await tab.button("Choose a name").click()
        await tab.field("Name").fill("Bob")
    await tab.button(press).click()
    may_connect.set()
    await tab.button("I have written it down" if press == "Use this name" else "Cancel").wait_for()


async def test_names_saved_by_the_first_release_still_work(server, browse):
    tab = await with_saved(server, browse, *await server.people("ada bob"))
    for now, other in (("ada", "bob"), ("bob", "ada")):
        await tab.button(f"Your name: {now}").click()
        await tab.button(f"Switch to {other}").click()
        await expect(tab.toast).to_have_text(f"You are {other}.")
    await sign_out(tab)
    await tab.page.wait_for_function(f"() => !{STORED}.includes('token')")
    assert "token" not in await tab.page.evaluate(STORED)


async def test_a_token_is_never_taken_for_a_name(server, browse):
    bob = await server.talker("bob")
    tab = await browse(server.url)
    await tab.button("Quick match").wait_for()
    await tab.button("Choose a name").click()
    await try_name(tab, bob.token, "That looks like your secret token")
    await try_name(tab, "Ada King", "A name is one word: try Ada_King.")
    await try_name(tab, "<i>", "'<i>' is no name")
    await try_name(tab, "owl-fox-lake-drum-fern", "That looks like your secret token or phrase")
    await tab.field("Name").fill(f"{server.url}/#/sign-in/bob/{bob.token}")
    await tab.button("Use this name").click()
    await expect(tab.toast).to_have_text("You are bob.")


async def test_a_guest_who_takes_a_name_in_another_tab_keeps_seat_and_record(server, browse):
    duel = await Duel.begin(server, browse)
    first = duel.tab
    second = await first.another_tab()
    await second.link("Move").wait_for()
    await second.take_name("ada")
    await expect(first.own_board.get_by_role("heading")).to_contain_text("ada")
    await duel.exchange("A0")
    await first.page.reload()
    await duel.exchange("B0")
    await duel.bob.ask("RESIGN", "OVER")

    await second.link("History").click()
    await second.link("My games").click()
    await expect(second.page.locator(".figures")).to_contain_text("Rated wins0/0All wins1/1")
    await expect(second.page.locator(".rows")).to_contain_text("ada won by resignation")


async def test_a_friends_link_gives_a_chance_to_give_a_name(server, browse):
    bob = await server.talker("bob")
    code = (await bob.ask("CREATE rated", "WAITING")).split()[1]
    tab = await browse(server.url, f"#/game/{code}", **PHONE)
    await expect(tab.page.get_by_text("This game is rated, if you give a name.")).to_be_visible()
    await tab.page.get_by_label("Your name, or nothing").fill("ada")
    await tab.join()
    assert (await bob.expect("GAME")).split()[2] == "bob,ada"
    await expect(tab.notice).to_contain_text("Rated · ")
    await bob.ask("RESIGN", "OVER")  # or a page that is loaded afresh goes back to the game
    await tab.sees("Victory")

    await tab.link("Lobby").click()
    await expect(tab.page.locator(".who bdi")).to_be_visible()
    await tab.button("Get a recovery phrase").click()
    await tab.button("I have written it down").click()
    await expect(tab.button("Get a recovery phrase")).to_be_hidden()


async def test_a_scanned_sign_in_link_carries_the_name_and_reaches_no_log(serve, browse, caplog):
    caplog.set_level("DEBUG", "battleship")
    server = await serve(web_port=0, public_url="https://club.example/")
    tab = await browse(server.url, **PHONE, color_scheme="dark")
    await tab.button("Quick match").wait_for()
    await tab.take_name("Zoë")
    await tab.button("Your name: Zoë").click()
    await tab.button("Sign-in link").click()
    link = await tab.field("Sign-in link").input_value()
    assert await tab.scan() == link

    requests, token = [], link.rpartition("/")[2]
    other = await signed_in(server, browse, "bob")
    await other.button("Your name: bob").wait_for()
    bobs = await token_of(other)
    other.page.on("request", lambda request: requests.append(request.url))
    await other.open(link.removeprefix("https://club.example/"))
    await other.sees("Sign in as Zoë?")
    assert token not in other.page.url
    await other.button("Sign in").click()
    await expect(other.toast).to_have_text("You are Zoë.")
    assert bobs not in await other.page.evaluate(STORED)
    assert await (await server.talker()).refusal(f"HELLO bob {bobs}") == "bad-token"
    assert await token_of(other) != await token_of(tab)
    assert token not in caplog.text + "".join(requests)

    await other.open(link.removeprefix("https://club.example/"))
    await other.sees("Not signed in")
    await expect(other.button("Your name: Zoë")).to_be_visible()


async def test_a_phrase_brings_a_name_to_a_browser_with_no_data(server, browse):
    first = await browse(server.url)
    await first.button("Quick match").wait_for()
    phrase = await first.take_name("ada")
    tab = await browse(server.url, **PHONE)
    await tab.button("Choose a name").click()
    await tab.button("I have a name already").click()
    await sign_in(tab, "ada", "zebra " * 5)
    await expect(tab.page.get_by_role("alert")).to_contain_text("not the recovery phrase of ada")
    assert await tab.fits_its_window()
    await sign_in(tab, "Ada", phrase.upper().replace("-", " "))
    await expect(tab.toast).to_have_text("You are ada.")

    await tab.button("Your name: ada").click()
    await tab.button("Sign out there").click()
    await tab.button("Sign them out").click()
    await expect(first.button("Choose a name")).to_be_visible()
    await expect(first.toast).to_have_text("This browser has been signed out.")


async def test_a_password_manager_is_given_the_name_and_phrase_only_when_asked(server, browse):
    tab = await signed_in(server, browse, "ada")
    await tab.button("Your name: ada").click()
    await tab.page.evaluate("() => { navigator.credentials.store = async (c) => window.kept = c }")
    await tab.button("Recovery phrase").click()
    phrase = await tab.page.locator(".phrase").inner_text()
    await expect(tab.page.locator("form [autocomplete=username]")).to_have_value("ada")
    await expect(tab.page.locator("form [autocomplete=new-password]")).to_have_value(phrase)
    assert await tab.page.evaluate("window.kept") is None
    await expect(tab.button("Copy")).to_be_focused()
    await tab.button("Save as a password").click()
    assert await tab.page.evaluate("[kept.id, kept.password]") == ["ada", phrase]
    assert phrase not in await tab.page.evaluate(STORED)

    await tab.button("Your name: ada").click()
    await tab.button("Recovery phrase").click()
    await tab.button("Keep the old one").click()
    await (await server.talker()).ask(f"SIGNIN ada {phrase}", "TOKEN")


async def test_a_guest_who_signs_out_with_no_connection_is_revoked_later(
    server, browse, complaints
):
    tab = await browse(server.url)
    await tab.button("Quick match").click()
    await tab.button("Cancel").click()
    name, token = await tab.page.locator(".who bdi").inner_text(), await token_of(tab)
    await server.stop()
    await expect(tab.banner).to_contain_text("Reconnecting")
    await sign_out(tab)
    await expect(tab.button("Choose a name")).to_be_visible()
    await server.start()
    await tab.page.wait_for_function(f"() => !{STORED}.includes('{token}')")
    assert await (await server.talker()).refusal(f"HELLO {name} {token}") == "bad-token"
    forgive_failed_connections(complaints)


async def test_an_old_link_works_until_a_browser_that_opened_it_signs_out(server, browse, database):
    ada = await server.talker("ada")
    await run_sql(database, "UPDATE devices SET shared = 1")
    phone = await with_saved(server, browse, ada)
    await expect(phone.button("Get a recovery phrase")).to_be_visible()
    link = f"#/sign-in/ada/{ada.token}"
    for _ in range(2):
        school = await browse(server.url, link)
        await expect(school.toast).to_have_text("You are ada.")
    await sign_out(school)
    await expect(school.toast).to_have_text("You are signed out.")
    await school.open(link)
    await school.sees("Not signed in")
    await phone.page.reload()
    await phone.button("Quick match").click()
    await phone.button("Cancel").wait_for()
    await expect(phone.button("Your name: ada")).to_be_visible()


async def test_a_name_is_brought_back_on_the_way_into_a_friends_game(server, browse):
    ada, bob = await server.people("ada bob")
    phrase = (await ada.ask("PHRASE", "PHRASE")).split()[2]
    tab = await browse(server.url, f"#/game/{await bob.open('CREATE')}", **PHONE)
    await tab.page.get_by_label("Your name, or nothing").fill("ada")
    await tab.button("Join").click()
    await tab.button("Sign in with your phrase").click()
    await tab.page.get_by_label("Recovery phrase").fill(phrase)
    await tab.button("Sign in").click()
    await expect(tab.toast).to_have_text("You are ada.")
    await tab.join()
    assert (await bob.expect("GAME")).split()[2] == "bob,ada"


async def test_no_tab_keeps_the_private_things_of_somebody_who_has_signed_out(server, browse):
    tab = await signed_in(server, browse, "Alice")
    bob = await server.talker("bob")
    await tab.open(f"#/game/{await bob.open('CREATE private')}")
    await tab.join()
    await tab.ready()
    await bob.ask("RESIGN", "OVER")
    await tab.open("#/history/Alice")
    other = await tab.another_tab("#/history/Alice")
    for each in tab, other:
        await expect(each.page.get_by_text("Alice won")).to_be_visible()
    await other.page.locator(".who").click()
    await other.page.get_by_role("button", name="recovery phrase").click()
    await expect(other.page.locator(".phrase")).to_be_visible()
    await sign_out(tab)
    await expect(other.page.locator(".phrase")).to_have_count(0)
    for each in tab, other:
        await expect(each.page.get_by_text("No finished games yet.")).to_be_visible()
    await expect(tab.page.get_by_role("log")).to_be_empty()


async def test_the_next_player_at_the_computer_is_not_offered_the_last_ones_fleet(server, browse):
    tab = await signed_in(server, browse, "Alice")
    bob = await server.talker("bob")
    game = f"#/game/{await bob.open('CREATE private')}"
    secret = (await bob.ask("LINK", "LINK")).split()[2]
    await tab.open(game)
    await tab.join()
    await tab.button("Clear").wait_for()
    alices = await tab.own_fleet()
    await sign_out(tab)
    await expect(tab.button("Choose a name")).to_be_visible()
    await tab.open(f"#/sign-in/bob/{secret}")
    await expect(tab.button("Your name: bob")).to_be_visible()
    await tab.open(game)
    await tab.button("Clear").wait_for()
    assert await tab.own_fleet() != alices
