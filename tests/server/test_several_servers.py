import asyncio
from contextlib import asynccontextmanager
from random import Random

import aiohttp
import asyncpg
import pytest

from battleship.server import scheduler
from battleship.store import cluster
from battleship.store.events import AppendedElsewhere
from battleship.store.postgres import connection
from tests.harness import PATIENCE, eventually, on_postgres
from tests.harness.clock import FakeClock
from tests.harness.crowd import Crowd
from tests.harness.players import RawBot, open_fire, play_out, seat_at_one_game, take_turn
from tests.harness.postgres import PASSWORD
from tests.harness.proxy import Proxy
from tests.store.databases import admin, run_sql

pytestmark = on_postgres


@pytest.fixture
async def apart(serve, spawn, opened):
    """A server in a process of its own, and one in this."""
    return await asyncio.gather(asyncio.to_thread(spawn, opened=opened), serve())


class DatabaseTime:
    """Servers take their time from the database at each heartbeat, and this moves it on."""

    STEP = 1500  # milliseconds; a server would take a longer step for a silence of its own

    def __init__(self, link):
        self._link = link

    async def install(self):
        name = await self._link.fetchval("SELECT current_database()")
        await self._link.execute(
            f"ALTER DATABASE {name} SET search_path = public, pg_catalog;"
            " CREATE TABLE ahead AS SELECT 0 AS ms;"
            " CREATE FUNCTION clock_timestamp() RETURNS timestamptz LANGUAGE sql AS"
            " $$ SELECT pg_catalog.clock_timestamp() + ms * interval '1 ms' FROM ahead $$"
        )

    async def advance(self, seconds, *, servers):
        """`servers` is how many are running and in touch with the database."""
        step = (
            f"UPDATE ahead SET ms = ms + {self.STEP}"
            " RETURNING (extract(epoch FROM now()) * 1000)::bigint + ms"
        )
        beaten = "SELECT count(*) FROM servers WHERE beat >= $1"
        async with asyncio.timeout(PATIENCE):
            for _ in range(0, seconds * 1000, self.STEP):
                now = await self._link.fetchval(step)
                while await self._link.fetchval(beaten, now) < servers:
                    await asyncio.sleep(0.005)

    async def run_until(self, work, *, servers):
        task = asyncio.create_task(work)
        while not task.done():
            await self.advance(1, servers=servers)
        return task.result()


@pytest.fixture
async def time(database, opened, monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.03)
    monkeypatch.setattr(cluster, "BEAT_SECONDS", 0.03)
    link = await asyncpg.connect(database)
    opened.push_async_callback(link.close)
    await (time := DatabaseTime(link)).install()
    return time


@pytest.fixture
async def two(time, serve):
    return await asyncio.gather(serve(), serve())


async def test_a_game_its_chat_and_its_rematch_cross_servers(spawn, opened):
    """The two start together, on an empty database."""
    east, west = await asyncio.gather(*(asyncio.to_thread(spawn, opened=opened) for _ in range(2)))
    alice, bob = players = [await east.talker("alice"), await west.talker("bob")]
    assert await (await west.talker()).refusal("HELLO Alice") == "name-taken"
    code = await seat_at_one_game(players, how="PLAY")
    first, second = await open_fire(players)
    async with aiohttp.ClientSession() as http, http.ws_connect(f"{west.url}/ws") as watcher:
        await watcher.send_str(f"WATCH {code}")
        [shot, _] = await take_turn(first, [second], "A0")
        while await watcher.receive_str() != shot:
            pass
    alice.send("SAY hello over there")
    assert await bob.expect("CHAT") == "CHAT alice hello over there"
    await take_turn(second, [first], "A0")
    await alice.ask("RESIGN", "OVER")
    await bob.expect("OVER")
    await bob.ask("REMATCH", "SEATED")
    assert await alice.expect("REMATCH") == "REMATCH bob"
    await alice.ask("REMATCH", "GAME")
    assert await open_fire(players) == [second, first]
    assert [rank.player for rank in await (await east.client()).top()] == ["bob", "alice"]
    await (await west.talker("alice", alice.token)).expect("TURN")
    assert (await alice.expect("BYE")).startswith("BYE replaced")
    assert PASSWORD not in east.banner + east.log


async def test_arrivals_on_both_servers_at_once_are_each_seated_once(apart):
    crowd = [await apart[number % 2].talker(f"p{number}") for number in range(42)]
    games = await asyncio.gather(*(talker.ask("PLAY", "GAME") for talker in crowd))
    seated = [name for game in set(games) for name in game.split()[2].split(",")]
    assert sorted(seated) == sorted(talker.name for talker in crowd)
    for _ in range(5):
        bots = [await RawBot.connect(server.ports["raw"]) for server in apart]
        assert [heard[-2] for heard in await asyncio.gather(*map(RawBot.play, bots))] == [
            "GameOver"
        ] * 2


async def test_the_race_for_a_seat_across_servers_has_one_winner(apart):
    for round_ in range(10):
        host = await apart[0].talker(f"host{round_}")
        rivals = [await apart[n % 2].talker(f"rival{round_}-{n}") for n in range(4)]
        code = (await host.ask("CREATE", "WAITING")).split()[1]
        answers = await asyncio.gather(*(r.ask(f"JOIN {code}", "GAME", "ERROR") for r in rivals))
        assert sorted(answer.split()[1] for answer in answers) == [code, *["game-full"] * 3]
        assert await host.expect("GAME") in answers


async def test_killing_one_server_under_50_games_loses_no_seen_shot(apart, opened, monkeypatch):
    monkeypatch.setattr("tests.harness.crowd.RULES", "size=5x5 fleet=2,3,4")
    doomed, survivor = apart
    balancer = await opened.enter_async_context(Proxy(doomed.ports["text"]))
    rng = Random(9)

    def connect(number):
        return survivor.client(f"p{number}", via=balancer if rng.random() < 0.7 else None)

    crowd = await Crowd.gather(50, connect)
    await crowd.see(1500)
    doomed.kill()
    balancer.target_port = survivor.ports["text"]
    await crowd.finish_with_every_seen_shot_stored()


async def test_a_database_restart_pauses_games_and_nobody_forfeits(
    serve, postgres, caplog, monkeypatch
):
    monkeypatch.setattr(cluster, "BEAT_SECONDS", 0.03)
    east, west = await serve(FakeClock(), web_port=0), await serve(FakeClock())
    players = [await east.talker("alice"), await west.talker("bob")]
    await seat_at_one_game(players)
    first, second = await open_fire(players)
    postgres.stop()
    try:
        for talker in players:
            await talker.expect("PAUSED")
        assert await first.refusal("FIRE A0") == "unavailable"
        async with aiohttp.ClientSession() as http:
            assert (await http.get(f"{east.url}/healthz")).status == 503
        for server in (east, west):
            await server.clock.advance(120)
    finally:
        postgres.start()
    for talker in players:
        assert await talker.until("TURN") == ["RESUMED", f"TURN {first.name} 1 60"]
    assert (await take_turn(first, [second], "A0"))[0].endswith("A0 HIT")
    assert "games are paused" in caplog.text
    assert PASSWORD not in caplog.text


@pytest.fixture
def duel_far_from_the_database(serve, database, postgres):
    """A game under way, on a server that reaches its database through a network that can fail."""

    @asynccontextmanager
    async def begin(rules=""):
        async with Proxy(postgres.port) as network:
            server = await serve(db=database.replace(f":{postgres.port}/", f":{network.port}/"))
            players = [await server.talker("alice"), await server.talker("bob")]
            await seat_at_one_game(players, rules)
            yield network, *await open_fire(players)
            await server.stop()

    return begin


async def test_a_database_that_falls_silent_pauses_games_too(
    duel_far_from_the_database, monkeypatch
):
    monkeypatch.setattr(connection, "PATIENCE", 1.0)
    async with duel_far_from_the_database() as (network, first, second):
        network.fall_silent(answers_only=True)  # the move is stored, and the server cannot know
        first.send("FIRE A0")
        for talker in (first, second):
            assert (await talker.expect("SHOT")).endswith("A0 HIT")
        assert "PAUSED" in second.heard


async def test_no_server_runs_the_clocks_of_one_that_has_lost_the_database(
    time, two, serve, duel_far_from_the_database
):
    async with duel_far_from_the_database("clock=10") as (network, first, second):
        network.refusing = True
        network.cut()
        await first.expect("PAUSED")
        await time.advance(18, servers=2)
        network.refusing = False
        for talker in (first, second):
            assert (await talker.expect("TURN", "OVER")) == f"TURN {first.name} 1 10"
        await serve()  # nor does one that starts just now
        assert (await take_turn(first, [second], "A0"))[0].endswith("A0 HIT")


async def test_clocks_wait_only_so_long_for_a_dead_server(time, apart):
    doomed, survivor = apart
    alice, _ = players = [await survivor.talker("alice"), await doomed.talker("bob")]
    await seat_at_one_game(players, "clock=5")  # and 15 seconds to place
    await alice.ask("PLACE RANDOM", "PLACED")
    doomed.kill()
    await time.advance(21, servers=1)
    assert not [line for line in await alice.drain() if line.startswith("OVER")]
    assert await time.run_until(alice.expect("OVER"), servers=1) == "OVER alice timeout"


async def test_a_client_outwaits_an_outage_longer_than_its_patience(server, postgres):
    async with Proxy(server.ports["text"]) as network:
        alice = await server.client("alice", via=network, patience=1)
        await alice.play(vs="random")
        await asyncio.to_thread(postgres.stop)
        try:
            await alice.until(lambda: alice.paused)
            network.cut()
            await asyncio.sleep(2.5)
        finally:
            postgres.start()
        assert (await play_out(alice)).view.outcome.reason == "sunk"


async def test_a_game_goes_on_from_where_a_lagging_replica_has_it(two, database):
    server, _ = two
    players = [await server.talker("alice"), await server.talker("bob")]
    code = await seat_at_one_game(players)
    first, second = await open_fire(players)
    [before] = await run_sql(database, "SELECT log, seq FROM live WHERE game = $1", code)
    await take_turn(first, [second], "A0")
    await run_sql(database, "UPDATE live SET log = $2, seq = $3 WHERE game = $1", code, *before)
    await first.expect("BYE")
    again = await server.talker(first.name, first.token)
    assert (await again.expect("TURN", "SHOT")).startswith(f"TURN {first.name}")
    assert (await again.ask("FIRE A0", "SHOT")).endswith("A0 HIT")


async def test_missed_notifications_are_caught_up(two):
    for server in two:
        del server.store.events._handlers[AppendedElsewhere]
    alice, bob = await two[0].client("alice"), await two[1].client("bob")
    await bob.join((await alice.create("size=2x3 fleet=2")).code)
    games = await asyncio.gather(play_out(alice), play_out(bob))
    assert games[0].shots == games[1].shots != []


async def test_clocks_run_out_where_no_server_was_following_the_game(time, two):
    gone, other = two
    players = [await gone.talker("alice"), await gone.talker("bob")]
    await seat_at_one_game(players, "clock=5")
    await players[0].ask("PLACE RANDOM", "PLACED")
    await gone.stop()
    await time.run_until(eventually(lambda: other.stats.games_finished), servers=1)
    [game] = await (await other.client()).history()
    assert (game.winner, game.reason) == ("alice", "timeout")


async def test_the_computer_moves_when_its_server_is_gone(time, two, monkeypatch):
    gone, other = two
    monkeypatch.setattr(gone.thinkers, "think", lambda *_: asyncio.Future())
    alice = await gone.client("alice")
    await alice.play("quick", vs="hard")
    await alice.place()
    await gone.stop()
    await time.advance(3, servers=1)
    again = await other.client("alice", alice.token)
    assert (await play_out(again)).view.outcome.reason == "sunk"


async def test_a_dead_servers_anonymous_bots_are_aborted(time, apart, opened):
    doomed, survivor = apart
    alice = await survivor.talker("alice")
    bot = await RawBot.connect(doomed.ports["raw"])
    opened.callback(bot.close)
    await alice.ask("PLAY", "PLACING")
    doomed.kill()
    assert await time.run_until(alice.expect("OVER"), servers=1) == "OVER - aborted"


async def test_an_invitation_a_status_and_who_is_online_cross_servers(two):
    east, west = two
    alice, bob, tab = await east.talker("alice"), await west.talker("bob"), await west.talker()
    await tab.ask(f"STATUS alice {alice.token}", "STATUS")
    code = await alice.open("CREATE for=bob")
    await bob.expect(f"INVITED {code} alice")
    await tab.expect(f"YOURS {code} waiting")
    await bob.ask(f"JOIN {code}", "PLACING")
    await alice.expect("PLACING")
    await tab.expect(f"YOURS {code} placing")
    alice.send("WHO")
    assert "ONLINE bob yes - no" in await alice.until("END")


async def test_a_ban_reaches_every_server(two, database):
    east, west = two
    alice, tab = await east.talker("alice"), await west.talker()
    await tab.ask(f"STATUS alice {alice.token}", "STATUS")
    await admin(database, "ban", "alice")
    for talker in (alice, tab):
        await talker.expect("BYE banned")
