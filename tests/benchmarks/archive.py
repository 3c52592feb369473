"""Start-up, history and the ranking with 100,000 stored games, against 10,000."""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from battleship.ai import LEVELS
from battleship.core import Board, Rules
from battleship.core.log import Fired, Joined, Kind, Laid, Opened, Role, Started, write_entry
from battleship.core.match import Match
from battleship.store.filing import filing_for
from battleship.store.opening import open_store
from battleship.store.records import Append
from tests.benchmarks import rig
from tests.harness.players import Talker

SIZES = (10_000, 100_000)
GAMES_A_PLAYER = 10
LOOK_UPS = {"history": "HISTORY", "one player's history": "HISTORY p1", "ranking": "TOP"}
ASKED = 25  # of each, which stays within the limit on commands


def sample_game(rng):
    opened = Opened(Kind.QUICK, True, 1_800_000, None, Rules())
    match = Match(opened, 0)
    fleets = [Laid(seat, Board.random(match.rules, rng)) for seat in (0, 1)]
    seats = [Joined(name, Role.NAMED, "host") for name in ("ONE", "TWO")]
    log = write_entry(opened, 0, 10) + match.record([*seats, Started(0), *fleets], 0)[0]
    while turn := match.game.public.turn:
        _, cells = LEVELS["easy"].fire(match.game.view(turn.seat), rng)
        log += match.record([Fired(turn.seat, None, cells)], 0)[0]
    return match, log


async def fill(path, games):
    """Rated games through the store, between as many more players as there are more games."""
    rng, store = Random(1), await open_store(path, serving=True)
    samples = [sample_game(rng) for _ in range(50)]
    names = [f"p{number}" for number in range(games // GAMES_A_PLAYER)]
    for name in names:
        await store.players.claim(name, name, guest=False, now=0)
    for number in range(games):
        match, log = rng.choice(samples)
        match.names = one, two = rng.sample(names, 2)
        for seat, name in zip(match.seats, match.names, strict=True):
            seat.name = name
        log = log.replace("ONE", one).replace("TWO", two)
        ending = filing_for(match, (), log, daily_cap=10)
        store.append(Append(f"G{number}", 0, log, 0, lambda _: None, ending))
        if number % 1000 == 0:
            await asyncio.sleep(0)
    await store.close()


async def time_server(path):
    began = perf_counter()
    with rig.battleship(path) as server:
        times = {"start-up": perf_counter() - began}
        talker = await Talker.connect(server.ports["text"])
        for what, command in LOOK_UPS.items():
            samples = []
            for _ in range(ASKED):
                began = perf_counter()
                await talker.ask(command, "END")
                samples.append(perf_counter() - began)
            times[what] = median(samples)
        talker.close()
    return times


async def compare():
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{size}.db" for size in SIZES]
        for path, size in zip(paths, SIZES, strict=True):
            await fill(path, size)
            with closing(sqlite3.connect(path)) as db:
                assert db.execute("SELECT count(*) FROM games").fetchone() == (size,)
        rounds = [[await time_server(path) for path in paths] for _ in range(rig.ROUNDS)]
        size = Path(paths[1]).stat().st_size / SIZES[1]
    for what in rounds[0][0]:
        small, large = ([times[side][what] * 1000 for times in rounds] for side in (0, 1))
        detail = f"({median(large):.2f} against {median(small):.2f} ms)"
        rig.report(f"{what}, 100,000 games", rig.ratio(large, small), at_most=2, detail=detail)
    rig.report("on disk for each finished game", size, at_most=1024, unit=" B")


def main():
    rig.run(compare())
