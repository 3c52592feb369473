import pytest

from battleship.core import BattleshipError
from battleship.store.records import Unavailable
from battleship.terminal.app import app as app_module
from battleship.terminal.app import bookmarks
from battleship.terminal.app.screens import elsewhere
from battleship.terminal.app.screens.home import HomePage
from tests.harness import eventually
from tests.harness.proxy import Proxy
from tests.terminal.app.driver import duel, give_turn, plan_for, playing


async def test_a_dropped_link_shows_a_banner_and_resumes(server):
    async with Proxy(server.ports["text"]) as proxy, duel(server, via=proxy) as (ui, bob):
        proxy.refusing = True
        proxy.cut()
        await ui.see("Reconnecting…")
        await ui.enter("a0")
        await ui.see("Firing…")
        proxy.refusing = False
        await ui.see("You fire at A0: hit!", without="Reconnecting")
        await give_turn(ui, bob)
        assert ui.text.count("You fire") == bob.game.view.sides[1].shots_fired == 1


async def test_a_half_placed_fleet_outlives_a_server_restart(server):
    async with playing(server, vs="easy") as ui:
        await ui.see("Place your")
        await ui.press("enter", "enter")
        await server.stop()
        await ui.see("Reconnecting…", "2 of 5 placed")
        await server.start()
        await ui.see("2 of 5 placed", without="Reconnecting")
        await ui.place_at_random()
        await ui.see("Your turn")


async def test_a_server_that_cannot_store_moves_shows_a_banner(server, monkeypatch):
    async def fail():
        raise Unavailable

    store = server.store
    async with duel(server) as (ui, _):
        with monkeypatch.context() as broken:
            broken.setattr(store, "_probe", fail)
            store.pause(Unavailable())
            await ui.see("Paused: the server cannot store moves")
        await ui.see("BATTLESHIP", without="Paused")
        await ui.enter("a0")
        await ui.see("You fire at A0")


async def test_quitting_asks_first_and_starting_again_returns_to_the_game(server):
    async with duel(server) as (ui, bob):
        await ui.enter("a0")
        await ui.see("bob to fire")
        await ui.press("ctrl+c")
        await ui.see("Leave this game?")
        await ui.press("enter")
        await ui.see("bob to fire", without="Leave this game?")
        await ui.press("ctrl+q", "q")
        await eventually(lambda: ui.app.return_code == 0)
    async with playing() as ui:
        await ui.see("You fire at A0: hit!", "alice @")
        await bob.resign()
        await ui.see("You win")
    async with playing() as ui:
        await ui.see("Connect to a server")
        assert bookmarks.read() == bookmarks.Bookmarks(server=server.address)


async def test_a_game_that_ended_meanwhile_is_told(server):
    async with duel(server) as (_, bob):
        pass
    await bob.resign()
    async with playing() as ui:
        await ui.see("You win: bob resigned.")


@pytest.mark.parametrize("flags", [{}, {"vs": "hard"}])
async def test_a_game_with_no_server_is_returned_to(flags):
    async with playing(vs="easy") as ui:
        await ui.place_at_random()
        await ui.see("Your turn")
        await ui.enter("b4")
        await ui.see("You fire at B4")
    async with playing(**flags) as ui:
        await ui.see("You fire at B4", "computer-easy", "Your turn")


async def test_a_second_terminal_does_not_take_the_first_ones_seat(server):
    async with duel(server) as (first, _):
        async with playing() as second:
            await second.see("Connect to a server", "↑↓ choose")
            assert second.app.connector.session is None
        assert first.app.connector.session.client.connected


async def test_a_game_that_was_taken_over_is_followed_and_comes_back(server, monkeypatch):
    monkeypatch.setattr(elsewhere, "TAKE_BACK_AFTER", 0.05)
    async with duel(server) as (ui, _):
        phone = await server.talker("alice", ui.app.connector.session.client.token)
        await ui.see("connected from somewhere else.", "It is your turn against bob.")
        await phone.ask("FIRE A0", "SHOT alice")
        await ui.see("It is bob's move.")
        phone.close()
        await ui.see("You fire at A0: hit!")


async def test_connecting_does_not_take_a_game_from_another_device_unasked(server):
    async with duel(server) as (ui, _):
        token = ui.app.connector.session.client.token
    phone = await server.client("alice", token)
    async with playing(server) as ui:
        await ui.see("Playing elsewhere", "Enter play here")
        await phone.ping()
        await ui.press("enter")
        await ui.see("Your turn")


async def test_a_game_on_a_server_that_has_gone_is_tried_once(server):
    async with duel(server):
        pass
    await server.stop()
    async with playing() as ui:
        await ui.see("Cannot reach a server", "Play the computer")
    assert bookmarks.read().seats == []


async def test_the_connect_form_says_what_is_wrong(server):
    await server.client("bob")
    async with playing() as ui:
        await ui.see("Connect to a server")
        await ui.press("c")
        await ui.see("Your name")
        await ui.fill(*"a b", "enter")
        await ui.see("'a b' is not a server's address")
        await ui.fill("ctrl+u", *server.address, "down", *"[/]", "enter")
        await ui.see("'[/]' is no name")
        await ui.fill("ctrl+u", *"bob", "enter")
        await ui.see("The name bob is taken")
        await ui.fill("ctrl+u", *"bob2", "enter")
        await ui.see("Lobby", "bob2 @")
        await ui.press("escape")
        await ui.see("Connect to a server", without="bob2")


@pytest.fixture
def headless(monkeypatch):
    run = app_module.BattleshipApp.run_async
    monkeypatch.setattr(app_module.BattleshipApp, "run_async", lambda app: run(app, headless=True))


@pytest.mark.usefixtures("headless")
async def test_flags_that_lead_nowhere_are_an_error_for_the_shell(server):
    with pytest.raises(BattleshipError, match="no game NOPE"):
        await app_module.play(plan_for(server, join="NOPE"))


@pytest.mark.usefixtures("headless")
@pytest.mark.parametrize(
    ("owner", "method"), [(HomePage, "redraw"), (app_module.Connector, "open")]
)
async def test_a_fault_is_a_sentence_and_a_file(owner, method, monkeypatch, private_home, capfd):
    monkeypatch.setattr(owner, method, lambda *_: 1 / 0)
    with pytest.raises(BattleshipError, match=r"ZeroDivisionError.*crash\.log"):
        await app_module.play(plan_for(vs="easy"))
    assert "Traceback" in (private_home / "crash.log").read_text()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe", b"[]", b'{"seats": [["a b", "x"]]}', b'{"server": 1}']
)
def test_damaged_bookmarks_are_passed_over(private_home, content):
    (private_home / "terminal.json").write_bytes(content)
    assert bookmarks.read() == bookmarks.Bookmarks()
    bookmarks.note_seat(None, "player", held=True)
    assert bookmarks.read().seats == [(None, "player")]
