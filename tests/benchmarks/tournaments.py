"""A Swiss of bots: its cost for 500 against 50, and how long the largest holds games up."""

from contextlib import asynccontextmanager

from battleship.tournament import rounds
from battleship.tournament.requests import MOST_ENTRANTS
from tests.benchmarks import rig
from tests.benchmarks.load import Load, TextBot, answer, talker
from tests.harness.tournaments import host
from tests.tournament.evening import Evening

LENGTH = 5  # rounds


class Entrant(TextBot):
    play = b""

    def heard(self, lines):
        for line in lines:
            self.load.told += line.startswith((b"ENTERED", b"FINISHED"))
            if self.load.playing:
                super().heard([line])


@asynccontextmanager
async def swiss(server, organiser, size, terms="", *, playing=True):
    """Yields its code and its entrants' load, once they have all entered."""
    code = await host(organiser, f"swiss {terms}")
    greeting = Entrant.greeting + f":1 ENTER {code}\n".encode()
    load = Load(type("Entrant", (Entrant,), {"greeting": greeting}), size, server.ports["text"])
    load.told, load.playing = 0, playing
    async with load:
        await load.until(lambda: load.told == size)
        yield code, load


async def cpu_a_game(server, organiser, size, length=LENGTH):
    async with swiss(server, organiser, size, f"rounds={length} pause=0") as (code, load):
        before = rig.cpu_seconds(server.pid)
        await answer(organiser, f"START {code}")
        await load.until(lambda: load.told == 2 * size)
        return 1000 * (rig.cpu_seconds(server.pid) - before) / load.games


def slowest_pairing(size):
    evening, times = Evening("swiss", size), []
    while not rounds.is_over(evening.state, 0):
        times.append(rig.milliseconds(evening.pair))
        evening.play_round()
    return max(times[1:])


async def swisses():
    with rig.battleship(rig.UNTHROTTLED) as server:
        async with talker(server.ports, "organiser") as organiser:
            await cpu_a_game(server, organiser, 4, 2)  # loads the matching library
            small, large = [await cpu_a_game(server, organiser, size) for size in (50, 500)]
            print(f"CPU a game, 500 bots against 50: {large / small:.2f}x ({large:.1f} ms)")
            async with swiss(server, organiser, MOST_ENTRANTS, playing=False) as (code, _):
                with rig.holds(server) as timed:
                    for verb in ("START", "FINISH"):
                        await timed(
                            f"{verb} of {MOST_ENTRANTS}", answer(organiser, f"{verb} {code}")
                        )
    print(f"the slowest pairing: {slowest_pairing(500):.0f} against {slowest_pairing(50):.0f} ms")


PARTS = {"swiss": swisses}
