"""`battleship review --player`, with no game."""

import json
import shlex
from collections import Counter

import pytest

from tests.arena.running import arena, battleship


def test_it_adds_up_what_the_games_own_reviews_say(tmp_path):
    db = ["--db", tmp_path / "my games.db"]
    saved = arena("mine=random", "easy", "--save", "--seed", 1, *db, games=3)["saved"]
    costs, worst = Counter(), Counter()
    for game in saved:
        for shot in json.loads(battleship("review", game["code"], *db, "--json").stdout)["shots"]:
            if shot["player"] == "mine" and shot["mistake"]:
                costs[shot["mistake"]] += shot["cost"]
                worst[shot["mistake"]] = max(worst[shot["mistake"]], shot["cost"])
    summed = json.loads(battleship("review", "--player", "MINE", *db, "--json").stdout)
    kinds = summed["mistakes"]
    assert summed["games"] == 3
    assert [kind["mistake"] for kind in kinds] == [name for name, _ in costs.most_common()]
    assert {kind["mistake"]: kind["cost"] for kind in kinds} == pytest.approx(costs, abs=0.01)
    assert {kind["mistake"]: kind["worst"]["cost"] for kind in kinds} == worst

    lines = battleship("review", "--player", "mine", *db).stdout.splitlines()
    command = shlex.split(next(line for line in lines if "battleship review" in line))
    example = kinds[0]["worst"]
    assert f"shot {example['shot']} at {example['cell']}" in battleship(*command[1:]).stdout
    assert "mine: 1 game," in battleship("review", "--player", "mine", "--games", 1, *db).stdout


def test_it_finds_the_arenas_games_by_itself_and_says_how_to_keep_some():
    assert "--save" in battleship("review", "--player", "hard", status=1).stderr
    arena("hard", "--save")
    assert "hard made no mistake in 1 game" in battleship("review", "--player", "hard").stdout
