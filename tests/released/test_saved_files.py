"""What a release left in a user's folders still opens."""

import json
import shutil

from battleship.arena.bots.folders import read_folder
from battleship.client import Client
from battleship.client.tokens import TokenFile
from battleship.terminal.app import bookmarks
from tests.docs_examples import ROOT
from tests.released.recorded import DATA, each_release, recorded


@each_release
async def test_saved_tokens_still_sign_in_and_are_all_kept(release, serve, database, private_home):
    shutil.copy(ROOT / "tests/store/fixtures/version-1.db", database)
    shutil.copy(DATA / release / "tokens.json", private_home)
    server = await serve()
    for asked, name in [(None, "Zoë"), ("alice", "alice")]:
        with TokenFile("localhost:4001") as tokens:
            async with Client(server.address) as client:
                await tokens.sign_in(client, asked)
                assert client.name == name
                assert (await client.devices()).shared
                assert await client.new_token(name, await client.new_phrase()) != client.token
    kept = json.loads((private_home / "tokens.json").read_text(encoding="utf-8"))["logins"]
    for login in recorded(release, "tokens")["logins"]:
        assert any(login.items() <= other.items() for other in kept)


def test_a_clubs_password_is_remembered(private_home):
    shutil.copy(DATA / "37ea858/tokens.json", private_home)
    with TokenFile("tls://games.example.org:4001") as tokens:
        assert tokens.password == "open sesame"


@each_release
def test_the_terminal_remembers_its_server_and_seats(release, private_home):
    shutil.copy(DATA / release / "terminal.json", private_home)
    saved = bookmarks.read()
    assert saved.server == "tls://games.example.org:4001"
    assert [(seat.server, seat.name) for seat in saved.seats] == [
        ("localhost:4001", "Zoë"),
        (None, "alice"),
    ]


def test_a_bot_toml_means_what_it_did():
    bot = read_folder(DATA / "37ea858/bot")
    assert (bot.name, bot.stdio) == ("Ada's bot", True)
    assert (bot.build[-1], bot.words[-1]) == ("make", "./bot --deep")
