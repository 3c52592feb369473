"""`battleship bot`, and what a bot is told at a game's end."""

import asyncio
import json
import shlex
import signal
import sys

import psutil
import pytest

from battleship.client import run_bot
from battleship.client.raw_bot import _catch_up
from battleship.core import Rules, View
from battleship.protocol.raw import Ending
from tests.arena.running import arena, battleship, started
from tests.harness import PATIENCE, eventually
from tests.harness.players import FLEET, play_out
from tests.harness.proxy import Proxy
from tests.harness.tournaments import TINY, host

STUDENT = """
import json, sys
from battleship.client import run_bot

def on_end(end):
    shots = [(shot.seat == end.seat, str(shot.cell), shot.result) for shot in end.shots]
    fleets = [str(end.fleets[seat]) for seat in (end.seat, 1 - end.seat)]
    with open(sys.argv[1], "a") as file:
        print(json.dumps([end.players[1 - end.seat], end.won, fleets, shots]), file=file)

run_bot(lambda view: view.unshot_cells(view.opponents[0])[0], "student", on_end=on_end)
"""


async def ended(process, status=0):
    output, errors = await asyncio.to_thread(process.communicate, timeout=PATIENCE * 2)
    assert (process.returncode, "Traceback" in errors and "piped.py" not in errors) == (
        status,
        False,
    ), errors
    return output, errors


async def put(server, bot, *words, status=0):
    with started("bot", bot, "--name", "robo", "--server", server.address, *words) as process:
        return await ended(process, status)


async def history(server):
    return await (await server.client()).history()


@pytest.fixture
def starter(tmp_path):
    battleship("new-bot", "python", tmp_path / "starter")
    return tmp_path / "starter"


async def test_what_new_bot_writes_is_rated_as_a_bot(server, starter):
    output, errors = await put(server, starter, "--vs", "random", "--games", 12)
    assert [(game.reason, game.rated) for game in await history(server)] == [("sunk", True)] * 12
    assert ("of 12 games: rating" in output, errors) == (True, "")
    assert (await (await server.client()).record("robo")).bot


@pytest.mark.parametrize("quirks", [[], ["loop", "children"]])
async def test_a_socket_bot(server, misfit, quirks):
    await put(server, misfit(*quirks), "--vs", "random", "--games", 2)
    assert [game.reason for game in await history(server)] == ["sunk"] * 2


async def test_a_level_plays_rules_that_a_program_cannot(server, starter):
    rules = ["--vs", "easy", "--games", 2, "--rules", "salvo players=3 size=6x6 fleet=2,3"]
    _, errors = await put(server, starter, *rules, status=1)
    assert "two players only" in errors
    output, _ = await put(server, "expert", *rules)
    assert output.count("Game ") == 2


async def test_a_bot_that_cannot_start_takes_no_name(server):
    _, errors = await put(server, f"stdio:{sys.executable} hnuter.py", status=1)
    assert "No such file" in errors
    assert "could not place a fleet" in errors
    assert await server.talker("robo")


async def test_a_bot_that_exits_in_mid_game_is_started_again(server, piped):
    once = "import sys\nfor n, line in enumerate(sys.stdin):\n"
    once += (
        f"    if n == 6: break\n    print('{FLEET}' if 'B' in line else line.find('0'), flush=True)"
    )
    _, errors = await put(
        server, "stdio:" + shlex.join([sys.executable, "-Sc", once]), "--vs", "easy"
    )
    assert "exited with status 0 in mid-game" in errors
    assert [game.reason for game in await history(server)] == ["sunk"]


async def test_a_bot_that_keeps_crashing_resigns_and_is_stopped(server, piped):
    bot = "stdio:" + piped("a", "crash-from=1")
    _, errors = await put(server, bot, "--vs", "easy", "--games", 9, status=1)
    assert "out of ideas" in errors
    assert "was stopped: it forfeited 3 of its 3 games" in errors
    assert [game.reason for game in await history(server)] == ["resigned"] * 3


async def test_it_takes_challenges_outlasts_a_break_and_ends_its_processes(server, misfit):
    async with Proxy(server.ports["text"]) as proxy:
        words = ["--name", "robo", "--server", proxy.address, "--no-queue"]
        with started("bot", misfit("loop", "children"), *words) as process:
            assert "Waiting for a challenge" in await asyncio.to_thread(process.stdout.readline)
            alice = await server.client("alice")
            game = await alice.create(invite="robo")
            await alice.until(lambda: game.phase == "placing")
            proxy.cut()
            assert (await play_out(alice)).view.outcome.reason == "sunk"
            process.send_signal(signal.SIGTERM)
            await ended(process, 130)
    await eventually(lambda: not misfit.alive())


async def test_it_can_be_stopped_while_the_program_is_stuck(server, piped):
    words = ["--name", "robo", "--server", server.address, "--vs", "easy"]
    with started("bot", "stdio:" + piped("stuck", "hang"), *words) as process:
        await eventually(
            lambda: any(t.view_for(None).turn for t in server.games if t.under_way and not t.ahead)
        )
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGTERM)
        assert await ended(process, 130) == ("", "")
    assert family
    assert not any(each.is_running() for each in family)


async def test_a_tournament_under_its_own_rules(server, starter):
    organiser = await server.talker("host")
    code = await host(organiser, f"round-robin {TINY}")
    alice = await server.client("alice")
    await alice.enter(code)
    with started(
        "bot", starter, "--name", "robo", "--server", server.address, "--tournament", code
    ) as process:
        assert "Entered" in await asyncio.to_thread(process.stdout.readline)
        await organiser.ask(f"START {code}", "TOURNAMENT")
        await alice.until(lambda: alice.game)
        assert (await play_out(alice)).view.outcome.reason == "sunk"
        assert "robo is in place" in (await ended(process))[0]


def check_lesson(opponent, won, fleets, shots):
    """It fires in order, so the lesson must add up."""
    own = [(cell, result) for mine, cell, result in shots if mine]
    assert [cell for cell, _ in own] == list(map(str, Rules().cells[: len(own)]))
    assert [result != "MISS" for _, result in own] == [c != "0" for c in fleets[1][: len(own)]]
    assert sum(result != "MISS" for mine, _, result in shots if mine == won) == 17
    assert opponent.endswith("easy")


@pytest.fixture
def student(tmp_path):
    lessons = tmp_path / "lessons"

    def check(games):
        learnt = list(map(json.loads, lessons.read_text().splitlines()))
        assert len(learnt) == games
        for lesson in learnt:
            check_lesson(*lesson)

    return shlex.join([sys.executable, "-c", STUDENT, str(lessons)]), check


def test_on_end_in_the_arena(student):
    bot, check = student
    assert arena(f"student={bot}", "easy", games=3)["faults"] == []
    check(3)


async def test_on_end_through_the_bot_command(server, student):
    bot, check = student
    await put(server, bot, "--vs", "easy", "--games", 2)
    check(2)


async def test_on_end_on_a_server(server):
    def fire(view):
        return view.unshot_cells(view.opponents[0])[0]

    ends, options = [], {"server": server.address, "vs": "easy", "games": 2}
    await asyncio.to_thread(run_bot, fire, "student", on_end=ends.append, **options)
    assert len(ends) == 2
    for end in ends:
        shots = [(shot.seat == end.seat, str(shot.cell), shot.result) for shot in end.shots]
        fleets = [str(end.fleets[seat]) for seat in (end.seat, 1 - end.seat)]
        check_lesson(end.players[1 - end.seat], end.won, fleets, shots)


def test_any_program_can_ask_for_the_ending(tmp_path):
    code = "import sys\nfor line in sys.stdin:\n"
    code += "    if 'G' in line: sys.stderr.write(line)\n"
    code += f"    else: print('{FLEET} ending' if 'B' in line else line.find('0'), flush=True)"
    bot = "asker=stdio:" + shlex.join([sys.executable, "-Sc", code])
    assert arena(bot, "hard", "--logs", tmp_path, "--seed", 1, games=2)["faults"] == []
    ending = Ending.parse((tmp_path / "asker-game-2.log").read_bytes().splitlines()[0])
    assert (ending.opponent, ending.fleets[0], ending.shots[0]) == ("hard", FLEET, (0, 0))


@pytest.mark.parametrize(
    "ending",
    [Ending(None, "x", (FLEET, None), []), Ending(1, "é", (FLEET, FLEET), [(1, 0), (0, 99)])],
)
def test_an_ending_reads_back(ending):
    assert Ending.parse(ending.line()) == ending


def test_run_bot_takes_over_a_board_with_shots_on_it():
    view, board = View(Rules(), 0), b"SS-X000000" + b"SSS0000000" + b"0" * 80
    _catch_up(view, board)
    assert (view.sides[1].marks, view.sides[1].unshot) == (board, 93)
    assert sorted(view.afloat(1).values()) == [3, 4, 5]
