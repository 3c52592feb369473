from playwright.async_api import expect

from battleship.server.players.moderation import Moderation
from battleship.store.clock import Clock
from tests.web.browsers import PHONE
from tests.web.scenes import Duel, forgive_failed_connections, invited, signed_in


async def test_a_club_password_is_asked_once_and_a_link_still_leads_on(serve, browse, complaints):
    server = await serve(web_port=0, password="open sesame")
    bob = await server.talker()
    await bob.ask("PASSWORD open sesame", "ADMITTED")
    token = (await bob.ask("HELLO bob", "WELCOME")).split()[2]
    tab = await browse(server.url, f"#/sign-in/bob/{token}")
    await tab.field("Club password").fill("sesame")
    await tab.button("Come in").click()
    await expect(tab.page.get_by_role("alert")).to_have_text("That is not this club's password.")
    await tab.field("Club password").fill("open sesame")
    await tab.button("Come in").click()
    await expect(tab.toast).to_have_text("You are bob.")
    await tab.button("Quick match").wait_for()
    await tab.page.reload()
    await tab.button("Play the computer").click()
    await tab.sees("Place your fleet")

    await server.stop()
    server.settings["password"] = "changed"
    await server.start()
    await tab.field("Club password").fill("changed")
    await tab.button("Come in").click()
    await tab.sees("Place your fleet")
    forgive_failed_connections(complaints)


async def test_chat_switched_off(serve, browse):
    tab, _ = await invited(await serve(web_port=0, chat="off"), browse)
    await expect(tab.page.get_by_text("Chat is switched off on this server.")).to_be_visible()
    await expect(tab.field("Message")).to_be_hidden()


async def test_a_moderator_renames_silences_restores_and_bans(server, browse):
    rude = await signed_in(server, browse, "rude", "#/moderate")
    await rude.sees("For moderators")
    await rude.open()
    await rude.button("Play the computer").click()
    await rude.ready()
    tab = await signed_in(server, browse, "mo", **PHONE)
    await Moderation(server.store, Clock()).mark("promote", "mo")
    await tab.page.reload()
    await tab.button("Quick match").wait_for()
    await tab.button("Your name: mo").click()
    await tab.link("Moderate").click()

    await tab.button("Manage rude").click()
    await tab.field("Name, everywhere").fill("polite")
    await tab.page.get_by_label("Silenced").check()
    await tab.button("Save").click()
    await expect(rude.button("Your name: polite")).to_be_visible()
    await expect(rude.page.get_by_text("A moderator has switched your chat off.")).to_be_visible()
    await rude.fire("A0")
    await expect(tab.page.locator("main")).to_contain_text("mo: silence polite")

    await tab.button("Manage polite").click()
    await tab.button("Make a link for a lost name").click()
    fragment = (await tab.field("Sign-in link").input_value()).removeprefix(f"{server.url}/")
    await tab.button("Done").click()
    found = await browse(server.url, fragment)
    await expect(found.toast).to_have_text("You are polite.")
    await expect(rude.button("Choose a name")).to_be_visible()
    await rude.open(fragment)
    await rude.sees("Not signed in")

    await tab.page.get_by_label("Banned").check()
    await tab.button("Save").click()
    await expect(found.banner).to_have_text("You are banned from this server.")
    assert await tab.fits_its_window()


async def test_a_player_who_is_banned_in_a_game_is_told(server, browse):
    tab = await signed_in(server, browse, "rude")
    await tab.button("Play the computer").click()
    await tab.ready()
    await Moderation(server.store, Clock()).mark("ban", "rude")
    await tab.sees("You cannot play on")
    await expect(tab.banner).to_have_text("You are banned from this server.")


async def test_a_new_name_reaches_the_end_screen(server, browse):
    duel = await Duel.begin(server, browse)
    await duel.bob.ask("RESIGN", "OVER")
    await expect(duel.tab.detail).to_have_text("bob resigned.")
    await Moderation(server.store, Clock()).rename("bob", "polite")
    await expect(duel.tab.detail).to_have_text("polite resigned.")
    await duel.tab.sees("Victory")


async def test_a_page_says_that_the_password_has_changed_and_another_tab_unlocks_it(serve, browse):
    server = await serve(web_port=0, password="new whale")
    tab = await browse(server.url)
    await tab.page.evaluate("localStorage.setItem('battleship:/:password', '\"old whale\"')")
    await tab.page.reload()
    await expect(tab.page.locator("main")).to_contain_text("password has changed")
    other = await tab.another_tab()
    await other.field("Club password").fill("new whale")
    await other.button("Come in").click()
    await tab.sees("Battleship")
