"""A full collection stops every game, so what a finished game leaves must go without one."""

import asyncio
import gc

import aiohttp
import pytest

from battleship.server.games.table import Table
from battleship.server.sessions.connection import Connection
from battleship.server.sessions.session import Session
from tests.harness import eventually
from tests.harness.players import RawBot, open_fire, seat_at_one_game, sink_fleet


@pytest.fixture
def left_behind():
    def count():
        return sum(
            issubclass(type(thing), Connection | Session | Table) for thing in gc.get_objects()
        )

    gc.collect()
    gc.freeze()
    gc.disable()
    yield count
    gc.enable()
    gc.unfreeze()


async def test_a_raw_game_leaves_nothing(server, left_behind):
    bots = [await RawBot.connect(server.ports["raw"]) for _ in range(2)]
    await eventually(lambda: left_behind() == 5)
    await asyncio.gather(*(bot.play() for bot in bots))
    await eventually(lambda: left_behind() == 0)


async def test_a_text_game_leaves_nothing(server, left_behind):
    players = [await server.talker(name) for name in ("alice", "bob")]
    await seat_at_one_game(players)
    assert left_behind() == 5
    await sink_fleet(*await open_fire(players))
    for player in players:
        player.close()
    await eventually(lambda: left_behind() == 0)


async def test_a_game_in_the_browser_against_the_computer_leaves_nothing(serve, left_behind):
    server = await serve(web_port=0)
    async with aiohttp.ClientSession() as http, http.ws_connect(f"{server.url}/ws") as socket:
        for line in ("HELLO", "PLAY vs=easy", "RESIGN"):
            await socket.send_str(line)
        while not (await socket.receive_str()).startswith("OVER"):
            pass
        assert left_behind() == 3
    await eventually(lambda: left_behind() == 0)
