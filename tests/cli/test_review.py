"""`battleship review`."""

import json

from tests.cli.test_archives import failure, game, no_local_server, printed  # noqa: F401
from tests.terminal.test_plain import play


async def test_its_json_has_every_shot(database, game):  # noqa: F811
    code, winner, loser = game
    document = json.loads(await printed("review", code.lower(), "--json", "--db", database))
    first = document["shots"][0]
    assert (first["player"], first["cell"], first["result"]) == (winner, "A0", "HIT")
    assert round(first["chance"], 2) == 0.08
    assert first["best_chance"] > 0.18
    assert len(document["shots"]) == 33
    assert {player["name"] for player in document["players"]} == {winner, loser}
    assert document["won_by"]["luck"] > 10


async def test_what_it_prints(database, game):  # noqa: F811
    code, winner, loser = game
    review = ["review", code, "--db", database]
    both = await printed(*review)
    assert f"{winner} won, and seemed to know {loser}'s layout" in both
    assert both.count("\n1. Shot ") == 2
    assert (await printed(*review, "--player", loser.upper())).count("\n1. Shot ") == 1
    assert "[8]" in await printed(*review, "--shot", "1")
    assert f"{winner}'s shot 2 at" in await printed(*review, "--shot", "3")
    assert f"{loser}'s shot 3 at" in await printed(*review, "--player", loser, "--shot", "3")
    assert "33 shots" in await failure(*review, "--shot", "34")
    assert "fired 16 shots" in await failure(*review, "--player", loser, "--shot", "17")
    assert "did not play" in await failure(*review, "--player", "nobody")
    assert "no game NOPE" in await failure("review", "nope", "--db", database)


async def test_with_no_game_it_tells_you_of_your_last(server):
    assert "give a game's code" in await failure("review", "--server", server.address)
    await play(["random", "A0", "resign"], "--server", server.address, "--vs", "easy")
    assert "\n\nYou lost" in await printed("review", "--server", server.address)
