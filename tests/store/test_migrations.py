"""How a database gets from an older version to this one."""

import pytest

from battleship.protocol.lookalikes import shapes_of
from battleship.store import history, schema
from battleship.store.opening import open_store
from tests.harness import on_both_stores
from tests.store.databases import load_release, run_sql, version_of


@on_both_stores
async def test_a_step_that_fails_undoes_the_whole_migration(database, monkeypatch):
    async def failing(sql):
        assert [tuple(row) for row in await sql("SELECT word FROM words WHERE n = $1", 1)] == [
            ("a;b",)
        ]
        await sql("DELETE FROM games")
        raise KeyError

    await load_release(database, 1)
    games = await run_sql(database, "SELECT code FROM games")
    steps = ["CREATE TABLE words (n INT, word TEXT); INSERT INTO words VALUES (1, 'a;b')", failing]
    for name in ("SQLITE", "POSTGRES"):
        monkeypatch.setattr(schema, name, [*getattr(schema, name), steps])
    with pytest.raises(KeyError):
        await open_store(database, serving=True)
    assert await version_of(database) == 1
    assert await run_sql(database, "SELECT code FROM games") == games
    monkeypatch.undo()
    await (await open_store(database, serving=True)).close()
    assert await version_of(database) == schema.VERSION


@on_both_stores
async def test_the_shape_of_every_name_is_worked_out_afresh(database):
    await load_release(database, 2)
    await run_sql(database, "UPDATE names SET shape = 'stale', folded_shape = 'stale'")
    await run_sql(database, "UPDATE players SET name = 'Imogen' WHERE key = 'alice'")
    await run_sql(database, "INSERT INTO names VALUES ('imogen', 'alice', 'stale', 'stale')")
    await (await open_store(database, serving=True)).close()
    rows = await run_sql(database, "SELECT key, shape, folded_shape FROM names")
    shapes = {key: tuple(both) for key, *both in rows}
    assert shapes["imogen"] == shapes_of("Imogen")
    assert shapes["alice"] == shapes_of("alice")
    assert ("stale", "stale") not in shapes.values()


@on_both_stores
async def test_games_that_were_stored_as_private_are_hidden(serve, database):
    openings = {
        "PUBLIC": "open public 1 1800000 -",
        "ARENA": "open private 0 0 -",
        "LINK": "open private 0 1800000 -",
        "AGAIN": "open rematch 0 1800000 LINK",
        "INVITED": "invitation 1000 0 - open private 0 1800000 -",
        "PAIRED": "invitation 0 0 alice open tournament 0 1000 CUP",
        "DAMAGED": "nonsense",
    }
    await load_release(database, 2)
    for number, (code, opening) in enumerate(openings.items(), 1000):
        await run_sql(
            database,
            "INSERT INTO games VALUES ($1, $2, 0, 'zed,zoe', NULL, 'aborted', 0, 0, '', $3)",
            *(number, code, history._pack(f"0 {opening} size=10x10\n")),
        )
        player = "arena zed" if code == "ARENA" else "alice"
        await run_sql(database, "INSERT INTO appearances VALUES ($1, $2)", player, number)
    server = await serve()
    seen = {past.game for past in await (await server.client()).history()}
    assert seen & set(openings) == {"PUBLIC", "ARENA"}
    own = {past.game for past in await server.store.history.page(None, "alice", None, 100)}
    assert own >= set(openings)
