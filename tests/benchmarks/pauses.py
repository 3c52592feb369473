"""The longest time that a server answers nobody, with 5,000 games moving once a second."""

import asyncio
import multiprocessing
import socket
import time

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
            self.load.asked[self.load.slot].append(self)

    def connection_made(self, transport):
        super().connection_made(transport)
        self.head_start = 0 if self.load.full else self.number // 2 % 90


async def keep_pace(load):
    """Each bot answers a second after it was asked, to the hundredth."""
    due_at = time.perf_counter()
    for tick in range(1 << 30):
        due_at = max(due_at + 0.01, time.perf_counter() - 0.5)  # it makes up only so much lost time
        await asyncio.sleep(due_at - time.perf_counter())
        load.slot = tick % 100
        due, load.asked[load.slot] = load.asked[load.slot], []
        for bot in due:
            RawBot.fire(bot)


def probe(port, pid, answer):
    """In a process of its own, so that the load's pauses are not taken for the server's."""
    longest = busiest = 0
    with socket.create_connection(("127.0.0.1", port)) as link:
        link.sendall(b"HINTS OFF\nHELLO\n")
        time.sleep(1)
        link.recv(4096)
        until = time.perf_counter() + SECONDS
        while (began := time.perf_counter()) < until:
            spent = rig.precise_cpu_seconds(pid)
            link.sendall(b"PING\n")
            assert link.recv(4096) == b"PONG\n"
            longest = max(longest, time.perf_counter() - began)
            busiest = max(busiest, rig.precise_cpu_seconds(pid) - spent)
            time.sleep(0.005)
    answer.put((longest * 1000, busiest * 1000))


async def measure():
    with rig.battleship(None, "--commands-per-second=1000") as server:
        load = Load(PacedBot, 2 * GAMES, server.ports["raw"])
        load.asked, load.slot, load.full = [[] for _ in range(100)], 0, False
        pacing = asyncio.create_task(keep_pace(load))
        async with load:
            load.full = True
            await asyncio.sleep(5)
            spawn, moves, games = multiprocessing.get_context("spawn"), load.moves, load.games
            answer = spawn.Queue()
            arguments = server.ports["text"], server.process.pid, answer
            spawn.Process(target=probe, args=arguments).start()
            began = time.perf_counter()
            longest, busiest = await asyncio.to_thread(answer.get, timeout=SECONDS + 60)
            rate, games = (load.moves - moves) / (time.perf_counter() - began), load.games - games
            pacing.cancel()
    detail = (
        f"({busiest:.0f} ms of CPU at most; {rate:,.0f} moves a second, {games:,.0f} games ended)"
    )
    rig.report(
        "longest wait for a PONG in 5 minutes", longest, at_most=50, unit=" ms", detail=detail
    )


def main():
    rig.run(measure())
