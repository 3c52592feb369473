"""Work that grows with what is stored, or with the crowd, lets the games go on meanwhile."""

import asyncio

from battleship import _tasks
from battleship.ai.review import judging
from battleship.core.replay import replay
from battleship.server import replays
from battleship.store import base
from tests.harness import eventually
from tests.harness.players import open_fire, seat_at_one_game, sink_fleet, take_turn

ENDLESS = "SELECT (WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n{}) "
ENDLESS += "SELECT count(*) FROM n)"


async def a_finished_game(server):
    players = await server.people()
    code = await seat_at_one_game(players)
    await sink_fleet(*await open_fire(players))
    return code, players


async def test_a_long_look_up_gives_its_answer(server):
    assert await server.store.query(ENDLESS.format(" WHERE i < $1"), 300_000) == [(300_000,)]


async def test_games_go_on_during_a_look_up_and_stopping_does_not_wait_for_it(server):
    players = await server.people()
    looking = asyncio.create_task(server.store.query(ENDLESS.format("")))
    await seat_at_one_game(players)
    first, second = await open_fire(players)
    await take_turn(first, [second], "A0")
    assert not looking.done()
    looking.cancel()
    await server.stop()


async def test_games_that_end_together_are_filed_a_few_at_a_time(serve, clock, monkeypatch):
    server, commits = await serve(clock, durability="process"), []
    for pair in range(6):
        await seat_at_one_game(await server.people(f"a{pair} b{pair}"))
    commit = server.store._commit
    monkeypatch.setattr(base, "_FILED_A_COMMIT", 2)
    monkeypatch.setattr(
        server.store, "_commit", lambda m, f: commits.append(len(f)) or commit(m, f)
    )
    clock.jump(600)
    for table in server.games:
        table.wake()
    await eventually(lambda: server.stats.games_finished.total() == 6)
    assert commits == [2, 2, 2]


async def test_a_replay_in_steps_lets_others_in_and_comes_to_the_same(server, monkeypatch):
    code, _ = await a_finished_game(server)
    log, ticks = await server.store.read(code), 0
    monkeypatch.setattr(_tasks, "_SECONDS_A_SLICE", -1)
    replaying = asyncio.create_task(replays.replay_in_steps(log))
    while not replaying.done():
        ticks += 1
        await asyncio.sleep(0)
    assert replaying.result().story() == replay(log).story()
    assert ticks >= log.count("\n")


async def test_a_review_is_worked_out_once(server, monkeypatch):
    code, (alice, bob) = await a_finished_game(server)
    parts, judge = [], judging.judge
    monkeypatch.setattr(judging, "judge", lambda *part: parts.append(part) or judge(*part))
    for asker in (alice, bob):
        asker.send(f"REVIEW {code}")
        assert sum(line.startswith("JUDGED") for line in await asker.until("END")) == 33
    assert len(parts) == 1
