"""The server's CPU time for a move over whole games, and for a game with no shot in it."""

from collections import defaultdict

from tests.benchmarks import rig
from tests.benchmarks.load import BrowserBot, FloorBot, RawBot, TerminalBot, TextBot, measure
from tests.harness.postgres import Postgres, find_programs

GAME = 185  # moves, on average, between bots that fire at random
CLIENTS = {
    "raw": (RawBot, 100, 300 * GAME),
    "run_bot": (TextBot, 100, 200 * GAME),
    "terminal": (TerminalBot, 100, 200 * GAME),
    "browser": (BrowserBot, 100, 200 * GAME),
    "raw, 1,000 games": (RawBot, 1000, 1000 * GAME),
    "raw, a lone game": (RawBot, 1, 20 * GAME),
}
EMPTY_GAMES = 1000  # for 100 pairs: few enough that nobody runs out of commands


def on(servers, kind, games, moves, *other_pids):
    ports = [server.ports[kind.door] for server in servers]
    return measure(kind, games, moves, ports, [*other_pids, *(server.pid for server in servers)])


async def against_the_floor():
    results = defaultdict(list)
    for _ in range(rig.ROUNDS):
        with rig.floor() as (pid, port):
            _, floor = await measure(FloorBot, 100, 150_000, [port], [pid])
        for durability in ("power", "process"):
            with rig.battleship(f"--durability={durability}") as server:
                for name, load in CLIENTS.items():
                    rate, cost = await on([server], *load)
                    results[name, durability].append((rate, cost, cost / floor))
    print(f"{'':28}{'moves/s':>9}{'CPU':>11}{'of the floor':>14}")
    for (name, durability), rounds in results.items():
        rate, cost, ratio = rig.medians(rounds)
        print(f"{name:<20}{durability:<8}{rate:9,.0f}{cost:8.1f} µs{ratio:13.1f}x")


class Resigns:
    """Both place, and the first to move resigns. That is the game's one move."""

    def fire(self):
        self.send(b":1 RESIGN\n")


async def no_shot():
    results = defaultdict(list)
    for _ in range(rig.ROUNDS):
        for settings in ((), (rig.UNTHROTTLED,)):
            with rig.battleship(*settings) as server:
                for name in ("run_bot", "browser"):
                    kind = type(name, (Resigns, CLIENTS[name][0]), {})
                    results[name, settings].append(await on([server], kind, 100, EMPTY_GAMES))
    print(f"{'a game with no shot':40}{'games/s':>9}{'CPU':>11}")
    for (name, settings), rounds in results.items():
        rate, cost = rig.medians(rounds)
        print(f"{name:<10}{''.join(settings) or 'defaults':<30}{rate:9,.0f}{cost / 1000:8.2f} ms")


class OnOneServer(TextBot):
    """Bots 0 and 2 are on one server and 1 and 3 on the other: a clock of their own pairs them."""

    @property
    def play(self):
        return b":1 PLAY clock=%d\n" % (100 + self.number % 2)


class AcrossServers(TextBot):
    @property
    def play(self):
        return b":1 PLAY clock=%d\n" % (100 + self.number // 2)


async def on_postgres():
    if not find_programs():
        print("Skipped: PostgreSQL is not installed.")
        return
    results = defaultdict(list)

    async def row(name, kind, servers, on_sqlite):
        rate, database, *each = await on(servers, kind, 100, 200 * GAME, postgres.pid)
        results[name].append((rate, sum(each), database, (sum(each) + database) / on_sqlite))

    with Postgres(durable=True) as postgres:
        for _ in range(rig.ROUNDS):
            url = postgres.new_database()
            with rig.battleship() as sqlite, rig.battleship(db=url) as east:
                for name, kind in (("raw", RawBot), ("run_bot", OnOneServer)):
                    _, on_sqlite = await on([sqlite], kind, 100, 200 * GAME)
                    await row(f"{name}, one server", kind, [east], on_sqlite)
                with rig.battleship(db=url) as west:
                    await row("two, each game on one", OnOneServer, [east, west], on_sqlite)
                    await row("two, each game across", AcrossServers, [east, west], on_sqlite)
    print(f"{'':24}{'moves/s':>9}{'servers':>11}{'database':>11}{'both, of SQLite':>17}")
    for name, rounds in results.items():
        rate, servers, database, ratio = rig.medians(rounds)
        print(f"{name:<24}{rate:9,.0f}{servers:8.1f} µs{database:8.1f} µs{ratio:16.2f}x")


PARTS = {"sqlite": against_the_floor, "no_shot": no_shot, "postgres": on_postgres}
