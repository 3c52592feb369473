"""What a bot's author meets: the arena's cost and its statistics, and the environments' speed."""

import os
import shlex
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory

import gymnasium
import numpy as np
import psutil

from battleship.arena.contests.stats import Sprt
from battleship.core import Board, Game, Rules
from battleship.envs import aec_env
from tests.arena.simulation import covers, simulate
from tests.benchmarks import rig
from tests.docs_examples import ROOT

EARLIER = "37ea858"
GAMES, MATCHES = 400, 1000
RNG = Random(0)
# The Python starter, which fires at random, with a byte added to a file for each game.
BOT = """
import runpy, sys
def requests(lines, tally=open(sys.argv[2], "ab", 0)):
    for line in lines:
        if line == "GameOver\\n":
            tally.write(b".")
        yield line
sys.stdin = requests(sys.stdin)
runpy.run_path(sys.argv[1], run_name="__main__")
"""


class Arena:
    """A long match, which stands still except during `seconds_a_game`."""

    def __init__(self, source, folder):
        folder.mkdir()
        (tally := folder / "tally").touch()
        starter = ROOT / "src/battleship/arena/bots/starters/bot.py"
        bot = "stdio:" + shlex.join([sys.executable, "-S", "-c", BOT, str(starter), str(tally)])
        words = ["arena", bot, bot, "--games=99999", "--jobs=1", "--clock=600"]
        variables = os.environ | {"PYTHONPATH": str(source), "BATTLESHIP_DATA_DIR": str(folder)}
        command = [sys.executable, "-m", "battleship", *words]
        self._tally = tally
        self._command = psutil.Popen(command, env=variables, stdout=subprocess.DEVNULL)
        self._play(10)

    def seconds_a_game(self):
        """Of the command and its worker, without the bots."""
        games, seconds = self._so_far()
        self._command.resume()
        self._play(games + GAMES)
        now = self._so_far()
        return (now[1] - seconds) / (now[0] - games)

    def close(self):
        self._command.terminate()
        self._command.resume()
        self._command.wait()

    def _play(self, until):
        while self._tally.stat().st_size / 2 < until:
            assert self._command.poll() is None
            time.sleep(0.05)
        self._command.suspend()
        time.sleep(0.05)  # the worker finishes its game

    def _so_far(self):
        own = self._command, *self._command.children()
        return self._tally.stat().st_size / 2, sum(sum(each.cpu_times()[:2]) for each in own)


def cpu():
    """The arena's own, for a game between two stdio bots, beside an earlier release's."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        scratch = Path(folder)
        archive = subprocess.check_output(["git", "archive", EARLIER, "src"], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=scratch, check=True)
        sources = {EARLIER: scratch / "src", "now": ROOT / "src"}
        arenas = [stack.enter_context(closing(Arena(sources[n], scratch / n))) for n in sources]
        rounds = [[arena.seconds_a_game() for arena in arenas] for _ in range(rig.ROUNDS)]
    then, now, ratio = rig.medians((1000 * then, 1000 * now, now / then) for then, now in rounds)
    print(f"CPU for a game: {now:.2f} ms, {ratio:.2f}x the {then:.2f} ms of {EARLIER}")


def simulated(rng, name, elo, games, **test):
    """Begins a row, and returns its matches."""
    matches = [simulate([elo, 0], games, rng, **test) for _ in range(MATCHES)]
    print(f"{name:<16}{elo:>8g}{median(m['bots'][0]['games'] for m in matches):>14g}", end="")
    return matches


def intervals():
    rng = Random(0)
    print("test            true Elo  median games  names stronger  names other  interval covers")
    for name, games in (("fixed", 100), ("sequential", 10_000)):
        for elo in (0, 20, 50, 100, 200):
            matches = simulated(rng, name, elo, games, sequential=name == "sequential")
            right, wrong = (mean(m["strongest"] == bot for m in matches) for bot in "01")
            print(f"{right:>16.1%}{wrong:>13.1%}{mean(covers(m, elo) for m in matches):>17.1%}")


def sprt():
    rng = Random(0)
    print("test            true Elo  median games      H1      H0")
    for test in (Sprt(0, 30), Sprt(0, 50, alpha=0.01, beta=0.1)):
        for elo in (-test.elo1, test.elo0, test.elo1 / 2, test.elo1, 2 * test.elo1):
            matches = simulated(rng, f"{test.elo0},{test.elo1}", elo, 10**6, sprt=test)
            passed = mean(match["sprt"]["verdict"] == "H1" for match in matches)
            print(f"{passed:>8.1%}{1 - passed:>8.1%}")


def open_spiel():
    """Its only tensor is the information state. Placing a ship is a step."""
    import pyspiel

    game = pyspiel.load_game("battleship", {"allow_repeated_shots": False, "num_shots": 100})
    while True:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            state.information_state_tensor()
            state.apply_action(RNG.choice(state.legal_actions()))
            steps += 1
        yield steps


def shooter():
    env = gymnasium.make("Battleship-v0")
    while True:
        (_, info), over, steps = env.reset(), False, 0
        while not over:
            _, _, over, _, info = env.step(RNG.choice(info["action_mask"].nonzero()[0]))
            steps += 1
        yield steps


def duel():
    env = aec_env()
    while True:
        env.reset()
        steps = 0
        while not (last := env.last())[2]:
            env.step(RNG.choice(np.flatnonzero(last[0]["action_mask"])))
            steps += 1
        yield steps


def core():
    """Each player keeps a view, as a client does."""
    rules = Rules()
    while True:
        game, steps = Game(rules), 0
        for seat in (0, 1):
            game.place(seat, Board.random(rules, RNG))
        views = [game.view(seat) for seat in (0, 1)]
        while turn := game.public.turn:
            cell = RNG.choice(views[turn.seat].unshot_cells(1 - turn.seat))
            for event in game.fire(turn.seat, [cell]):
                for view in views:
                    view.apply(event)
            steps += 1
        yield steps


def steps_a_second(games):
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < 0.5:
        steps += next(games)
    return steps / spent


def envs():
    rows = {"OpenSpiel": open_spiel()} if find_spec("pyspiel") else {}
    rows |= {"Battleship-v0": shooter(), "aec_env": duel(), "core": core()}
    rounds = [[steps_a_second(games) for games in rows.values()] for _ in range(rig.ROUNDS)]
    print("Steps of random players in a second of CPU, and against the first row")
    for at, name in enumerate(rows):
        rate, ratio = rig.medians((each[at], each[at] / each[0]) for each in rounds)
        print(f"{name:<15}{rate:>9,.0f}{ratio:>7.1f}x")


PARTS = {"cpu": cpu, "intervals": intervals, "sprt": sprt, "envs": envs}
