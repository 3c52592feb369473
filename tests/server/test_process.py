"""`battleship serve` as a real process."""

import asyncio
import os
import resource
import signal
import socket
import subprocess
from pathlib import Path
from random import Random

import psutil
import pytest

from battleship.client import reconnect
from tests.harness import eventually
from tests.harness.crowd import Crowd
from tests.harness.players import RawBot, open_fire, play_out, seat_at_one_game, take_turn
from tests.harness.servers import BATTLESHIP

needs_linux = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
ANY_PORTS = ["--raw-port=0", "--text-port=0", "--web-port=0"]


def refusal(*options):
    done = subprocess.run([*BATTLESHIP, "serve", *options], capture_output=True, text=True)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


async def test_no_seen_shot_is_lost_however_often_the_server_is_killed(spawn, opened, monkeypatch):
    monkeypatch.setattr("tests.harness.crowd.RULES", "size=5x5 fleet=2,3,4")
    monkeypatch.setattr(reconnect, "_LONGEST_PAUSE", 0.4)  # or most of the test is clients waiting
    server, rng = spawn("--web-port=off", opened=opened), Random(4)
    crowd = await Crowd.gather(50, lambda number: server.client(f"p{number}"))
    for _ in range(5):
        await crowd.see(rng.randrange(50, 900))
        server.kill()
        server.start()
    await crowd.finish_with_every_seen_shot_stored()


async def test_a_kill_aborts_games_with_anonymous_bots(spawn, opened):
    server = spawn(opened=opened)
    bot, alice = await RawBot.connect(server.ports["raw"]), await server.talker("alice")
    opened.callback(bot.close)
    await alice.ask("PLAY", "PLACING")
    server.kill()
    server.start()
    assert await (await server.talker("alice", alice.token)).expect("OVER") == "OVER - aborted"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_it_says_how_to_connect_logs_games_and_stops_cleanly(spawn, opened, database, how):
    server = spawn(opened=opened)
    assert f"battleship play --server {server.address}\n" in server.banner
    alice = await server.talker("alice")
    await alice.ask("PLAY vs=hard", "READY")
    await alice.ask("RESIGN", "OVER")
    children = psutil.Process(server.process.pid).children()
    assert server.stop(how) == 0
    assert (await alice.expect("BYE")).startswith("BYE shutdown")
    assert "alice joins from 127.0.0.1" in server.log
    assert "computer-hard wins (resigned)" in server.log
    assert alice.token not in server.log
    assert alice.token.encode() not in Path(database).read_bytes()
    await eventually(lambda: not any(map(is_running, children)))


async def test_hard_plays_on_when_its_process_is_killed(spawn, opened):
    server = spawn(opened=opened)
    alice = await server.client("alice")
    await alice.play("quick", vs="hard")
    await alice.until(lambda: alice.game.view.sides[1].placed)
    parent = psutil.Process(server.process.pid)
    [thinker] = [child for child in parent.children() if child.nice() > parent.nice()]
    thinker.kill()
    assert (await play_out(alice)).view.outcome.reason == "sunk"
    assert server.stop() == 0


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_port_or_database_in_use_is_one_line(spawn, database):
    port = spawn().ports["text"]
    assert refusal(*ANY_PORTS, f"--text-port={port}") == (
        f"Error: cannot listen on 127.0.0.1 port {port}: it is in use; "
        "choose another with --text-port"
    )
    assert refusal(*ANY_PORTS, "--db", database).endswith("is in use by a running server")


def test_a_bad_setting_is_one_line():
    assert refusal(*ANY_PORTS, "--raw-clock=soon").startswith("Error: --raw-clock: must be a")


async def test_it_serves_where_uvloop_does_not_exist(spawn, opened, tmp_path, monkeypatch):
    (tmp_path / "uvloop.py").write_text("print('no uvloop'); raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    server = spawn("--raw-opponent=easy", opened=opened)
    assert "no uvloop" in server.banner
    assert (await (await RawBot.connect(server.ports["raw"])).play())[-2] == "GameOver"
    assert server.stop() == 0


@needs_linux
async def test_a_full_disk_pauses_games_until_there_is_room(spawn, opened, database):
    server = spawn(opened=opened)
    players = [await server.talker("alice"), await server.talker("bob")]
    await seat_at_one_game(players)
    first, second = await open_fire(players)
    full = Path(f"{database}-wal").stat().st_size
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (full, unlimited))
    assert await first.refusal("FIRE A0") == "unavailable"
    assert await second.drain() == ["PAUSED"]
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    for talker in players:
        await talker.expect("TURN")
    assert (await take_turn(first, [second], "A0"))[0].endswith("A0 HIT")


@needs_linux
async def test_running_out_of_file_descriptors_is_survived(spawn, opened):
    server = spawn(opened=opened)
    alice = await server.client("alice")
    await alice.play("quick", vs="easy")
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (48, 48))
    hogs = [socket.create_connection(("127.0.0.1", server.ports["text"])) for _ in range(100)]
    assert (await play_out(alice)).view.outcome.reason == "sunk"
    for hog in hogs:
        hog.close()
    await eventually(lambda: psutil.Process(server.process.pid).num_fds() < 30)
    assert (await server.client("bob")).name == "bob"


async def pour(port, chunk, times):
    """Send without ever reading, until done or cut off."""
    _, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.transport.pause_reading()
    try:
        async with asyncio.timeout(5):
            for _ in range(times):
                writer.write(chunk)
                await writer.drain()
    except OSError:
        pass
    finally:
        writer.transport.abort()


async def test_a_game_finishes_beside_floods_and_memory_stays_bounded(spawn, opened):
    server = spawn("--raw-opponent=random", opened=opened)
    process = psutil.Process(server.process.pid)
    alice = await server.client("alice")
    await alice.play(vs="easy")
    before = process.memory_info().rss
    junk = [b"x" * 65_536, b"HELP\n" * 13_000, b"\n" * 65_536, b"\xff\n" * 32_000, b"5" * 65_536]
    floods = asyncio.gather(
        *(pour(server.ports[port], chunk, 500) for chunk in junk for port in ("text", "raw"))
    )
    playing, most = asyncio.create_task(play_out(alice)), before
    while not (floods.done() and playing.done()):
        most = max(most, process.memory_info().rss)
        await asyncio.sleep(0.02)
    assert (await playing).view.outcome.reason == "sunk"
    assert most - before < 24 << 20  # of over 300 MiB on offer
    assert len(server.log.splitlines()) < 200
