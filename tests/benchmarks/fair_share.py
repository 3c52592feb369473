"""A lone game's replies while one client, within the limits, asks for all the work it can."""

import asyncio
from contextlib import AsyncExitStack
from statistics import median
from time import perf_counter

from battleship.client import Client
from battleship.server.commands.player import MOST_FOLLOWERS
from battleship.server.settings import Settings
from tests.benchmarks import rig
from tests.benchmarks.load import Load, OverWebSocket, RawBot, TextBot, talker
from tests.harness.players import open_fire, play_out, seat_at_one_game, take_turn

MOVES = 300
LARGEST = "size=26x26 players=8 clock=off"
CROWDED = "players=8 fleet=" + ",".join("3" * 33)


async def slowly(person, line, answer):
    """Under 20 commands a second."""
    await asyncio.gather(person.ask(line, answer), asyncio.sleep(0.051))
    person.heard.clear()


class _Spectator(TextBot):
    @property
    def greeting(self):
        return self.load.greeting

    def data_received(self, data):
        self.load.watching.add(self)


class _BrowserSpectator(OverWebSocket, _Spectator):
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
    async def again_and_again():
        while True:
            async with talker(ports) as player:
                await slowly(player, f"PLAY vs=easy {CROWDED}", "PLACING")
                await slowly(player, "RESIGN", "OUT")

    ready()
    await asyncio.gather(*(again_and_again() for _ in range(20)))


async def history_pages(ports, ready):
    async with Load(RawBot, 20, ports["raw"]) as load:
        await load.until(lambda: load.games > 200)
    async with talker(ports) as reader:
        ready()
        while True:
            await slowly(reader, "HISTORY limit=200", "END")


class _AgainstHard(TextBot):
    play = b":1 PLAY vs=hard\n"


async def games_against_hard(ports, ready):
    async with Load(_AgainstHard, 100, ports["text"]):
        await nothing(ports, ready)


def _other_client(pipe, client, ports):
    return client(ports, lambda: pipe.send(None))


class LoneGame(AsyncExitStack):
    """A server, and two people at a game that `MOVES` shots do not end."""

    async def __aenter__(self):
        self.server, self.moves = self.enter_context(rig.battleship()), 0
        people = [await self.enter_async_context(talker(self.server.ports)) for _ in range(2)]
        self.code = await seat_at_one_game(people, "size=26x26 fleet=2 clock=600")
        self.order = await open_fire(people, "1:Y25:H")
        return self

    async def shot(self):
        """Milliseconds until both have its result: on the clock, and in the server's CPU time."""
        cell = f"{chr(ord('A') + self.moves % 25)}{self.moves // 25}"
        spent, began = rig.thread_ms(self.server.pid), perf_counter()
        await take_turn(self.order[0], self.order[1:], cell)
        self.moves += 1
        self.order.reverse()
        return rig.since(began), rig.thread_ms(self.server.pid) - spent


async def replies_of_hard(player):
    """Milliseconds from a shot until `hard` has fired back."""
    my_turn, times = f"TURN {player.name}", []
    await player.ask("PLAY vs=hard size=26x26 fleet=2", "PLACING")
    await player.ask("PLACE RANDOM", my_turn)
    for move in range(25):
        began = perf_counter()
        answer = await player.ask(f"FIRE {chr(ord('A') + move)}{move}", my_turn, "OVER")
        times.append(rig.since(began))
        if answer.startswith("OVER"):
            break
        await asyncio.sleep(0.1)
    return times


async def beside_others():
    print(f"{'ms of a reply, beside':46}{'median CPU':>11}{'99% on the clock':>18}{'hard':>7}")
    for what, client in {
        "nothing": nothing,
        "190 spectators with hints, 26x26, 8 players": spectators_with_hints,
        "19 tabs that follow 11 games of one player": followers_of_a_status,
        "crowded fleets for 7 computers, 20 at once": crowded_fleets,
        "100 games against hard": games_against_hard,
        "HISTORY limit=200": history_pages,
    }.items():
        async with LoneGame() as game, talker(game.server.ports) as third:
            with rig.in_a_process(_other_client, client, game.server.ports) as (other, pipe):
                pipe.recv()
                await asyncio.sleep(3)  # for what may be spent at once to be used up
                shots = []
                for _ in range(MOVES):
                    await asyncio.sleep(0.023)  # out of step with the other client
                    shots.append(await game.shot())
                hard = median(await replies_of_hard(third))
                assert other.is_alive()
        wall, cpu = zip(*shots, strict=True)
        print(f"{what:46}{median(cpu):11.1f}{rig.percentile_99(wall):18.0f}{hard:7.0f}")


async def a_watched_final(size=1000):
    async with LoneGame() as game:
        server, began, shots = game.server, perf_counter(), []
        greeting = f"HINTS OFF\nWATCH {game.code}\n"
        async with audience(_BrowserSpectator, size, server.ports["web"], greeting) as load:
            await load.until(lambda: len(load.watching) == size)
            seated, spent = rig.since(began), rig.cpu_seconds(server.pid)
            for _ in range(100):
                load.watching.clear()
                fired = perf_counter()
                players, _ = await game.shot()
                while len(load.watching) < size:
                    await asyncio.sleep(0.001)
                shots.append((players, rig.since(fired)))
            each = (rig.cpu_seconds(server.pid) - spent) * 1000 / len(shots)
    players, everybody = rig.medians(shots)
    print(
        f"{size:,} browser spectators are all watching in {seated:.0f} ms. A move takes "
        f"{each:.1f} ms of CPU; the players have it in {players:.1f} ms, and the last "
        f"spectator in {everybody:.0f} ms."
    )


PARTS = {"beside": beside_others, "final": a_watched_final}
