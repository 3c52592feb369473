"""What the arena itself costs for a game, and how long a class's league takes."""

import argparse
import asyncio
import csv
import resource
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from battleship.arena.bots.arguments import parse_bots, ready_bots
from battleship.arena.league.out import Out
from battleship.arena.league.settings import Settings
from battleship.arena.league.starting import setup_for
from battleship.arena.play.pool import Pool
from battleship.arena.play.records import Pairing
from tests.harness.servers import BATTLESHIP

ROUNDS, GAMES_A_ROUND, GAMES_TO_WARM_UP = 7, 100, 5
QUICK_LEVELS = "random", "easy", "medium"
LANGUAGES = "python", "javascript", "java", "c", "c++"
SHOT = "return random.choice(unshot)"
BROKEN = {"hangs": "__import__('time').sleep(999)", "crashes": "return unshot[999]"}


def new_bot(language, folder):
    subprocess.run([*BATTLESHIP, "new-bot", language, folder], check=True, capture_output=True)
    return folder


def own_cpu():
    """Of this process and its worker, without the bots."""
    [worker] = psutil.Process().children()
    return time.process_time() + sum(worker.cpu_times()[:2])


async def cost(bots, setup):
    """Milliseconds of the arena's CPU for a game, and the shots in it."""
    readings, shots = [], []

    async def finished(_, game):
        if game.number in (0, GAMES_A_ROUND):
            readings.append(own_cpu())
        assert not any(seat.faults for seat in game.seats)
        shots.append(sum(len(seat.shots) for seat in game.seats))

    numbers = range(-GAMES_TO_WARM_UP, GAMES_A_ROUND + 1)
    await Pool(setup, 1, print).play([[Pairing(n, 1, bots) for n in numbers]], finished)
    return 1000 * (readings[1] - readings[0]) / GAMES_A_ROUND, median(shots)


def overhead(scratch):
    print("The arena's own CPU for a game, under a league's limits")
    starter = new_bot("python", scratch / "starter")
    setup = setup_for(Settings(), scratch, Out(scratch))
    with ready_bots([str(starter)] * 2) as piped:
        pairs = {"two stdio bots": piped}
        pairs |= {f"two of {level}": parse_bots([level] * 2) for level in QUICK_LEVELS}
        rounds = [
            {name: asyncio.run(cost(tuple(bots), setup)) for name, bots in pairs.items()}
            for _ in range(ROUNDS)
        ]
    for name in pairs:
        ms, shots = (median(each[name][column] for each in rounds) for column in (0, 1))
        ratio = median(each["two stdio bots"][0] / each[name][0] for each in rounds)
        print(f"  {name:15}{ms:5.1f} ms, {shots:3.0f} shots; stdio bots take {ratio:.2f}x that")


def run_league(folder, *options):
    """Seconds, and the most megabytes that the command or one of its workers had."""
    began, most = time.perf_counter(), 0
    command = [*BATTLESHIP, "league", folder, *map(str, options)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as league:
        while league.poll() is None:
            with suppress(psutil.Error):
                most = max(most, *(each.memory_info().rss for each in (league, *league.children())))
            time.sleep(0.2)
    assert league.returncode == 0
    return time.perf_counter() - began, most / 2**20


def whole_class(scratch):
    folder = scratch / "class"
    for number in range(27):
        new_bot(LANGUAGES[number % len(LANGUAGES)], folder / f"student-{number}")
    for name, shot in BROKEN.items():
        program = new_bot("python", folder / name) / "bot.py"
        program.write_text(program.read_text().replace(SHOT, shot))
    (new_bot("c", folder / "does-not-build") / "bot.c").write_text("int main() { return }")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds, _ = run_league(folder, "--fleets", 0)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    with (scratch / "class-results/standings.csv").open(encoding="utf-8-sig") as file:
        withdrawn = [row["name"] for row in csv.DictReader(file) if row["withdrawn"]]
    print(f"30 entries at 20 games a pair: {seconds:.0f} s, and {cpu:.0f} s of CPU with the bots'")
    print(f"  withdrawn: {', '.join(withdrawn)}")
    print(f"  again, with nothing changed: {run_league(folder)[0]:.1f} s")


def memory(scratch):
    print("The largest of the league's own processes, for two entries")
    for name in "ab":
        new_bot("c", scratch / "pair" / name)
    for games in (1_000, 10_000):
        _, megabytes = run_league(
            scratch / "pair", "--fleets", 0, "--games", games, "--out", scratch / str(games)
        )
        print(f"  {games:6,} games: {megabytes:.0f} MiB")


PARTS = {"overhead": overhead, "class": whole_class, "memory": memory}


def main(parts=()):
    with TemporaryDirectory() as scratch:
        for name in parts or PARTS:
            PARTS[name](Path(scratch))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="only this; may be repeated")
    main(parser.parse_args().part)
