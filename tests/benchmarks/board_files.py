"""Board files: cost against size, and how soon `verify` answers. Runs the real commands."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

BATTLESHIP = str(Path(sys.executable).with_name("battleship"))
ROUNDS = 5
START_UP_ROUNDS = 21
SMALL, LARGE = 1_000, 10_000  # rows, of 1,000 columns each
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(command, env):
    """Wall seconds and peak resident MiB."""
    started = perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=env)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, usage.ru_maxrss * MAXRSS_UNIT / 2**20


def in_turns(commands, env, rounds):
    """Each command's median seconds and MiB, after a round that warms the caches."""
    _, *samples = [[measure(command, env) for command in commands] for _ in range(rounds + 1)]
    return [
        [median(figures) for figures in zip(*runs, strict=True)]
        for runs in zip(*samples, strict=True)
    ]


def create(file, rows, cols, longest):
    size = ["--row", str(rows), "--col", str(cols), "--ships", "1", str(longest)]
    return [BATTLESHIP, "create", file, *size, "--seed", "1", "--player", "Al", "--random"]


def scaling(folder, env):
    print(f"{'':8}{'1000x1000':>20}{'10000x1000':>20}{'time':>8}{'memory':>8}")
    files = [f"{folder}/{size}.txt" for size in ("tiny", "small", "large")]
    # About a tenth of either board is ships.
    sizes = [(10, 10, 4), (SMALL, 1_000, 447), (LARGE, 1_000, 1_414)]
    steps = {
        "create": [create(file, *size) for file, size in zip(files, sizes, strict=True)],
        "verify": [[BATTLESHIP, "verify", file] for file in files],
        "display": [[BATTLESHIP, "display", file] for file in files],
    }
    for name, commands in steps.items():
        tiny, small, large = in_turns(commands, env, ROUNDS)
        figures = "".join(f"{seconds:10.2f} s{mib:4.0f} MiB" for seconds, mib in (small, large))
        growth = "".join(f"{(large[n] - tiny[n]) / (small[n] - tiny[n]):7.1f}x" for n in (0, 1))
        print(f"{name:8}{figures}{growth}")
    print("Growth is net of the same command on a 10x10 file. Linear is 10x.")


def start_up(folder, env):
    file = f"{folder}/start.txt"
    measure(create(file, 10, 10, 5), env)
    commands = [[sys.executable, "-c", "pass"], [BATTLESHIP, "verify", file]]
    (bare, _), (verify, _) = in_turns(commands, env, START_UP_ROUNDS)
    print(
        f"verify of a 10x10 file: {verify * 1000:.0f} ms, {verify / bare:.1f}x"
        f" `python -c pass` ({bare * 1000:.0f} ms). Target: at most 10x."
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, whatever this shell says about writing it.
        env = {**os.environ, "PYTHONPYCACHEPREFIX": f"{folder}/bytecode"}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        scaling(folder, env)
        start_up(folder, env)


if __name__ == "__main__":
    main()
