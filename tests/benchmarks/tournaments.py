"""A Swiss of 500 bots against one of 50, and how long the largest requests hold games up."""

import asyncio
import json
import sqlite3
import tempfile
from contextlib import AsyncExitStack, closing
from dataclasses import asdict, astuple
from random import Random
from statistics import median
from time import perf_counter, process_time

from battleship.tournament import requests, rounds
from battleship.tournament.standings import standings, summary
from tests.benchmarks import rig
from tests.harness.players import FLEET, Talker
from tests.harness.tournaments import host
from tests.tournament.evening import Evening

SIZES, ROUNDS, RUNS = (50, 500), 5, 3
PRIVATE, LARGEST = 200_000, requests.MOST_ENTRANTS
CELLS = [f"{col}{row}" for row in range(10) for col in "ABCDEFGHIJ"]


async def play(talker, rng):
    my_turn, cells = f"TURN {talker.name} ".encode(), []
    while not (line := await talker.reader.readline()).startswith(b"FINISHED"):
        assert line, "the server has hung up"
        if line.startswith(my_turn):
            talker.send(f"FIRE {cells.pop()}")
        elif line.startswith(b"GAME"):
            cells = rng.sample(CELLS, len(CELLS))
            talker.send(f"PLACE {FLEET}")


async def measure(size):
    """The server's CPU seconds for each game, and the seconds that the whole took."""
    async with AsyncExitStack() as opened:
        server = opened.enter_context(rig.battleship(None, "--web-port=off"))
        talkers = [await Talker.connect(server.ports["text"]) for _ in range(size)]
        for number, talker in enumerate(talkers):
            opened.callback(talker.close)
            talker.name = (await talker.ask(f"HELLO bot{number}", "WELCOME")).split()[1]

        async def run(entrants, length):
            code = await host(entrants[0], f"swiss rounds={length} pause=0")
            for talker in entrants:
                await talker.ask(f"ENTER {code}", "ENTERED")
            cpu, began = rig.cpu_seconds(server.process.pid), perf_counter()
            entrants[0].send(f"START {code}")
            await asyncio.gather(*(play(each, Random(each.name)) for each in entrants))
            return rig.cpu_seconds(server.process.pid) - cpu, perf_counter() - began

        await run(talkers[:2], 1)  # loads the matching library
        cpu, seconds = await run(talkers, ROUNDS)
    return cpu / (size // 2 * ROUNDS), seconds


def slowest_pairing(size):
    evening, times = Evening("swiss", size), []
    while not rounds.is_over(evening.state, 0):
        began = process_time()
        evening.pair()
        times.append(process_time() - began)
        evening.play_round()
    return max(times[1:])


def fill(path, copies):
    """The largest round robin, finished, and then private ones. The first has stored standings."""
    evening = Evening("round-robin", LARGEST)
    about, lines = json.dumps(asdict(summary(evening.run()))), evening.lines.splitlines(True)
    insert = (
        "INSERT INTO tournaments (code, seq, host, public, ended, summary) VALUES (?,?,?,?,1,?)"
    )
    with closing(sqlite3.connect(path)) as db, db:
        for code in copies:
            db.execute(insert, (code, len(lines), "host", 1, about))
            rows = ((code, seq, line) for seq, line in enumerate(lines, 1))
            db.executemany("INSERT INTO tournament_logs VALUES (?,?,?)", rows)
        table = json.dumps([astuple(row) for row in standings(evening.state)])
        db.execute("UPDATE tournaments SET standings = ? WHERE code = ?", (table, copies[0]))
        db.executemany(insert, ((f"P{n}", 1, "other", 0, about) for n in range(PRIVATE)))


def connect(server):
    return Talker.connect(server.ports["text"])


async def while_timing(server, what, work):
    """Prints how long it took, and the most CPU time that the games' thread spent on one PING."""
    pinger, pid, longest = await connect(server), server.process.pid, 0
    began, task = perf_counter(), asyncio.ensure_future(work)
    task.add_done_callback(lambda _: took.append(perf_counter() - began))
    took = []
    while not took:
        cpu = rig.precise_cpu_seconds(pid)
        await pinger.ask("PING", "PONG")
        longest = max(longest, rig.precise_cpu_seconds(pid) - cpu)
        await asyncio.sleep(0.001)
    await task
    pinger.close()
    detail = f"answered in {took[0] * 1000:.0f} ms; {rig.resident(pid) / 1e6:.0f} MB"
    rig.report(what, longest * 1000, at_most=25, unit=" ms", detail=detail)


async def answer(talker, command):
    talker.send(f":done {command}")
    while not (line := await talker.reader.readline()).startswith(b"DONE"):
        assert line
        assert not line.startswith(b"ERROR"), line


async def largest_requests():
    copies = ["CCCC2", "CCCC3", "CCCC4"]
    with tempfile.TemporaryDirectory() as folder:
        with rig.battleship(path := f"{folder}/games.db", "--web-port=off"):
            pass
        fill(path, copies)
        with rig.battleship(path, "--web-port=off", "--commands-per-second=2000") as server:
            reader = await connect(server)
            for command in (
                *("TOURNAMENTS", "STANDINGS CCCC2", "EXPORT CCCC2", "OVERVIEW CCCC2"),
                *("OVERVIEW CCCC2", "EXPORT CCCC2 pairings"),
            ):
                await while_timing(server, command, answer(reader, command))
            crowd = [(await connect(server), code) for code in copies for _ in range(10)]
            looks = asyncio.gather(*(answer(each, f"PAIRINGS {code}") for each, code in crowd))
            await while_timing(server, "30 looks at three such", looks)
            bots = [await connect(server) for _ in range(LARGEST)]
            await asyncio.gather(*(answer(bot, f"HELLO bot{n}") for n, bot in enumerate(bots)))
            code = await host(bots[0], "swiss")
            await asyncio.gather(*(answer(bot, f"ENTER {code}") for bot in bots))
            for verb in ("START", "OVERVIEW", "FINISH", "STANDINGS"):
                work = answer(bots[0], f"{verb} {code}")
                await while_timing(server, f"{verb} of a Swiss of {LARGEST}", work)


async def benchmark():
    await largest_requests()
    runs = [[await measure(size) for size in SIZES] for _ in range(RUNS)]
    small, large = ([run[at][0] for run in runs] for at in (0, 1))
    rig.report("CPU a game, 500 bots against 50", rig.ratio(large, small), at_most=1.5)
    for at, size in enumerate(SIZES):
        cpu, seconds = (median(run[at][column] for run in runs) for column in (0, 1))
        print(
            f"{size} bots, {ROUNDS} rounds: {seconds:.1f} s, {cpu * 1000:.1f} ms of CPU a game;"
            f" the slowest pairing takes {slowest_pairing(size) * 1000:.0f} ms"
        )


def main():
    rig.run(benchmark())
