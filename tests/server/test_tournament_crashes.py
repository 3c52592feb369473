"""No result is lost or counted twice, and no round is paired twice, whatever servers do."""

import asyncio
from collections import Counter
from contextlib import suppress

import pytest

from battleship.server import scheduler
from battleship.store.records import Unavailable
from battleship.store.tournaments import Tournaments
from tests.harness import eventually, on_both_stores, on_postgres
from tests.harness.tournaments import (
    TINY,
    all_play,
    check_against_history,
    describe,
    host,
    open_with,
    play_on,
    points,
    rows,
)
from tests.store.databases import run_sql

NAMES = "a b c d e f"
SETTINGS = f"round-robin games=3 pause=0 {TINY}"


@pytest.fixture(autouse=True)
def quick_sweeps(monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.02)


async def check_whole(server, code):
    pairings = await check_against_history(server, code)
    assert Counter(pairing.round for pairing in pairings) == dict.fromkeys(range(1, 6), 3)
    assert len({frozenset((pairing.first, pairing.second)) for pairing in pairings}) == 15
    assert await points(await server.talker(), code) == dict(
        zip("abcdef", range(5, -1, -1), strict=True)
    )


async def play_until_cut_off(talker):
    with suppress(ConnectionError):
        await play_on(talker)


@on_both_stores
async def test_the_server_is_killed_again_and_again(spawn, serve, opened, database):
    process = await asyncio.to_thread(spawn, "--web-port=off", opened=opened)
    code, organiser, bots = await open_with(process, NAMES, SETTINGS)
    await describe(organiser, code, "START")
    for games in (1, 2, 2):
        playing = asyncio.gather(*map(play_until_cut_off, bots[1:]))
        for _ in range(games):
            await play_on(bots[0], "OVER")
        process.kill()
        await playing
        await asyncio.to_thread(process.start)
        bots = [await process.again(bot) for bot in bots]
    process.kill()
    server = await serve()
    await all_play([await server.again(bot) for bot in bots])
    await check_whole(server, code)


@on_both_stores
@pytest.mark.parametrize("lost", ["before the write", "after the write", "the games"])
async def test_every_step_fails_once(server, monkeypatch, lost):
    """Each is a point at which a server might be killed, too brief for a real kill to hit."""
    code, organiser, bots = await open_with(server, NAMES, SETTINGS)
    await describe(organiser, code, "START")
    failed, append, open_game = set(), Tournaments.append, server.games.open

    def fail_once(step):
        if step not in failed:
            failed.add(step)
            raise Unavailable

    async def failing_append(self, code, seq, *rest):
        if lost == "before the write":
            fail_once(seq)
        stored = await append(self, code, seq, *rest)
        if lost == "after the write":
            fail_once(seq)
        return stored

    async def failing_open(opened, seats, code):
        if lost == "the games":
            fail_once(code)
        return await open_game(opened, seats, code=code)

    monkeypatch.setattr(Tournaments, "append", failing_append)
    monkeypatch.setattr(server.games, "open", failing_open)
    await all_play(bots)
    await check_whole(server, code)
    assert len(failed) >= 10


@on_postgres
async def test_two_servers_run_one_tournament_and_one_of_them_stops(serve, database):
    east, west = await serve(), await serve()
    organiser = await east.talker("host")
    code = await host(organiser, SETTINGS)
    bots = [await (east, west)[n % 2].talker(name) for n, name in enumerate(NAMES.split())]
    await asyncio.gather(*(bot.ask(f"ENTER {code}", "ENTERED") for bot in bots))
    other_tab = await west.talker()
    await other_tab.ask(f"STATUS host {organiser.token}", "STATUS")
    await other_tab.ask(f"FOLLOW {code}", "FOLLOWING")
    await asyncio.gather(describe(organiser, code, "START"), describe(other_tab, code, "START"))
    playing = asyncio.gather(*map(play_until_cut_off, bots[2:]), play_until_cut_off(bots[1]))
    for _ in range(6):
        await play_on(bots[0], "OVER")
    await east.stop()
    moved = [await west.again(bot) for bot in bots[::2]]
    await asyncio.gather(playing, all_play(moved))
    await check_whole(west, code)
    assert f"CHANGED {code}" in other_tab.heard + await other_tab.drain()
    [(lines,)] = await run_sql(database, "SELECT string_agg(lines, '') FROM tournament_logs")
    assert (lines.count('"seed"'), lines.count('"pair"'), lines.count('"game"')) == (1, 5, 30)


@on_both_stores
async def test_a_damaged_tournament_is_reported_once_and_spoils_no_other(server, database, caplog):
    spoilt = await host(await server.talker("ann"), "swiss")
    await server.stop()
    await run_sql(database, "UPDATE tournament_logs SET lines = 'nonsense'")
    await run_sql(database, "UPDATE tournaments SET summary = 'nonsense'")
    await server.start()
    await eventually(lambda: "cannot go on" in caplog.text)
    code, organiser, bots = await open_with(server, "a b", f"knockout {TINY}")
    assert await organiser.refusal(f"STANDINGS {spoilt}") == "internal"
    await describe(organiser, code, "START")
    assert await all_play(bots) == [f"FINISHED {code} a"] * 2
    assert [row.code for row in await rows(organiser, "TOURNAMENTS")] == [code]
    assert caplog.text.count("cannot go on") == 1
