import asyncio
import json

import pytest
from playwright.async_api import expect

from tests.web.browsers import PHONE
from tests.web.scenes import Duel, signed_in

STORED = "JSON.stringify([localStorage, sessionStorage])"


async def try_name(tab, name, problem):
    await tab.field("Name").fill(name)
    await tab.button("Use this name").click()
    await expect(tab.page.get_by_role("alert")).to_contain_text(problem)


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
    await sign_out(tab)
    await expect(other.button("Choose a name")).to_be_visible()
    assert tab.token not in await tab.page.evaluate(STORED)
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
    await (
        tab.field("Sign-in link") if press == "Use this name" else tab.button("Cancel")
    ).wait_for()


async def test_names_saved_by_the_first_release_still_work(server, browse):
    names = [{"name": each.name, "token": each.token} for each in await server.people("ada bob")]
    tab = await browse(server.url)
    await tab.page.evaluate(
        "(v) => localStorage.setItem('battleship:/:names', v)", json.dumps(names)
    )
    await tab.page.reload()
    await tab.button("Quick match").wait_for()
    for now, other in (("ada", "bob"), ("bob", "ada")):
        await tab.button(f"Your name: {now}").click()
        await tab.button(f"Switch to {other}").click()
        await expect(tab.toast).to_have_text(f"You are {other}.")
    await sign_out(tab)
    assert "token" not in await tab.page.evaluate(STORED)


async def test_a_token_is_never_taken_for_a_name(server, browse):
    bob = await server.talker("bob")
    tab = await browse(server.url)
    await tab.button("Quick match").wait_for()
    await tab.button("Choose a name").click()
    await try_name(tab, bob.token, "That looks like your secret token")
    await try_name(tab, "Ada King", "A name is one word: try Ada_King.")
    await try_name(tab, "<i>", "'<i>' is no name")
    await tab.page.get_by_text("on another device").click()
    await tab.field("Token").fill("0" * 32)
    await try_name(tab, "bob", "That name and token do not go together.")
    await tab.field("Token").fill("")
    await tab.field("Name").fill(f"{server.url}/#/sign-in/bob/{bob.token}")
    await tab.button("Use this name").click()
    await expect(tab.toast).to_have_text("You are bob.")


async def test_a_guest_who_takes_a_name_in_another_tab_keeps_seat_and_record(server, browse):
    duel = await Duel.begin(server, browse)
    first = duel.tab
    second = await first.another_tab()
    await second.link("Back to your game").wait_for()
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

    await tab.open()
    await expect(tab.page.locator(".who bdi")).to_be_visible()
    await tab.button("Keep a sign-in link").click()
    await expect(tab.field("Sign-in link")).to_be_visible()


async def test_a_scanned_sign_in_link_carries_the_name_and_reaches_no_log(serve, browse, caplog):
    caplog.set_level("DEBUG", "battleship")
    server = await serve(web_port=0, public_url="https://club.example/")
    tab = await browse(server.url, **PHONE, color_scheme="dark")
    await tab.button("Quick match").wait_for()
    link = await tab.take_name("Zoë")
    await tab.button("Your name: Zoë").click()
    await tab.button("Sign-in link").click()
    assert await tab.scan() == link

    requests, token = [], link.rpartition("/")[2]
    other = await signed_in(server, browse, "bob")
    other.page.on("request", lambda request: requests.append(request.url))
    await other.open(link.removeprefix("https://club.example/"))
    await other.sees("Sign in as Zoë?")
    assert token not in other.page.url
    await other.button("Sign in").click()
    await expect(other.toast).to_have_text("You are Zoë.")
    assert other.token not in await other.page.evaluate(STORED)
    assert token not in caplog.text + "".join(requests)

    await other.open(f"#/sign-in/Zoë/{'0' * 32}")
    await other.sees("Not signed in")
    await expect(other.button("Your name: Zoë")).to_be_visible()
