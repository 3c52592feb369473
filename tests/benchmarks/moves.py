"""The server's CPU time a move: whole games, with every move stored."""

from statistics import median

from tests.benchmarks import rig
from tests.benchmarks.load import BrowserBot, FloorBot, RawBot, TerminalBot, TextBot, measure
from tests.harness.postgres import Postgres, find_programs

GAME = 185  # moves, on average, between bots that fire at random
CLIENTS = {
    "raw": (RawBot, 100, 300 * GAME, "raw"),
    "run_bot": (TextBot, 100, 200 * GAME, "text"),
    "terminal": (TerminalBot, 100, 200 * GAME, "text"),
    "browser": (BrowserBot, 100, 200 * GAME, "web"),
    "raw, 1,000 games": (RawBot, 1000, 1000 * GAME, "raw"),
    "raw, a lone game": (RawBot, 1, 20 * GAME, "raw"),
}


async def against_the_floor():
    results = {}
    for _ in range(rig.ROUNDS):
        with rig.floor() as (pid, port):
            floor = await measure(FloorBot, 100, 150_000, [port], [pid])
        for durability in ("power", "process"):
            with rig.battleship(None, f"--durability={durability}") as server:
                for name, (*load, port) in CLIENTS.items():
                    rate, cost = await measure(*load, [server.ports[port]], [server.process.pid])
                    results.setdefault((name, durability), []).append((rate, cost, cost / floor[1]))
    print(f"{'':28}{'moves/s':>9}{'CPU':>11}{'of the floor':>14}")
    for (name, durability), rounds in results.items():
        rate, cost, ratio = map(median, zip(*rounds, strict=True))
        print(f"{name:<20}{durability:<8}{rate:9,.0f}{cost:8.1f} µs{ratio:13.1f}x")


class OnOneServer(TextBot):
    """Bots 0 and 2 are on one server and 1 and 3 on the other: a clock of their own pairs them."""

    @property
    def play(self):
        return b":1 PLAY clock=%d\n" % (100 + self.number % 2)


class AcrossServers(TextBot):
    @property
    def play(self):
        return b":1 PLAY clock=%d\n" % (100 + self.number // 2)


async def costs(kind, servers, database_pid):
    """Moves a second, and microseconds a move in the servers and in the database."""
    ports = [server.ports["raw" if kind is RawBot else "text"] for server in servers]
    pids = [database_pid, *(server.process.pid for server in servers)]
    rate, in_database, *in_servers = await measure(kind, 100, 200 * GAME, ports, pids)
    return rate, sum(in_servers), in_database


async def on_postgres(postgres):
    results = {}
    for _ in range(rig.ROUNDS):
        url, turns = postgres.new_database(), {}
        with rig.battleship() as sqlite, rig.battleship(url) as east:
            for protocol, kind in (("raw", RawBot), ("text", OnOneServer)):
                turns[protocol, "SQLite"] = *(await costs(kind, [sqlite], postgres.pid))[:2], 0
                turns[protocol, "one server"] = await costs(kind, [east], postgres.pid)
            with rig.battleship(url) as west:
                for name, kind in (("each game on one", OnOneServer), ("across", AcrossServers)):
                    turns["text", f"two, {name}"] = await costs(kind, [east, west], postgres.pid)
        for key, figures in turns.items():
            results.setdefault(key, []).append(figures)
    print(f"{'':28}{'moves/s':>9}{'servers':>11}{'database':>11}{'servers':>9}{'in all':>8}")
    for (protocol, name), rounds in results.items():
        rates, servers, database = zip(*rounds, strict=True)
        baseline = [cost for _, cost, _ in results[protocol, "SQLite"]]
        totals = [server + share for _, server, share in rounds]
        print(
            f"{protocol:<6}{name:<22}{median(rates):9,.0f}{median(servers):8.1f} µs"
            f"{median(database):8.1f} µs{rig.ratio(servers, baseline):8.2f}x"
            f"{rig.ratio(totals, baseline):7.2f}x"
        )
    print("Ratios are to SQLite.")


def main():
    rig.run(against_the_floor())


def postgres():
    if not find_programs():
        print("Skipped: PostgreSQL is not installed.")
        return
    with Postgres(durable=True) as running:
        rig.run(on_postgres(running))
