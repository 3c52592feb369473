"""A private game is listed only for its players."""

import json

from battleship.client.address import Address
from battleship.client.tokens import TokenFile, server_key
from tests.cli.test_archives import printed
from tests.harness import on_both_stores
from tests.harness.players import resign_after_a_shot_each, seat_at_one_game

pytestmark = on_both_stores


async def play(players, how):
    code = await seat_at_one_game(players, how=how)
    await resign_after_a_shot_each(*players)
    return code


async def listed(talker, words=""):
    await talker.drain()
    talker.send(f"HISTORY {words}")
    return [line.split()[1] for line in await talker.until("END") if line.startswith("PAST")]


async def test_every_list_leaves_it_out_for_others_and_its_code_still_opens_it(server):
    alice, bob, carol = await server.people("alice bob carol")
    first = await play([alice, bob], "CREATE")
    secret = await play([alice, bob], "CREATE private")
    shared = await play([alice, carol], "CREATE private")
    last = await play([alice, bob], "CREATE")
    nobody = await server.talker()
    for reader, seen in [
        (nobody, [last, first]),
        (carol, [last, shared, first]),
        (alice, [last, shared, secret, first]),
    ]:
        assert await listed(reader) == await listed(reader, "alice") == seen
        assert await listed(reader, "limit=2") == seen[:2]
        assert await listed(reader, f"before={last} limit=1") == seen[1:2]
        assert await listed(reader, f"alice before={seen[1]}") == seen[2:]
    assert await listed(carol, "bob") == [last, first]
    assert await carol.refusal(f"HISTORY before={secret}") == "not-found"
    assert (await nobody.ask(f"REPLAY {secret}", "GAME")).split()[1] == secret
    await nobody.ask(f"STATUS bob {bob.token}", "STATUS")
    assert await listed(nobody) == [last, secret, first]


async def test_its_rematch_is_private_too(server):
    alice, bob = await server.people()
    await play([alice, bob], "CREATE private")
    await alice.ask("REMATCH", "WAITING")
    await bob.ask("REMATCH", "PLACING")
    await bob.ask("RESIGN", "OVER")
    assert (len(await listed(bob)), await listed(await server.talker())) == (2, [])


async def test_so_is_a_game_of_a_private_tournament(server):
    host, alice, bob = await server.people("host alice bob")
    code = (await host.ask("HOST knockout private", "TOURNAMENT")).split()[1]
    for player in (alice, bob):
        await player.ask(f"ENTER {code}", "ENTERED")
    host.send(f"START {code}")
    await alice.expect("PLACING")
    await alice.ask("RESIGN", "OVER")
    other = await server.client("carol")
    assert len(await listed(alice)) == 1
    assert (await other.history(), await other.tournaments()) == ([], [])


async def test_paging_does_not_confirm_a_guess_at_a_private_tournaments_code(server):
    host, other = await server.people("host carol")
    secret = (await host.ask("HOST knockout private", "TOURNAMENT")).split()[1]
    assert await other.refusal(f"TOURNAMENTS before={secret}") == "not-found"
    await host.ask(f"TOURNAMENTS before={secret}", "END TOURNAMENTS")


async def test_a_profile_does_not_tell_others_when_it_was_played(server):
    alice, bob = await server.people()
    for how in ("CREATE private rated", "CREATE rated"):
        await play([alice, bob], how)
    reader = await server.client()
    assert len((await reader.profile("alice")).ratings) == 1
    reader = await server.client("alice", alice.token)
    assert len((await reader.profile("alice")).ratings) == 2


async def test_the_command_lists_it_for_a_saved_name_and_for_the_operator(server, database):
    async def history(*arguments):
        return [game["game"] for game in json.loads(await printed("history", "--json", *arguments))]

    alice, bob = await server.people()
    code = await play([alice, bob], "CREATE private")
    assert await history("--server", server.address) == []
    assert await history("--db", database) == await history("bob", "--db", database) == [code]
    with TokenFile(server_key(Address.parse(server.address))) as tokens:
        tokens.remember(await server.client("alice", alice.token))
        assert await history("bob", "--server", server.address) == [code]
        tokens.remember(await server.client("carol"))
    assert await history("--server", server.address) == []
    assert await history("alice", "--server", server.address) == [code]
