"""`expert` in a match, and the review of an arena's games."""

import asyncio
import json
import shlex

from battleship.arena.bots.specs import BuiltIn
from battleship.arena.play.pool import Pool
from battleship.arena.play.records import Pairing, Setup
from battleship.core.rules import CLASSIC
from tests.arena.running import arena, battleship


def test_expert_learns_a_bots_one_layout_within_a_match(misfit, tmp_path):
    db = tmp_path / "games.db"
    saved = arena("expert", misfit("loop"), "--seed", 1, "--save", "--db", db, games=5, jobs=2)
    shots = []
    for game in saved["saved"]:
        review = json.loads(battleship("review", game["code"], "--db", db, "--json").stdout)
        shots.append(sum(shot["player"] == "expert" for shot in review["shots"]))
    assert shots[0] > 25
    assert shots[3:] == [17, 17]


def test_a_match_with_expert_is_the_same_with_any_number_of_jobs():
    bots = BuiltIn("expert", "expert"), BuiltIn("easy", "easy")

    def games(jobs, batches):
        played = {}

        async def keep(_, game):
            played[game.number] = [(seat.fleet, seat.shots) for seat in game.seats]

        pairings = ([Pairing(number, 1, bots) for number in batch] for batch in batches)
        asyncio.run(Pool(Setup(CLASSIC), jobs, print).play(pairings, keep))
        return played

    assert games(1, [[1], [2], [3], [4], [5], [6]]) == games(3, [[1, 2], [3], [4, 5], [6]])


def test_the_report_says_how_to_review_a_saved_game(tmp_path):
    words = "easy", "medium", "--games", 2, "--jobs", 1, "--save", "--db", tmp_path / "my games.db"
    [line] = [
        it for it in battleship("arena", *words).stdout.splitlines() if it.startswith("  review")
    ]
    assert "easy v medium" in battleship(*shlex.split(line.partition("battleship")[2])).stdout
