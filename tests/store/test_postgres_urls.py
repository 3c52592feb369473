"""URLs as libpq's users write them, and what may stand between a server and PostgreSQL."""

import asyncio
import socket
import ssl
from contextlib import suppress

import pytest
import trustme

from battleship.store.opening import open_store
from battleship.store.postgres import connection
from tests.harness import on_postgres
from tests.harness.players import open_fire, seat_at_one_game, take_turn
from tests.harness.postgres import PASSWORD, free_port
from tests.harness.proxy import Proxy
from tests.store.databases import refusal


@pytest.fixture
def silent_port():
    """It takes connections, and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.fixture
def through(database, postgres):
    """The database's URL with these ports in place of its own."""
    own = f"127.0.0.1:{postgres.port}"
    return lambda *ports: database.replace(own, ",".join(f"127.0.0.1:{port}" for port in ports))


async def assert_opens(url):
    store = await open_store(url, serving=True)
    assert await store.players.top(1) == []
    await store.close()


@on_postgres
@pytest.mark.parametrize(
    "options",
    [
        "connect_timeout=30",
        "channel_binding=prefer&gssencmode=disable&sslmode=prefer",
        "keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3",
        "options=-c%20statement_timeout%3D9000&application_name=club",
    ],
)
async def test_libpqs_options_work(database, options):
    await assert_opens(f"{database}?{options}")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("channel_binding=require", "channel_binding in the PostgreSQL URL is not supported: set"),
        ("hostaddr=127.0.0.1", "hostaddr in the PostgreSQL URL is not supported: leave it out"),
        ("sslrootcert=system", "sslrootcert=system in the PostgreSQL URL is not supported"),
        ("connect_timeout=soon", "connect_timeout in the PostgreSQL URL must be a whole number"),
    ],
)
async def test_an_option_that_cannot_work_is_named(options, cause):
    assert cause in await refusal(f"postgresql://127.0.0.1:{free_port()}/games?{options}")


async def test_connect_timeout_limits_the_wait(silent_port, monkeypatch):
    monkeypatch.setattr(connection, "PATIENCE", 3600)
    url = f"postgresql://127.0.0.1:{silent_port}/games"
    assert await refusal(f"{url}?connect_timeout=1") == f"cannot use {url}: it does not answer"


@on_postgres
async def test_a_silent_first_host_is_passed_over(through, silent_port, postgres):
    await assert_opens(f"{through(silent_port, postgres.port)}?connect_timeout=2")


@on_postgres
async def test_hosts_may_be_listed_as_options(database, postgres):
    bare = database.replace(f"127.0.0.1:{postgres.port}", "")
    await assert_opens(f"{bare}?host=127.0.0.1,127.0.0.1&port={free_port()},{postgres.port}")


@on_postgres
async def test_a_wrong_password_is_not_hidden_by_a_host_that_is_down(through, postgres):
    url = through(postgres.port, free_port()).replace(PASSWORD, "wrong")
    assert "password authentication failed" in await refusal(url)


@on_postgres
async def test_a_game_goes_on_through_the_second_host(serve, through, postgres, opened):
    primary = await opened.enter_async_context(Proxy(postgres.port))
    server = await serve(db=through(primary.port, postgres.port))
    players = [await server.talker("alice"), await server.talker("bob")]
    await seat_at_one_game(players)
    first, second = await open_fire(players)
    primary.refusing = True
    primary.cut()
    assert await first.refusal("FIRE A0") == "unavailable"
    for talker in players:
        await talker.expect("TURN")
    assert (await take_turn(first, [second], "A0"))[0].endswith("A0 HIT")


@on_postgres
async def test_two_servers_share_a_game_through_pgbouncer(serve, through, postgres, opened):
    url = through(opened.enter_context(postgres.pgbouncer()))
    players = [await (await serve(db=url)).talker(name) for name in ("alice", "bob")]
    await seat_at_one_game(players)
    first, second = await open_fire(players)
    assert (await take_turn(first, [second], "A0"))[0].endswith("A0 HIT")
    first.send("SAY over here")
    assert await second.expect("CHAT") == f"CHAT {first.name} over here"


async def test_a_certificate_that_is_not_trusted_is_named_as_the_cause(tmp_path, monkeypatch):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    trustme.CA().cert_pem.write_to_path(another := tmp_path / "another.pem")
    monkeypatch.setenv("HOME", str(tmp_path))

    async def offer_tls(reader, writer):
        await reader.readexactly(8)
        writer.write(b"S")
        with suppress(OSError):
            await writer.start_tls(context)
        writer.close()

    async with await asyncio.start_server(offer_tls, "127.0.0.1", 0) as database:
        url = f"postgresql://127.0.0.1:{database.sockets[0].getsockname()[1]}/x?sslmode=verify-full"
        assert "name one with sslrootcert=FILE" in await refusal(url)
        assert "certificate verify failed" in await refusal(f"{url}&sslrootcert={another}")
