"""The practice range and the round robin, from the command line."""

import os
import pty
import statistics
import subprocess
import sys
from collections import Counter
from contextlib import suppress

import pytest

from battleship.arena.bots.arguments import parse_bots
from battleship.arena.contests.practice import LEVELS_FLEETS, Practice
from battleship.arena.contests.round_robin import RoundRobin
from battleship.arena.reports.results import report
from tests.arena.running import arena, battleship
from tests.harness.servers import BATTLESHIP


def scores(results):
    return [pair["wins"] for pair in results["pairs"]]


def test_the_practice_range(misfit):
    results = arena(misfit("loop"), "--seed", 0, games=12, jobs=2)
    [bot] = results["bots"]
    # It fires in order, so it needs as many shots as it takes to reach the fleet's last cell.
    pairings = Practice(*parse_bots(["easy"]), 12).pairings(0, keep=False)
    fleets = {pairing.number: str(pairing.bots[1].fleet) for pairing in pairings}
    shots = [len(fleet.rstrip("0")) for fleet in fleets.values()]
    assert 100 in shots, "the target must outlast even the slowest bot"
    assert bot["histogram"] == Counter(map(str, shots))
    assert bot["mean_shots"] == pytest.approx(statistics.mean(shots))
    assert bot["standard_error"] == pytest.approx(statistics.stdev(shots) / 12**0.5)
    assert bot["median_shots"] == statistics.median(shots)
    assert 0 < bot["ms_per_move"] <= bot["longest_move_ms"]
    levels = {level["name"]: level for level in results["levels"]}
    assert [level["wins"] for level in levels.values()] == [12] * 4
    assert not levels["hard"]["noise"]
    assert "shots   misfit.py     random        easy          medium        hard" in report(results)


def test_the_levels_shoot_at_a_bounded_number_of_fleets():
    practice = Practice(*parse_bots(["easy"]), 500)
    shooters = Counter(pairing.bots[0].name for pairing in practice.pairings(0, keep=False))
    assert shooters == {"easy": 500} | dict.fromkeys(["random", "medium", "hard"], LEVELS_FLEETS)
    assert practice.size == shooters.total()


def test_every_pair_meets_and_takes_turns_to_go_first():
    contest = RoundRobin(parse_bots(["easy"] * 4), 6, sequential=False)
    requests = Counter(pairing.bots for pairing in contest.pairings(0, keep=False))
    assert list(requests.values()) == [3] * 12


def test_a_seed_gives_the_same_results_with_any_number_of_jobs():
    def run(seed, jobs):
        return arena("random", "easy", "medium", "--seed", seed, games=20, jobs=jobs)

    results = run(1, 1)
    assert scores(results) == scores(run(1, 3)) != scores(run(2, 1))
    assert [bot["games"] for bot in results["bots"]] == [40] * 3
    assert sum(bot["wins"] for bot in results["bots"]) == 60
    assert results["pairs"][0]["elo_interval"][1] < 0
    assert "easy v random" in report(results)


def test_a_difference_between_equals_is_called_noise():
    text = battleship("arena", "easy", "easy", "--seed", 1, "--games", 40, "--jobs", 1).stdout
    assert "The difference may be noise" in text


def test_the_sequential_test_stops_at_the_same_game_with_any_number_of_jobs(misfit):
    one, three = (
        arena(misfit("loop", "children"), "medium", "--sequential", "--seed", 1, games=999, jobs=j)
        for j in (1, 3)
    )
    assert scores(one) == scores(three)
    assert one["strongest"] == "medium"
    assert not one["interrupted"]
    assert sum(scores(one)[0]) in range(2, 200, 2)


def test_a_run_with_nothing_to_count_still_has_a_report(misfit):
    for bots in ([misfit("crash")], [misfit("bad-fleet")] * 2):
        done = battleship("arena", *bots, "--games", 1, "--jobs", 1)
        assert "forfeited" in done.stdout


@pytest.mark.parametrize("games", [1, 100])
@pytest.mark.parametrize("others", [[], ["easy"]])
def test_a_mistyped_script_stops_the_run(games, others):
    done = battleship("arena", f"{sys.executable} hnuter.py", *others, "--games", games, status=1)
    assert "never answered, so the run was stopped" in done.stderr
    assert "hnuter.py': [Errno 2] No such file" in done.stderr
    assert done.stdout == ""


def test_a_bot_that_cannot_start_is_tried_twice(misfit):
    battleship("arena", misfit("stillborn"), "easy", "--jobs", 1, status=1)
    assert misfit.count("bot") == 2


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    command = [*BATTLESHIP, "arena", "easy", "random", "--games", "7", "--jobs", "1"]
    environment = os.environ | {"TERM": "xterm"}
    drawn = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment):
        os.close(theirs)
        with suppress(OSError):  # which is how Linux says that the other end has closed
            while chunk := os.read(ours, 4096):
                drawn += chunk
    os.close(ours)
    assert b"0/7" in drawn
    assert b"7/7" in drawn


@pytest.mark.parametrize(
    "words", [[], ["easy", "--sequential"], ["easy", "--games", 0], ["easy", "--clock", "nan"]]
)
def test_bad_usage(words):
    assert "Error: " in battleship("arena", *words, status=2).stderr
