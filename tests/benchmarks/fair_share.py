"""A lone game's replies while one client, within the limits, asks for all the work it can."""

import asyncio
import multiprocessing
import time
from itertools import count
from statistics import median, quantiles

from battleship.client import Client
from battleship.server.commands.player import MOST_FOLLOWERS
from battleship.server.settings import Settings
from tests.benchmarks import rig
from tests.benchmarks.load import Load, OverWebSocket, RawBot, TextBot
from tests.harness.players import Talker, open_fire, play_out, seat_at_one_game, take_turn

MOVES = 300
LARGEST = "size=26x26 players=8 clock=off"
CROWDED = "players=8 fleet=" + ",".join("3" * 33)


async def guest(ports, *, hints=False):
    talker = await Talker.connect(ports["text"], hints=hints)
    talker.name = (await talker.ask("HELLO", "WELCOME")).split()[1]
    return talker


async def keep_asking(talker, *steps, times=None):
    """Each step is a line and the start of its answer. Stays under 20 commands a second."""
    for _ in range(times) if times else count():
        for line, answer in steps:
            await asyncio.gather(talker.ask(line, answer), asyncio.sleep(0.051))
        talker.heard.clear()


class _Spectator(TextBot):
    def connected(self):
        self.greeting = self.load.greeting
        super().connected()

    def data_received(self, data):
        self.load.watching.add(self)


class _BrowserSpectator(OverWebSocket, _Spectator):
    def connected(self):
        self.greeting = self.load.greeting
        super().connected()

    def heard(self, lines):
        if lines and lines[-1].startswith(b"TURN"):
            self.load.watching.add(self)


def audience(kind, size, port, greeting):
    load = Load(kind, size, port)
    load.greeting, load.watching = greeting.encode(), set()
    return load


async def nothing(ports, ready):
    ready()
    await asyncio.Event().wait()


async def spectators_with_hints(ports, ready):
    """The player fires as soon as it may, and seven computers answer."""
    async with Client(f"127.0.0.1:{ports['text']}") as player:
        await player.hello()
        while True:
            game = await player.play(LARGEST, vs="random")
            async with audience(_Spectator, 190, ports["text"], f"WATCH {game.code}\n") as load:
                await load.until(lambda load=load: len(load.watching) == 190)
                ready()
                await play_out(player)


async def followers_of_a_status(ports, ready):
    """As many tabs and open links as a player may have, who fires as soon as it may."""
    async with Client(f"127.0.0.1:{ports['text']}") as player:
        await player.hello()
        for _ in range(Settings().max_invitations):
            await player.create()
        greeting = f"STATUS {player.name} {player.token}\n"
        async with audience(_Spectator, MOST_FOLLOWERS - 1, ports["text"], greeting):
            ready()
            while True:
                await player.play("size=26x26 clock=off", vs="random")
                await play_out(player)


async def crowded_fleets(ports, ready):
    player = await guest(ports)
    ready()
    await keep_asking(player, (f"PLAY vs=easy {CROWDED}", "PLACING"), ("RESIGN", "OUT"))


async def crowded_fleets_reconnecting(ports, ready):
    async def again_and_again():
        while True:
            player = await guest(ports)
            steps = (f"PLAY vs=easy {CROWDED}", "PLACING"), ("RESIGN", "OUT")
            await keep_asking(player, *steps, times=1)
            player.close()

    ready()
    await asyncio.gather(*(again_and_again() for _ in range(20)))


async def history_pages(ports, ready):
    async with Load(RawBot, 20, ports["raw"]) as load:
        await load.until(lambda: load.games > 200)
    reader = await guest(ports)
    ready()
    await keep_asking(reader, ("HISTORY limit=200", "END"))


async def resigned_games_against_hard(ports, ready):
    player = await guest(ports)
    ready()
    await keep_asking(player, (f"PLAY vs=hard {LARGEST}", "PLACING"), ("RESIGN", "OUT"))


class _AgainstHard(TextBot):
    play = b":1 PLAY vs=hard\n"


async def games_against_hard(ports, ready):
    async with Load(_AgainstHard, 100, ports["text"]):
        await nothing(ports, ready)


def _run(client, ports, ready):
    rig.run(client(ports, ready.set))


async def replies(server, people):
    """For each shot: the server's CPU time until its answer, and the time on the clock, in ms."""
    await seat_at_one_game(people, "size=26x26 fleet=2")
    order, cpu, wall = await open_fire(people, "1:Y25:H"), [], []
    for move in range(MOVES):
        await asyncio.sleep(0.023)  # out of step with the other client
        spent, began = rig.precise_cpu_seconds(server.process.pid), time.perf_counter()
        await take_turn(order[0], order[1:], f"{chr(ord('A') + move % 25)}{move // 25}")
        wall.append((time.perf_counter() - began) * 1000)
        cpu.append((rig.precise_cpu_seconds(server.process.pid) - spent) * 1000)
        order.reverse()
    return cpu, wall


async def replies_of_hard(player):
    """Milliseconds from a shot until `hard` has fired back."""
    await player.ask("PLAY vs=hard size=26x26 fleet=2", "PLACING")
    await player.ask("PLACE RANDOM", f"TURN {player.name}")
    times = []
    for move in range(25):
        began = time.perf_counter()
        answer = await player.ask(
            f"FIRE {chr(ord('A') + move)}{move}", f"TURN {player.name}", "OVER"
        )
        times.append((time.perf_counter() - began) * 1000)
        if answer.startswith("OVER"):
            break
        await asyncio.sleep(0.1)
    return times


async def beside(what, client):
    with rig.battleship() as server:
        people = [await guest(server.ports) for _ in range(3)]
        spawn = multiprocessing.get_context("spawn")
        other = spawn.Process(target=_run, args=(client, server.ports, ready := spawn.Event()))
        other.start()
        try:
            assert await asyncio.to_thread(ready.wait, 120)
            await asyncio.sleep(3)  # for what may be spent at once to be used up
            cpu, wall = await replies(server, people[:2])
            hard = await replies_of_hard(people[2])
            assert other.is_alive()
        finally:
            other.kill()
        for talker in people:
            talker.close()
    detail = (
        f"(on the clock {median(wall):.1f}, 99th percentile {quantiles(wall, n=100)[-1]:.0f}; "
        f"hard fires back in {median(hard):.0f})"
    )
    rig.report(what, median(cpu), at_most=10, unit=" ms", detail=detail)


async def a_watched_final(size=1000):
    with rig.battleship() as server:
        pid, finalists = server.process.pid, [await guest(server.ports) for _ in range(2)]
        code = await seat_at_one_game(finalists, "size=26x26 fleet=2")
        order, began = await open_fire(finalists, "1:Y25:H"), time.perf_counter()
        greeting = f"HINTS OFF\nWATCH {code}\n"
        async with audience(_BrowserSpectator, size, server.ports["web"], greeting) as load:
            await load.until(lambda: len(load.watching) == size)
            seated, spent, players, everybody = time.perf_counter(), rig.cpu_seconds(pid), [], []
            for move in range(100):
                load.watching.clear()
                fired = time.perf_counter()
                await take_turn(order[0], order[1:], f"{chr(ord('A') + move % 25)}{move // 25}")
                players.append((time.perf_counter() - fired) * 1000)
                while len(load.watching) < size:
                    await asyncio.sleep(0.001)
                everybody.append((time.perf_counter() - fired) * 1000)
                order.reverse()
            each = (rig.cpu_seconds(pid) - spent) * 1000 / len(players)
        for talker in finalists:
            talker.close()
    print(
        f"{size:,} browser spectators are all watching in {seated - began:.1f} s. A move takes "
        f"{each:.1f} ms of CPU; the players have it in {median(players):.1f} ms, and the last "
        f"spectator in {median(everybody):.0f} ms."
    )


def main():
    print("A lone game's median reply in the server's CPU time, beside:")
    for what, client in {
        "nothing": nothing,
        "190 spectators with hints, 26x26, 8 players": spectators_with_hints,
        "19 tabs that follow 11 games of one player": followers_of_a_status,
        "crowded fleets for 7 computers, resigned": crowded_fleets,
        "the same from 20 connections that reconnect": crowded_fleets_reconnecting,
        "large games against hard, resigned": resigned_games_against_hard,
        "100 games against hard": games_against_hard,
        "HISTORY limit=200": history_pages,
    }.items():
        rig.run(beside(what, client))
    rig.run(a_watched_final())
