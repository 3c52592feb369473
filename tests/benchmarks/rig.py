"""Server processes to measure, and how results are put."""

import gc
import os
import resource
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil
import uvloop

from tests.harness.servers import ServerProcess

ROUNDS = int(os.environ.get("ROUNDS", "5"))


def run(benchmark):
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 20_000), hard))
    gc.disable()  # a pause of the load's own would be charged to the server
    try:
        uvloop.run(benchmark)
    finally:
        gc.enable()


@contextmanager
def floor():
    """Yields its process id and port."""
    command = [sys.executable, str(Path(__file__).with_name("floor.py"))]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield process.pid, int(process.stdout.readline())
        finally:
            process.kill()


@contextmanager
def battleship(db=None, *options):
    """`battleship serve` with its default settings."""
    with tempfile.TemporaryDirectory() as folder:
        server = ServerProcess(db or f"{folder}/games.db", Path(folder, "log"), *options).start()
        try:
            yield server
        finally:
            server.stop()
        assert "Traceback" not in server.log, server.log


def cpu_seconds(pid):
    """User and system time of a process, its threads and its children."""
    process = psutil.Process(pid)
    return sum(sum(p.cpu_times()[:4]) for p in (process, *process.children(recursive=True)))


def precise_cpu_seconds(pid):
    """Of its main thread, as Linux's scheduler counts it: `cpu_seconds` moves in steps of 10 ms."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def resident(pid):
    return psutil.Process(pid).memory_info().rss


def ratio(tops, bottoms):
    """The median of each round's own ratio."""
    return median(top / bottom for top, bottom in zip(tops, bottoms, strict=True))


def report(what, value, *, at_most=None, at_least=None, unit="x", detail=""):
    met = value <= at_most if at_least is None else value >= at_least
    target = f"at most {at_most:g}" if at_least is None else f"at least {at_least:g}"
    verdict = "met" if met else "MISSED"
    print(f"{what:<46}{value:7.2f}{unit:<4} {verdict}: {target}{unit}  {detail}".rstrip())
