"""Games brought to where a test begins, between a browser and a text connection."""

import re
from contextlib import asynccontextmanager

from tests.harness.players import (
    FLEET,
    FLEET_CELLS,
    WATER_CELLS,
    open_fire,
    seat_at_one_game,
    sink_fleet,
)
from tests.harness.proxy import Proxy


async def invited(server, browse, rules="", url=None, **options):
    """bob opens a game, and a guest in a browser follows its link."""
    bob = await server.talker("bob")
    code = (await bob.ask(f"CREATE clock=off {rules}", "WAITING")).split()[1]
    tab = await browse(url or server.url, f"#/game/{code}", **options)
    await tab.join()
    await tab.sees("Place your fleet")
    await bob.expect("PLACING")
    return tab, bob


async def signed_in(server, browse, name, fragment="", url=None, **options):
    """A browser with a name of its own, which is `tab.name`, and its `tab.token`."""
    talker = await server.talker(name)
    await talker.ask("QUIT", "BYE")
    tab = await browse(url or server.url, f"#/sign-in/{name}/{talker.token}", **options)
    tab.name, tab.token = name, talker.token
    await tab.sees("Battleship")
    return await tab.open(fragment) if fragment else tab


async def create(tab):
    """Open a link from the lobby, and return its code."""
    await tab.button("Create a game").click()
    await tab.field("Invitation link").wait_for()
    return tab.code


async def crowd(server, browse, names, rules="", **options):
    """Like `invited`, with a text connection for each name. Returns the tab and those, by name."""
    talkers = {name: await server.talker(name) for name in names}
    host, *guests = talkers.values()
    code = await host.open(f"CREATE clock=600 players={len(names) + 1} {rules}")
    for guest in guests:
        await guest.open(f"JOIN {code}")
    tab = await browse(server.url, f"#/game/{code}", **options)
    await tab.join()
    await tab.sees("Place your fleet")
    return tab, talkers


async def until_the_browsers_turn(tab, talkers, cells):
    """Whoever comes before it fires at the first of `cells`, on another talker's board if any."""
    names = list(talkers)
    while (turn := (await talkers[names[0]].expect("TURN")).split())[1] in names:
        at = f"@{names[names.index(turn[1]) - 1]}" if len(names) > 1 else ""
        talkers[turn[1]].send(f"FIRE {at} {' '.join(cells[: int(turn[2])])}")
    await tab.sees("Your turn")


class Duel:
    """A classic board on which it is the browser's turn. bob's ships are `FLEET`."""

    @classmethod
    async def begin(cls, server, browse, rules="", **options):
        duel = cls()
        duel.tab, duel.bob = await invited(server, browse, rules, **options)
        await duel.bob.ask(f"PLACE {FLEET}", "PLACED")
        duel.fleet = await duel.tab.ready()
        taken = {cell for cells in duel.fleet.values() for cell in cells}
        duel._misses = [cell for cell in WATER_CELLS + FLEET_CELLS if cell not in taken]
        await duel.bob_misses()
        return duel

    async def bob_misses(self):
        """If the next turn is his."""
        _, player, shots, _ = (await self.bob.expect("TURN")).split()
        if player == "bob":
            cells = [self._misses.pop() for _ in range(int(shots))]
            await self.bob.ask(f"FIRE {' '.join(cells)}", "TURN")
        await self.tab.sees("Your turn")

    async def exchange(self, *cells):
        for cell in cells:
            await self.tab.fire(cell)
            await self.bob_misses()


async def finished_game(server):
    """A rated game of 33 shots. Returns its code, winner and loser."""
    talkers = [await server.talker(name) for name in ("ada", "bob")]
    code = await seat_at_one_game(talkers, how="PLAY")
    winner, loser = await open_fire(talkers)
    await sink_fleet(winner, loser)
    return code, winner.name, loser.name


async def with_a_clock_to_steer(context):
    """For `before`. Time passes as usual, until `page.clock` moves or stops it."""
    await context.clock.install()


def forgive_failed_connections(complaints):
    """Chromium itself logs each attempt to reach a server that is down."""
    failure = re.compile("WebSocket connection to .* failed|Failed to load resource: net::ERR_")
    complaints[:] = [line for line in complaints if not failure.match(line)]


@asynccontextmanager
async def mounted_at(path, port):
    """The URL of a proxy that serves the web port under `path`, and nothing outside it."""

    class Requests:
        def __init__(self, reader):
            self._reader = reader

        async def read(self, size):
            data = await self._reader.read(size)
            if data.startswith(b"GET /"):
                inside = f"GET {path}/".encode()
                return data.replace(inside, b"GET /") if inside in data else b"GET /x" + data[4:]
            return data

    class Mount(Proxy):
        async def _accept(self, reader, writer):
            await super()._accept(Requests(reader), writer)

    async with Mount(port) as proxy:
        yield f"http://{proxy.address}{path}"
