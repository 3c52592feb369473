import re
from ipaddress import ip_network

import aiohttp
import pytest

from battleship.server.ports.proxies import client_address
from tests.harness import eventually
from tests.harness.players import play_out


@pytest.fixture
async def server(serve):
    return await serve(web_port=0)


@pytest.fixture
async def http(opened):
    return await opened.enter_async_context(aiohttp.ClientSession())


async def ask(socket, line, start):
    await socket.send_str(line)
    while not (answer := await socket.receive_str()).startswith(start):
        assert "\n" not in answer
    return answer


async def test_pages_have_a_strict_policy_and_are_revalidated(server, http):
    page = await http.get(server.url)
    policy = page.headers["Content-Security-Policy"]
    assert (page.status, page.content_type) == (200, "text/html")
    assert re.match(r"default-src 'none'; script-src 'self' 'sha256-[^' ]+';", policy)
    assert "unsafe" not in policy
    again = await http.get(server.url, headers={"If-None-Match": page.headers["ETag"]})
    assert again.status == 304


async def test_only_get_and_head_are_answered(server, http):
    head = await http.head(server.url)
    assert (head.status, await head.read()) == (200, b"")
    for path in ("/", "/ws", "/healthz"):
        assert (await http.post(server.url + path)).status == 405


@pytest.mark.parametrize("path", ["missing.js", "..%2f__init__.py", "%2e%2e/py.typed"])
async def test_nothing_but_the_clients_files_is_served(server, http, path):
    assert (await http.get(f"{server.url}/{path}")).status == 404


async def test_a_websocket_shares_the_lobby_one_line_a_message(server, http):
    socket = await http.ws_connect(f"{server.url}/ws", origin=server.url)
    await ask(socket, "HELLO alice", "WELCOME")
    await ask(socket, "PLAY", "SEATED")
    bob = await server.talker("bob")
    await bob.ask("PLAY", "PLACING")
    assert await ask(socket, "SAY one\nRESIGN", "CHAT") == "CHAT alice one RESIGN"
    assert (await ask(socket, "x" * 5000, "ERROR")).startswith("ERROR too-long")
    await socket.close()
    assert await bob.until("AWAY") == ["CHAT alice one RESIGN", "AWAY alice"]


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1", "//["])
async def test_other_origins_are_refused(serve, http, origin):
    server = await serve(web_port=0, trusted_proxy="off")
    forged = {"X-Forwarded-Host": "other.example"}
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await http.ws_connect(f"{server.url}/ws", origin=origin, headers=forged)


async def test_behind_a_proxy_on_this_machine_limits_count_the_real_address(serve, http):
    server = await serve(web_port=0, max_per_address=1)

    async def greeting(address):
        headers = {"X-Forwarded-For": address, "X-Forwarded-Host": "club.example"}
        socket = await http.ws_connect(
            f"{server.url}/ws", origin="https://club.example", headers=headers
        )
        sockets.append(socket)
        return (await socket.receive_str()).split()[0]

    sockets = []
    visitors = ["192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.1:5000"]
    assert [await greeting(address) for address in visitors] == ["BATTLESHIP", "BATTLESHIP", "BYE"]
    for socket in sockets:
        await socket.close()


@pytest.mark.parametrize(
    ("peer", "header", "address"),
    [
        ("192.0.2.1", "127.0.0.1", "192.0.2.1"),
        ("10.0.0.1", "127.0.0.1, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("::ffff:10.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("10.0.0.1", "\x1b[2J", "unknown"),
        ("10.0.0.1", "192.0.2.1:5000, 10.0.0.2:80", "192.0.2.1"),
        ("10.0.0.1", "[2001:db8::1]:5000", "2001:db8::1"),
        ("10.0.0.1", "[2001:db8::1]", "2001:db8::1"),
        ("10.0.0.1", "2001:db8::1:5000", "2001:db8::1:5000"),
        ("10.0.0.1", "[]:5000", "unknown"),
    ],
)
def test_only_our_own_proxies_are_believed(peer, header, address):
    assert client_address(peer, [header], (ip_network("10.0.0.0/8"),)) == address


async def test_metrics_count_play_and_name_nobody(server, http):
    alice = await server.client("alice")
    await alice.play("quick", vs="easy")
    game = await play_out(alice)
    await (await server.talker()).refusal("alice")
    text = await (await http.get(f"{server.url}/metrics")).text()
    assert {
        f"battleship_moves_total {len(game.shots)}.0",
        'battleship_connections{port="text"} 2.0',
        'battleship_games_finished_total{reason="sunk"} 1.0',
        'battleship_refusals_total{code="unknown-command"} 1.0',
    } <= set(text.splitlines())
    assert "battleship_commit_seconds_sum" in text
    assert not [secret for secret in ("alice", alice.token, game.code) if secret in text]


async def test_health_follows_the_database(server, http):
    store = server.store
    assert await (await http.get(f"{server.url}/healthz")).text() == "ok\n"
    store._connection.writer.db.execute("PRAGMA query_only = true")
    assert await (await server.talker()).refusal("HELLO alice") == "unavailable"
    assert (await http.get(f"{server.url}/healthz")).status == 503
    store._connection.writer.db.execute("PRAGMA query_only = false")
    await eventually(lambda: store.healthy)
    assert (await http.get(f"{server.url}/healthz")).status == 200
