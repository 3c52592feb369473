"""`tournament` and `status`."""

import asyncio
import csv
import json
import re

from battleship.client import run_bot
from tests.cli.test_archives import failure, printed


def in_order(view):
    return view.unshot_cells(view.opponents[0])[0]


async def entrants(client, code, wanted):
    while (await client.tournament(code)).entrants < wanted:
        await asyncio.sleep(0.01)


async def test_bots_play_a_tournament_that_is_hosted_run_and_exported(serve, tmp_path):
    server = await serve(password="sesame", web_port=0)
    where = ["--server", server.address]
    assert "give it with --password" in await failure("tournament", "list", *where)
    settings = ["--rules", "size=4x4 fleet=2", "--pause", "0", "--password", "sesame"]
    opened = await printed("tournament", "host", "round-robin", *settings, "--name", "ann", *where)
    code = re.match(r"Tournament (\w+)\.", opened)[1]
    assert f"{server.url}/#/tournament/{code}" in opened
    assert code in await printed("tournament", "list", *where)

    options = {"server": server.address, "tournament": code, "password": "sesame"}
    bots = asyncio.gather(*(asyncio.to_thread(run_bot, in_order, n, **options) for n in "abc"))
    watcher = await server.client(password="sesame")
    await entrants(watcher, code, 3)
    await (await server.client("x", password="sesame")).enter(code)
    await printed("tournament", "remove", code, "x", *where)
    assert "Round 1 of 3" in await printed("tournament", "start", code, *where)
    await bots

    shown = json.loads(await printed("tournament", "show", code, "--json", *where))
    assert (shown["state"], sum(row["wins"] for row in shown["standings"])) == ("finished", 3)
    assert f"{shown['winner']} has won." in await printed("tournament", "show", code, *where)
    await printed("tournament", "export", code, file := tmp_path / "results.csv", *where)
    assert file.read_bytes().startswith(b"\xef\xbb\xbf")
    _, best, *_ = csv.reader(file.read_text("utf-8-sig").splitlines())
    assert best[:2] == ["1", shown["winner"]]
    assert "cannot write" in await failure("tournament", "export", code, tmp_path / "no/x", *where)


async def test_the_host_holds_corrects_and_finishes(server):
    where = ["--server", server.address]
    assert "give --name" in await failure("tournament", "host", "swiss", *where)
    assert "is no time" in await failure("tournament", "host", "swiss", "--pause", "soon", *where)
    hosted = await printed(
        "tournament", "host", "swiss", "--rounds=2", "--name=ann", "--json", *where
    )
    code = json.loads(hosted)["code"]
    bob, carol = await server.client("bob"), await server.client("carol")
    for player in (bob, carol, await server.client("dave"), await server.client("eve")):
        await player.enter(code)
    await printed("tournament", "start", code, *where)
    as_bob = ["--name", "bob", "--token", bob.token]
    assert "host" in await failure("tournament", "hold", code, *as_bob, *where)
    await printed("tournament", "hold", code, *where)
    await printed("tournament", "result", code, 1, "carol", *where)
    assert "given to carol by the host" in await printed("tournament", "show", code, *where)
    assert "has 2 rounds" in await failure("tournament", "show", code, "--round=9", *where)
    assert "kept apart" in await printed("tournament", "apart", code, "bob", "eve", *where)
    assert "3 rounds" in await printed("tournament", "set", code, "--rounds=3", *where)
    assert "has begun" in await failure("tournament", "set", code, "--rated", *where)
    assert "carol has won." in await printed("tournament", "finish", code, *where)
    await bob.until(lambda: code in bob.finished)


async def test_status_leaves_the_seat_where_it_is(server):
    alice = await server.client("alice")
    game = await alice.play("clock=5m", vs="easy")
    who = ["--server", server.address, "--name", "alice"]
    assert "give --token" in await failure("status", *who)
    lines = (await printed("status", *who, "--token", alice.token)).splitlines()
    assert lines[0] == "alice is connected."
    assert lines[1].startswith(f"{game.code}  Place your fleet against computer-easy. You lose on")
    document = json.loads(await printed("status", *who, "--token", alice.token, "--json"))
    assert [row["state"] for row in document["games"]] == ["placing"]
    await alice.place()
