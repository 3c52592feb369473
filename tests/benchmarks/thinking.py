"""Replies in a game between people, beside 100 games against `hard` and on an idle server."""

import asyncio
from statistics import median, quantiles
from time import perf_counter

from tests.benchmarks import rig
from tests.benchmarks.load import Load, TextBot
from tests.harness.players import Talker, open_fire, seat_at_one_game, take_turn

MOVES = 300


class AgainstHard(TextBot):
    play = b"PLAY vs=hard\n"


async def reply_times(people):
    """The median and 99th percentile, in milliseconds."""
    await seat_at_one_game(people, "size=26x26 fleet=2")
    order, times = await open_fire(people, "1:Y25:H"), []
    for move in range(MOVES):
        await asyncio.sleep(0.01)
        began = perf_counter()
        await take_turn(order[0], order[1:], f"{chr(ord('A') + move % 25)}{move // 25}")
        times.append((perf_counter() - began) * 1000)
        order.reverse()
    await people[0].ask("RESIGN", "OVER")
    return median(times), quantiles(times, n=100)[-1]


async def compare():
    idle, beside, rates = [], [], []
    with rig.battleship() as server:
        people = [await Talker.connect(server.ports["text"]) for _ in range(2)]
        for talker in people:
            talker.name = (await talker.ask("HELLO", "WELCOME")).split()[1]
        for _ in range(rig.ROUNDS):
            idle.append(await reply_times(people))
            async with Load(AgainstHard, 100, server.ports["text"]) as load:
                await load.until(lambda load=load: load.moves > 300)
                first, began = load.moves, perf_counter()
                beside.append(await reply_times(people))
                rates.append((load.moves - first) / (perf_counter() - began))
            await asyncio.sleep(1)
        for talker in people:
            talker.close()
    for at, what in enumerate(("median", "99th percentile")):
        busy, calm = ([times[at] for times in side] for side in (beside, idle))
        print(
            f"{what} reply beside 100 games against hard: {median(busy):.2f} ms, "
            f"{rig.ratio(busy, calm):.1f}x an idle server's {median(calm):.2f} ms"
        )
    print(f"Meanwhile hard made {median(rates):.0f} moves a second.")


def main():
    rig.run(compare())
