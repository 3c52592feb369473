"""Each way for a bot to go wrong is named and explained, and costs one game at most."""

import pytest

from tests.arena.running import arena, battleship
from tests.harness.players import FLEET


def only_fault(command, *options):
    """Of two games, only the first is played by a process with the quirk."""
    results = arena(f"{command} once", "random", *options, games=2)
    [fault] = results["faults"]
    bot, other = results["bots"]
    assert (fault["game"], fault["bot"], fault["opponent"]) == (1, "misfit.py", "random")
    assert (bot["games"], bot["forfeits"]) == (2, fault["forfeit"])
    assert bot["wins"] + other["wins"] == 2
    assert other["wins"] >= fault["forfeit"]
    assert fault["replay"] == f"battleship replay {results['saved'][0]['code']}"
    return fault


@pytest.mark.parametrize(
    ("quirk", "kind", "what", "last_line"),
    [
        ("crash", "crash", "exited with status 1 in mid-game", "RuntimeError: out of ideas"),
        ("killed", "crash", "was killed by SIGKILL in mid-game", "[bold]"),
        ("quit", "left", "exited with status 0 in mid-game", "[bold]"),
        ("hang-up", "left", "closed the connection before GameOver", "[bold]"),
    ],
)
def test_a_bot_that_goes_in_mid_game(misfit, waits, quirk, kind, what, last_line):
    if quirk == "hang-up":
        waits(grace=0.1)
    fault = only_fault(misfit(quirk, "children"))
    assert (fault["kind"], fault["what"], fault["forfeit"]) == (kind, what, True)
    assert fault["sent"][2:] == "0" * 98
    assert fault["answered"] is None
    assert fault["stderr"].endswith(last_line)


def test_a_hang_shows_where_the_bot_was_stuck(misfit, waits):
    waits(grace=0.1)
    fault = only_fault(misfit("hang", "children"), "--clock", 1)
    assert (fault["kind"], fault["forfeit"]) == ("hang", True)
    assert "time.sleep(150)" in fault["stderr"]


def test_a_late_answer_is_a_timeout_and_not_a_hang(misfit):
    fault = only_fault(misfit("slow"), "--clock", 1)
    assert (fault["kind"], fault["answered"], fault["forfeit"]) == ("timeout", "2", True)


def test_a_bot_that_never_connects_is_told_how_to(misfit, waits):
    waits(start=0, stop=0.1)
    fault = only_fault(misfit("absent", "stubborn"), "--clock", 1)
    assert (fault["kind"], fault["sent"]) == ("hang", None)
    assert "{port} or BATTLESHIP_PORT" in fault["what"]


def test_a_bot_that_cannot_start(misfit):
    fault = only_fault(misfit("stillborn"))
    assert fault["what"] == "exited with status 1 before the game began"
    assert fault["stderr"] == "no module named strategy"


def test_a_bad_fleet_is_refused_until_the_game_is_lost(misfit):
    fault = only_fault(misfit("bad-fleet"))
    assert (fault["kind"], fault["sent"]) == ("refusals", "Board request")
    assert fault["answered"] == FLEET.replace("55555", "55550")
    assert "Carrier" in fault["refusal"]


def test_one_refusal_is_reported_but_costs_nothing(misfit):
    fault = only_fault(misfit("stumble"))
    assert (fault["kind"], fault["forfeit"], fault["answered"]) == ("refused", False, "0")
    assert fault["refusal"] == "index 0 is a repeat: A0 has been shot already"


def test_nobody_wins_when_both_bots_fail(misfit):
    results = arena(misfit("bad-fleet"), misfit("bad-fleet"), games=2)
    assert [(bot["games"], bot["wins"], bot["forfeits"]) for bot in results["bots"]] == [
        (2, 0, 2)
    ] * 2
    assert results["pairs"][0]["win_rate"] is None


def test_the_report_explains_one_fault_of_a_kind_and_keeps_text_as_text(misfit):
    done = battleship("arena", misfit("words"), misfit("crash"), "easy", "--games", 2, "--jobs", 1)
    assert "\x1b" not in done.stdout + done.stderr
    assert done.stdout.count("was refused 1,000 times in a row") == 1
    for line in (
        "Game 1 against misfit.py-2, forfeited",
        f"  was sent  {'0' * 100}",
        r"  answered  B4\x1b[2J",
        r"  why not   'B4\x1b[2J' is not an index: send a number from 0 to 99",
        "  likewise  3 more games: 2, 4, 5",
        "  crash     misfit.py-2 exited with status 1 in mid-game",
        r"  stderr    last words \x1b[31m[bold]",
    ):
        assert line in done.stdout.splitlines()
    assert "Game 1: misfit.py was refused" in done.stderr


def test_a_forfeit_counts_as_a_whole_board(misfit):
    # Seeded, since a ship on the last cell would take this bot a whole board too.
    [bot] = arena(misfit("crash", "once"), "--seed", 1, games=3)["bots"]
    assert (bot["games"], bot["wins"], bot["forfeits"]) == (3, 2, 1)
    assert (sum(bot["histogram"].values()), bot["histogram"]["100"]) == (3, 1)
    total = sum(int(shots) * games for shots, games in bot["histogram"].items())
    assert bot["mean_shots"] == pytest.approx(total / 3)
