import asyncio
import socket
import ssl
from functools import partial

import aiohttp
import pytest
import trustme

from battleship.client import Client, Unreachable
from battleship.server.fair_share import AddressShare
from battleship.server.limits import Gate, NoRoom, origin_of
from battleship.server.ports import tcp
from battleship.server.ports.http import REQUESTS_AT_ONCE
from battleship.server.sessions import connection
from battleship.server.settings import BadSetting, Settings
from tests.harness import eventually
from tests.harness.players import RawBot, Talker, play_out, seat_at_one_game


@pytest.fixture
def as_if_remote(monkeypatch):
    monkeypatch.setattr(connection, "origin_of", lambda address: address)


async def first_line(server):
    talker = Talker(*await asyncio.open_connection("127.0.0.1", server.ports["text"]))
    line = await talker.line()
    talker.close()
    return line


@pytest.mark.parametrize(
    ("address", "origin"),
    [
        ("127.0.0.1", None),
        ("127.8.8.8", None),
        ("::1", None),
        ("::ffff:127.0.0.1", None),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"),
    ],
)
def test_what_counts_as_one_address(address, origin):
    assert origin_of(address) == origin


async def test_connections_send_at_once_and_notice_a_vanished_peer(server):
    await server.talker()
    [accepted] = [link._transport.get_extra_info("socket") for link in server.connections]
    assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    assert accepted.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)


async def test_a_long_line_is_refused_once_and_the_next_is_obeyed(serve):
    talker = await (await serve(max_line=200)).talker()
    assert await talker.refusal("PING " + "x" * 50_000) == "too-long"
    assert await talker.drain() == []


async def test_commands_past_the_rate_are_refused_and_a_flood_is_cut_off(serve):
    talker = await (await serve(commands_per_second=1)).talker()
    talker.writer.write(b"PING\n" * 1500)
    lines = (await talker.reader.read()).decode().splitlines()
    assert lines[:4] == ["PONG"] * 4
    assert lines[100] == "ERROR rate-limit send at most 1 commands a second"
    assert lines[-1].startswith("BYE flood")


async def test_legal_moves_are_never_throttled(serve):
    server = await serve(commands_per_second=1)
    alice = await server.client("alice")
    await alice.play("size=20x20", vs="random")
    assert len((await play_out(alice)).shots) > 400
    assert not server.stats.refusals


async def test_chat_is_limited(serve):
    alice = await (await serve(chat_per_minute=6)).talker("alice")
    await alice.ask("CREATE", "SEATED")
    assert await alice.refusal("SAY " + "x" * 301) == "malformed"
    await alice.ask("SAY one", "CHAT")
    assert await alice.refusal("SAY two") == "rate-limit"


async def test_chat_cannot_forge_a_line_or_steer_a_terminal(server):
    alice, bob = await server.talker("alice"), await server.talker("bob")
    await seat_at_one_game([alice, bob])
    await alice.ask("SAY hi\rOVER bob sunk\u2028TURN\x85x \x1b[2J\u202e\0", "CHAT")
    assert await bob.drain() == [r"CHAT alice hi OVER bob sunk TURN x \x1b[2J\u202e\x00"]


async def test_a_full_server_says_so_and_makes_room_again(serve):
    server = await serve(max_connections=2)
    leaver, _ = await server.talker(), await server.talker()
    assert await first_line(server) == "BYE full the server is full: try again later"
    assert await (await RawBot.connect(server.ports["raw"])).play() == [""]
    with pytest.raises(Unreachable, match="turned us away: the server is full"):
        await server.client()
    leaver.close()
    await eventually(lambda: len(server.connections) == 1)
    assert await first_line(server) == "BATTLESHIP 1"


@pytest.mark.usefixtures("as_if_remote")
async def test_one_address_has_only_so_many_connections_and_new_names(serve, caplog):
    server = await serve(max_per_address=2, names_per_hour=1)
    alice, second = await server.talker("alice"), await server.talker()
    assert await first_line(server) == "BYE full your address has 2 connections open already"
    assert await second.refusal("HELLO bob") == await second.refusal("HELLO") == "rate-limit"
    await second.ask(f"HELLO alice {alice.token}", "WELCOME")
    assert await first_line(server) == "BYE full your address has 2 connections open already"
    assert [line for line in caplog.messages if "turned away" in line] == [
        "127.0.0.1 was turned away: max_per_address is 2",
        "127.0.0.1 was turned away: names_per_hour is 1",
    ]


@pytest.mark.usefixtures("as_if_remote")
async def test_a_guest_who_takes_a_name_counts_once(serve):
    guest = await (await serve(names_per_hour=1)).talker()
    await guest.ask("HELLO", "WELCOME")
    assert (await guest.ask("NAME alice", "WELCOME")).split()[1] == "alice"


def test_a_school_of_browsers_fits_behind_one_address(caplog):
    settings, dropped = Settings(), []
    gate = Gate(settings.max_connections, settings.max_per_address)
    for pupil in range(512):
        for _ in range(REQUESTS_AT_ONCE):
            gate.add_pending("192.0.2.1", partial(dropped.append, pupil), REQUESTS_AT_ONCE)
        for _ in range(3):
            gate.enter("192.0.2.1")
    assert dropped == caplog.messages == []
    assert settings.names_per_hour >= 512


def test_refusals_of_many_addresses_do_not_flood_the_log(caplog):
    gate = Gate(1, 1)
    gate.enter(None)
    for number in range(250):
        with pytest.raises(NoRoom):
            gate.enter(f"192.0.2.{number}")
    assert caplog.messages[0] == "192.0.2.0 was turned away: max_connections is 1"
    assert len(caplog.messages) < 20


def test_an_address_has_the_same_share_however_many_connections_it_may_open():
    few, many = (AddressShare(Settings(max_per_address=n)).seconds for n in (200, 20_000))
    assert few._rate == many._rate


async def test_loopback_is_exempt_from_both(serve):
    server = await serve(max_per_address=1, names_per_hour=1)
    assert [(await server.talker(name)).name for name in "abc"] == ["a", "b", "c"]


async def test_a_silent_stranger_is_sent_away_but_not_a_player_or_spectator(serve, clock):
    server = await serve(clock)
    alice, watcher, stranger = (
        await server.talker("a"),
        await server.talker(),
        await server.talker(),
    )
    code = (await alice.ask("CREATE", "SEATED")).split()[1]
    await watcher.ask(f"WATCH {code}", "SEATED")
    await clock.advance(60)
    assert await stranger.line() == "BYE idle say HELLO to stay connected"
    assert await alice.drain() == await watcher.drain() == []


async def test_a_slow_reader_is_dropped_and_the_game_goes_on(serve, monkeypatch):
    monkeypatch.setattr(tcp, "_STALLED_SECONDS", 0.05)
    server = await serve(max_output=4096, commands_per_second=100_000)
    alice, sleeper = await server.client("alice"), await server.talker()
    await sleeper.ask(f"WATCH {(await alice.play(vs='easy')).code}", "PLACING")
    sleeper.writer.transport.pause_reading()
    sleeper.writer.write(b"HELP\n" * 10_000)
    await eventually(lambda: server.stats.refusals["slow-reader"])
    assert (await play_out(alice)).view.outcome.reason == "sunk"
    assert len(server.connections) == 1


async def test_a_reader_is_dropped_at_once_when_news_piles_up(serve, monkeypatch):
    monkeypatch.setattr(tcp, "_STALLED_SECONDS", 1e6)
    server = await serve(max_output=4096)
    (await server.talker()).writer.transport.pause_reading()
    [sleeper] = server.connections
    for _ in range(2000):
        sleeper.write(b"#" * 10_000 + b"\n")
    assert server.stats.refusals == {"slow-reader": 1}


async def test_a_client_that_has_said_its_last_is_kept_until_it_has_read_the_answer(serve):
    server = await serve(max_output=4096)
    (reader := await server.talker()).writer.transport.pause_reading()
    [connection] = server.connections
    while not connection.congested:
        connection.write(b"#" * 50_000 + b"\n")
        connection.flush()
    reader.writer.write_eof()
    await eventually(lambda: connection.session._reader.input_ended)
    assert not connection.session.gone
    reader.writer.transport.resume_reading()
    assert (await reader.reader.read()).endswith(b"#\n")


@pytest.fixture
def authority(tmp_path):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    return authority


async def test_tls_on_the_text_and_web_ports_is_verified(serve, authority, tmp_path):
    server = await serve(tls_cert=tmp_path / "cert.pem", tls_key=tmp_path / "key.pem", web_port=0)
    trusting = ssl.create_default_context()
    authority.configure_trust(trusting)
    async with Client(f"tls://{server.address}", tls=trusting) as client:
        await client.hello("alice")
        await client.play("quick", vs="easy")
        assert (await play_out(client)).phase == "over"
    for address, tls in ((server.address, None), (f"localhost:{server.ports['text']}", trusting)):
        with pytest.raises(Unreachable, match="certificate is not trusted"):
            await Client(f"tls://{address}", tls=tls).__aenter__()
    with pytest.raises(Unreachable, match="does it want tls://"):
        await Client(server.address, silence=0.2).__aenter__()
    url = server.url.replace("http", "https")
    async with aiohttp.ClientSession() as http, http.ws_connect(f"{url}/ws", ssl=trusting) as ws:
        assert await ws.receive_str() == "BATTLESHIP 1"


@pytest.mark.usefixtures("authority")
async def test_bad_tls_files_are_named(serve, tmp_path):
    with pytest.raises(BadSetting, match="must hold a PEM certificate and its own private key"):
        await serve(tls_cert=tmp_path / "cert.pem")
    with pytest.raises(BadSetting, match=r"cannot read .*none.pem: No such file"):
        await serve(tls_cert=tmp_path / "none.pem")


@pytest.mark.parametrize("typed", [b"LIST\n", b"HELO\n", b"HEL"])
async def test_a_stranger_is_idle_only_after_a_whole_silent_minute(serve, clock, typed):
    server = await serve(clock)
    stranger = await server.talker()
    [connection] = server.connections
    await clock.advance(50)
    stranger.writer.write(typed)
    await eventually(lambda: connection.session._reader.heard == clock.now())
    await clock.advance(59)
    assert not connection.session.gone
    await clock.advance(1)
    assert (await stranger.reader.read()).endswith(b"BYE idle say HELLO to stay connected\n")


async def test_a_crowded_game_turns_away_spectators_but_not_its_players(server, monkeypatch):
    monkeypatch.setattr("battleship.server.commands.lobby.MOST_VIEWERS", 2)
    alice, early, late = await server.people("alice early late")
    code = await alice.open("CREATE clock=off")
    await early.ask(f"WATCH {code}", "SEATED")
    assert await late.refusal(f"WATCH {code}") == "game-full"
    await early.ask(f"WATCH {code}", "SEATED")
    await alice.open("CREATE clock=off")
    await late.ask(f"WATCH {code}", "SEATED")
    await alice.ask(f"WATCH {code}", f"SEATED {code}")
