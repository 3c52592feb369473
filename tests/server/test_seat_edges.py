"""Seats where games, queues, servers and releases meet."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from battleship.core.rules import Rules
from battleship.protocol.errors import NotFound
from tests.harness import on_postgres
from tests.harness.players import FLEET, seat_at_one_game
from tests.harness.tournaments import describe, host
from tests.server.test_fair_clocks import phone


@pytest.fixture
async def server(serve, clock):
    return await serve(clock)


async def settle(server, code):
    await server.games.take_what_is_due()
    await server.games.find(code)


async def placed_against_computer(talker, rules=""):
    code = (await talker.ask(f"PLAY vs=easy {rules}", "GAME")).split()[1]
    await talker.ask("PLACE RANDOM", f"TURN {talker.name}")
    return code


async def test_a_third_players_leaving_starts_no_clock_for_those_who_looked_long_ago(server, clock):
    alice, bob, carol = [await phone(server, name) for name in ("alice", "bob", "carol")]
    code = await carol.open("CREATE players=3")
    await alice.open(f"JOIN {code}")
    await bob.ask(f"JOIN {code}", "GAME")
    await bob.ask("PLACE RANDOM", "PLACED")
    await alice.ask(f"SEEN {code}", "SEEN")
    await clock.advance(3600)  # alice's phone is in her pocket
    await carol.ask("RESIGN", "OUT")
    await clock.advance(180)
    await settle(server, code)
    assert "OVER bob timeout" not in await alice.drain()


@pytest.mark.parametrize("at", ["a slow game", "a link whose host is absent"])
async def test_an_entrant_who_only_waits_elsewhere_gets_the_tournaments_game(server, at):
    alice, bob, carol = await server.people("alice bob carol")
    code = await host(alice, "knockout")
    for player in (alice, bob):
        await player.ask(f"ENTER {code}", "ENTERED")
    link = await carol.open("CREATE clock=3d" if at == "a slow game" else "CREATE")
    await carol.ask("QUIT", "BYE")
    await bob.ask(f"JOIN {link}", "PLACING")
    await bob.ask("PLACE RANDOM", "PLACED")
    await bob.drain()
    await describe(alice, code, "START")
    game = (await alice.expect("GAME")).split()[1]
    assert game in " ".join(await bob.drain() + await bob.drain())


async def test_a_slow_game_keeps_nobody_from_raw(serve, clock):
    server = await serve(clock, raw_opponent="easy")
    alice = await server.talker("alice")
    await placed_against_computer(alice, "clock=3d")
    bot = await server.again(alice)
    assert await bot.ask("RAW", "Board request", "ERROR") == "Board request"


async def test_a_rematch_can_be_accepted_while_its_maker_has_a_live_game(server):
    alice, bob = players = await server.people()
    old = await seat_at_one_game(players)
    await alice.ask("RESIGN", "OVER")
    offer = await alice.open("REMATCH")
    await alice.ask("PLAY vs=easy", "PLACING")
    await alice.ask(f"JOIN {await (await server.talker('carol')).open('CREATE clock=1d')}", "GAME")
    await alice.ask(f"WATCH {old}", "OVER")
    await alice.ask("REMATCH", "SEATED", "ERROR")
    assert (await bob.ask(f"JOIN {offer}", "GAME", "ERROR")).startswith("GAME")


async def test_a_quick_match_that_is_left_at_once_keeps_the_others_place(server):
    alice, bob = await phone(server, "alice"), await phone(server, "bob")
    code = await alice.open("PLAY")
    await bob.ask("PLAY", "GAME")
    assert await bob.refusal("CALLOFF") == "illegal"
    await bob.ask("CANCEL", "CANCELLED")
    await alice.expect("OVER")
    assert (await alice.expect("WAITING")).split()[1] != code


async def test_hello_gives_up_a_slow_queues_place_that_it_does_not_lead_to(server):
    alice = await server.talker("alice")
    slow = await placed_against_computer(alice, "clock=3d")
    queue = await alice.open("PLAY clock=1d")
    again = await server.again(alice)
    assert (await again.expect("GAME", "SEATED")).split()[1] in (slow, queue)
    await again.ask("QUIT", "BYE")
    bob = await server.talker("bob")
    assert (await bob.ask("PLAY clock=1d", "GAME", "SEATED")).startswith("SEATED")


@on_postgres
async def test_a_place_in_the_queue_follows_its_player_to_another_server(serve):
    one, two = await serve(), await serve()
    alice = await one.talker("alice")
    code = await alice.open("PLAY")
    alice = await two.again(alice)
    await alice.expect(f"SEATED {code}")
    await one.stop()
    with suppress(NotFound):
        await settle(two, code)
    bob = await two.talker("bob")
    assert (await bob.ask("PLAY", "GAME", "SEATED")).startswith("GAME"), await alice.drain()


async def test_a_lane_that_has_come_free_is_used_again(server, monkeypatch):
    """Another server that reads the lanes a moment later will want that one."""
    alice, bob, carol = await server.people("alice bob carol")
    code = await seat_at_one_game([alice, bob], how="PLAY")
    holders = server.store.holders

    async def a_moment_ago(claim):
        return {0: code} | await holders(claim)

    monkeypatch.setattr(server.store, "holders", a_moment_ago)
    waiting = await carol.open("PLAY")
    assert await server.store.query("SELECT lane FROM live WHERE game = $1", waiting) == [(0,)]


async def upgraded(serve, clock, database, rules, *lines):
    """A server on a database of 37ea858, with one more game, between two new players."""
    shutil.copy(Path(__file__).parents[1] / "store/fixtures/version-2.db", database)
    log = f"{clock.now()} invitation 86400000 1 - open public 1 1800000 - {Rules.parse(rules)}\n"
    log += "".join(f"0 {line}\n" for line in lines)
    with closing(sqlite3.connect(database)) as db, db:
        db.execute(
            "INSERT INTO live (game, opened, public, started, names, rules, hosts, log)"
            " VALUES ('AAAAAA', ?, 1, 1, 'yan,zed', '', '', ?)",
            (clock.now(), log),
        )
    server = await serve(clock)
    tokens = [await server.store.players.claim(n, n, guest=False, now=0) for n in ("yan", "zed")]
    return server, tokens


BEGUN = ("join yan named - - -", "join zed named - - -", "start 0", "arrive 1", "arrive 0")


async def test_an_upgraded_game_with_no_clock_is_called_off_only_after_a_day(
    serve, clock, database
):
    moves = f"place 0 {FLEET}", f"place 1 {FLEET}", "f 0 0", "f 1 99"
    server, tokens = await upgraded(serve, clock, database, "clock=off", *BEGUN, *moves)
    zed = await server.talker("zed", tokens[1])
    await clock.advance(1801)
    assert (await zed.ask("CALLOFF", "OVER", "ERROR")).startswith("ERROR")


async def test_an_upgraded_game_whose_clock_is_said_to_wait_is_not_lost_on_time(
    serve, clock, database
):
    server, tokens = await upgraded(serve, clock, database, "", *BEGUN, "depart 1")
    yan = await server.talker("yan", tokens[0])
    assert (await yan.expect("CLOCK")).startswith("CLOCK together 86")
    await clock.advance(181)
    await settle(server, "AAAAAA")
    assert "OVER zed timeout" not in await yan.drain()
