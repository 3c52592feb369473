import asyncio
from random import Random

import pytest

from battleship.core import Board, Rules
from tests.harness import on_both_stores
from tests.harness.players import (
    FLEET,
    open_fire,
    resign_after_a_shot_each,
    seat_at_one_game,
    sink_fleet,
)

pytestmark = on_both_stores


async def resign_a_game(loser, winner, rules="", how="PLAY"):
    code = await seat_at_one_game([loser, winner], rules, how)
    await resign_after_a_shot_each(loser, winner)
    return code


async def test_a_finished_game_is_listed_replayed_and_recorded(server):
    players = [await server.talker("alice"), await server.talker("bob")]
    code = await seat_at_one_game(players, how="PLAY")
    winner, loser = await open_fire(players)
    await sink_fleet(winner, loser)
    reader = await server.client()
    [game] = await reader.history("ALICE")
    assert (game.game, game.winner, game.shots, game.rated) == (code, winner.name, 33, True)
    told = [line for line in winner.heard if line.startswith(("GAME", "SHOT", "OVER", "FLEET"))]
    assert list(map(str, await reader.replay(code))) == told
    assert told[-1] == f"FLEET bob {FLEET}"
    best, worst = await reader.top()
    assert (best.place, best.player, best.wins, best.accuracy) == (1, winner.name, 1, 1.0)
    assert (worst.place, worst.games, worst.wins, worst.shots, worst.hits) == (2, 1, 0, 16, 0)
    assert best.rating > worst.rating
    assert await reader.record(loser.name) == worst


async def test_history_comes_in_pages_for_everybody_or_one_player(server):
    alice, bob, carol = [await server.talker(name) for name in ("alice", "bob", "carol")]
    codes = [await resign_a_game(alice, other) for other in (bob, carol, bob, carol)]
    reader = await server.client()

    async def page(*player, **options):
        return [game.game for game in await reader.history(*player, **options)]

    assert await page(limit=3) == codes[:0:-1]
    assert await page(before=codes[1]) == [codes[0]]
    assert await page("bob") == [codes[2], codes[0]]
    assert await page("carol", before=codes[3]) == [codes[1]]
    assert await alice.refusal("HISTORY nobody") == "not-found"
    assert await alice.refusal("HISTORY before=NOPE") == "not-found"


@pytest.mark.parametrize(("rules", "how"), [("", "CREATE"), ("shots=chain", "PLAY")])
async def test_other_games_count_in_the_record_but_are_not_rated(server, rules, how):
    await resign_a_game(await server.talker("alice"), await server.talker("bob"), rules, how)
    reader = await server.client()
    record = await reader.record("bob")
    assert (record.games, record.wins, record.rating, await reader.top()) == (1, 1, None, [])


async def test_a_game_with_a_guest_is_not_rated(server):
    guest = await server.talker()
    guest.name = (await guest.ask("HELLO", "WELCOME")).split()[1]
    await resign_a_game(guest, await server.talker("bob"))
    assert await (await server.client()).top() == []


async def test_a_pair_is_rated_only_so_often_a_day(serve, clock):
    server = await serve(clock, rated_per_day=2)
    alice, bob = await server.talker("alice"), await server.talker("bob")
    for pair in ((alice, bob), (bob, alice), (alice, bob)):
        await resign_a_game(*pair)
    clock.jump(86_400)
    await resign_a_game(alice, bob)
    games = await (await server.client()).history()
    assert [game.rated for game in reversed(games)] == [True, True, False, True]
    assert [line.split()[1] for line in alice.heard if " no daily-limit " in line] == [
        games[1].game
    ]


async def test_which_games_count_does_not_depend_on_when_they_end(serve, clock):
    server = await serve(clock, rated_per_day=2)
    players = await server.people()

    async def finish(code):
        for player in players:
            await player.ask(f"JOIN {code}", "GAME")
        await resign_after_a_shot_each(*players)

    slow = [await seat_at_one_game(players, "clock=14d", how="PLAY") for _ in range(3)]
    await finish(slow[2])
    clock.jump(86_400)
    await resign_a_game(*players)
    await finish(slow[1])
    await resign_a_game(*players)
    await resign_a_game(*players)
    await finish(slow[0])
    games = await (await server.client()).history()
    assert [game.rated for game in reversed(games)] == [False, True, True, True, False, True]


async def test_the_levels_are_fixed_anchors_outside_the_ranking(server):
    for name, level in (("alice", "random"), ("bob", "medium"), ("carol", "medium")):
        player = await server.client(name)
        await player.play(vs=level)
        await player.place()
        for cell in ("A0", "A1"):
            await player.until(lambda player=player: player.game.view.my_turn)
            await player.fire(cell)
        await player.resign()
    ranks = await player.top()
    assert [(rank.place, rank.player) for rank in ranks] == [(1, "bob"), (1, "carol"), (3, "alice")]


async def test_a_game_counts_only_once_every_player_has_fired(server):
    alice, bob = await server.people()
    code = await seat_at_one_game([alice, bob], how="PLAY")
    first, second = await open_fire([alice, bob])
    await first.ask("FIRE A0", "TURN")
    assert (await second.ask("RESIGN", "RATED")).startswith(f"RATED {code} no no-shot ")
    rank = await (await server.client()).record(first.name)
    assert (rank.games, rank.wins, rank.rated_games, rank.rating) == (1, 1, 0, None)


@pytest.mark.parametrize("placed", [False, True])
async def test_a_loss_to_the_computer_counts_once_the_fleets_are_placed(server, placed):
    alice = await server.talker("alice")
    await alice.ask("PLAY vs=easy", "PLACING")
    if placed:
        await alice.ask(f"PLACE {FLEET}", "TURN")
    await alice.ask("RESIGN", "OVER")
    [past] = await (await server.client()).history()
    assert (past.winner, past.rated) == ("computer-easy", placed)


async def test_a_game_over_the_daily_limit_stays_unrated_if_it_is_kept_until_tomorrow(serve, clock):
    clock.jump(86_400 - clock.now() // 1000 % 86_400 - 10)
    server = await serve(clock, rated_per_day=1)
    alice, bob = await server.people()
    await resign_a_game(alice, bob)
    code = await seat_at_one_game([alice, bob], how="PLAY")
    clock.jump(20)
    await resign_after_a_shot_each(alice, bob)
    await resign_a_game(alice, bob)
    assert [game.rated for game in await (await server.client()).history()] == [True, False, True]
    watcher = await server.talker()
    await watcher.ask(f"WATCH {code}", "OVER")
    assert (await watcher.expect("RATED")).startswith(f"RATED {code} no daily-limit")


@pytest.mark.parametrize("fleet", ["scoutship:2,3,3,4,5", "5,Big:4,3,3,2"])
async def test_any_spelling_of_the_classic_rules_is_the_classic_game(server, fleet):
    alice, bob = await server.people()
    code = await alice.open(f"PLAY fleet={fleet}")
    assert await bob.ask("PLAY", "RATED") == f"RATED {code} yes"
    assert (await bob.expect("GAME")).endswith(str(Rules()))
    await alice.expect("PLACING")
    own_order = Board.random(Rules.parse(f"fleet={fleet}"), Random(0))
    placed = Board.parse((await alice.ask(f"PLACE {own_order}", "PLACED")).split()[1], Rules())
    assert {tuple(s.cells) for s in placed.ships} == {tuple(s.cells) for s in own_order.ships}


async def test_the_clock_makes_no_difference_to_being_rated(server):
    alice = await server.talker("alice")
    assert (await alice.ask("PLAY vs=easy clock=off", "RATED")).endswith(" yes")


async def test_a_computer_level_has_a_history(server):
    alice = await server.talker("alice")
    code = (await alice.ask("PLAY vs=medium players=3", "GAME")).split()[1]
    await alice.ask("RESIGN", "OUT")
    await alice.ask("CANCEL", "CANCELLED")
    reader = await server.client()
    while not (games := await reader.history("Computer-Medium")):
        await asyncio.sleep(0.05)
    assert ([game.game for game in games], await reader.history("computer-easy")) == ([code], [])


async def test_the_ranking_comes_in_pages_on_which_equal_ratings_share_a_place(server):
    for pair in ("a b", "c d"):
        await resign_a_game(*await server.people(pair))
    reader = await server.talker()
    reader.send("TOP 2 skip=1")
    assert [line.split()[1:3] for line in await reader.until("END")][:-1] == [
        ["1", "d"],
        ["3", "a"],
    ]
