"""The benchmarks' bots say what the real clients say, or their figures would mean nothing."""

import asyncio

import pytest

from battleship.client import run_bot
from tests.benchmarks.load import BrowserBot, TerminalBot, TextBot
from tests.harness import eventually
from tests.harness.traffic import be_its_opponent, record_commands, said_by
from tests.terminal.app.driver import playing


@pytest.fixture
def said(monkeypatch):
    return record_commands(monkeypatch)


async def test_the_page(server, browse, said):
    expected = await said_by(BrowserBot, "web", server, said)
    tab = await browse(server.url)
    await tab.button("Quick match").click()
    opponent = asyncio.create_task(be_its_opponent(server, said))
    await tab.ready()
    await tab.fire("A0")
    await tab.sees("Victory")
    await eventually(lambda: list(said.values())[-2].count(": SEEN x") == 2)
    await tab.open("#/")
    await tab.button("Quick match").click()
    assert sorted(await opponent) == expected


async def test_the_terminal(server, said):
    expected = await said_by(TerminalBot, "text", server, said)
    async with playing(server, name="alice") as ui:

        async def quick_match():
            for screen in ("Lobby", "Preset"):
                await ui.see(screen)
                await ui.fill("enter")
            await ui.see("Waiting for 1 more player")

        await quick_match()
        opponent = asyncio.create_task(be_its_opponent(server, said))
        await ui.place_at_random()
        await ui.see("Your turn")
        await ui.enter("a0")
        await ui.see("You win")
        await eventually(lambda: list(said.values())[-2].count(": SEEN x") == 2)
        await ui.fill("escape")
        await quick_match()
        theirs = await opponent
        await eventually(lambda: len(theirs) >= len(expected))
        assert sorted(theirs) == expected


async def test_run_bot(server, said):
    def fire(view):
        return view.unshot_cells(view.opponents[0])[0]

    expected = await said_by(TextBot, "text", server, said)
    bot = asyncio.to_thread(run_bot, fire, "robo", server=server.address, games=2)
    running = asyncio.create_task(bot)
    theirs = sorted(await be_its_opponent(server, said))
    last = await server.talker("last")
    await last.ask("PLAY", "PLACING")
    await last.ask("RESIGN", "OVER")
    await running
    assert theirs == expected
