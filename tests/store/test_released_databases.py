"""A database from each released schema, with what its server answered then. Never edit these."""

import asyncio
import json
import shutil
from pathlib import Path

import pytest

from battleship.store import schema, transfer
from tests.harness.players import play_out

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.mark.parametrize("into_postgres", [False, True])
@pytest.mark.parametrize("version", range(1, schema.VERSION + 1))
async def test_it_opens_whole_and_its_games_go_on(serve, database, request, version, into_postgres):
    """It has rated, guest and bot games, an open game, and one under way, partly in the journal."""
    shutil.copy(FIXTURES / f"version-{version}.db", database)
    answers = json.loads((FIXTURES / f"version-{version}.json").read_text(encoding="utf-8"))
    if into_postgres:
        url = request.getfixturevalue("postgres").new_database()
        await transfer.copy_to_postgres(database, url)
    server = await serve(db=url if into_postgres else database)
    for command, answer in answers.items():
        talker = await server.talker()
        talker.send(command)
        assert await talker.drain() == answer
    logins = [command.split()[1:] for command in answers if command.startswith("HELLO")]
    alice, bob, _ = [await server.client(*login) for login in logins]
    game, _ = await asyncio.gather(play_out(alice), play_out(bob))
    assert [(past.game, past.reason) for past in await alice.history(limit=1)] == [
        (game.code, "sunk")
    ]
