import pytest

from tests.harness import on_both_stores
from tests.harness.players import open_fire, seat_at_one_game, take_turn


async def guest(server):
    talker = await server.talker()
    talker.name, talker.token = (await talker.ask("HELLO", "WELCOME")).split()[1:]
    return talker


@on_both_stores
async def test_a_name_that_only_looks_new_is_refused(server):
    await server.people("alice Bob Zoë")
    stranger = await server.talker()
    alike = ["alice\ufe0f", "ali\u034fce", "alice\u3164", "аlice", "aIice", "АLICE", "ВОВ", "b0b"]
    for name in [*alike, "Zое\u0308"]:
        assert await stranger.refusal(f"HELLO {name}") == "name-taken", ascii(name)
    for name in ("guеst", "gu\u034fest-1", "cornputer-hard", "Сomputer", "\u3164"):
        assert await stranger.refusal(f"HELLO {name}") == "bad-name", ascii(name)
    await server.people("alicia alice2 Zoe Ali All Алиса 李 guesthouse")


@on_both_stores
async def test_a_capital_i_looks_like_a_small_l_but_not_like_a_capital(server):
    await server.people("Ian Lan Lina Iina AL AI lou Lee")
    stranger = await server.talker()
    for name in ("1an", "Iou", "\u13deee", "1ina"):
        assert await stranger.refusal(f"HELLO {name}") == "name-taken", ascii(name)


@on_both_stores
async def test_a_guest_who_takes_a_name_keeps_their_games_and_token(server):
    player, bob = await guest(server), await server.talker("bob")
    code = await seat_at_one_game([player, bob])
    await bob.ask("RESIGN", "OVER")
    assert await player.refusal("NAME BOB") == "name-taken"
    assert await player.ask("NAME Ann", "RENAMED") == f"RENAMED {player.name} Ann"
    assert await player.line() == f"WELCOME Ann {player.token}"
    assert await player.refusal("NAME Anna") == "illegal"
    reader = await server.client()
    [game] = await reader.history("ann")
    assert (game.players, game.winner) == (("Ann", "bob"), "Ann")
    assert (await reader.replay(code))[0].players == ("Ann", "bob")
    assert (await reader.record("Ann")).wins == 1
    assert await (await server.talker()).refusal("HELLO ann") == "name-taken"
    assert (await server.again(player)).name == "Ann"
    assert (await server.talker("ann", player.token)).name == "Ann"


@on_both_stores
async def test_a_name_taken_in_another_tab_costs_no_seat(server):
    player, bob = await guest(server), await server.talker("bob")
    code = await seat_at_one_game([player, bob])
    first, second = await open_fire([player, bob])
    tab = await server.talker()
    await tab.ask(f"STATUS {player.name} {player.token}", "STATUS")
    await tab.ask("NAME Ann", "STATUS Ann")
    assert await bob.expect("RENAMED") == f"RENAMED {player.name} Ann"
    await player.expect("WELCOME Ann")
    told = await take_turn(first, [second], f"@{second.name} A0")
    assert told[-2] == f"SHOT {first.name} {second.name} A0 HIT"
    assert (await bob.ask(f"JOIN {code}", "GAME")).split()[2] == "Ann,bob"
    player = await server.again(player)
    await player.expect("PLACED")
    assert await player.ask("RESIGN", "OVER") == "OVER bob resigned"
    assert (await player.ask("RECORD", "RANK")).split()[2:5] == ["Ann", "-", "1"]


@on_both_stores
async def test_a_muted_name_is_not_heard_now_or_later(server):
    alice, bob = players = await server.people()
    code = await seat_at_one_game(players)
    watcher = await server.talker()
    await watcher.ask(f"WATCH {code}", "PLACING")
    for talker in (alice, watcher):
        assert await talker.ask("MUTE bob", "IGNORED") == "IGNORED bob no yes"
    await bob.ask("SAY rude", "CHAT")
    await alice.ask("SAY polite", "CHAT")
    assert alice.heard[-1] == await watcher.expect("CHAT") == "CHAT alice polite"
    assert await (await server.again(alice)).expect("SAID") == "SAID alice polite"


@pytest.mark.parametrize(("words", "heard"), [("private", False), ("", True)])
async def test_spectators_chat_reaches_only_the_players_of_a_public_game(server, words, heard):
    alice, bob, eve = await server.people("alice bob eve")
    await eve.ask(f"WATCH {await seat_at_one_game([alice, bob], words)}", "PLACING")
    await eve.ask("SAY try B4", "CHAT")
    assert ("CHAT eve try B4" in await alice.drain()) is heard
    assert ("SAID eve try B4" in await (await server.again(bob)).drain()) is heard
