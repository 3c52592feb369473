"""The examples of docs/bots/client.md run, and its reference is complete."""

import asyncio
import re
import sys

from battleship.client import Client, GameState
from battleship.core import Rules
from tests.docs_examples import ROOT, code_blocks

PAGE = "docs/bots/client.md"
PLAY, FOLLOW = code_blocks(PAGE, "python")


async def test_the_examples_play_a_game_and_follow_it(server, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["example", server.address])
    await asyncio.to_thread(exec, PLAY, {})
    winner, shots = re.fullmatch(
        r"(\S+) wins after (\d+) shots\n", capsys.readouterr().out
    ).groups()

    client = await server.client()
    [past] = await client.history()
    exec(FOLLOW, example := {})
    assert await example["follow"](client, past.game) == winner
    assert capsys.readouterr().out.count("fires at") == int(shots)


def test_every_public_member_is_in_the_reference():
    reference = (ROOT / PAGE).read_text(encoding="utf-8").partition("## Reference")[2]
    members = {*dir(Client), *dir(GameState("X7", (), Rules(), None))}
    assert {name for name in members if name[0] != "_"} <= set(re.findall(r"`(\w+)", reference))
