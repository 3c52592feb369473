"""Each case catches the mistake that it is for, and no other."""

import pytest

from battleship.arena.check import CASES
from tests.arena.running import battleship, started
from tests.harness.players import RawBot
from tests.harness.postgres import free_port

FIRST, SECOND, BOARD_AGAIN, SHOT_AGAIN, TOUCHING, EARLY_END = range(len(CASES))


def failed_cases(output):
    verdicts = [line for line in output.splitlines() if line.startswith(("ok ", "FAILED "))]
    return [number for number, line in enumerate(verdicts) if line.startswith("FAILED")]


def test_a_sound_bot_passes(misfit):
    assert battleship("check", misfit()).stdout.endswith("Passed: misfit.py got 6 of 6 right.\n")


def test_a_level_is_checked_over_a_connection():
    assert "Passed: easy" in battleship("check", "easy").stdout


@pytest.mark.parametrize(
    ("quirk", "cases", "words"),
    [
        ("counts", [BOARD_AGAIN], "was sent  Board request"),
        ("no-repeats", [BOARD_AGAIN, SHOT_AGAIN], "brings the same board again"),
        ("no-touch", [TOUCHING], "Ships may touch"),
        ("deaf", [*range(6)], "exited with status 1 after GameOver"),
        ("polite", [*range(6)], "answered GameOver"),
        ("linger once", [FIRST], "had neither exited nor connected again"),
    ],
)
@pytest.mark.usefixtures("no_pause")
def test_a_mistake_is_put_in_words(misfit, quirk, cases, words):
    output = battleship("check", misfit(*quirk.split()), status=1).stdout
    assert failed_cases(output) == cases
    assert output.count(words) == 1
    assert "battleship replay " in output


@pytest.mark.usefixtures("no_pause")
def test_each_of_two_mistakes_is_explained_once_with_its_own_rule(misfit):
    output = battleship("check", misfit("stumble", "deaf"), status=1).stdout
    rules = [line for line in output.splitlines() if line.startswith("  remember")]
    assert [rule.split()[1] for rule in rules] == ["Answer", "GameOver"]


def test_a_command_without_its_quotes():
    error = battleship("check", "python3", "bot.py", status=2).stderr
    assert 'whole command in quotes: "python3 bot.py"' in error


def test_firing_out_of_turn(misfit):
    output = battleship("check", misfit("eager"), status=1).stdout
    assert SECOND in failed_cases(output)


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
