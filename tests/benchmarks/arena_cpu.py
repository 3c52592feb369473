"""The arena's own CPU for a game between two stdio bots, beside that of an earlier release."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.docs_examples import ROOT

EARLIER = "37ea858"
GAMES, ROUNDS = 100, 21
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


def main():
    with TemporaryDirectory() as folder, ExitStack() as stack:
        scratch = Path(folder)
        archive = subprocess.check_output(["git", "archive", EARLIER, "src"], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=scratch, check=True)
        sources = {EARLIER: scratch / "src", "now": ROOT / "src"}
        arenas = [stack.enter_context(closing(Arena(sources[n], scratch / n))) for n in sources]
        rounds = [[arena.seconds_a_game() for arena in arenas] for _ in range(ROUNDS)]
    print(f"CPU for a game: medians of {ROUNDS} rounds of {GAMES} games, in turns")
    for name, seconds in zip(sources, zip(*rounds, strict=True), strict=True):
        print(f"{name:<10}{statistics.median(seconds) * 1000:6.2f} ms")
    low, middle, high = statistics.quantiles(now / then for then, now in rounds)
    print(f"ratio     {middle:6.2f}, with quartiles of {low:.2f} and {high:.2f}")


if __name__ == "__main__":
    main()
