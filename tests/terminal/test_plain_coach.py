"""`hint`, `review` and `habits` in line mode."""

import re

import pytest

from battleship.core import Malformed, WrongPhase
from battleship.terminal import coach
from tests.cli.test_archives import failure
from tests.terminal.test_plain import play
from tests.web.scenes import finished_game


async def test_a_hint_and_habits_can_be_asked_for_in_a_game(server):
    output = await play(
        ["random", "hint", "habits", "review", "resign"], "--server", server.address, "--vs", "easy"
    )
    assert re.search(r"Try [A-J]\d: the chance of a hit is 2\d%\.", output)
    assert "Habits need a finished game" in output
    assert "That will not do: a game is reviewed when it is over." in output


async def test_a_game_is_reviewed_whole_or_a_shot_at_a_time(server):
    client = await server.client("alice")
    game = await client.play(vs="easy")
    await client.place()
    await client.until(lambda: game.view.my_turn)
    await client.fire("A0")

    async def review(*words):
        return "\n".join(await coach.review(client, *words))

    with pytest.raises(WrongPhase):
        await review()
    await client.resign()
    await client.until(lambda: game.view.outcome)
    assert "1. Shot 1 at A0 " in await review()
    assert "Type review 1 for the map" in await review()
    assert "Your shot 1 at A0" in await review("1") == await review(game.code.lower(), "1")
    assert (await review("@Computer-Easy")).startswith("computer-easy won")
    with pytest.raises(Malformed, match="alice fired 1 shot"):
        await review("2")


async def test_a_finished_game_cannot_be_joined_and_the_advice_can_be_followed(server):
    code, winner, _ = await finished_game(server)
    lines = ["random", f"join {code}", f"REPLAY {code}", "resign"]
    output = await play(lines, "--server", server.address, "--vs", "easy")
    assert f"REPLAY {code} shows it" in output
    assert f" 33. {winner} fires" in output
    advice = f"`battleship replay {code} --server {server.address}` shows it"
    assert advice in await failure("play", "--plain", "--server", server.address, "--join", code)
