"""Bots in the terminal: marked as such, ranked apart, and kept out of a quick match."""

from tests.harness.players import resign_after_a_shot_each
from tests.terminal.app.driver import playing


async def waiting_bot(server):
    robo = await server.talker("robo")
    await robo.ask("BOT ON", "BOT ON")
    await robo.open("PLAY")
    return robo


async def test_the_ranking_of_people_and_that_of_bots(server):
    robo, bob = await waiting_bot(server), await server.talker("bob")
    await bob.ask("PLAY", "PLACING")
    await resign_after_a_shot_each(bob, robo)
    async with playing(server, name="alice") as ui:
        await ui.see("Lobby")
        await ui.fill("r")
        await ui.see("robo (bot)")
        await ui.fill("f")
        await ui.see("Only people")
        assert "robo" not in ui.text
        await ui.fill("f")
        await ui.see("Only bots")
        await ui.see("robo (bot)")


async def test_a_quick_match_without_bots(server):
    await waiting_bot(server)
    async with playing(server, name="alice", bots=False) as ui:
        await ui.see("Waiting for 1 more player")
    async with playing(server, name="bob", rules="classic") as ui:
        await ui.place_at_random()
        await ui.see("robo (bot)")
