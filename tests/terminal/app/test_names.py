"""Taking a name, taking it to another device, signing out, and the club's password."""

import re

from battleship.client import Client
from tests.terminal.app.driver import playing

PHRASE = re.compile(r"([a-z]+-){4}[a-z]+")


async def test_a_guest_takes_a_name_and_is_that_player_next_time(server):
    async with playing(server) as ui:
        await ui.see("Lobby")
        await ui.press("n")
        await ui.click("Take a name")
        await ui.see("Everybody sees it")
        await ui.fill(*"0123456789abcdef" * 2, "enter")
        await ui.see("That looks like a secret token")
        await ui.fill("ctrl+u", *"dora", "enter")
        await ui.see("Write it down", "You are now dora.", "dora @")
        await (await server.talker()).ask(f"SIGNIN dora {PHRASE.search(ui.text)[0]}", "TOKEN")
    async with playing(server) as ui:
        await ui.see("dora @")


async def test_signing_out_revokes_the_token_and_the_phrase_leads_back(server, private_home):
    token = (await server.talker("Zoë")).token
    async with playing(server, name="Zoë", token=token) as ui:
        await ui.see("Lobby", "get a recovery phrase")
        await ui.press("n", "s")
        await ui.see("Zoë has no recovery phrase")
        await ui.press("p")
        await ui.see("Write it down")
        phrase = PHRASE.search(ui.text)[0]
        await ui.press("escape", "s")
        await ui.see("The recovery phrase brings Zoë back.")
        await ui.press("y")
        await ui.see("This machine is signed out of Zoë.")
        assert token not in (private_home / "tokens.json").read_text()
        assert await (await server.talker()).refusal(f"HELLO Zoë {token}") == "bad-token"
        await ui.press("c")
        await ui.see("Your name", without="Zoë")
        await ui.fill("down", *"Zoë", "enter")
        await ui.see("The name Zoë is taken")
        await ui.fill("down", "down", *phrase, "enter")
        await ui.see("Lobby", "Zoë @")
    assert phrase not in (private_home / "tokens.json").read_text()


async def test_a_link_signs_in_another_device_which_can_sign_this_one_out(serve):
    server = await serve(web_port=0)
    async with playing(server, size=(100, 24), name="ada") as ui:
        await ui.see("Lobby")
        await ui.press("n", "l")
        await ui.see(f"{server.url}/#/sign-in/ada/once-", "within 10 minutes")
        secret = re.search(r"once-\w+", ui.text)[0]
        await ui.press("tab")
        await ui.until(lambda: re.search("██ ▄▄▄▄▄ █", ui.text))
        async with Client(server.address) as phone:
            await phone.status("ada", await phone.new_token("ada", secret))
            await phone.sign_out_others()
        await ui.see("This machine is signed out of ada.")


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
