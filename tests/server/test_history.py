import pytest

from tests.harness import on_both_stores
from tests.harness.players import FLEET, open_fire, seat_at_one_game, sink_fleet

pytestmark = on_both_stores


async def resign_a_game(loser, winner, rules="", how="PLAY"):
    code = await seat_at_one_game([loser, winner], rules, how)
    await loser.ask("RESIGN", "OVER")
    await winner.expect("OVER")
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


@pytest.mark.parametrize(("rules", "how"), [("", "CREATE"), ("salvo", "PLAY")])
async def test_other_games_count_in_the_record_but_are_not_rated(server, rules, how):
    await resign_a_game(await server.talker("alice"), await server.talker("bob"), rules, how)
    reader = await server.client()
    record = await reader.record("bob")
    assert (record.games, record.wins, record.rating, await reader.top()) == (1, 1, None, [])


async def test_a_game_with_a_guest_is_not_rated(server):
    guest = await server.talker()
    await guest.ask("HELLO", "WELCOME")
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


async def test_the_levels_are_fixed_anchors_outside_the_ranking(server):
    for name, level in (("alice", "random"), ("bob", "medium"), ("carol", "medium")):
        player = await server.client(name)
        await player.play(vs=level)
        await player.resign()
    ranks = await player.top()
    assert [(rank.place, rank.player) for rank in ranks] == [(1, "bob"), (1, "carol"), (3, "alice")]
