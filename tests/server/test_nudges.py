import pytest

from battleship.server import scheduler
from battleship.server.nudges import nudger
from battleship.server.nudges.endpoints import service_of
from battleship.terminal.attention import Attention
from tests.harness import eventually, on_both_stores, on_postgres
from tests.harness.players import open_fire, seat_at_one_game, take_turn
from tests.harness.push import PushService, let_pass, until_settled
from tests.harness.tournaments import describe, open_with
from tests.store.databases import admin, run_sql

HOUR = 3600


@pytest.fixture
async def push(opened):
    return await opened.enter_async_context(PushService())


@pytest.fixture
async def server(serve, clock, push, monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.01)
    return await serve(clock, push_hosts=push.origin, commands_per_second=1000)


@pytest.fixture
async def game(server, push, first_seat_starts):
    """A slow game at alice's turn. bob has asked for nudges, and is looking at nothing."""
    alice, bob = await server.people()
    code = await seat_at_one_game([alice, bob], "clock=24h")
    await open_fire([alice, bob])
    await push.subscribe(bob)
    await bob.ask("QUIT", "BYE")
    return code, alice, bob


async def challenge(server, name, whom):
    return await (await server.talker(name)).open(f"CREATE for={whom}")


@on_both_stores
async def test_a_turn_is_told_once_and_so_is_a_clock_that_is_nearly_out(server, push, game):
    code, alice, _ = game
    await take_turn(alice, [], "A0")
    await let_pass(server)
    assert await push.next() == {
        "title": "Your turn against alice",
        "body": "You lose unless you move within 24 h.",
        "link": f"#/game/{code}",
        "tag": code,
        "device": "phone",
        "ttl": 24 * HOUR - 3,
    }
    await let_pass(server, 20 * HOUR)
    assert push.requests.empty()
    await let_pass(server, HOUR)
    warning = await push.next()
    assert warning["title"] == "Time is nearly out against alice"
    assert warning["body"] == "You lose unless you move within 3 h."
    await let_pass(server, 4 * HOUR)
    await alice.expect("OVER alice")
    await let_pass(server, 24 * HOUR)
    assert push.requests.empty()
    assert not await server.store.query("SELECT 1 FROM nudges")


async def test_a_move_in_time_needs_no_warning(server, push, game):
    code, alice, bob = game
    await take_turn(alice, [], "A0")
    await let_pass(server)
    await push.next()
    bob = await server.again(bob)
    await bob.ask(f"JOIN {code}", "TURN")
    await take_turn(bob, [], "A0")
    await bob.ask("QUIT", "BYE")
    await let_pass(server, 22 * HOUR)
    assert push.requests.empty()


async def test_a_clock_that_ran_before_the_subscription_is_warned_of(server, push, game):
    _, alice, _ = game
    await push.subscribe(alice, "tablet")
    await alice.ask("QUIT", "BYE")
    await let_pass(server, 22 * HOUR)
    assert (await push.next())["title"] == "Time is nearly out against bob"
    assert push.requests.empty()


async def test_placing_is_told_once_though_the_other_player_places_meanwhile(server, push):
    alice, bob = await server.people()
    await push.subscribe(alice)
    code = await alice.open("CREATE clock=3d")
    await alice.ask("QUIT", "BYE")
    await bob.ask(f"JOIN {code}", "PLACING")
    await let_pass(server)
    assert (await push.next())["title"] == "Your game against bob has begun"
    await bob.ask("PLACE RANDOM", "PLACED")
    await let_pass(server, HOUR)
    assert push.requests.empty()


@on_both_stores
async def test_a_challenge_goes_to_each_device_and_a_withdrawn_one_to_none(server, push):
    bob = await server.talker("bob")
    await push.subscribe(bob)
    token = (await bob.ask(f"SIGNIN bob {bob.token}", "TOKEN")).split()[2]
    await push.subscribe(await server.talker("bob", token), "tablet")
    carol = await server.talker("carol")
    await carol.ask(f"CANCEL {await carol.open('CREATE for=bob')}", "CANCELLED")
    await challenge(server, "alice", "bob")
    await let_pass(server)
    told = {(each["device"], each["title"]) for each in (await push.next(), await push.next())}
    assert told == {("phone", "alice challenges you"), ("tablet", "alice challenges you")}
    assert push.requests.empty()


async def test_a_round_is_told_and_a_live_games_turns_are_not(server, push):
    code, host, (ann, ben) = await open_with(server, "ann ben", "knockout")
    await push.subscribe(ann)
    await ann.ask("QUIT", "BYE")
    await describe(host, code, "START")
    await ben.expect("GAME")
    await let_pass(server)
    told = await push.next()
    assert told["title"] == "Your round against ben has begun"
    assert told["body"].startswith("You forfeit it in")
    ann = await server.again(ann)
    await open_fire([ann, ben])
    ann.close()
    await let_pass(server)
    assert push.requests.empty()


@on_both_stores
@pytest.mark.parametrize("shown", [True, False])
async def test_screens_are_asked_first(server, push, game, shown):
    code, alice, bob = game
    screen = await server.again(bob, confirm=True)
    await take_turn(alice, [], "A0")
    for wait in (0, 22 * HOUR):
        await server.clock.advance(wait)
        await screen.expect(f"ONSCREEN {code}")
        if shown:
            await screen.ask(f"NUDGES SEEN {code}", "SEEN")
        await let_pass(server)
    assert push.requests.qsize() == (0 if shown else 2)


@pytest.mark.parametrize("looking", [True, False])
async def test_a_terminal_counts_as_a_screen_while_somebody_is_at_it(server, push, game, looking):
    code, alice, bob = game
    client = await server.client("bob", bob.token, confirm=True)
    await client.join(code)
    await take_turn(alice, [], "A0")
    await eventually(lambda: client.would_nudge(code))
    attention = Attention(client, script=looking)
    attention.look_away()
    await attention.confirm(client.game)
    await let_pass(server)
    assert push.requests.qsize() == (0 if looking else 1)


@on_both_stores
@pytest.mark.parametrize("status", [404, 410])
async def test_a_subscription_that_is_gone_is_forgotten(server, push, game, status):
    push.answers = [(status, {})]
    await take_turn(game[1], [], "A0")
    await let_pass(server)
    await let_pass(server, 22 * HOUR)
    assert push.requests.qsize() == 1
    await (await server.again(game[2])).ask("NUDGES", "NUDGES no")


@on_both_stores
async def test_429_holds_everything_for_that_device_back(server, push, game):
    push.answers = [(429, {"Retry-After": "600"})]
    await take_turn(game[1], [], "A0")
    await let_pass(server)
    await push.next()
    await challenge(server, "carol", "bob")
    await let_pass(server, 590)
    assert push.requests.empty()
    await let_pass(server, 10)
    titles = {(await push.next())["title"], (await push.next())["title"]}
    assert titles == {"Your turn against alice", "carol challenges you"}


async def test_a_failing_service_is_tried_only_so_often(server, push, game, caplog):
    push.answers = [(503, {"Retry-After": "soon"})] * 20
    await take_turn(game[1], [], "A0")
    for _ in range(nudger.MOST_TRIES + 2):
        await let_pass(server, 1.5 * HOUR)
    assert push.requests.qsize() == nudger.MOST_TRIES
    assert f"{push.origin} answered 503" in caplog.text
    assert "/phone" not in caplog.text


async def test_a_redirect_is_not_followed(server, push, game):
    push.answers = [(307, {"Location": f"{push.origin}/elsewhere"})]
    await take_turn(game[1], [], "A0")
    await let_pass(server)
    assert push.requests.qsize() == 1


@pytest.mark.parametrize("line", ["SIGNOUT", "NUDGES OFF"])
async def test_a_subscription_ends(server, push, game, line):
    _, alice, bob = game
    await take_turn(alice, [], "A0")
    await until_settled(server)
    bob = await server.again(bob, confirm=True)
    await bob.ask(line, "SIGNEDOUT", "NUDGES no")
    await let_pass(server)
    assert push.requests.empty()
    assert not await server.store.query("SELECT 1 FROM devices WHERE push IS NOT NULL")


@on_postgres
async def test_several_servers_send_it_once_and_ask_each_others_screens(server, serve, push, game):
    code, alice, bob = game
    others = [await serve(server.clock, push_hosts=push.origin) for _ in range(2)]
    screen = await others[0].again(bob, confirm=True)
    await screen.ask("NUDGES", f"NUDGES yes {push.server_key}")
    await take_turn(alice, [], "A0")
    await screen.expect(f"ONSCREEN {code}")
    for name in ("ann", "ben", "cat", "dan", "eve"):
        await challenge(server, name, "bob")
    await let_pass(server)
    assert len({(await push.next())["title"] for _ in range(6)}) == 6
    assert push.requests.empty()


async def test_it_survives_a_restart_a_backup_and_a_copy(
    server, serve, push, game, database, postgres, tmp_path, opened
):
    await take_turn(game[1], [], "A0")
    await server.stop()
    url = opened.enter_context(postgres.empty_database())
    backup = tmp_path / "backup.db"
    assert (await admin(database, "backup", backup))[0] == 0
    assert (await admin(database, "copy", url))[0] == 0
    for db in (database, str(backup), url):
        again = await serve(server.clock, db=db, push_hosts=push.origin)
        await let_pass(again)
        assert (await push.next())["title"] == "Your turn against alice"
        await again.stop()


async def test_one_that_was_being_sent_when_a_server_died_is_sent_later(
    server, push, game, database
):
    await take_turn(game[1], [], "A0")
    await until_settled(server)
    leased = server.clock.now() + nudger.LEASE - 1
    await run_sql(database, "UPDATE nudges SET due = $1, tries = 1", leased)
    await let_pass(server, nudger.LEASE / 1000)
    assert (await push.next())["title"] == "Your turn against alice"


async def test_what_cannot_work_is_refused_with_the_reason(server, serve, push, tmp_path):
    bob = await server.talker("bob")
    good = push.command(f"{push.origin}/phone")
    assert "push_hosts" in await bob.ask(push.command(f"http://{server.address}/x"), "ERROR")
    for key in push.keys.values():
        for bad in ("A" * len(key) + "A", key[:-4], "é", f"{key}!"):
            assert "keys" in await bob.ask(good.replace(key, bad), "ERROR")
    assert "host name" in await bob.ask(good.replace("club.example", "<b>"), "ERROR")
    await bob.ask("NUDGES", "NUDGES no")
    assert await (await server.talker()).refusal(good) == "hello-first"
    off = await serve(db=str(tmp_path / "off.db"), push="off", push_hosts=push.origin)
    assert "switched nudges off" in await (await off.talker("bob")).ask(good, "ERROR")


def test_only_the_makers_services_and_the_operators_are_sent_to():
    for service in (
        "https://fcm.googleapis.com",
        "https://updates.push.services.mozilla.com",
        "https://web.push.apple.com",
        "https://wns2-par02p.notify.windows.com",
        "https://push.club.example",
    ):
        assert service_of(f"{service}/w/a:B-_?token=%2b", ["https://push.club.example"]) == service
    for endpoint in (
        "http://fcm.googleapis.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://fcm.googleapis.com.other.example/a",
        "https://fcm.googleapis.com@other.example/a",
        "https://other.example\\@fcm.googleapis.com/a",
        "https://other.example/.push.apple.com/a",
        "https://notpush.apple.com/a",
        "https://push.club.example:444/a",
        f"https://fcm.googleapis.com/{'a' * 2048}",
    ):
        assert service_of(endpoint, ["https://push.club.example"]) is None
