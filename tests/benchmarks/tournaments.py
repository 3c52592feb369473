"""A Swiss tournament of 500 bots against one of 50, in classic games with no pause."""

import asyncio
from contextlib import AsyncExitStack
from random import Random
from statistics import median
from time import perf_counter, process_time

from battleship.tournament import rounds
from tests.benchmarks import rig
from tests.harness.players import FLEET, Talker
from tests.harness.tournaments import host
from tests.tournament.test_formats import Evening

SIZES, ROUNDS, RUNS = (50, 500), 5, 3
CELLS = [f"{col}{row}" for row in range(10) for col in "ABCDEFGHIJ"]


async def play(talker, rng):
    my_turn, cells = f"TURN {talker.name} ".encode(), []
    while not (line := await talker.reader.readline()).startswith(b"FINISHED"):
        assert line, "the server has hung up"
        if line.startswith(my_turn):
            talker.send(f"FIRE {cells.pop()}")
        elif line.startswith(b"GAME"):
            cells = rng.sample(CELLS, len(CELLS))
            talker.send(f"PLACE {FLEET}")


async def measure(size):
    """The server's CPU seconds for each game, and the seconds that the whole took."""
    async with AsyncExitStack() as opened:
        server = opened.enter_context(rig.battleship(None, "--web-port=off"))
        talkers = [await Talker.connect(server.ports["text"]) for _ in range(size)]
        for number, talker in enumerate(talkers):
            opened.callback(talker.close)
            talker.name = (await talker.ask(f"HELLO bot{number}", "WELCOME")).split()[1]

        async def run(entrants, length):
            code = await host(entrants[0], f"swiss rounds={length} pause=0")
            for talker in entrants:
                await talker.ask(f"ENTER {code}", "ENTERED")
            cpu, began = rig.cpu_seconds(server.process.pid), perf_counter()
            entrants[0].send(f"START {code}")
            await asyncio.gather(*(play(each, Random(each.name)) for each in entrants))
            return rig.cpu_seconds(server.process.pid) - cpu, perf_counter() - began

        await run(talkers[:2], 1)  # loads the matching library
        cpu, seconds = await run(talkers, ROUNDS)
    return cpu / (size // 2 * ROUNDS), seconds


def slowest_pairing(size):
    evening, times = Evening("swiss", size), []
    while not rounds.is_over(evening.state, 0):
        began = process_time()
        evening.pair()
        times.append(process_time() - began)
        evening.play_round()
    return max(times[1:])


async def benchmark():
    runs = [[await measure(size) for size in SIZES] for _ in range(RUNS)]
    small, large = ([run[at][0] for run in runs] for at in (0, 1))
    rig.report("CPU a game, 500 bots against 50", rig.ratio(large, small), at_most=1.5)
    for at, size in enumerate(SIZES):
        cpu, seconds = (median(run[at][column] for run in runs) for column in (0, 1))
        print(
            f"{size} bots, {ROUNDS} rounds: {seconds:.1f} s, {cpu * 1000:.1f} ms of CPU a game;"
            f" the slowest pairing takes {slowest_pairing(size) * 1000:.0f} ms"
        )


def main():
    rig.run(benchmark())
