"""Is my change better? The SPRT, the paired range, chosen fleets, the gauntlet and JSON lines."""

import asyncio
import json
import statistics
from random import Random
from unittest.mock import Mock

import pytest

from battleship.arena.contests import stats
from battleship.arena.levels_cache import MOST_RULES, known_of_levels
from battleship.arena.play.pool import Pool
from battleship.arena.reports.results import report
from battleship.arena.runner import Runner
from battleship.core import Rules
from tests.arena.running import arena, battleship
from tests.arena.simulation import simulate
from tests.harness.players import FLEET

LAST = "0" * 50 + FLEET[:50]


@pytest.mark.parametrize(
    ("bots", "verdict"), [("medium random", "H1"), ("random medium", "H0"), ("easy easy", "H0")]
)
def test_the_sprt_stops_either_way_at_the_same_game_with_any_jobs(bots, verdict):
    one, two = (
        arena(*bots.split(), "--sprt", "0,150", "--seed", 2, games=999, jobs=j) for j in (1, 2)
    )
    assert one["sprt"] == two["sprt"]
    assert one["sprt"]["verdict"] == verdict
    assert one["bots"][0]["games"] in range(2, 200, 2)
    assert f"{verdict}, " in report(one)


async def test_a_game_that_ends_in_the_same_tick_as_the_verdict_is_not_counted():
    counted = []
    contest = Mock(count=counted.append, is_settled=lambda: len(counted) == 2, in_order=True)
    games = [Mock(seats=()) for _ in range(4)]

    async def play(batches, finished):
        await asyncio.gather(*map(finished, range(4), games))

    await Runner(contest, None, Mock()).play(Mock(play=play))
    assert counted == games[:2]


def test_an_sprt_that_reaches_its_limit_has_no_verdict():
    results = arena("easy", "easy", "--sprt=-5,5", "--alpha", 0.01, "--beta", 0.1, games=4)
    assert results["sprt"]["verdict"] is None
    assert results["sprt"]["bounds"] == pytest.approx([-2.2925, 4.4998], abs=1e-4)
    assert "No verdict" in report(results)


@pytest.mark.parametrize(("elo", "wrong", "risk"), [(0, "H1", 0.05), (100, "H0", 0.2)])
def test_the_sprt_errs_about_as_often_as_it_is_allowed_to(elo, wrong, risk):
    rng, test = Random(0), stats.Sprt(0, 100, alpha=0.05, beta=0.2)
    verdicts = [simulate([elo, 0], 9999, rng, sprt=test)["sprt"]["verdict"] for _ in range(400)]
    assert None not in verdicts
    assert risk / 3 < verdicts.count(wrong) / 400 < risk * 1.3


def test_the_range_pairs_the_same_fleets(tmp_path):
    lines = tmp_path / "games.jsonl"
    results = arena("easy", "random", "--range", "--seed", 1, "--jsonl", lines, games=20, jobs=2)
    games = list(map(json.loads, lines.read_text().splitlines()))
    assert [game["game"] for game in games] == list(range(1, 41))
    pairs = list(zip(games[::2], games[1::2], strict=True))
    assert all(a["players"][1]["fleet"] == b["players"][1]["fleet"] for a, b in pairs)
    more = [len(a["players"][0]["shots"]) - b["shots_taken"] for a, b in pairs]
    mean, reach = statistics.mean(more), 2.093 * statistics.stdev(more) / 20**0.5
    [pair] = results["pairs"]
    assert pair["difference"] == pytest.approx(mean)
    assert pair["difference_interval"] == pytest.approx([mean - reach, mean + reach], abs=0.01)
    assert f"easy needs {-mean:.2f} fewer shots than random (95% interval " in report(results)


def test_a_bot_gains_nothing_by_leaving_a_game(piped):
    quitter, steady = (
        f"{name}=stdio:{piped(name, *quirk)}"
        for name, quirk in (("q", ["quits-after=9"]), ("s", []))
    )
    results = arena(quitter, steady, "--range", "--seed", 1, games=2)
    assert results["bots"][0]["mean_shots"] == 100
    assert results["pairs"][0]["difference"] >= 0


def fleets_of(*words, games):
    output = battleship("arena", "random", *words, "--games", games, "--jobs", 1, "--jsonl", "-")
    assert "Practice range" in output.stderr
    return [json.loads(line)["players"][1]["fleet"] for line in output.stdout.splitlines()]


def test_fleets_from_a_file(tmp_path):
    (path := tmp_path / "fleets").write_bytes(f"\ufeff# mine\r\n{FLEET} \r\n\r\n{LAST}".encode())
    path.chmod(0o755)  # as on a Windows drive
    assert fleets_of("--fleets", path, games=3) == [FLEET, LAST, FLEET]
    assert (
        json.loads(battleship("arena", "easy", "--fleets", path, "--json").stdout)["bots"][0][
            "games"
        ]
        == 2
    )


def test_fleets_from_a_bot_or_a_level(piped):
    assert set(fleets_of("--fleets", f"stdio:{piped('hider')}", games=3)) == {FLEET}
    hard, again, random = (
        fleets_of("--fleets", by, "--seed", 1, games=2) for by in ("hard", "hard", "random")
    )
    assert hard == again != random == fleets_of("--seed", 1, games=2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{FLEET}\n{FLEET[1:]}".encode(), "line 2: a board string has 100"),
        (b"\n", "no fleets"),
        (b"\xff", "UTF-8"),
    ],
)
def test_a_bad_file_of_fleets(tmp_path, content, cause):
    (path := tmp_path / "fleets.txt").write_bytes(content)
    assert cause in battleship("arena", "easy", "--fleets", path, status=1).stderr


def test_fleets_that_cannot_be_had(misfit):
    def refusal(fleets):
        return battleship("arena", "easy", "--fleets", fleets, "--jobs", 1, status=1).stderr

    assert "use --games 500" in refusal(500)
    assert "no file of fleets, and no bot" in refusal("mistyped.txt")
    assert "did not place its fleets" in refusal(misfit("bad-fleet"))


def test_a_gauntlet_has_only_the_first_bots_games():
    results = arena(
        "easy", "random", "medium", "--gauntlet", "--sequential", "--seed", 1, games=999
    )
    assert [pair["bots"] for pair in results["pairs"]] == [["easy", "random"], ["easy", "medium"]]
    assert results["bots"][0]["games"] == 2 * results["bots"][1]["games"] < 999
    assert "easy is stronger than 1 of its 2 opponents, and weaker than 1" in report(results)


def test_the_levels_shoot_at_each_of_their_fleets_once(monkeypatch):
    shooters, play = [], Pool.play

    def noting(pool, batches, on_finish):
        batches = [list(batch) for batch in batches]
        shooters.append([pairing.bots[0].name for [pairing] in batches])
        return play(pool, batches, on_finish)

    monkeypatch.setattr(Pool, "play", noting)
    first, _, third = (arena("mine=easy", games=games)["levels"] for games in (2, 3, 2))
    assert [names.count("hard") for names in shooters] == [2, 1, 0]
    assert first == third


def test_the_levels_results_are_kept_for_only_so_many_rules(tmp_path, monkeypatch):
    monkeypatch.setenv("BATTLESHIP_DATA_DIR", str(tmp_path))
    for rows in range(5, 6 + MOST_RULES):
        with known_of_levels(Rules(rows=rows)):
            pass
    files = list((tmp_path / "levels").iterdir())
    assert len(files) == MOST_RULES
    for file in files:
        file.write_text("{damaged")
    with known_of_levels(Rules(rows=rows)) as known:
        assert known == {}


@pytest.mark.parametrize(
    "words",
    [
        *(f"easy easy --sprt {elos}" for elos in ("5", "5,5", "9,0", "a,b", "0,nan", "0,inf")),
        "easy --sprt 0,5",
        "easy easy easy --sprt 0,5",
        "easy easy --sprt 0,5 --range",
        "easy easy --sprt 0,5 --alpha 0.5",
        "easy easy --alpha 0.1",
        "easy --gauntlet",
        "easy --json --jsonl -",
    ],
)
def test_bad_usage(words):
    assert "Error: " in battleship("arena", *words.split(), status=2).stderr
