import asyncio

import pytest

from battleship.core.log import Joined, Role
from battleship.server.games import actions
from tests.harness import PATIENCE, on_both_stores
from tests.harness.players import FLEET, open_fire, seat_at_one_game, take_turn

pytestmark = on_both_stores


async def listed(talker):
    talker.send("LIST")
    return [line.split()[1:4] for line in await talker.until("END") if line.startswith("LISTED")]


async def test_quick_match_pairs_only_the_same_rules_however_they_are_spelled(server):
    alice, bob, carol = await server.people("alice bob carol")
    code = (await alice.ask("PLAY salvo", "WAITING")).split()[1]
    assert (await bob.ask("PLAY", "WAITING")).split()[1] != code
    assert (await carol.ask("play SHOTS=Salvo", "GAME")).startswith(f"GAME {code} alice,carol ")
    assert (await alice.expect("GAME")).startswith(f"GAME {code} alice,carol size=10x10 ")
    assert not [line for line in await bob.drain() if line.startswith("GAME")]


async def test_a_crowd_is_seated_once_each(server):
    crowd = await server.people(" ".join(f"p{n}" for n in range(30)))
    games = await asyncio.gather(*(talker.ask("PLAY players=3", "GAME") for talker in crowd))
    seated = [name for game in set(games) for name in game.split()[2].split(",")]
    assert sorted(seated) == sorted(talker.name for talker in crowd)


async def test_public_games_are_listed_and_private_ones_only_joined_by_code(server):
    alice, bob, carol = await server.people("alice bob carol")
    public = (await alice.ask("CREATE quick", "WAITING")).split()[1]
    private = (await bob.ask("CREATE private", "WAITING")).split()[1]
    looker = await server.talker()
    assert await listed(looker) == [[public, "waiting", "alice"]]
    assert " bob,carol " in await carol.ask(f"JOIN {private.lower()}", "GAME")
    assert await listed(looker) == [[public, "waiting", "alice"]]


async def test_of_two_racing_for_one_seat_one_gets_it(server):
    host, *rivals = await server.people("alice bob carol")
    code = (await host.ask("CREATE", "WAITING")).split()[1]
    answers = await asyncio.gather(*(r.ask(f"JOIN {code}", "GAME", "ERROR") for r in rivals))
    assert sorted(answer.split()[1] for answer in answers) == [code, "game-full"]
    loser = rivals[answers[0].startswith("GAME")]
    await loser.ask("PLAY vs=easy", "GAME")


async def test_cancel_frees_the_seat_and_an_empty_game_is_gone(server):
    alice, bob = await server.people()
    code = (await alice.ask("CREATE players=3", "WAITING")).split()[1]
    await bob.ask(f"JOIN {code}", "SEATED")
    assert await alice.ask("CANCEL", "CANCELLED") == f"CANCELLED {code}"
    assert (await bob.expect("SEATED")).startswith(f"SEATED {code} bob ")
    await bob.ask("CANCEL", "CANCELLED")
    assert await listed(alice) == []
    assert await alice.refusal(f"JOIN {code}") == "not-found"


async def test_somebody_who_hangs_up_in_the_queue_is_not_paired(server):
    alice, bob = await server.people()
    await alice.ask("PLAY", "SEATED")
    await alice.ask("QUIT", "BYE quit")
    while await listed(bob):
        pass
    assert (await bob.ask("PLAY", "SEATED", "GAME")).split()[2] == "bob"


async def test_a_name_is_in_one_game_at_a_time(server):
    alice, bob = await server.people()
    other = (await bob.ask("CREATE", "WAITING")).split()[1]
    await alice.ask("PLAY vs=easy", "PLACING")
    for line in ("PLAY", "CREATE", f"JOIN {other}", f"WATCH {other}"):
        assert await alice.refusal(line) == "in-game"
    assert await alice.refusal("CANCEL") == "wrong-phase"


async def test_a_spectator_hears_the_story_so_far_and_the_fleets_only_at_the_end(server):
    players = await server.people()
    code = await seat_at_one_game(players)
    first, second = await open_fire(players)
    await take_turn(first, [second], "A0")
    watcher = await server.talker()
    watcher.send(f"WATCH {code}")
    assert (await watcher.until("TURN"))[2:-1] == [f"SHOT {first.name} {second.name} A0 HIT"]
    assert await watcher.refusal(f"REPLAY {code}") == "not-found"
    assert await watcher.refusal("FIRE A0") == "hello-first"
    second.send("RESIGN")
    assert await watcher.expect("OVER") == f"OVER {first.name} resigned"
    assert FLEET not in "".join(watcher.heard)
    assert await watcher.drain() == [f"FLEET alice {FLEET}", f"FLEET bob {FLEET}"]


async def test_chat_reaches_the_game_and_nobody_else(server):
    alice, bob, carol, dave = await server.people("alice bob carol dave")
    await carol.ask(f"WATCH {await seat_at_one_game([alice, bob])}", "PLACING")
    alice.send("SAY good luck, Bob")
    for talker in (alice, bob, carol):
        assert await talker.expect("CHAT") == "CHAT alice good luck, Bob"
    assert await dave.drain() == []
    assert await dave.refusal("SAY hello?") == "no-game"


async def test_a_rematch_needs_everybody_and_the_first_turn_alternates(server):
    players = await server.people()
    code = await seat_at_one_game(players, "clock=30")
    first, second = await open_fire(players)
    assert await first.refusal("REMATCH") == "no-rematch"
    await first.ask("RESIGN", "OVER")
    new_code = (await first.ask("REMATCH", "WAITING")).split()[1]
    assert await second.expect("REMATCH") == f"REMATCH {first.name}"
    carol = await server.talker("carol")
    assert await listed(carol) == []
    assert await carol.refusal(f"JOIN {new_code}") == "game-full"
    assert (await second.ask("REMATCH", "GAME")).endswith("clock=30")
    assert new_code != code
    assert await open_fire(players) == [second, first]


async def test_a_rematch_is_called_off_when_whoever_asked_takes_it_back(server):
    alice, bob, carol = players = await server.people("alice bob carol")
    await seat_at_one_game(players, "players=3")
    await alice.ask("RESIGN", "OUT")
    await bob.ask("RESIGN", "OVER")
    for talker in (alice, bob):
        await talker.ask("REMATCH", "SEATED")
    alice.send("CANCEL")
    await bob.expect("CANCELLED")
    assert (await carol.expect("CLOSED")).split()[2] == "withdrawn"


async def test_a_fleet_sent_while_seats_shift_never_goes_to_the_wrong_one(server):
    alice, bob = await server.people()
    code = (await alice.ask("CREATE players=3", "WAITING")).split()[1]
    await bob.ask(f"JOIN {code}", "SEATED")
    table = server.games.get(code)
    table.busy = True  # as while it reads what another server has stored
    newcomers = [Joined(name, Role.GUEST, "elsewhere") for name in ("carol", "dan")]
    table.submit(actions.stand_up, "alice")
    table.submit(actions.sit, newcomers)
    assert await bob.refusal(f"PLACE {FLEET}") == "wrong-phase"
    table._work()
    await bob.expect("PLACING")
    assert await bob.ask(f"PLACE {FLEET}", "PLACED", "READY") == f"PLACED {FLEET}"


async def test_a_named_bot_that_has_hung_up_is_never_paired(server):
    for number in range(5):
        ghost = await server.talker()
        ghost.send(f"HELLO ghost{number}\nRAW")
        ghost.writer.write_eof()
        assert b"Board request" not in await asyncio.wait_for(ghost.reader.read(), PATIENCE)


async def test_a_waiting_game_is_called_off_before_its_log_grows_long(server, monkeypatch):
    monkeypatch.setattr(actions, "_MOST_SEAT_CHANGES", 5)
    alice, bob = await server.people()
    code = (await alice.ask("CREATE players=3", "WAITING")).split()[1]
    for _ in range(2):
        await bob.ask(f"JOIN {code}", "SEATED")
        await bob.ask("CANCEL", "CANCELLED")
    await bob.ask(f"JOIN {code}", "CANCELLED")
    await alice.expect("CANCELLED")


async def test_with_three_players_one_goes_out_and_may_start_another_game(server):
    players = await server.people("alice bob carol")
    await seat_at_one_game(players, "players=3")
    first, second, third = await open_fire(players)
    assert await first.refusal("FIRE A0") == "bad-target"
    assert await first.refusal(f"FIRE @{first.name} A0") == "bad-target"
    assert await first.refusal("FIRE @nobody A0") == "bad-target"
    await take_turn(first, [second, third], f"@{third.name.upper()} A0")
    assert await second.ask("RESIGN", "OUT") == f"OUT {second.name} resigned"
    assert (await third.expect("TURN")).split()[1] == third.name
    await second.ask("PLAY vs=easy", "GAME")
    assert (await third.ask("FIRE B0", "SHOT")) == f"SHOT {third.name} {first.name} B0 HIT"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("HELLO ALICE", "name-taken"),
        ("HELLO ａｌｉｃｅ", "name-taken"),
        ("HELLO alice 0123", "bad-token"),
        ("HELLO nobody 0123", "bad-token"),
        ("HELLO computer-hard", "bad-name"),
        ("HELLO Guest-1234", "bad-name"),
    ],
)
async def test_a_claimed_or_reserved_name_is_not_given_out(server, line, code):
    alice, stranger = await server.talker("alice"), await server.talker()
    assert await stranger.refusal(line) == code
    assert await alice.drain() == []
    assert (await stranger.ask("HELLO", "WELCOME")).startswith("WELCOME guest-")


@pytest.mark.parametrize("verb", ["WATCH", "JOIN"])
async def test_coming_again_to_computers_who_play_on_does_not_make_them_give_up(server, verb):
    alice = await server.talker("alice")
    code = (await alice.ask("PLAY vs=hard players=3", "GAME")).split()[1]
    await alice.ask("PLACE RANDOM", "TURN")
    await alice.ask("RESIGN", "OUT")
    await alice.ask(f"{verb} {code}", "GAME")
    assert (await alice.expect("OVER")).endswith("sunk")
