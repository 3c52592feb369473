import pytest

from battleship.server.games import matchmaking
from tests.harness import on_both_stores
from tests.harness.players import open_fire, seat_at_one_game, take_turn
from tests.server.test_fair_clocks import DAY, phone, yours

pytestmark = on_both_stores


@pytest.fixture
async def server(serve, clock):
    return await serve(clock)


async def test_several_go_on_beside_a_live_one_and_join_goes_to_any(server, first_seat_starts):
    alice, bob = await server.people()
    mine = await seat_at_one_game([alice, bob], "clock=14d")
    await open_fire([alice, bob])
    theirs = await seat_at_one_game([bob, alice], "clock=1h")
    await open_fire([alice, bob])
    live = (await alice.ask("PLAY vs=easy", "GAME")).split()[1]
    assert list((await yours(alice)).items()) == [
        *((live, "placing"), (mine, "turn"), (theirs, "playing"))
    ]
    assert await alice.ask(f"JOIN {mine}", "TURN") == f"TURN alice 1 {14 * DAY}"
    await take_turn(alice, [], "A0")
    assert await yours(bob) == {mine: "turn", theirs: "turn"}
    assert await alice.refusal("PLAY") == "in-game"
    await alice.ask("PLAY vs=easy clock=off", "PLACING")
    await alice.ask(f"JOIN {live}", "PLACING")


async def test_their_number_is_limited(server, monkeypatch):
    monkeypatch.setattr(matchmaking, "MOST_GAMES", 2)
    alice, bob = await server.people()
    await alice.ask("PLAY vs=easy clock=off", "PLACING")
    await alice.open("CREATE clock=2d")
    link = await bob.open("CREATE clock=2d")
    for line in ("PLAY vs=easy clock=1h", "CREATE clock=off", f"JOIN {link}"):
        assert "2 slow games" in await alice.ask(line, "ERROR")
    await alice.ask("PLAY vs=easy clock=59m", "PLACING")


async def test_a_restart_adds_only_its_own_length_and_nobody_need_be_there(server, clock):
    players = await server.people()
    code = await seat_at_one_game(players, "clock=24h")
    first, second = await open_fire(players)
    for _ in range(2):
        await clock.advance(36_000)
        await server.stop()
        clock.jump(600)
        await server.start()
    assert not server.games.get(code)
    tab = await server.talker()
    row = await tab.ask(f"STATUS {first.name} {first.token}", "YOURS")
    assert row.split()[7] == str(DAY - 72_000)
    clock.jump(DAY - 72_000 - 1)
    await server.games.take_what_is_due()
    assert await yours(tab) == {code: "turn"}
    clock.jump(3)
    await tab.expect(f"YOURS {code} lost")
    assert await yours(await phone(server, second.name, second.token)) == {code: "won"}


async def test_hello_can_stay_where_it_is_and_a_tag_marks_the_end_of_an_answer(server):
    alice = await server.talker("alice")
    code = (await alice.ask("PLAY vs=easy clock=off", "GAME")).split()[1]
    again = await server.talker()
    again.send(f":1 HELLO alice {alice.token} stay\n:2 JOIN {code}\n:3 FIRE A0\n:4 PLACE RANDOM")
    assert [line.split()[0] for line in await again.until("DONE 1")] == ["WELCOME", "DONE"]
    assert "PLACING -" in await again.until("DONE 2")
    assert (await again.expect("ERROR"), await again.line()) == (
        *("ERROR wrong-phase not every fleet is placed", "DONE 3"),
    )
    assert any(line.startswith("PLACED") for line in await again.until("DONE 4"))
