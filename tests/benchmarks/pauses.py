"""The longest time that a server answers nobody, with 5,000 games moving once a second."""

import asyncio
import multiprocessing
import socket
import time
from collections import deque
from statistics import quantiles

from tests.benchmarks import rig
from tests.benchmarks.capacity import GAMES
from tests.benchmarks.load import Load, RawBot

SECONDS = 300


class PacedBot(RawBot):
    """Its first game starts at once and at some random point, so games end all the time."""

    def fire(self):
        if self.head_start > 0:
            self.head_start -= 1
            super().fire()
        else:
            self.load.asked.append(self)

    def connection_made(self, transport):
        super().connection_made(transport)
        self.head_start = 0 if self.load.full else self.number // 2 % 70


async def keep_pace(load):
    """Answers in the order of the requests, evenly, so that the load makes no bursts of its own."""
    last, owed = time.perf_counter(), 0
    while True:
        await asyncio.sleep(0.004)
        before, last = last, time.perf_counter()
        rate = GAMES if load.full else GAMES / 5  # at first, only so that no clock runs out
        owed = min(owed + (last - before) * rate, GAMES / 100)
        while owed >= 1 and load.asked:
            owed -= 1
            RawBot.fire(load.asked.popleft())


def probe(port, pid, answer):
    """In a process of its own, so that the load's pauses are not taken for the server's."""
    waits, busiest = [], 0
    with socket.create_connection(("127.0.0.1", port)) as link:
        link.sendall(b"HINTS OFF\nHELLO\n")
        time.sleep(1)
        link.recv(4096)
        until = time.perf_counter() + SECONDS
        while (began := time.perf_counter()) < until:
            spent = rig.precise_cpu_seconds(pid)
            link.sendall(b"PING\n")
            assert link.recv(4096) == b"PONG\n"
            waits.append((time.perf_counter() - began) * 1000)
            busiest = max(busiest, rig.precise_cpu_seconds(pid) - spent)
            time.sleep(0.005)
    answer.put((waits, busiest * 1000))


async def measure():
    with rig.battleship(None, "--commands-per-second=1000") as server:
        load = Load(PacedBot, 0, server.ports["raw"])
        load.asked, load.full = deque(), False
        pacing = asyncio.create_task(keep_pace(load))
        async with load:
            for first in range(0, 2 * GAMES, 200):
                numbers = range(first, first + 200)
                await asyncio.gather(*(load.connect(server.ports["raw"], n) for n in numbers))
                await load.until(lambda games=numbers.stop / 2: len(load.asked) >= games - 5)
            load.full = True
            await asyncio.sleep(5)
            spawn, moves, games = multiprocessing.get_context("spawn"), load.moves, load.games
            answer = spawn.Queue()
            arguments = server.ports["text"], server.process.pid, answer
            spawn.Process(target=probe, args=arguments).start()
            began = time.perf_counter()
            waits, busiest = await asyncio.to_thread(answer.get, timeout=SECONDS + 60)
            rate, games = (load.moves - moves) / (time.perf_counter() - began), load.games - games
            pacing.cancel()
    detail = (
        f"({busiest:.0f} ms of CPU at most; {rate:,.0f} moves a second, {games:,.0f} games ended)"
    )
    rig.report(
        "longest wait for a PONG in 5 minutes", max(waits), at_most=50, unit=" ms", detail=detail
    )
    over, nearly_all = sum(wait > 50 for wait in waits), quantiles(waits, n=1000)[-1]
    print(f"{over} of {len(waits):,} took over 50 ms; the 99.9th percentile is {nearly_all:.0f} ms")


def main():
    rig.run(measure())
