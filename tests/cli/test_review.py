"""`battleship review`."""

import json

from tests.cli.test_archives import failure, game, no_local_server, printed  # noqa: F401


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
    code, winner, _ = game
    story = await printed("review", code, "--db", database)
    assert f"{winner} won, in a game that was" in story
    assert "There was more room for a ship elsewhere" in story
    assert "[8]" in await printed("review", code, "--shot", "1", "--db", database)
    assert "33 shots" in await failure("review", code, "--shot", "34", "--db", database)
    assert "no game NOPE" in await failure("review", "nope", "--db", database)
