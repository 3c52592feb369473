import json
from contextlib import asynccontextmanager

import pytest

from battleship.client import Client, Refused, SignedOut
from battleship.client.tokens import TokenFile
from battleship.core import BattleshipError


@asynccontextmanager
async def signed_in(server, name=None, key="club"):
    with TokenFile(key) as tokens:
        async with Client(server.address) as client:
            await tokens.sign_in(client, name)
            yield client.name


async def visit(*arguments, **options):
    async with signed_in(*arguments, **options) as name:
        return name


async def test_a_name_is_kept_for_its_server_in_a_private_file(server, private_home):
    assert [await visit(server, name) for name in ("alice", "ALICE", None)] == ["alice"] * 3
    assert (private_home / "tokens.json").stat().st_mode & 0o777 == 0o600
    with pytest.raises(Refused, match="is taken there"):
        await visit(server, "alice", key="elsewhere")


async def test_a_second_terminal_is_a_second_player(server):
    async with signed_in(server, "alice"):
        guest = await visit(server)
        assert guest.startswith("guest-")
        assert await visit(server) == guest


async def test_another_database_at_the_same_address_loses_no_token(serve, tmp_path):
    old, new = await serve(), await serve(db=str(tmp_path / "new.db"))
    assert [await visit(server, "alice") for server in (old, new, old, new)] == ["alice"] * 4


async def test_a_version_1_file_opens(server, private_home):
    login = {"server": "club", "name": "alice", "token": (await server.client("alice")).token}
    (private_home / "tokens.json").write_text(json.dumps({"version": 1, "logins": [login]}))
    assert await visit(server) == "alice"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{", "is damaged"),
        (b"\xff", "is damaged"),
        (b'{"version": 2}', "from a newer battleship"),
        (b'{"version": "1"}', r"is damaged \(version: "),
    ],
)
async def test_a_file_that_cannot_be_read_is_left_alone(server, private_home, content, cause):
    (private_home / "tokens.json").write_bytes(content)
    with pytest.raises(BattleshipError, match=cause):
        await visit(server, "alice")
    assert (private_home / "tokens.json").read_bytes() == content
    assert (await server.client("alice")).name == "alice"


async def test_signing_out_forgets_the_name_on_that_server_alone(server, serve, tmp_path):
    other = await serve(db=str(tmp_path / "other.db"))
    await visit(server, "alice")
    await visit(other, "alice", key="school")
    with TokenFile("club") as tokens:
        async with Client(server.address) as client, Client(server.address) as again:
            await tokens.sign_in(client, "ALICE")
            await tokens.sign_in(again, "alice", await client.new_phrase())
            await tokens.sign_out(again)
            with pytest.raises(SignedOut):
                await again.until(lambda: False)
    assert await server.store.query("SELECT 1 FROM devices") == []
    with pytest.raises(Refused, match="is taken there"):
        await visit(server, "alice")
    assert await visit(other, key="school") == "alice"


async def test_a_guests_new_name_replaces_the_old_one(server, private_home):
    with TokenFile("club") as tokens:
        async with Client(server.address) as client:
            await tokens.sign_in(client, None)
            await client.take_name("dora")
            tokens.remember(client)
    assert "guest" not in (private_home / "tokens.json").read_text()
    assert await visit(server) == "dora"
