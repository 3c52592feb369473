"""`hint`, `review` and `habits` in line mode."""

import re

import pytest

from battleship.core import Malformed, WrongPhase
from battleship.terminal import coach
from tests.terminal.test_plain import play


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
        return "\n".join(await coach.answer(client, game, "review", words))

    with pytest.raises(WrongPhase):
        await review()
    await client.resign()
    await client.until(lambda: game.view.outcome)
    assert "You fired 1 shot with" in await review()
    assert "'s waters" in await review("1")
    with pytest.raises(Malformed, match="one of the game's"):
        await review("0")
