"""5,000 open games: their memory, their replies and the server's pauses."""

import asyncio
from collections import deque
from contextlib import asynccontextmanager
from time import perf_counter

from tests.benchmarks import rig
from tests.benchmarks.load import BrowserBot, FloorBot, Load, RawBot

GAMES = 5000
SECONDS_A_TURN = 4  # the other side's games stand still meanwhile, and a raw clock is 10 s
HEAD_START = 140  # moves at most, so that games end all the time


class Hall(Load):
    """Numbered games, whose bots move only when `pace` lets them."""

    def __init__(self, kind, port):
        super().__init__(kind, 0, port)
        self.asked, self.replies, self.moved_at, self.head_starts = deque(), [], {}, {}
        self.seated, self.vacant = asyncio.Semaphore(0), asyncio.Queue()

    async def seat(self, game):
        """One pair at a time, so that it is known who plays whom."""
        await asyncio.gather(*(self.connect(self.ports[0], game) for _ in range(2)))
        for _ in range(2):
            await self.seated.acquire()

    async def replace_finished_games(self):
        while True:
            await self.seat(await self.vacant.get())

    def ask(self, bot):
        if moved_at := self.moved_at.pop(bot.number, None):
            self.replies.append(rig.since(moved_at))
        self.asked.append(bot)

    async def pace(self, moves_a_second):
        """In the order of the requests, and evenly, so that the load makes no bursts of its own."""
        last, owed = perf_counter(), 0
        while True:
            await asyncio.sleep(0.001)
            before, last = last, perf_counter()
            owed = min(owed + (last - before) * moves_a_second, GAMES / 100)
            while owed >= 1 and self.asked:
                owed -= 1
                bot = self.asked.popleft()
                self.moved_at[bot.number] = perf_counter()
                bot.move()

    async def turn(self):
        """The 99th percentile reply, while each game moves once a second."""
        self.replies.clear()
        async with meanwhile(self.pace(GAMES)):
            await asyncio.sleep(SECONDS_A_TURN)
        await asyncio.sleep(0.1)
        return rig.percentile_99(self.replies)


@asynccontextmanager
async def meanwhile(work):
    async with asyncio.TaskGroup() as group:
        task = group.create_task(work)
        yield
        task.cancel()


class PacedBot(RawBot):
    def place(self):
        super().place()
        self.load.seated.release()

    def fire(self):
        if self.load.head_starts.get(self.number):
            self.load.head_starts[self.number] -= 1
            self.move()
        else:
            self.load.ask(self)

    move = RawBot.fire

    def play_again(self):
        if self.load.moved_at.pop(self.number, None):  # the first of the two to hear
            self.load.vacant.put_nowait(self.number)


class PacedFloorBot(FloorBot):
    def data_received(self, data):
        self.load.ask(self)


def kib_a_game(server, empty):
    return (rig.resident_mib(server.pid) - empty) * 1024 / GAMES


async def raw_games():
    with (
        rig.floor() as (_, floor_port),
        rig.battleship(rig.UNTHROTTLED) as server,
    ):
        empty, hall = rig.resident_mib(server.pid), Hall(PacedBot, server.ports["raw"])
        async with Hall(PacedFloorBot, floor_port) as floor, hall:
            for game in range(GAMES):
                await floor.connect(floor_port, game)
            async with meanwhile(hall.pace(GAMES / 5)):  # only so that no clock runs out
                for game in range(GAMES):
                    hall.head_starts[game] = game % HEAD_START
                    await hall.seat(game)
            async with meanwhile(hall.replace_finished_games()):
                turns = [(await hall.turn(), await floor.turn()) for _ in range(rig.ROUNDS)]
                ours, bare, ratio = rig.medians((a, b, a / b) for a, b in turns)
                print(f"memory for each raw game: {kib_a_game(server, empty):.1f} KiB")
                print(f"99th percentile reply: {ours:.2f} ms, {ratio:.1f}x the floor's {bare:.2f}")
                with rig.holds(server) as timed:
                    async with meanwhile(hall.pace(GAMES)):
                        before = hall.moves
                        await timed("a minute of moves", asyncio.sleep(60))
                    print(f"  {(hall.moves - before) / 60:,.0f} a second; {hall.games:.0f} ended")
                    await timed("all hang up at once", hang_up(hall))


async def hang_up(hall):
    assert len(hall.transports) > 1.9 * GAMES, "games have been lost on the clock"
    hall.hang_up()
    await asyncio.sleep(8)


class SlowBrowserBot(BrowserBot):
    """Stops in the middle of its game."""

    play = b":1 PLAY clock=3000\n"
    turns = 25

    def fire(self):
        self.turns -= 1
        if self.turns >= 0:
            super().fire()


async def browser_games():
    with rig.battleship(rig.UNTHROTTLED) as server:
        empty = rig.resident_mib(server.pid)
        async with Load(SlowBrowserBot, 2 * GAMES, server.ports["web"]) as load:
            await load.until(lambda: load.moves >= GAMES * (2 * SlowBrowserBot.turns + 1))
            print(f"memory for each browser game: {kib_a_game(server, empty):.1f} KiB")


PARTS = {"raw": raw_games, "browser": browser_games}
