"""Work is done once for all who share it, is charged to its cause, and stops when unwanted."""

import asyncio
import itertools
from types import SimpleNamespace

import pytest

from battleship.core import Rules, View
from battleship.core.match import Match
from battleship.protocol.parsing import parse_message
from battleship.server import fair_share
from battleship.server.fair_share import Shares
from battleship.server.games import computers
from battleship.server.games.thinking import Thinkers
from battleship.server.sessions import inbox
from battleship.server.settings import Settings
from battleship.text import narration
from tests.harness import eventually
from tests.harness.players import FLEET, Talker, open_fire, seat_at_one_game, take_turn

AN_AGE = 1e6


@pytest.fixture
def cpu(monkeypatch):
    """The thread's CPU time, which passes only when a test adds to `spent`."""
    meter = SimpleNamespace(spent=0.0)
    monkeypatch.setattr(fair_share, "time", SimpleNamespace(thread_time=lambda: meter.spent))
    return meter


def make_costly(monkeypatch, cpu, owner, name):
    real = getattr(owner, name)

    def costly(*arguments):
        cpu.spent += AN_AGE
        return real(*arguments)

    monkeypatch.setattr(owner, name, costly)


@pytest.fixture
async def neighbour(server, opened):
    """A connection from another address."""
    talker = await Talker.connect(server.ports["text"], local_addr=("127.0.0.2", 0))
    opened.callback(talker.close)
    return talker


def share_of(server, name):
    return next(each.session.share for each in server.connections if each.session.name == name)


async def is_kept_waiting(talker, neighbour):
    talker.send("PING")
    answer = asyncio.create_task(talker.expect("PONG"))
    for _ in range(5):
        await neighbour.drain()
    return answer.cancel()


async def test_a_costly_command_delays_its_address_but_no_shot(server, neighbour, cpu, monkeypatch):
    players = [await server.talker(name) for name in ("alice", "bob")]
    await seat_at_one_game(players)
    first, second = await open_fire(players)
    reader = await server.talker()
    await reader.ask("HISTORY", "END")
    assert not await is_kept_waiting(reader, neighbour)
    make_costly(monkeypatch, cpu, server.store.history, "page")
    await reader.ask("HISTORY", "END")
    assert await is_kept_waiting(reader, neighbour)
    assert await is_kept_waiting(await server.talker(hints=True), neighbour)
    assert (await take_turn(first, [second], "A0"))[0].endswith("HIT")


@pytest.mark.parametrize("guess", ["WATCH", "REPLAY"])
async def test_wrong_codes_delay_the_next_code_and_nothing_else(server, neighbour, guess):
    guesser = await server.talker()
    [wrong_codes] = {
        c.session.share.of_address.wrong_codes
        for c in server.connections
        if c.address == "127.0.0.1"
    }
    wrong_codes._rate, wrong_codes._level = 1 / AN_AGE, 0
    assert await guesser.refusal(f"{guess} QQQQQQ") == "not-found"
    guesser.close()
    again = await server.talker()
    assert not await is_kept_waiting(again, neighbour)
    again.send(f"{guess} WWWWWW")
    assert await is_kept_waiting(again, neighbour)


async def test_commands_that_arrive_together_do_not_all_slip_in(
    server, neighbour, cpu, monkeypatch
):
    crowd = [await server.talker() for _ in range(30)]
    make_costly(monkeypatch, cpu, server.store.history, "page")
    for talker in crowd:
        talker.send("HISTORY")
    assert await is_kept_waiting(crowd[-1], neighbour)
    assert cpu.spent == AN_AGE


async def test_a_refused_shot_makes_the_next_one_wait_its_turn(server, neighbour):
    alice = await server.talker("alice")
    share_of(server, "alice").charge(AN_AGE)
    assert await alice.refusal("FIRE A0") == "no-game"
    alice.send("FIRE A0")
    assert await is_kept_waiting(alice, neighbour)
    assert server.stats.refusals == {"no-game": 1}


async def test_a_large_game_is_not_drawn_for_a_player_whose_share_is_used_up(server):
    players = [await server.talker("alice", hints=True), await server.talker("bob", hints=True)]
    await seat_at_one_game(players, "size=26x26 fleet=2")
    first, second = await open_fire(players, "1:Y25:H")
    share_of(server, second.name).charge(AN_AGE)
    await take_turn(first, [second], "A0")
    assert "SHOW draws it" in await second.line()


async def test_the_computers_work_is_charged_to_its_opponent(server, neighbour, cpu, monkeypatch):
    make_costly(monkeypatch, cpu, computers, "move_now")
    alice = await server.talker("alice")
    await alice.ask("PLAY vs=easy players=8", "READY")
    assert await is_kept_waiting(alice, neighbour)
    assert sum(line.startswith("READY") for line in alice.heard) == 1


async def test_a_debt_is_waited_off_in_the_order_of_arrival_but_urgent_work_goes_ahead():
    shares, served = Shares(Settings(commands_per_second=100_000)), []
    shares.new("192.0.2.1").charge(50)
    assert not shares.new("192.0.2.2").used_up

    async def serve(number):
        served.append(number)

    async def ask(number, *, urgent):
        await shares.new("192.0.2.1").run_in_turn(serve(number), urgent=urgent)

    await asyncio.gather(*(ask(number, urgent=number == 99) for number in range(100)))
    assert served == [*range(8), 99, *range(8, 99)]
    assert not shares.new("192.0.2.1").used_up


async def test_what_an_address_has_saved_up_is_spent_a_little_at_a_time():
    shares, served = Shares(Settings()), []

    async def ask(address):
        await (share := shares.new(address)).wait()
        served.append(address)
        share.charge(0.003)
        assert not share.used_up

    await asyncio.gather(*map(ask, [*["192.0.2.1"] * 10, "192.0.2.2"]))
    assert served.index("192.0.2.2") == 2


async def test_a_command_is_not_charged_for_what_others_do_while_it_waits(cpu):
    share, go_on = Shares(Settings()).new("192.0.2.1"), asyncio.Event()

    async def command():
        await share.run_charged(go_on.wait())

    waiting = asyncio.create_task(command())
    await asyncio.sleep(0)
    cpu.spent += AN_AGE
    go_on.set()
    await waiting
    assert not share.used_up


async def test_reconnecting_buys_no_more_chat(serve):
    server = await serve(chat_per_minute=1)
    alice = await server.talker("alice")
    await alice.ask("CREATE", "SEATED")
    await alice.ask("SAY one", "CHAT")
    again = await server.talker("alice", alice.token)
    assert await again.refusal("SAY two") == "rate-limit"


@pytest.mark.parametrize(("players", "leaving"), [(2, []), (8, ["CANCEL"])])
async def test_thinking_stops_when_nobody_wants_it(server, monkeypatch, players, leaving):
    thought = asyncio.Future()
    monkeypatch.setattr(server.thinkers, "think", lambda *_: thought)
    alice = await server.talker("alice")
    await alice.ask(f"PLAY vs=hard players={players}", "PLACING")
    for line in ("RESIGN", *leaving):
        assert not thought.cancelled()
        await alice.ask(line, "OVER", "OUT", "CANCELLED")
    await eventually(lambda: thought.cancelled() and server.stats.games_finished)


async def test_addresses_take_turns_at_thinking(monkeypatch):
    thinkers, shares, asked = Thinkers(1), Shares(Settings()), []

    async def think(job):
        asked.append(job.args[0])
        await asyncio.sleep(0)

    monkeypatch.setattr(thinkers, "_in_pool", think)
    addresses = [*["192.0.2.1"] * 45, "192.0.2.2"]
    await asyncio.gather(
        *(thinkers.think(each, View(Rules()), shares.new(each)) for each in addresses)
    )
    assert asked.index("192.0.2.2") == 2


def count_calls(monkeypatch, owner, name):
    real, calls = getattr(owner, name), itertools.count()
    monkeypatch.setattr(owner, name, lambda *given: (next(calls), real(*given))[1])
    return calls


async def test_spectators_cause_no_replay_and_share_one_drawing(server, monkeypatch):
    players = [await server.talker(name) for name in ("alice", "bob")]
    code = await seat_at_one_game(players, "clock=off")
    first, second = await open_fire(players)
    drawings = count_calls(monkeypatch, narration, "draw_view")
    entries = count_calls(monkeypatch, Match, "apply_stored")
    crowd = [await server.talker(hints=True) for _ in range(12)]
    for spectator in crowd:
        await spectator.ask(f"WATCH {code}", f"# {first.name} to fire")
    await take_turn(first, [second], "A0")
    heard = [await spectator.until(f"# {second.name} to fire") for spectator in crowd]
    assert heard == [heard[0]] * len(crowd)
    assert (next(drawings), next(entries)) == (2, 0)


async def test_a_spectator_who_is_behind_gets_every_line_and_the_newest_boards(server, monkeypatch):
    players = [await server.talker(name) for name in ("alice", "bob")]
    code = await seat_at_one_game(players)
    first, second = await open_fire(players, FLEET)
    spectator = await server.talker(hints=True)
    await spectator.ask(f"WATCH {code}", f"# {first.name} to fire")
    outbox = next(iter(server.connections))._outbox
    monkeypatch.setattr(outbox.spectators, "add", lambda job: None)
    await take_turn(first, [second], "A0")
    await take_turn(second, [first], "J9")
    lines = await spectator.drain()
    assert [line.split()[0] for line in lines if line[0] != "#"] == ["SHOT", "TURN"] * 2
    assert sum("fires at" in line for line in lines) == 2
    assert sum("not shot" in line for line in lines) == 1
    assert lines[-1] == f"# {first.name} to fire."


async def follower(server, player):
    tab = await server.talker()
    await tab.ask(f"STATUS {player.name} {player.token}", "STATUS")
    return tab


async def test_turns_change_the_status_of_other_tabs_but_not_of_the_one_that_plays(server):
    players = await server.people()
    await seat_at_one_game(players)
    first, second = await open_fire(players)
    tab = await follower(server, first)
    await first.ask("STATUS", "STATUS")
    for cell in ("J9", "J8", "J7"):
        await take_turn(first, [second], cell)
        await take_turn(second, [first], cell)
    rows = [parse_message(line) for line in await tab.drain() if line.startswith("YOURS")]
    round_ = [("playing", second.name, 60), ("turn", first.name, 60)]
    assert [(row.state, row.player, row.seconds) for row in rows] == round_ * 3
    assert sum(line.startswith("STATUS") for line in first.heard + await first.drain()) == 1


async def test_a_costly_status_is_charged_and_then_only_the_newest_is_sent(
    server, cpu, monkeypatch
):
    players = await server.people()
    await seat_at_one_game(players, "shots=2")
    first, second = await open_fire(players)
    tab = await follower(server, first)
    with monkeypatch.context() as patch:
        make_costly(patch, cpu, inbox, "_yours")
        for cells in ("J9 J8", "J7 J6"):
            await take_turn(first, [second], cells)
            await take_turn(second, [first], cells)
        assert cpu.spent == AN_AGE
    share_of(server, None).charge(-AN_AGE)
    assert parse_message(await tab.expect("YOURS")).state == "playing"
    await tab.expect("STATUS")
    assert parse_message(await tab.expect("YOURS")).state == "turn"
    assert [line.split()[0] for line in await tab.drain()] == ["STATUS"]


async def test_reading_what_has_changed_for_a_follower_is_charged(server, cpu, monkeypatch):
    alice = await server.talker("alice")
    await follower(server, alice)
    make_costly(monkeypatch, cpu, inbox, "_yours")
    await alice.ask("CREATE", "SEATED")
    await eventually(lambda: share_of(server, None)._seconds.debt())
