from tests.terminal.app.driver import SMALL, playing


async def test_an_entrant_plays_each_round_and_sees_the_standings_between(server):
    bob = await server.client("bob")
    code = (await bob.host("swiss", SMALL, rounds=2, pause=3600)).code
    await bob.enter(code)
    carol, dave = await server.client("carol"), await server.client("dave")
    async with playing(server, name="alice", tournament=code) as ui:
        await ui.see("Open for entries", "You are in", "2 entrants")
        for other in (carol, dave):
            await other.enter(code)
        await ui.see("4 entrants", "dave")
        for round_ in (1, 2):
            await bob.start(code)
            await ui.see("Place your")
            await ui.until(lambda: not ui.game.unseen)
            for other in (bob, carol, dave):
                await other.until(lambda other=other: other.game and other.game.phase != "waiting")
                await other.ping()
            [opponent] = [o for o in (bob, carol, dave) if o.name in ui.game.players]
            await opponent.resign()
            await next(o for o in (bob, carol, dave) if o is not opponent).resign()
            await ui.see("You win", "a tournament game has no rematch")
            await ui.press("escape")
            if round_ == 1:
                await ui.see("Round 2 of 2 begins in", "Next you play")
                for other in (bob, carol, dave):
                    await other.until(lambda other=other: other.game.phase == "over")
                    await other.cancel()
        await ui.see("alice has won.", "1  alice")


async def test_a_host_finds_enters_starts_and_watches_from_the_lobby(server):
    alice = await server.client("alice")
    code = (await alice.host("knockout")).code
    for name in ("bob", "carol"):
        await (await server.client(name)).enter(code)
    async with playing(server, name="alice", token=alice.token) as ui:
        await ui.see("Lobby")
        await ui.press("t")
        await ui.see(code, "Knockout")
        await ui.press("enter")
        await ui.see("e enters you.")
        await ui.press("e")
        await ui.see("3 entrants")
        await ui.press("w", "y")
        await ui.see("2 entrants", "e enter")
        await ui.click("s start")
        await ui.see("The final is being played.")
        await ui.press("tab")
        await ui.see("playing", "Enter watch")
        await ui.press("enter")
        await ui.see("Watching")
        await ui.press("escape")
        await ui.see(f"Tournament {code}")
