import asyncio

import pytest

from battleship.client import (
    Client,
    Disconnected,
    Reconnected,
    Refused,
    Replaced,
    Unreachable,
    messages,
)
from battleship.client.address import Address
from battleship.core import BattleshipError, Malformed
from tests.harness import PATIENCE, eventually
from tests.harness.players import play_out
from tests.harness.postgres import free_port
from tests.harness.proxy import Proxy


@pytest.fixture
async def network(server):
    async with Proxy(server.ports["text"]) as proxy:
        yield proxy


@pytest.fixture
async def alice(server, network):
    """It is her turn."""
    alice = await server.client("alice", via=network)
    await alice.play("clock=off", vs="random")
    await alice.place()
    await alice.until(lambda: alice.game.view.my_turn)
    return alice


@pytest.fixture
async def hurry(monkeypatch):
    """`await hurry(work)` runs out the loop's timeouts, a second at a time, until `work` ends."""
    loop = asyncio.get_running_loop()
    real_time, skipped = loop.time, 0
    monkeypatch.setattr(loop, "time", lambda: real_time() + skipped)

    async def until_done(work):
        nonlocal skipped
        task = asyncio.create_task(work)
        for _ in range(PATIENCE):
            if (await asyncio.wait([task], timeout=0.02))[0]:
                break
            skipped += 1
        return task.result()

    return until_done


async def disconnection(news):
    while not isinstance(await anext(news), Disconnected):
        pass


def own_shots(client):
    return [str(shot.cell) for shot in client.game.shots if shot.seat == client.game.view.seat]


@pytest.mark.parametrize("answers_only", [False, True])
async def test_a_shot_into_a_silent_link_is_fired_exactly_once(
    server, network, alice, answers_only, hurry
):
    network.fall_silent(answers_only=answers_only)
    firing = asyncio.create_task(alice.fire("B4"))
    await hurry(disconnection(alice.listen()))
    await firing
    await alice.until(lambda: alice.game.view.my_turn)
    assert own_shots(alice) == ["B4"]
    assert not server.stats.refusals


async def test_listeners_hear_each_shot_once_across_a_reconnect(network, alice):
    news = alice.listen()
    await alice.fire("A0")
    await alice.until(lambda: alice.game.view.my_turn)
    network.cut()
    await alice.fire("A1")
    await alice.resign()
    heard = []
    while not isinstance(message := await anext(news), messages.Over):
        heard.append(message)
    shots = [str(m.cell) for m in heard if isinstance(m, messages.Shot) and m.player == "alice"]
    assert shots == ["A0", "A1"]
    assert [type(m) for m in heard if isinstance(m, Disconnected | Reconnected)] == [
        Disconnected,
        Reconnected,
    ]


async def test_a_whole_game_survives_a_link_that_keeps_breaking(network, alice):
    playing = asyncio.create_task(play_out(alice))
    for shots in range(10, 60, 10):
        await alice.until(lambda shots=shots: len(alice.game.shots) >= shots)
        network.cut()
    game = await playing
    stored = [line.cell for line in await alice.replay(game.code) if type(line) is messages.Shot]
    assert stored == [shot.cell for shot in game.shots]


async def test_a_place_in_the_queue_and_a_spectators_view_come_back(server, network):
    bob, watcher = [await server.client(name, via=network) for name in ("bob", "eve")]
    carol = await server.client("carol")
    await watcher.watch((await carol.play(vs="easy")).code)
    first_code = (await bob.play()).code
    network.refusing = True
    network.cut()
    await eventually(lambda: not server.games.get(first_code))
    await carol.resign()
    network.refusing = False
    await bob.until(lambda: bob.connected and bob.game.code != first_code)
    assert (await carol.play()).players == ("bob", "carol")
    await watcher.until(lambda: watcher.game.phase == "over")


async def test_a_refusal_has_its_code_and_the_client_goes_on(alice):
    with pytest.raises(Refused, match="K1 is off the board") as refusal:
        await alice.fire("K1")
    assert refusal.value.code == "off-board"
    with pytest.raises(Refused, match="is not a cell"):
        await alice.fire("oops")
    with pytest.raises(Malformed, match="line break"):
        await alice.fire("A0\nRESIGN")
    await alice.fire("A1")
    assert own_shots(alice) == ["A1"]


async def test_a_replaced_client_stops_and_does_not_fight_back(server, alice):
    newer = await server.client("alice", alice.token)
    with pytest.raises(Replaced):
        await alice.until(lambda: False)
    await newer.fire("A0")
    assert own_shots(newer) == ["A0"]


async def test_a_server_that_stays_away_is_a_sentence(server):
    client = await server.client(patience=0.2)
    await server.stop()
    with pytest.raises(Unreachable, match="went away and has not come back"):
        await client.until(lambda: False)


async def test_no_server_or_the_wrong_port_is_a_sentence(server, hurry):
    with pytest.raises(Unreachable, match="nothing is listening there"):
        await Client(f"127.0.0.1:{free_port()}").__aenter__()
    with pytest.raises(Unreachable, match="is that its text port"):
        await hurry(Client(f"127.0.0.1:{server.ports['raw']}").__aenter__())


async def test_a_line_that_fits_no_game_is_an_error_and_not_a_crash():
    async def confused(reader, writer):
        writer.write(b"BATTLESHIP 1\nGAME X a,b size=10x10\nSHOT a nobody A0 HIT\n")
        await reader.read()
        writer.close()

    fake = await asyncio.start_server(confused, "127.0.0.1", 0)
    async with fake, Client(f"127.0.0.1:{fake.sockets[0].getsockname()[1]}") as client:
        with pytest.raises(BattleshipError, match="does not fit the game"):
            await client.until(lambda: False)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("club.example", ("club.example", 4001, False)),
        ("tls://club.example:5", ("club.example", 5, True)),
        ("::1", ("::1", 4001, False)),
        ("[::1]:5", ("::1", 5, False)),
    ],
)
def test_addresses(text, address):
    assert Address.parse(text) == Address.parse(str(Address(*address))) == address


@pytest.mark.parametrize(
    "text", ["", ":5", "a:b", "a:70000", "a:0", "http://a", "a/b", "u@a", "a b"]
)
def test_what_is_no_address(text):
    with pytest.raises(Malformed, match="is not a server's address"):
        Address.parse(text)
