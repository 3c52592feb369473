"""REVIEW, HINT and PROFILE, and `expert` at a table."""

import json
import threading

import pytest

from battleship.ai.review import judging
from battleship.client import Refused
from battleship.core import Board, Rules
from battleship.server.fair_share import Share
from battleship.server.players.queries import Queries
from battleship.store.prune import prune
from battleship.text.story import story
from tests.cli.test_archives import printed
from tests.harness import on_both_stores
from tests.harness.players import (
    FLEET,
    WATER_CELLS,
    open_fire,
    play_out,
    resign_after_a_shot_each,
    seat_at_one_game,
    sink_fleet,
)


async def a_game(server):
    players = await server.people()
    code = await seat_at_one_game(players, how="PLAY")
    winner, loser = await open_fire(players)
    await sink_fleet(winner, loser)
    return code, winner, loser


async def facing(server, level, name="alice"):
    client = name if not isinstance(name, str) else await server.client(name)
    game = await client.play(vs=level)
    await client.place(Board.parse(FLEET, Rules()))
    await client.until(lambda: game.view.my_turn)
    return client, game


@on_both_stores
async def test_a_server_gives_the_review_that_its_database_does(server, database):
    code, winner, _ = await a_game(server)
    client = await server.client()
    assert await client.review(code) == await Queries(server.store).review(code)
    assert client.game is None
    document = await printed("review", code, "--json", "--server", server.address)
    assert document == await printed("review", code, "--json", "--db", database)
    assert len(json.loads(document)["shots"]) == 33
    assert (await winner.ask(f"REVIEW {code}", "SUMMARY")).startswith("SUMMARY You won")


async def test_a_bare_review_is_of_the_game_just_played_and_tells_the_readers_story_first(server):
    assert await (await server.talker("carol")).refusal("REVIEW") == "not-found"
    code, winner, loser = await a_game(server)
    loser.send("REVIEW")
    lines = await loser.until("END")
    assert any(line.startswith(f"GAME {code} ") for line in lines)
    told = [line for line in lines if line.startswith(("OPENING", "COSTLY"))]
    assert told[0].startswith(f"OPENING {loser.name} yes {winner.name} seemed to know your layout")
    assert [line.split()[0] for line in told] == ["OPENING", *["COSTLY"] * 3] * 2
    assert sum(line.startswith("SUMMARY") for line in lines) == 3
    assert {len(line.split()[2]) for line in lines if line.startswith("HEAT")} == {200}
    later = await server.client(loser.name, loser.token)
    await later.create("quick")
    assert await later.review() == await later.review(code)


async def test_a_salvo_game_of_three_is_reviewed(server):
    client = await server.client("alice")
    game = await client.play("quick shots=salvo players=3", vs="easy")
    await play_out(client)
    await client.until(lambda: game.view.outcome)
    review = await client.review(game.code)
    assert [each.shot for each in review.shots] == game.shots
    assert len({each.turn for each in review.shots}) < len(game.shots)


async def test_a_review_is_made_off_the_loop_and_charged_to_the_asker(server, monkeypatch):
    code, *_ = await a_game(server)
    threads, charges, judge = [], [], judging.judge
    monkeypatch.setattr(
        judging, "judge", lambda *part: threads.append(threading.get_ident()) or judge(*part)
    )
    monkeypatch.setattr("battleship.server.games.thinking._timed", lambda job: (job(), 7.0))
    monkeypatch.setattr(Share, "charge", lambda share, seconds: charges.append((share, seconds)))
    asker = await server.talker("carol")
    await asker.ask(f"REVIEW {code}", "END")
    assert threads != [] and threading.get_ident() not in threads  # noqa: PT018
    [session] = [c.session for c in server.connections if c.session.name == "carol"]
    assert {share for share, seconds in charges if seconds == 7} == {session.share}


async def test_nothing_is_given_for_a_game_under_way_between_people(server):
    players = await server.people()
    code = await seat_at_one_game(players, how="PLAY")
    shooter, _ = await open_fire(players)
    assert await shooter.refusal(f"REVIEW {code}") == "not-found"
    assert await shooter.refusal("HINT") == "illegal"
    profile = await (await server.client()).profile(shooter.name)
    assert (profile.habits, profile.ratings) == (None, [])


@on_both_stores
async def test_a_loss_after_a_hint_is_rated_even_across_a_restart(serve):
    server = await serve()
    client, game = await facing(server, "easy")
    advice = await client.hint()
    assert (advice.target, advice.chance) == ("computer-easy", pytest.approx(0.2, abs=0.03))
    assert await client.hint() == advice
    await client.fire(*advice.cells)
    await client.until(lambda: game.view.my_turn)
    await server.stop()
    talker = await (server := await serve()).talker("alice", client.token)
    assert (await talker.expect("RATED")).startswith(f"RATED {game.code} yes hint only if the comp")
    assert await talker.ask("RESIGN", "RATED") == f"RATED {game.code} yes"
    reader = await server.client()
    [past], record = await reader.history("alice"), await reader.record("alice")
    assert (past.rated, record.rated_games, record.rated_wins) == (True, 1, 0)
    assert record.rating < 0


async def test_a_win_after_a_hint_is_not_rated(server):
    client, game = await facing(server, "random")
    while not game.view.outcome:
        await client.fire(*(await client.hint()).cells)
        await client.until(lambda: game.view.my_turn or game.view.outcome)
    [past] = await client.history("alice")
    assert (past.winner, past.rated, (await client.record()).rating) == ("alice", False, None)
    assert (game.rated, game.why_unrated) == (False, "a hint was given")


async def test_a_hint_that_is_refused_costs_nothing(server):
    client = await server.client("alice")
    game = await client.play(vs="easy")
    with pytest.raises(Refused, match="your turn"):
        await client.hint()
    assert not server.games.get(game.code).unrated


@on_both_stores
async def test_a_profile_has_each_rating_and_the_habits(server):
    alice, bob = await server.people()
    reader, ratings = await server.client(), []
    for rules in ("", "", "shots=chain"):
        await seat_at_one_game([alice, bob], rules, "PLAY")
        await resign_after_a_shot_each(alice, bob)
        ratings.append((await reader.record("bob")).rating)
    assert (await reader.profile("bob")).habits is None
    alice.send("PROFILE bob")
    assert [line.split()[0] for line in await alice.until("END")][-4:] == [
        *("PROFILE", "TREND", "TREND", "END")
    ]
    profile = await (await server.client("bob", bob.token)).profile("BOB")
    assert (profile.name, [rating for _, rating in profile.ratings]) == ("bob", ratings[:2])
    assert profile.habits.games == 3
    assert list(profile.habits.hides) == [100 * (ship != "0") for ship in FLEET]
    assert sorted(profile.habits.shoots_first)[-2:] == [0, 100]
    assert await alice.refusal("PROFILE nobody") == "not-found"
    await prune(server.store, 2**45)
    assert await server.store.query("SELECT * FROM ratings") == []


async def lose_with_a_layout_that_expert_knows(server):
    client = await server.client("alice")
    for _ in range(3):
        await facing(server, "easy", client)
        await client.resign()
    _, game = await facing(server, "expert", client)
    cells = iter(WATER_CELLS)
    while not game.view.outcome:
        await client.fire(next(cells))
        await client.until(lambda: game.view.my_turn or game.view.outcome)
    return client, game


@on_both_stores
async def test_expert_knows_a_layout_that_it_has_seen_in_finished_games(server):
    client, game = await lose_with_a_layout_that_expert_knows(server)
    assert game.view.sides[game.players.index("computer-expert")].shots_fired == 17
    assert (await client.history("alice"))[0].rated
    review = await client.review()
    assert "computer-expert has learnt your layout" in story(review, 0, 0).opening
    assert await Queries(server.store).review(game.code) == review
