"""Processes to measure, and the ways of timing them."""

import asyncio
import gc
import multiprocessing
import os
import resource
import socket
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import psutil
import uvloop

from tests.harness.servers import ServerProcess

ROUNDS = int(os.environ.get("ROUNDS", "5"))
UNTHROTTLED = "--commands-per-second=100000"
LONGEST_HOLD = 25  # ms for which one request may keep the games' thread
_FLOOR_LINE = b"0" * 100 + b"\n"


def run(benchmark):
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 20_000), hard))
    gc.disable()  # a pause of the load's own would be charged to the server
    try:
        uvloop.run(benchmark)
    finally:
        gc.enable()


@contextmanager
def battleship(*options, db=None):
    """`battleship serve`, with its default settings but for the options."""
    with tempfile.TemporaryDirectory() as folder:
        server = ServerProcess(db or f"{folder}/games.db", Path(folder, "log"), *options).start()
        server.pid = server.process.pid
        try:
            yield server
        finally:
            server.stop()
        assert "Traceback" not in server.log, server.log


@contextmanager
def in_a_process(work, *arguments):
    """Runs `work(pipe, *arguments)`. Yields the process, and the other end of the pipe."""
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    process = spawn.Process(target=_run, args=(work, theirs, *arguments))
    with theirs:
        process.start()
    try:
        yield process, ours
    finally:
        process.kill()
        process.join()


def _run(work, *arguments):
    run(work(*arguments))


@contextmanager
def floor():
    """A server with no game, which answers each message with a fixed line: its pid and port."""
    with in_a_process(_serve_floor) as (process, pipe):
        yield process.pid, pipe.recv()


class _Floor(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self.transport.write(_FLOOR_LINE)


async def _serve_floor(pipe):
    server = await asyncio.get_running_loop().create_server(_Floor, "127.0.0.1", 0, backlog=4096)
    pipe.send(server.sockets[0].getsockname()[1])
    await server.serve_forever()


@contextmanager
def holds(server):
    """Yields `await timed(what, work)`, which prints how long `work` holds the games' thread.

    That is the most CPU time between two PONGs. The PINGs come from a process of their own, so
    that the load's pauses are not taken for the server's. The server must be `UNTHROTTLED`.
    """

    def worst_since_last():
        pipe.send(None)
        return pipe.recv()

    async def timed(what, work):
        worst_since_last()
        began = time.perf_counter()
        await work
        took, (held, wait) = since(began), worst_since_last()
        print(
            f"{what:32} holds {held:5.1f} ms; longest wait for a PONG {wait:3.0f} ms; "
            f"takes {took:6,.0f} ms" + f"  OVER {LONGEST_HOLD} ms" * (held > LONGEST_HOLD)
        )

    with in_a_process(_ping, server.ports["text"], server.pid) as (_, pipe):
        worst_since_last()
        yield timed


async def _ping(pipe, port, pid):
    link = socket.create_connection(("127.0.0.1", port))
    lines = link.makefile("rb")
    link.sendall(b"HINTS OFF\nHELLO\n")
    next(line for line in lines if line.startswith(b"WELCOME"))
    held, wait, spent = 0, 0, thread_ms(pid)
    while True:
        asked = pipe.poll(0.002)
        began = time.perf_counter()
        link.sendall(b"PING\n")
        assert lines.readline() == b"PONG\n"
        wait, before, spent = max(wait, since(began)), spent, thread_ms(pid)
        held = max(held, spent - before)
        if asked:
            pipe.recv()
            pipe.send((held, wait))
            held = wait = 0


def cpu_seconds(pid):
    """User and system time of a process, its threads and its children."""
    process = psutil.Process(pid)
    return sum(sum(p.cpu_times()[:4]) for p in (process, *process.children(recursive=True)))


def thread_ms(pid):
    """CPU time of its main thread, as Linux counts it: `cpu_seconds` moves in steps of 10 ms."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6


def milliseconds(action, *arguments):
    """Of this thread's CPU time."""
    began = time.thread_time()
    action(*arguments)
    return 1000 * (time.thread_time() - began)


def since(began):
    """Milliseconds on the clock, from a reading of `perf_counter`."""
    return 1000 * (time.perf_counter() - began)


def resident_mib(pid):
    return psutil.Process(pid).memory_info().rss / 2**20


def medians(rounds):
    """Of each column."""
    return [median(column) for column in zip(*rounds, strict=True)]


def percentile_99(values):
    return quantiles(values, n=100)[-1]
