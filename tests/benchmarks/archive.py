"""A server with much stored, at a usual size and at ten times that.

For each request: how long the answer takes, and the longest that it holds the games' thread.
"""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from random import Random
from statistics import median
from time import perf_counter

from battleship.ai import LEVELS
from battleship.core import Board, Rules
from battleship.core.log import (
    Arrived,
    Fired,
    Joined,
    Kind,
    Laid,
    Opened,
    Role,
    Started,
    write_entry,
)
from battleship.core.match import Match
from battleship.store.clock import Clock
from battleship.store.filing import filing_for, rows_of
from battleship.store.opening import open_store
from battleship.store.records import Append
from tests.benchmarks import rig
from tests.harness.players import Talker

SIZES = (10_000, 100_000)
"""Of finished games, of slow games under way, and of rated players."""
LARGEST = Rules.parse("size=26x26 players=8 fleet=1 clock=off")
REQUESTS = (
    *("HISTORY", "HISTORY p1", "HISTORY limit=200", "TOP", "TOP 200 skip={last}", "RECORD p0"),
    *("PROFILE p1", "LIST", "WHO", "PLAYERS p99", "TOURNAMENTS", "STATUS", "OPTIONS"),
    *("REPLAY G7", "WATCH G7", "REVIEW G7", "WATCH S7"),
    *("REPLAY BIG", "WATCH BIG", "REVIEW BIG", "WATCH BIGS"),
)
IDLE_SECONDS = 10


def play(rules, names, turns, rng):
    """A match after so many turns or at its end, and its log."""
    now, opened = Clock().now(), Opened(Kind.PUBLIC, True, 1_800_000, None, rules)
    match, seats = Match(opened, now), range(len(names))
    entries = [*(Joined(name, Role.NAMED, "host") for name in names), Started(0)]
    entries += [*map(Arrived, seats), *(Laid(seat, Board.random(rules, rng)) for seat in seats)]
    log = write_entry(opened, now, rules.cols) + match.record(entries, now)[0]
    while (turn := match.game.public.turn) and (turns := turns - 1) >= 0:
        view = match.game.view(turn.seat)
        target, cells = LEVELS["easy"].fire(view, rng)
        if rules is LARGEST:  # as long as a game can be: every ship is found last
            target = max(view.opponents, key=lambda seat: view.sides[seat].unshot)
            [ship] = match.game.view(target).sides[target].board.ships
            cells = [min(view.unshot_cells(target), key=ship.bow.__eq__)]
        log += match.record([Fired(turn.seat, target, cells)], now)[0]
    return match, log


async def fill(path, size):
    rng, clock, names = Random(1), Clock(), [f"p{number}" for number in range(size)]
    # First, since the store would take so long a wait for a disk that hangs.
    largest = {
        "BIG": play(LARGEST, names[:8], 6000, rng),
        "BIGS": play(LARGEST, names[:8], 5000, rng),
    }
    samples = {
        letter: [play(rules, ["ONE", "TWO"], turns, rng) for _ in range(50)]
        for letter, rules, turns in (("G", Rules(), 200), ("S", Rules.parse("clock=3d"), 40))
    }
    store = await open_store(path, serving=True, durability="process")
    async with store.transaction() as sql:
        for number, name in enumerate(names):
            await sql(
                "INSERT INTO players (key, name, guest, created, mu, sigma, rating)"
                " VALUES ($1, $1, 0, 0, $2 + 3, 1, $2)",
                *(name, number / size * 30),
            )

    def store_game(code, match, log):
        rows = () if match.ended else rows_of(match, code, log.count("\n"))
        filing, due = filing_for(match, log), match.due(clock.pauses)
        store.append(Append(code, 0, log, due, lambda _: None, filing, log, rows))

    for letter, games in samples.items():
        for number in range(size):
            match, log = rng.choice(games)
            match.names = one, two = rng.sample(names[: size // 10], 2)
            for seat, name in zip(match.seats, match.names, strict=True):
                seat.name, seat.owner = name, name
            store_game(f"{letter}{number}", match, log.replace("ONE", one).replace("TWO", two))
            await asyncio.sleep(0)
    for code, game in largest.items():
        store_game(code, *game)
    await store.close()
    with closing(sqlite3.connect(path)) as db:
        counts = db.execute("SELECT count(*), (SELECT count(*) FROM live) FROM games").fetchone()
        assert counts == (size + 1, size + 1)


async def timed(server, asker, probe, line):
    """Milliseconds until the whole answer, and the most CPU time between two PONGs meanwhile."""
    began, held = perf_counter(), 0
    asker.send(f":a {line}")

    async def answer():
        while not (heard := await asker.reader.readline()).startswith(b"DONE"):
            assert heard
            assert not heard.startswith(b"ERROR"), heard
        return perf_counter() - began

    spent = rig.precise_cpu_seconds(server.process.pid)
    answering = asyncio.create_task(answer())
    while not answering.done():
        await probe.ask("PING", "PONG")
        before, spent = spent, rig.precise_cpu_seconds(server.process.pid)
        held = max(held, spent - before)
    return answering.result() * 1000, held * 1000


async def measure(path, size):
    began = perf_counter()
    with rig.battleship(path, "--commands-per-second=100000") as server:
        pid, figures = server.process.pid, {"start-up, ms": (perf_counter() - began) * 1000}
        spent = rig.precise_cpu_seconds(pid)
        await asyncio.sleep(IDLE_SECONDS)
        figures["idle CPU, ms a second"] = (
            (rig.precise_cpu_seconds(pid) - spent) * 1000 / IDLE_SECONDS
        )
        figures["memory, MiB"] = rig.resident(pid) / 2**20
        if not size:
            return figures, {}
        asker, probe = [await Talker.connect(server.ports["text"]) for _ in range(2)]
        await asker.ask("HELLO asker", "WELCOME")
        await probe.ask("HELLO", "WELCOME")
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("UPDATE players SET moderator = 1 WHERE key = 'asker'")
        requests = {
            line: [await timed(server, asker, probe, line.format(last=size - 200)) for _ in "123"]
            for line in REQUESTS
        }
        asker.close()
        probe.close()
    return figures, requests


async def compare():
    with tempfile.TemporaryDirectory() as folder:
        results = [await measure(f"{folder}/empty.db", 0)]
        for size in SIZES:
            await fill(path := f"{folder}/{size}.db", size)
            results.append(await measure(path, size))
    print(f"{'stored':30}" + "".join(f"{size:10,}" for size in (0, *SIZES)))
    for what in results[0][0]:
        print(f"{what:30}" + "".join(f"{figures[what]:10.1f}" for figures, _ in results))
    print("The longest hold on the games' thread, with 100,000 of each:")
    for line in REQUESTS:
        small, large = ([took for took, _ in requests[line]] for _, requests in results[1:])
        detail = f"(first in {large[0]:.0f} ms, then {median(large):.1f}; {median(small):.1f})"
        held = max(held for _, held in results[-1][1][line])
        rig.report(line, held, at_most=25, unit=" ms", detail=detail)


def main():
    rig.run(compare())
