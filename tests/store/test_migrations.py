"""How a database gets from an older version to this one."""

import pytest

from battleship.protocol.lookalikes import shapes_of
from battleship.store import schema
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
