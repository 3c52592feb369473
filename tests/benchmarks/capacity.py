"""5,000 open games: their memory, replies and pauses. Then memory over 20,000 finished ones."""

import asyncio
import multiprocessing
import socket
import time
from collections import deque
from random import Random
from statistics import median, quantiles
from time import perf_counter

from tests.benchmarks import rig
from tests.benchmarks.load import ORDERS, BrowserBot, Load, RawBot
from tests.harness.players import FLEET

GAMES = 5000
SECONDS_A_TURN = 4  # the other side's games stand still meanwhile, and a raw clock is 10 s
BURST = 10_000
PROBED_SECONDS = 60


class PacedGame:
    """Makes `head_start` moves at once, and after that one whenever it is told to."""

    def __init__(self, hall, head_start):
        self.hall, self.head_start = hall, head_start
        self.on_turn = self.moved_at = None
        self.settled = asyncio.Event()

    def asked(self, seat):
        if self.moved_at:
            self.hall.replies.append(perf_counter() - self.moved_at)
        self.on_turn, self.moved_at = seat, None
        if self.head_start:
            self.head_start -= 1
            self.move()
        else:
            self.settled.set()

    def move(self):
        seat, self.on_turn = self.on_turn, None
        if seat:
            self.moved_at = perf_counter()
            seat.transport.write(b"%d" % next(seat.missiles))
        else:
            self.hall.dropped += self.settled.is_set()


class Seat(asyncio.Protocol):
    def __init__(self, game, order):
        self.game = game
        self.missiles = filter(None, order)  # never cell 0, which is a ship, so no game ends

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        if data == b"Board request\n":
            self.transport.write(FLEET.encode())
        elif len(data) == 101:
            self.game.asked(self)


class Hall:
    def __init__(self, port):
        self.port = port
        self.games, self.seats, self.replies, self.dropped = [], [], [], 0
        self._rng = Random(5)

    async def add_game(self, *, real):
        game = PacedGame(self, self._rng.randrange(100) if real else 0)
        self.games.append(game)
        for _ in range(2 if real else 1):
            _, seat = await asyncio.get_running_loop().create_connection(
                lambda: Seat(game, self._rng.choice(ORDERS)), "127.0.0.1", self.port
            )
            self.seats.append(seat)
        if not real:
            game.asked(seat)
        await game.settled.wait()

    async def pace(self, seconds):
        """Each game moves once a second, evenly spread. Returns the 99th percentile reply."""
        self.replies.clear()
        began, slot = perf_counter(), 0
        while slot < seconds * GAMES:
            while slot < min(perf_counter() - began, seconds) * GAMES:
                if slot % GAMES < len(self.games):
                    self.games[slot % GAMES].move()
                slot += 1
            await asyncio.sleep(0.001)
        await asyncio.sleep(0.1)
        return quantiles(self.replies, n=100)[-1] * 1000

    async def fill(self):
        """The games that are there already keep moving, or their clocks would run out."""

        async def keep_moving():
            while len(self.games) < GAMES:
                await asyncio.sleep(3)
                await self.pace(1)

        moving = asyncio.create_task(keep_moving())
        while len(self.games) < GAMES:
            await self.add_game(real=True)
        await moving

    def close(self):
        for seat in self.seats:
            seat.transport.close()


async def open_games():
    with rig.floor() as (_, floor_port), rig.battleship() as server:
        floor, hall = Hall(floor_port), Hall(server.ports["raw"])
        for _ in range(GAMES):
            await floor.add_game(real=False)
        empty = rig.resident(server.process.pid)
        await hall.fill()
        rounds = [
            [await side.pace(SECONDS_A_TURN) for side in (hall, floor)] for _ in range(rig.ROUNDS)
        ]
        each = (rig.resident(server.process.pid) - empty) / GAMES / 1024
        for side in (floor, hall):
            side.close()
    ours, floors = zip(*rounds, strict=True)
    rig.report("memory for each of 5,000 open games", each, at_most=10, unit=" KiB")
    rig.report("5,000 games, moves not answered in a second", hall.dropped, at_most=0, unit="")
    detail = f"({median(ours):.2f} against {median(floors):.2f} ms)"
    rig.report("5,000 games, 99th percentile", rig.ratio(ours, floors), at_most=10, detail=detail)


class SlowBrowserBot(BrowserBot):
    """Stops in the middle of its game."""

    play = b":1 PLAY clock=3000\n"
    turns = 25

    def send(self, lines):
        self.turns -= lines.startswith(b"FIRE")
        if self.turns >= 0:
            super().send(lines)


async def browser_games():
    with rig.battleship() as server:
        empty = rig.resident(server.process.pid)
        async with Load(SlowBrowserBot, 2 * GAMES, server.ports["web"]) as load:
            await load.until(lambda: load.moves >= GAMES * (2 * SlowBrowserBot.turns + 1))
            each = (rig.resident(server.process.pid) - empty) / GAMES / 1024
    print(f"memory for each of 5,000 open browser games: {each:.1f} KiB")


async def finished_games():
    with rig.battleship() as server:
        sizes = []
        async with Load(RawBot, 200, server.ports["raw"]) as load:
            for games in (2000, 20_000):
                await load.until(lambda games=games: load.games >= games)
                sizes.append(rig.resident(server.process.pid) / 2**20)
    detail = f"({sizes[1]:.1f} against {sizes[0]:.1f} MiB)"
    rig.report(
        "memory, 20,000 finished games against 2,000",
        sizes[1] / sizes[0],
        at_most=1.1,
        detail=detail,
    )


def burst():
    with rig.battleship() as server:
        address, began = ("127.0.0.1", server.ports["text"]), perf_counter()
        sockets = [socket.socket() for _ in range(BURST)]
        for each in sockets:
            each.setblocking(False)
            each.connect_ex(address)
        greeted = 0
        for each in sockets:
            each.settimeout(30)
            greeted += each.recv(10) == b"BATTLESHIP"
        detail = f"(in {perf_counter() - began:.1f} s)"
        for each in sockets:
            each.close()
    rig.report("a burst of 10,000, not greeted", BURST - greeted, at_most=0, unit="", detail=detail)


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
    last, owed = perf_counter(), 0
    while True:
        await asyncio.sleep(0.004)
        before, last = last, perf_counter()
        rate = GAMES if load.full else GAMES / 5  # at first, only so that no clock runs out
        owed = min(owed + (last - before) * rate, GAMES / 100)
        while owed >= 1 and load.asked:
            owed -= 1
            RawBot.fire(load.asked.popleft())


def probe(port, pid, seconds, answer):
    """In a process of its own, so that the load's pauses are not taken for the server's."""
    waits, busiest = [], 0
    with socket.create_connection(("127.0.0.1", port)) as link:
        link.sendall(b"HINTS OFF\nHELLO\n")
        while b"WELCOME" not in (heard := link.recv(4096)):
            assert heard
        until = perf_counter() + seconds
        while (began := perf_counter()) < until:
            spent = rig.precise_cpu_seconds(pid)
            link.sendall(b"PING\n")
            assert link.recv(4096) == b"PONG\n"
            waits.append((perf_counter() - began) * 1000)
            busiest = max(busiest, rig.precise_cpu_seconds(pid) - spent)
            time.sleep(0.005)
    answer.put((waits, busiest * 1000))


async def probed(server, seconds):
    """Each wait for a PONG, and the most CPU time that the server spent during one, in ms."""
    spawn = multiprocessing.get_context("spawn")
    answer = spawn.Queue()
    arguments = server.ports["text"], server.process.pid, seconds, answer
    spawn.Process(target=probe, args=arguments).start()
    return await asyncio.to_thread(answer.get, timeout=seconds + 60)


async def longest_waits():
    """While the games move once a second, and then as all their bots go at once."""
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
            results = {"5,000 games moving": await probed(server, PROBED_SECONDS)}
            ending = asyncio.create_task(probed(server, 15))
            await asyncio.sleep(5)
            pacing.cancel()
        results["5,000 games ending"] = await ending
    for what, (waits, busiest) in results.items():
        detail = f"(longest wait {max(waits):.0f} ms; 99% within {quantiles(waits, n=100)[-1]:.0f})"
        rig.report(f"{what}, CPU before a PONG", busiest, at_most=25, unit=" ms", detail=detail)


def pauses():
    rig.run(longest_waits())


def main():
    rig.run(open_games())
    rig.run(browser_games())
    rig.run(finished_games())
    burst()
