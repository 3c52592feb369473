"""`history`, `replay`, `top` and `admin`."""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from battleship import _defaults
from battleship.cli.shared import archives
from battleship.client import Refused
from tests.cli.boardfiles import run
from tests.harness import on_both_stores
from tests.harness.players import FLEET, open_fire, seat_at_one_game, sink_fleet
from tests.harness.postgres import free_port
from tests.harness.servers import BATTLESHIP


async def battleship(*arguments):
    """In a thread, since a command runs an event loop of its own."""
    return await asyncio.to_thread(run, *arguments)


async def printed(*arguments):
    result = await battleship(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


async def failure(*arguments):
    result = await battleship(*arguments)
    assert result.exit_code
    return result.stderr.splitlines()[-1]


@pytest.fixture(autouse=True)
def no_local_server(monkeypatch):
    monkeypatch.setattr(_defaults, "TEXT_PORT", free_port())


@pytest.fixture
async def game(server):
    players = [await server.talker("Zoë"), await server.talker("bob")]
    code = await seat_at_one_game(players, how="PLAY")
    winner, loser = await open_fire(players)
    await sink_fleet(winner, loser)
    return code, winner.name, loser.name


@on_both_stores
async def test_a_server_and_its_database_give_the_same_answers(server, database, game):
    for command in (["history"], ["history", "zoë"], ["top"], ["top", "bob"], ["replay", game[0]]):
        for style in ([], ["--json"]):
            from_server = await printed(*command, *style, "--server", server.address)
            assert from_server == await printed(*command, *style, "--db", database) != ""


async def test_what_they_print(database, game):
    code, winner, loser = game
    row = (await printed("history", "--db", database)).splitlines()[1].split()
    assert [row[0], *row[3:]] == [code, "Zoë", "v", "bob", winner, "sunk", "33", "yes", "classic"]
    best = (await printed("top", "--db", database)).splitlines()[1].split()
    assert [*best[:2], best[2][-1], *best[3:]] == ["1", winner, "?", "1", "1", "1", "1", "100%"]
    second = await printed("top", "--skip", 1, "--db", database)
    assert (second.splitlines()[1].split()[1], "provisional" in second) == (loser, True)
    story = await printed("replay", code.lower(), "--db", database)
    assert f"  3. {winner} fires at B0: hit, and {loser}'s Scoutship is sunk!\n" in story
    assert f"{winner} wins: {loser} lost every ship." in story
    assert (await printed("replay", code, "--step", "--db", database)).count("afloat") == 2 * 34


async def test_a_name_that_the_terminal_cannot_show_is_escaped(server, database):
    await server.client("李")
    latin = os.environ | {"PYTHONIOENCODING": "latin-1"}
    command = [*BATTLESHIP, "top", "李", "--db", database]
    done = subprocess.run(command, env=latin, capture_output=True)
    assert rb"\u674e" in done.stdout


async def test_the_json_documents(database, game):
    code, winner, loser = game
    [past] = json.loads(await printed("history", "--json", "--db", database))
    assert " ".join(past) == "game ended players winner reason shots rated rules"
    best, _ = json.loads(await printed("top", "--json", "--db", database))
    assert " ".join(best) == (
        "place player rating games wins shots hits rated_games rated_wins provisional bot accuracy"
    )
    replay = json.loads(await printed("replay", code, "--json", "--db", database))
    assert " ".join(replay) == "game players rules winner reason fleets shots outs notes"
    assert replay["fleets"] == {"Zoë": FLEET, "bob": FLEET}
    assert replay["shots"][2] == {
        "player": winner,
        "target": loser,
        "cell": "B0",
        "result": "SUNK",
        "ship": "Scoutship",
        "ship_cells": ["A0", "B0"],
    }


async def test_history_reads_on_past_one_page(server, database, monkeypatch):
    monkeypatch.setattr(archives, "MAX_ROWS", 2)
    alice, codes = await server.client("alice"), []
    for _ in range(5):
        codes.insert(0, (await alice.play(vs="easy")).code)
        await alice.resign()
    for limit in (3, 4, 9):
        listed = json.loads(await printed("history", "--json", "--limit", limit, "--db", database))
        assert [game["game"] for game in listed] == codes[:limit]


async def test_with_no_options_it_finds_this_machines_games(server, database, game, monkeypatch):
    assert "no games on this machine yet" in await failure("history")
    with monkeypatch.context() as running:
        running.setattr(_defaults, "TEXT_PORT", server.ports["text"])
        assert game[0] in await printed("history")
    await server.stop()
    shutil.copy(database, _defaults.solo_db())
    assert game[0] in await printed("history")
    assert game[0] in await printed("history", "--solo")
    assert game[0] in await printed("replay", game[0])
    assert await failure("replay", "NOPE") == "Error: there is no game NOPE"


async def test_what_cannot_be_found_or_read_is_one_line(database, game, tmp_path):
    assert await failure("top", "eve", "--db", database) == "Error: nobody has the name eve"
    assert "there is no database at" in await failure("top", "--db", tmp_path / "typo.db")
    assert not (tmp_path / "typo.db").exists()
    assert "nothing is listening" in await failure("top", "--server", f"127.0.0.1:{free_port()}")
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        db.execute("UPDATE games SET log = substr(log, 1, 50)")
    assert "is damaged: battleship admin check" in await failure(
        "replay", game[0], "--db", database
    )


@on_both_stores
async def test_a_token_is_reset_beside_a_running_server(server, database):
    old = (await server.client("alice")).token
    new = (await printed("admin", "reset-token", "Alice", "--db", database)).strip()
    with pytest.raises(Refused, match="not the token"):
        await server.client("alice", old)
    assert (await server.client("alice", new)).name == "alice"
    assert "nobody has the name" in await failure("admin", "reset-token", "eve", "--db", database)


async def test_prune_deletes_only_when_told_to(server, database, game, monkeypatch):
    monkeypatch.setenv("BATTLESHIP_DB", database)
    reader, prune = await server.client(), ["admin", "prune", "--older-than"]
    assert await printed(*prune, 0) == "This would delete 1 game. Add --yes to do it.\n"
    assert await printed(*prune, 1, "--yes") == "Deleted 0 games.\n"
    assert await printed(*prune, 0, "--yes") == "Deleted 1 game.\n"
    assert (await reader.history(), len(await reader.top())) == ([], 2)


async def test_a_backup_of_a_running_server_resumes_its_games(serve, server, database, tmp_path):
    alice, copy = await server.client("alice"), tmp_path / "copy.db"
    await alice.play(vs="easy")
    await alice.place()
    await alice.until(lambda: alice.game.view.my_turn)
    await alice.fire("B4")
    await alice.until(lambda: alice.game.view.my_turn)
    await printed("admin", "backup", copy, "--db", database)
    assert "File exists" in await failure("admin", "backup", copy, "--db", database)
    again = await (await serve(db=str(copy))).client("alice", alice.token)
    assert again.game.shots == alice.game.shots


async def test_copy_needs_both_sides_at_rest_and_an_empty_target(serve, server, database, postgres):
    url = postgres.new_database()
    copy = ["admin", "copy", url, "--db", database]
    await server.client("alice")
    assert f"{database} is in use by a running server" in await failure(*copy)
    await server.stop()
    running = await serve(db=url)
    assert (await failure(*copy)).endswith("is in use by a running server")
    await running.stop()
    assert await printed(*copy) == "Copied 1 player, 0 finished games and 0 games under way.\n"
    assert "is not empty" in await failure(*copy)
