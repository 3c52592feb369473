"""The lobby, links for friends, and the records."""

import re
from io import BytesIO

from PIL import Image
from playwright.async_api import expect

from battleship.server import address
from tests.harness.players import open_fire, seat_at_one_game, sink_fleet
from tests.web.browsers import PHONE
from tests.web.scenes import forgive_failed_connections, signed_in

SHARE_SHEET = "navigator.share = async (what) => { window.shared = what; };"


async def rules_form(tab):
    await tab.button("Customise").click()
    return tab.page.get_by_role("dialog").get_by_role("status")


async def test_own_rules_stay_on_offer_and_changed_ship_names_are_shown(server, browse):
    tab = await browse(server.url)
    await rules_form(tab)
    names = tab.field("Ship’s name")
    await names.nth(0).fill("Black Pearl")
    await names.nth(1).fill("Queen Anne’s")
    await expect(names.nth(0)).to_have_value("Black-Pearl")
    await expect(names.nth(1)).to_have_value("Queen-Anne's")
    await tab.field("Time a turn").fill("5m")
    await tab.button("Use these rules").click()
    await tab.page.get_by_role("radio", name="Yours").wait_for()
    await tab.page.get_by_role("radio", name="Classic").check()
    await tab.page.reload()
    await tab.page.get_by_role("radio", name="Yours").check()
    await expect(tab.page.locator(".summary")).to_contain_text("5m a turn")


async def test_a_wrong_field_gets_a_plain_message(server, browse):
    tab = await browse(server.url)
    verdict = await rules_form(tab)
    for label, wrong, right, message in [
        ("Ship’s length", "30", "2", "A ship’s length must be a whole number from 1 to 26."),
        ("Rows", "", "10", "Rows must be a whole number from 1 to 26."),
        ("Time a turn", "0", "", "A turn lasts from 1 second to 14 days"),
    ]:
        field = tab.field(label).first
        await field.fill(wrong)
        await expect(verdict).to_contain_text(message)
        await expect(field).to_have_attribute("aria-invalid", "true")
        await field.fill(right)
    await expect(verdict).to_contain_text("no clock")


async def test_the_rules_form_with_the_server_down(server, browse, complaints):
    tab = await browse(server.url)
    verdict = await rules_form(tab)
    await server.stop()
    await tab.field("Rows").fill("12")
    await tab.button("Use these rules").click()
    await expect(verdict).to_have_text("There is no connection to the server just now.")
    await tab.button("Cancel").click()
    await server.start()
    await expect(tab.banner).to_be_empty()
    await tab.button("Play the computer").click()
    await expect(tab.notice).to_contain_text("10×10")
    forgive_failed_connections(complaints)


async def test_a_phone_shows_the_rules_before_the_buttons_that_use_them(server, browse):
    tab = await browse(server.url, **PHONE)
    play = await tab.button("Play the computer").bounding_box()
    rules = await tab.page.locator(".summary").bounding_box()
    assert rules["y"] < play["y"] < 640 - play["height"]
    assert await tab.fits_its_window()


async def test_a_whole_link_pasted_as_a_game_code(server, browse):
    bob = await server.talker("bob")
    code = (await bob.ask("CREATE private", "WAITING")).split()[1]
    tab = await browse(server.url)
    await tab.field("Code to join or watch").fill(f"Play with me: {server.url}/#/game/{code}.")
    await tab.button("Go").click()
    await tab.sees("Play against bob?")


async def test_an_invitation_has_an_address_that_a_friend_can_reach(server, browse, monkeypatch):
    tab = await browse(server.url, before=lambda c: c.add_init_script(SHARE_SHEET), **PHONE)
    await tab.button("Create a game").click()
    await expect(tab.page.locator(".waiting")).to_contain_text("works only on this machine")

    monkeypatch.setattr(address, "public_host", lambda settings: "192.168.1.20")
    await tab.page.reload()
    link = f"http://192.168.1.20:{server.ports['web']}/#/game/{tab.code}"
    assert await tab.scan() == link
    await tab.button("Share").click()
    assert await tab.page.evaluate("shared.url") == link


async def test_the_ranking_reaches_the_106th_and_shows_rated_games_only(serve, browse):
    server = await serve(web_port=0, commands_per_second=1000)
    ada, bob = await server.people("ada bob")
    await seat_at_one_game([ada, bob], how="PLAY")
    winner, loser = await open_fire([ada, bob])
    await sink_fleet(winner, loser)
    await loser.ask("PLAY vs=random", "PLACING")
    await loser.ask("RESIGN", "OVER")
    for number in range(104):
        await server.store.players.claim(f"p{number}", f"p{number}", guest=False, now=0)
    await server.store.players._sql("UPDATE players SET rating = 20 WHERE key LIKE 'p%'")

    tab = await browse(server.url, f"#/sign-in/{loser.name}/{loser.token}")
    await tab.sees("Battleship")
    await tab.link("Ranking").click()
    cells = tab.page.locator("tr.own td")
    await expect(cells).to_have_text(["106", re.compile(r"\?$"), "1", "0", re.compile("%"), ""])
    await expect(tab.page.locator("tbody tr")).to_have_count(100)
    await tab.button("More players").click()
    await expect(tab.page.locator("tbody tr")).to_have_count(106)
    await expect(tab.page.locator("tr.own")).to_have_count(1)
    await tab.button(f"Challenge {winner.name}").click()
    await tab.button("Send the challenge").click()
    await winner.expect("INVITED")


async def test_back_from_a_replay_finds_the_history_as_it_was(serve, browse):
    server = await serve(web_port=0, commands_per_second=100)
    ada = await server.talker("ada")
    for _ in range(21):
        await ada.ask("PLAY vs=medium", "PLACING")
        await ada.ask("RESIGN", "OVER")
    tab = await browse(server.url, "#/history")
    await tab.field("Player").fill("computer-medium")
    await tab.button("Find").click()
    await tab.sees("Games of computer-medium")
    await tab.button("Older games").click()
    last = tab.page.locator(".rows > li").nth(20)
    await last.get_by_role("link", name="Replay").click()
    await tab.page.locator(".replay").wait_for()
    await tab.page.go_back()
    await expect(last).to_be_in_viewport()


async def test_a_challenge_from_a_players_history_that_cannot_be_rated(server, browse):
    bob = await server.talker("bob")
    tab = await signed_in(server, browse, "ada", "#/history/bob")
    await tab.button("Challenge bob").click()
    await tab.page.get_by_role("radio", name="Salvo").check()
    await tab.page.get_by_label("Rated").check()
    await tab.button("Send the challenge").click()
    await expect(tab.page.get_by_role("alert")).to_contain_text("Only the classic rules can be")
    await tab.page.get_by_label("Rated").uncheck()
    await tab.button("Send the challenge").click()
    assert "shots=salvo" in await bob.expect("INVITED")


async def test_a_toast_is_readable_over_a_dialog(server, browse):
    tab = await signed_in(server, browse, "ada", permissions=["clipboard-write"])
    await tab.button("Your name: ada").click()
    await tab.button("Sign-in link").click()
    await tab.button("Copy a new token").click()
    await expect(tab.toast).to_have_text("Token copied.")
    picture = await tab.page.locator(".toast").screenshot()
    assert Image.open(BytesIO(picture)).convert("RGB").getpixel((8, 20)) == (0x14, 0x29, 0x3F)
