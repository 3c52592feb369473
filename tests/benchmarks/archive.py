"""A server with much stored: its cost at rest, and how long requests hold the games' thread."""

import asyncio
import json
import sqlite3
import tempfile
from contextlib import AsyncExitStack, closing
from dataclasses import asdict, astuple
from random import Random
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
from battleship.tournament.requests import MOST_ENTRANTS
from battleship.tournament.standings import standings, summary
from tests.benchmarks import rig
from tests.benchmarks.load import answer, talker
from tests.tournament.evening import Evening

SIZE = 100_000
"""Of finished games, of slow games under way, and of rated players."""
PRIVATE_TOURNAMENTS = 200_000
ROUND_ROBINS = "CCCC2", "CCCC3", "CCCC4"
LARGEST = Rules.parse("size=26x26 players=8 fleet=1 clock=off")
OF_TOURNAMENTS = (
    *("TOURNAMENTS", "STANDINGS CCCC2", "EXPORT CCCC2", "OVERVIEW CCCC2", "OVERVIEW CCCC2"),
    "EXPORT CCCC2 pairings",
)
OF_GAMES = (
    *("HISTORY", "HISTORY p1", "HISTORY limit=200", "TOP", f"TOP 200 skip={SIZE - 200}"),
    *("RECORD p0", "PLAYERS p99", "LIST", "WATCH BIG", "WATCH BIGS", "REPLAY BIG"),
    *("REVIEW BIG", "REVIEW BIG"),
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


async def store_games(path):
    rng, clock, names = Random(1), Clock(), [f"p{number}" for number in range(SIZE)]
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
                *(name, number / SIZE * 30),
            )

    def store_game(code, match, log):
        rows = () if match.ended else rows_of(match, code, log.count("\n"))
        filing, due = filing_for(match, log), match.due(clock.pauses)
        store.append(Append(code, 0, log, due, lambda _: None, filing, log, rows))

    for letter, games in samples.items():
        for number in range(SIZE):
            match, log = rng.choice(games)
            match.names = one, two = rng.sample(names[: SIZE // 10], 2)
            for seat, name in zip(match.seats, match.names, strict=True):
                seat.name, seat.owner = name, name
            store_game(f"{letter}{number}", match, log.replace("ONE", one).replace("TWO", two))
            await asyncio.sleep(0)
    for code, game in largest.items():
        store_game(code, *game)
    await store.close()
    with closing(sqlite3.connect(path)) as db:
        counts = db.execute("SELECT count(*), (SELECT count(*) FROM live) FROM games").fetchone()
        assert counts == (SIZE + 1, SIZE + 1)


def store_tournaments(path):
    """The largest round robin, finished, and then private ones. The first has stored standings."""
    evening = Evening("round-robin", MOST_ENTRANTS)
    about, lines = json.dumps(asdict(summary(evening.run()))), evening.lines.splitlines(True)
    insert = (
        "INSERT INTO tournaments (code, seq, host, public, ended, summary) VALUES (?,?,?,?,1,?)"
    )
    with closing(sqlite3.connect(path)) as db, db:
        for code in ROUND_ROBINS:
            db.execute(insert, (code, len(lines), "host", 1, about))
            rows = ((code, seq, line) for seq, line in enumerate(lines, 1))
            db.executemany("INSERT INTO tournament_logs VALUES (?,?,?)", rows)
        table = json.dumps([astuple(row) for row in standings(evening.state)])
        db.execute("UPDATE tournaments SET standings = ? WHERE code = ?", (table, ROUND_ROBINS[0]))
        private = ((f"P{n}", 1, "other", 0, about) for n in range(PRIVATE_TOURNAMENTS))
        db.executemany(insert, private)


async def at_rest(what, path):
    began = perf_counter()
    with rig.battleship(db=path) as server:
        start_up, spent = rig.since(began), rig.thread_ms(server.pid)
        await asyncio.sleep(IDLE_SECONDS)
        idle, memory = rig.thread_ms(server.pid) - spent, rig.resident_mib(server.pid)
    print(
        f"{what}: start-up {start_up:,.0f} ms, {memory:.1f} MiB, "
        f"{idle / IDLE_SECONDS:.1f} ms of CPU a second"
    )


async def requests(path):
    async with AsyncExitStack() as opened:
        server = opened.enter_context(rig.battleship(rig.UNTHROTTLED, db=path))
        asker, *crowd = [
            await opened.enter_async_context(talker(server.ports, name))
            for name in ("asker", *[""] * 30)
        ]
        timed = opened.enter_context(rig.holds(server))

        async def looks():
            pairs = zip(crowd, ROUND_ROBINS * 10, strict=True)
            await asyncio.gather(*(answer(each, f"PAIRINGS {code}") for each, code in pairs))

        for line in OF_TOURNAMENTS:
            await timed(line, answer(asker, line))
        await timed("30 looks at three round robins", looks())
        print(f"  the server then has {rig.resident_mib(server.pid):.0f} MiB")
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("UPDATE players SET moderator = 1 WHERE key = 'asker'")
        for line in OF_GAMES:
            await timed(line, answer(asker, line))


async def much_stored():
    with tempfile.TemporaryDirectory() as folder:
        await store_games(path := f"{folder}/games.db")
        store_tournaments(path)
        await at_rest("empty", None)
        await at_rest("full", path)
        await requests(path)


PARTS = {"requests": much_stored}
