"""A database from each released schema, with what its server answered then. Never edit these."""

import asyncio
import json
import shutil
from pathlib import Path

import asyncpg
import pytest

from battleship.store import transfer
from tests.harness import on_postgres
from tests.harness.players import play_out
from tests.released.transcript import is_addition, is_same

FIXTURES = Path(__file__).with_name("fixtures")
RELEASED = [1, 2]


@pytest.mark.parametrize("into_postgres", [False, True])
@pytest.mark.parametrize("version", RELEASED)
async def test_it_opens_whole_and_its_games_go_on(
    serve, clock, database, request, version, into_postgres
):
    """It has rated, guest and bot games, an open game, and one under way, partly in the journal.

    From version 2 there are also invitations, chat, moderation, and tournaments over and not.
    """
    shutil.copy(FIXTURES / f"version-{version}.db", database)
    if into_postgres:
        url = request.getfixturevalue("postgres").new_database()
        await transfer.copy_to_postgres(database, url)
    server = await serve(clock, db=url if into_postgres else database)
    await check_answers_and_play_on(server, f"version-{version}.json")


@on_postgres
@pytest.mark.parametrize("version", RELEASED)
async def test_a_postgres_database_opens_whole_and_its_games_go_on(serve, clock, database, version):
    """The dump has the same kinds of thing."""
    connection = await asyncpg.connect(database)
    await connection.execute((FIXTURES / f"postgres-version-{version}.sql").read_text("utf-8"))
    await connection.close()
    await check_answers_and_play_on(await serve(clock), f"postgres-version-{version}.json")


def is_new(line, released_kinds):
    """Since version 1, whoever comes back is also told who else has not."""
    kind = line.split()[0]
    return kind not in released_kinds and (
        is_addition(line, hints=False) or kind in ("AWAY", "BACK")
    )


async def check_answers_and_play_on(server, answers_file):
    answers = json.loads((FIXTURES / answers_file).read_text(encoding="utf-8"))
    logins = [command.split()[1:] for command in answers if command.startswith("HELLO")]
    for command in sorted(answers, key=lambda command: command.startswith("PROFILE")):
        talker, answer = await server.talker(), answers[command]
        if command.startswith("PROFILE"):  # since version 2, habits are for their owner
            talker.send(f"STATUS {' '.join(logins[0])}")
            await talker.drain()
        talker.send(command)
        answer = [line for line in answer if not line.startswith("ABSENT")]  # it has other times
        kinds = {line.split()[0] for line in answer}
        lines = [line for line in await talker.drain() if not is_new(line, kinds)]
        assert len(lines) == len(answer), lines
        assert [pair for pair in zip(answer, lines, strict=True) if not is_same(*pair)] == []
    alice, bob, _ = [await server.client(*login) for login in logins]
    game, _ = await asyncio.gather(play_out(alice), play_out(bob))
    assert [(past.game, past.reason) for past in await alice.history(limit=1)] == [
        (game.code, "sunk")
    ]


async def test_what_version_2_keeps_is_worked_out_from_version_1(serve, database):
    shutil.copy(FIXTURES / "version-1.db", database)
    server = await serve()
    reader = await server.client()
    rated = [past for past in await reader.history("alice") if past.rated]
    record = await reader.record("alice")
    assert record.rated_games == len(rated) > 0
    assert record.rated_wins == sum(past.winner == "alice" for past in rated)
    assert await (await server.talker()).refusal("HELLO \u0430lice") == "name-taken"
