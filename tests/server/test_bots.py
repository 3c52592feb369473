"""Bots among people: how they are shown, kept apart and rated, and a raw bot in a tournament."""

import asyncio
import json

import pytest

from battleship.server.sessions.raw import RawSession
from tests.arena.running import battleship
from tests.harness import eventually
from tests.harness.players import FLEET, RawBot, resign_after_a_shot_each
from tests.harness.tournaments import TINY, host, points


async def bot(server, name="robo"):
    talker = await server.talker(name)
    assert await talker.ask("BOT ON", "BOT") == "BOT ON"
    return talker


async def raw_entrant(server, code, name, token=""):
    """Returns the bot, once it has said RAW, and its token."""
    raw = await RawBot.connect(server.ports["text"])
    raw.send(f"HINTS OFF\nHELLO {name} {token}\nENTER {code}\nRAW\n")
    while not (line := await raw.request()).startswith("ENTERED"):
        token = line.split()[2] if line.startswith("WELCOME") else token
    return raw, token


async def test_a_bot_is_shown_as_one_to_everybody(server):
    robo, alice = await bot(server), await server.client("alice")
    code = await robo.open("PLAY")
    game, watcher = await alice.play(), await server.client()
    assert game.bots == (await watcher.watch(code)).bots == ("robo",)
    assert {row.player: row.bot for row in await alice.who()} == {"alice": False, "robo": True}
    await robo.ask("BOT OFF", "BOT OFF")
    assert not (await alice.record("robo")).bot


async def test_the_ranking_of_people_and_that_of_bots(server):
    robo, alice = await bot(server), await server.talker("alice")
    await robo.open("PLAY")
    await alice.ask("PLAY", "PLACING")
    await resign_after_a_shot_each(alice, robo)
    reader = await server.client()
    tops = [await reader.top(only=only) for only in (None, "people", "bots")]
    assert [[(rank.place, rank.player, rank.bot) for rank in top] for top in tops] == [
        [(1, "robo", True), (2, "alice", False)],
        [(1, "alice", False)],
        [(1, "robo", True)],
    ]
    top = ["top", "--server", server.address]
    assert "robo (bot)" in (await asyncio.to_thread(battleship, *top, "--bots")).stdout
    people = await asyncio.to_thread(battleship, *top, "--people", "--json")
    assert [row["player"] for row in json.loads(people.stdout)] == ["alice"]


@pytest.mark.parametrize("bot_first", [True, False])
@pytest.mark.parametrize("named", [True, False])
async def test_a_person_can_keep_bots_out_of_a_quick_match(server, bot_first, named):
    alice, bob, carol = await server.people("alice bob carol")

    async def bot_comes():
        before = len(list(server.games))
        if named:
            await (waiting := await bot(server)).open("PLAY")
        else:
            waiting = await RawBot.connect(server.ports["raw"])
        await eventually(lambda: len(list(server.games)) > before)
        return waiting

    waiting = await bot_comes() if bot_first else None
    code = await alice.open("PLAY bots=no")
    waiting = waiting or await bot_comes()
    assert (await bob.ask("PLAY bots=no", "GAME")).startswith(f"GAME {code} alice,bob ")
    await carol.ask("PLAY", "BOTS")
    waiting.close()


async def test_a_person_who_does_not_mind_bots_still_meets_one_who_does(server):
    alice, bob = await server.people()
    code = await alice.open("PLAY bots=no")
    assert "people only" in await (await bot(server)).ask(f"JOIN {code}", "ERROR")
    assert (await bob.ask("PLAY", "GAME")).startswith(f"GAME {code} ")


async def test_those_who_arrive_together_are_kept_apart_too(server):
    alice, robo = await server.talker("alice"), await bot(server)
    assert len(set(await asyncio.gather(alice.open("PLAY bots=no"), robo.open("PLAY")))) == 2


@pytest.mark.parametrize(("limit", "rated"), [(1, True), (0, False)])
async def test_games_against_a_level_have_no_daily_limit(serve, limit, rated):
    server = await serve(rated_per_day=limit)
    alice = await server.talker("alice")
    for _ in range(3):
        await alice.ask("PLAY vs=easy", "PLACING")
        await alice.ask(f"PLACE {FLEET}", "TURN")
        await alice.ask("RESIGN", "OVER")
    assert [game.rated for game in await (await server.client()).history()] == [rated] * 3
    assert any("daily-limit" in line for line in alice.heard) != rated


async def test_raw_after_enter_plays_the_tournaments_games(server):
    organiser = await server.talker("host")
    code = await host(organiser, "round-robin clock=30 games=3 pause=0")
    entrants = {name: await raw_entrant(server, code, name) for name in ("one", "two")}
    await (await server.talker("alice")).open("PLAY")
    await organiser.ask(f"START {code}", "TOURNAMENT")
    for raw, _ in entrants.values():
        assert await raw.request() == "Board request"
        raw.send(FLEET)
    await asyncio.gather(*(raw.play() for raw, _ in entrants.values()))
    reader = await server.client()
    [game] = await reader.history()
    assert (sorted(game.players), game.reason) == (["one", "two"], "sunk")
    assert (await reader.record("one")).bot
    again, _ = await raw_entrant(server, code, "one", entrants["one"][1])
    while await again.request() != "Board request":
        assert again.heard[-1]
    assert await points(organiser, code) == {"one": 0, "two": 0}
    again.close()


@pytest.mark.parametrize("end", ["FINISH {}", "REMOVE {} one"])
async def test_a_raw_entrant_with_no_game_to_come_is_told(server, end, monkeypatch):
    waiting, wait_for = [], RawSession.wait_for
    monkeypatch.setattr(RawSession, "wait_for", lambda *both: waiting.append(wait_for(*both)))
    organiser = await server.talker("host")
    code = await host(organiser, "swiss")
    raw, _ = await raw_entrant(server, code, "one")
    await eventually(lambda: waiting)
    await organiser.ask(end.format(code), "TOURNAMENT")
    assert (await raw.play())[-2:] == ["GameOver", ""]


async def test_raw_is_refused_in_a_tournament_that_it_cannot_play(server):
    alice = await server.talker("alice")
    await alice.ask(f"ENTER {await host(alice, f'swiss {TINY}')}", "ENTERED")
    assert "only classic rules" in await alice.ask("RAW", "ERROR")
