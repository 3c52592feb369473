"""Sockets that never finish a TLS handshake cannot shut players out."""

import asyncio
import resource
import ssl

import aiohttp
import pytest
import trustme

from tests.harness import PATIENCE
from tests.harness.players import Talker

ROOM = 20


@pytest.fixture
def trusting(tmp_path):
    """A client's context for the certificate in `cert.pem`."""
    authority, context = trustme.CA(), ssl.create_default_context()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "cert.pem")
    authority.configure_trust(context)
    return context


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
async def test_the_oldest_handshakes_give_way(spawn, opened, trusting, tmp_path):
    server = spawn("--tls-cert", tmp_path / "cert.pem", "--max-connections", ROOM)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (100, 100))

    async def player(name):
        talker = await Talker.connect(server.ports["text"], ssl=trusting)
        opened.callback(talker.close)
        await talker.ask(f"HELLO {name}", "WELCOME")
        return talker

    alice = await player("alice")
    for port in ("text", "web"):
        stalled = []
        for number in range(300):
            reader, writer = await asyncio.open_connection("127.0.0.1", server.ports[port])
            opened.callback(writer.close)
            writer.write(b"\x16\x03\x01" * (number % 2))  # nothing, or the start of a greeting
            stalled.append(reader)
        # The server's own time-out would close the newest too.
        async with asyncio.timeout(PATIENCE):
            await asyncio.gather(*(r.read() for r in stalled[:-ROOM]), return_exceptions=True)
        assert not stalled[-1].at_eof()
        await player(f"beside-{port}")
        async with aiohttp.ClientSession() as http:
            url = f"https://127.0.0.1:{server.ports['web']}/healthz"
            assert (await http.get(url, ssl=trusting)).status == 200
    assert await alice.drain() == []
