import pytest

from battleship.protocol.parsing import parse_message
from tests.harness import on_both_stores
from tests.harness.players import open_fire, seat_at_one_game, take_turn

pytestmark = on_both_stores


@pytest.fixture
async def server(serve, clock):
    return await serve(clock)


async def follow(server, player):
    tab = await server.talker(confirm=True)
    tab.send(f"STATUS {player.name} {player.token}")
    return tab


async def shows(tab, *states, held="elsewhere"):
    """Wait for a status with rows in just these states, and return them."""
    while True:
        *lines, status = map(parse_message, await tab.until("STATUS"))
        rows = [line for line in lines if line.kind == "YOURS"]
        if ([row.state for row in rows], status.held) == (list(states), held):
            return rows


async def test_a_second_tab_follows_a_whole_game_without_taking_the_seat(server):
    players = await server.people()
    tabs = {player: await follow(server, player) for player in players}
    await shows(tabs[players[0]])
    code = await seat_at_one_game(players, how="PLAY")
    await shows(tabs[players[0]], "placing")
    first, second = await open_fire(players)
    [row] = await shows(tabs[first], "turn")
    assert (row.game, row.how, row.seconds, row.rated) == (code, "quick", 60, True)
    await take_turn(first, [second], "A0")
    assert (await shows(tabs[first], "playing"))[0].player == second.name
    first.close()
    await shows(tabs[first], "playing", held="nowhere")
    await second.ask("RESIGN", "OVER")
    [row] = await shows(tabs[first], "won", held="nowhere")
    assert (row.reason, row.rated) == ("resigned", False)
    other_tab = await follow(server, first)
    await shows(other_tab, "won", held="nowhere")
    await other_tab.ask(f"SEEN {code}", "SEEN")
    await shows(tabs[first], held="nowhere")


async def test_a_new_name_shows_in_the_turns_that_follow(server):
    players = [await server.talker("alice"), guest := await server.talker()]
    guest.name = (await guest.ask("HELLO", "WELCOME")).split()[1]
    await seat_at_one_game(players)
    first, second = await open_fire(players)
    tab = await follow(server, players[0])
    await tab.until("STATUS")
    await take_turn(first, [second], "J9")
    await take_turn(second, [first], "J9")
    await guest.ask("NAME carol", "RENAMED")
    await tab.drain()
    await first.ask("FIRE J8", "TURN")
    [row] = await shows(tab, "turn" if first is guest else "playing")
    assert sorted(row.players) == ["alice", "carol"]


async def test_it_has_invitations_both_ways_and_a_game_that_began_meanwhile(server):
    alice, bob = await server.talker("alice", confirm=True), await server.talker("bob")
    code = await alice.open("CREATE for=bob")
    [row] = await shows(bobs := await follow(server, bob), "invited")
    assert (row.game, row.player, row.seconds) == (code, "alice", 86_400)
    await alice.ask("PLAY vs=easy", "PLACING")
    alice.send("STATUS")
    assert (await shows(alice, "placing", "waiting", held="here"))[1].player == "bob"
    await bob.ask(f"JOIN {code}", "GAME")
    await shows(bobs, "placing")
    await shows(alice, "placing", "begun", held="here")
    await alice.ask("RESIGN", "OVER")
    assert not [line for line in await alice.drain() if line.startswith("GAME")]


async def test_a_follower_needs_the_token_and_can_decline_but_not_play(server):
    alice, bob = await server.people()
    stranger = await server.talker()
    assert await stranger.refusal("STATUS") == "hello-first"
    assert await stranger.refusal(f"STATUS bob {alice.token}") == "bad-token"
    assert await alice.refusal(f"STATUS bob {bob.token}") == "illegal"
    code = await alice.open("CREATE for=bob")
    tab = await follow(server, bob)
    assert await tab.refusal(f"JOIN {code}") == "hello-first"
    tab.send(f"DECLINE {code}")
    await shows(tab)
    await bob.expect(f"CLOSED {code}")


async def test_with_confirm_a_result_is_told_again_until_it_is_seen(server):
    alice = await server.talker("alice", confirm=True)
    code = (await alice.ask("PLAY vs=easy", "GAME")).split()[1]
    await alice.ask(f"SEEN {code}", "SEEN")
    await alice.ask("RESIGN", "OVER")
    await alice.ask("RECORD", "RANK")
    alice = await server.again(alice, confirm=True)
    await alice.expect("OVER")
    await alice.ask(f"SEEN {code}", "SEEN")
    assert await (await server.again(alice)).drain() == []


async def test_who_lists_named_players_who_are_online(server):
    alice, bob, carol = await server.people("alice Bob carol")
    await (await server.talker()).ask("HELLO", "WELCOME")
    await bob.ask("PLAY vs=easy", "GAME")
    await carol.ask("QUIT", "BYE")
    alice.send("WHO")
    assert await alice.until("END") == ["ONLINE alice no - no", "ONLINE Bob yes - no", "END WHO"]
