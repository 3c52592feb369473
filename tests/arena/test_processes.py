"""Bots of every habit get their games, and however the arena ends, none is left running."""

import os
import signal
import socket
import sys

import psutil
import pytest

from tests.arena.running import arena, battleship, results_of, started
from tests.harness import eventually
from tests.harness.players import RawBot
from tests.harness.postgres import free_port


@pytest.mark.parametrize(
    ("quirks", "processes"),
    [
        ([], 3),
        (["loop"], 1),
        (["linger", "stubborn"], 3),
        (["loud", "loop"], 1),
        (["bytewise"], 3),
        (["probes"], 3),
        (["children"], 3),
        (["deaf"], 3),
    ],
    ids=str,
)
def test_habits_that_are_no_fault(misfit, waits, quirks, processes):
    if "linger" in quirks:
        waits(grace=0.1, stop=0.1)
    results = arena(misfit(*quirks), "easy", games=3)
    assert results["faults"] == results["saved"] == []
    assert sum(bot["wins"] for bot in results["bots"]) == 3
    assert misfit.count("bot") == processes


def test_a_bot_may_finish_its_work_after_each_game_and_the_last(misfit):
    arena(misfit("diary"), "easy", games=2)
    assert misfit.count("diary") == 2


def test_the_same_bot_twice_is_two_players(misfit):
    results = arena(misfit("loop"), misfit("loop"), games=6, jobs=2)
    # They are alike and have no luck, so whoever fires first wins.
    assert [(bot["name"], bot["wins"]) for bot in results["bots"]] == [
        ("misfit.py", 3),
        ("misfit.py-2", 3),
    ]


def test_one_bots_crash_spares_the_other_bots_children(misfit):
    port = free_port()
    bots = misfit("loop", "children"), misfit("crash"), f"listen:{port}"
    with started("arena", *bots, "--games", 1, "--json") as process:
        process.stderr.readline()
        assert "exited with status 1" in process.stderr.readline()
        assert len(misfit.alive()) == 1 + misfit.count("child") > 1
        process.terminate()
        assert results_of(process)["interrupted"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
async def test_an_interrupted_run_prints_its_results_so_far(misfit, how):
    bots = "easy", "medium", misfit("hang", "stubborn", "children")
    with started("arena", *bots, "--clock", 100, "--jobs", 1, "--json") as process:
        await eventually(lambda: misfit.count("third-shot"))
        os.killpg(process.pid, how)
        results = results_of(process)
    assert process.returncode == 130
    assert results["interrupted"]
    assert [bot["games"] for bot in results["bots"]] == [1, 1, 0]
    assert results["faults"] == []


async def test_bots_do_not_outlive_an_arena_that_is_killed(misfit):
    with started("arena", misfit("hang", "stubborn", "children"), "--jobs", 1) as process:
        await eventually(lambda: misfit.count("third-shot"))
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGKILL)
        await eventually(lambda: not misfit.alive())
        assert len(workers) == 1
        assert process.stderr.read() == ""  # which ends only when the worker does


async def test_a_bot_started_by_hand_is_waited_for_game_after_game():
    port = free_port()
    with started("arena", f"listen:{port}", "easy", "--games", 3, "--jobs", 2, "--json") as process:
        assert f"127.0.0.1:{port}" in process.stderr.readline()
        socket.create_connection(("127.0.0.1", port)).close()  # somebody tries the port
        for _ in range(2):
            heard = await (await RawBot.connect(port)).play()
            assert (heard[0], heard[-2:]) == ("Board request", ["GameOver", ""])
        quitter = await RawBot.connect(port)
        await quitter.request()
        quitter.send("no fleet")
        quitter.close()
        await quitter.writer.wait_closed()
        results = results_of(process)
    assert results["bots"][0]["games"] == 3
    assert [(fault["game"], fault["kind"]) for fault in results["faults"]] == [(3, "left")]


def test_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        error = battleship("arena", f"listen:{port}", status=1).stderr
    assert error.strip() == f"Error: cannot listen on port {port}: Address already in use"


def test_a_script_that_the_system_cannot_run(tmp_path):
    script = tmp_path / "bot"
    script.write_text("print('no first line')\n")
    script.chmod(0o700)
    assert "check its #! line" in battleship("arena", script, "easy", status=1).stderr


def test_there_is_no_shell_and_the_port_is_filled_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tell = "import os, sys; sys.exit(' '.join([os.environ['BATTLESHIP_PORT'], *sys.argv[1:]]))"
    command = f'{sys.executable} -c "{tell}" --port={{port}} $HOME > out'
    port, *words = arena(command, "easy", status=1)["faults"][0]["stderr"].split()
    assert words == [f"--port={port}", "$HOME", ">", "out"]


def test_a_worker_that_is_killed_ends_the_run_with_a_message():
    with started("arena", f"listen:{free_port()}", "easy") as process:
        assert "Waiting" in process.stderr.readline()
        [worker] = psutil.Process(process.pid).children()
        worker.kill()
        assert process.stderr.read() == "Error: one of the arena's own processes was ended\n"
        assert process.wait() == 1
