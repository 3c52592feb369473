"""Taking a name, taking it to another device, signing out, and the club's password."""

import re

from battleship.protocol.links import sign_in_link
from tests.terminal.app.driver import playing


async def test_a_guest_takes_a_name_and_is_that_player_next_time(server):
    async with playing(server) as ui:
        await ui.see("Lobby")
        await ui.press("n")
        await ui.click("Take a name")
        await ui.see("Everybody sees it")
        await ui.fill(*"0123456789abcdef" * 2, "enter")
        await ui.see("That looks like a secret token")
        await ui.fill("ctrl+u", *"dora", "enter")
        await ui.see("Lobby", "You are now dora.", "dora @")
    async with playing(server) as ui:
        await ui.see("dora @")


async def test_signing_out_forgets_and_only_the_link_leads_back(serve, private_home):
    server = await serve(web_port=0)
    token = (await server.talker("Zoë")).token
    link = sign_in_link(f"{server.url}/", "Zoë", token)
    async with playing(server, size=(100, 24), name="Zoë", token=token) as ui:
        await ui.see("Lobby")
        await ui.press("n", "l")
        await ui.see(link)
        await ui.press("tab")
        await ui.until(lambda: re.search("██ ▄▄▄▄▄ █", ui.text))
        await ui.press("escape", "s", "y")
        await ui.see("This machine has forgotten Zoë.")
        assert token not in (private_home / "tokens.json").read_text()
        await ui.press("c")
        await ui.see("Your name", without="Zoë")
        await ui.fill("down", *"Zoë", "enter")
        await ui.see("The name Zoë is taken")
        await ui.fill("ctrl+u", *link, "enter")
        await ui.see("Lobby", "Zoë @")


async def test_the_clubs_password_is_asked_for_once(serve):
    server = await serve(password="open sesame")
    async with playing(server, name="alice", vs="easy") as ui:
        await ui.see("needs its club's password")
        await ui.settle()
        await ui.fill(*"wrong", "enter")
        await ui.see("•••••", without="needs its")
        await ui.until(lambda: not ui.app.screen.pending.busy and "password" in ui.lines[-2])
        await ui.fill("ctrl+u", *"open sesame", "enter")
        await ui.see("Place your")
    async with playing() as ui:
        await ui.see("Place your", "alice @")
