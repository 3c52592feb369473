"""Board files: the time and memory of the real commands, at two sizes."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import rig

BATTLESHIP = str(Path(sys.executable).with_name("battleship"))
SIZES = {1_000: 447, 10_000: 1_414}
"""Rows of 1,000 columns, and the longest ship: about a tenth of either board is ships."""
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
# A child's peak memory starts at its parent's, so the parent must be small.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(command, env):
    """Wall seconds and peak resident MiB."""
    said = subprocess.check_output([sys.executable, "-S", "-c", LAUNCHER, *command], env=env)
    seconds, peak = map(float, said.split())
    return seconds, peak * MAXRSS_UNIT / 2**20


def commands():
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, whatever this shell says about writing it.
        env = {**os.environ, "PYTHONPYCACHEPREFIX": f"{folder}/bytecode"}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        for rows, longest in SIZES.items():
            board = f"--row {rows} --col 1000 --ships 1 {longest} --seed 1 --player Al --random"
            for verb, *options in (["create", *board.split()], ["verify"], ["display"]):
                command = [BATTLESHIP, verb, f"{folder}/{rows}.txt", *options]
                _warm_up, *rounds = [measure(command, env) for _ in range(rig.ROUNDS + 1)]
                seconds, mib = rig.medians(rounds)
                print(f"{verb:8}{rows:6}x1000{seconds:8.2f} s{mib:4.0f} MiB")


PARTS = {"commands": commands}
