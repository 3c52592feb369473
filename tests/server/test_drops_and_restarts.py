import asyncio
import tempfile
from contextlib import AsyncExitStack
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from battleship.core.replay import replay
from tests.core.tables import random_turn, state
from tests.harness.clock import FakeClock
from tests.harness.players import open_fire, seat_at_one_game
from tests.harness.servers import LocalServer

STEPS = st.lists(st.sampled_from(["fire", "fire", "fire", "drop", "wait", "restart"]), max_size=25)
SHOTS = st.sampled_from(["1", "salvo", "chain"])


@pytest.mark.usefixtures("first_seat_starts")
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(STEPS, SHOTS, st.integers())
def test_the_stored_log_the_live_game_and_what_was_heard_always_agree(steps, shots, seed):
    async def play(folder):
        async with AsyncExitStack() as opened:
            server = await LocalServer(opened, FakeClock(), db=f"{folder}/games.db").start()
            opened.push_async_callback(server.stop)
            await follow(server, steps, f"size=3x3 fleet=1,2 players=3 shots={shots}", Random(seed))

    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(play(folder))


async def stop(server, players):
    """They hang up when the server does, so that it need not wait for them."""

    async def hang_up(talker):
        await talker.reader.read()
        talker.close()

    await asyncio.gather(server.stop(), *map(hang_up, players))


async def follow(server, steps, rules, rng):
    players = [await server.talker(name) for name in "abc"]
    code = await seat_at_one_game(players, rules)
    await open_fire(players, "100220000")

    async def reconnect(seat):
        players[seat].close()
        players[seat] = await server.talker(players[seat].name, players[seat].token)

    for step in steps:
        match = (await server.games.find(code))._match
        if match.ended:
            break
        if step == "fire":
            seat, cells, target = random_turn(match.game.public, rng)
            players[seat].send(f"FIRE @{match.names[target]} {' '.join(map(str, cells))}")
            await players[seat].drain()
        elif step == "drop":
            await reconnect(rng.randrange(3))
        elif step == "wait":
            await server.clock.advance(rng.choice([1, 45]))
        else:
            await stop(server, players)
            await server.start()
            for seat in range(3):
                await reconnect(seat)
        live = (await server.games.find(code))._match
        server.store._load()
        stored = replay(await server.store.read(code))
        fired = sum(side.shots_fired for side in stored.game.public.sides)
        for seat, talker in enumerate(players):
            await talker.drain()
            assert state(stored.game.view(seat)) == state(live.game.view(seat))
            if seat in stored.seats_in():  # HELLO does not lead to a result that has been seen
                assert sum(line.startswith("SHOT") for line in talker.heard) == fired
    await stop(server, players)
