"""Each case catches the mistake that it is for, and no other."""

import json

import pytest

from battleship.arena.contests.cases import cases_for
from battleship.core.rules import CLASSIC
from tests.arena.running import battleship, started
from tests.harness.players import RawBot
from tests.harness.postgres import free_port

CASES = cases_for(CLASSIC)
FIRST, SECOND, BOARD_AGAIN, SHOT_AGAIN, TOUCHING, EARLY_END, EDGES = range(len(CASES))


def diagnoses(output):
    return [line[8:] for line in output.splitlines() if line.startswith("FAILED ")]


def test_a_sound_bot_passes(misfit):
    assert battleship("check", misfit()).stdout.endswith("Passed: misfit.py got 7 of 7 right.\n")


def test_a_level_is_checked_over_a_connection():
    assert "Passed: easy" in battleship("check", "easy").stdout


@pytest.mark.parametrize(
    ("quirk", "titles", "right", "words"),
    [
        ("counts", [CASES[BOARD_AGAIN].title], 6, "was sent  Board request"),
        ("no-repeats", [CASES[BOARD_AGAIN].title], 5, "brings Board request again"),
        ("no-touch", [CASES[TOUCHING].title], 5, "Ships may touch"),
        ("deaf", ["stops at GameOver"], 1, "exited with status 1 after GameOver"),
        ("polite", ["stops at GameOver"], 1, "answered GameOver"),
        ("linger once", ["stops at GameOver"], 6, "had neither exited nor connected again"),
        ("stumble", ["never fires at the same cell twice"], 1, "spoiled 5 more cases"),
        ("stuck", ["never fires at the same cell twice"], 0, "other cases were not tried"),
        ("words", ["answers a board with an index"], 0, "is not an index"),
        ("bad-fleet", ["places a legal fleet"], 0, "Carrier"),
    ],
)
@pytest.mark.usefixtures("no_pause")
def test_one_cause_gets_one_diagnosis(misfit, quirk, titles, right, words):
    output = battleship("check", misfit(*quirk.split()), status=1).stdout
    assert diagnoses(output) == titles
    assert output.count(words) == output.count("battleship replay ") == 1
    assert f"got {right} of 7 right" in output


@pytest.mark.usefixtures("no_pause")
def test_each_of_two_mistakes_is_explained_once_with_its_own_rule(misfit):
    output = battleship("check", misfit("stumble", "deaf"), status=1).stdout
    rules = [line for line in output.splitlines() if line.startswith("  remember")]
    assert [rule.split()[1] for rule in rules] == ["Fire", "GameOver"]


def test_a_command_without_its_quotes():
    error = battleship("check", "python3", "bot.py", status=2).stderr
    assert 'whole command in quotes: "python3 bot.py"' in error


def test_firing_out_of_turn(misfit):
    output = battleship("check", misfit("eager"), status=1).stdout
    assert CASES[SECOND].title in diagnoses(output)


def test_a_bot_that_cannot_start_is_tried_only_once(misfit):
    output = battleship("check", misfit("stillborn"), status=1).stdout
    assert "no module named strategy" in output
    assert "remember" not in output
    assert misfit.count("bot") == 1


async def test_a_bot_started_by_hand():
    port = free_port()
    with started("check", f"listen:{port}") as process:
        process.stdout.readline()
        games = [await (await RawBot.connect(port)).play() for _ in CASES[:-1]]
        last = await RawBot.connect(port)
        games.append(await last.play())
        await last.writer.wait_closed()
        assert "Passed" in process.stdout.read()
    assert games[EARLY_END] == ["Board request", "GameOver", ""]
    assert games[BOARD_AGAIN][:2] == ["Board request"] * 2
    assert len(games[SHOT_AGAIN]) - len(set(games[SHOT_AGAIN])) == 1


@pytest.mark.parametrize("order", ["-1, 1, -10, 10", "-10, -1, 1, 10", "-10, 1, -1, 10"])
@pytest.mark.usefixtures("no_pause")
def test_a_bot_that_looks_past_the_last_row_after_a_hit(tmp_path, waits, order):
    waits(glance=0.01)
    battleship("new-bot", "python", tmp_path / "edgy")
    hunt = f"""for hit in (cell for cell, mark in enumerate(board) if mark == "X"):
        for beside in (hit + step for step in ({order})):
            if beside >= 0 and board[beside] == "0":
                return beside
    return unshot[0]"""
    program = tmp_path / "edgy/bot.py"
    program.write_text(program.read_text().replace("return random.choice(unshot)", hunt))
    results = json.loads(battleship("check", tmp_path / "edgy", "--json", status=1).stdout)
    edges = results["cases"][EDGES]
    assert (results["passed"], edges["passed"]) == (False, False)
    assert "IndexError" in edges["faults"][0]["stderr"]
