"""Line mode as a person uses it, typing whenever they like."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from battleship.terminal import attention, notices
from battleship.terminal.plain.client import PlainClient
from battleship.terminal.plain.console import Console
from tests.harness import eventually
from tests.terminal.app.driver import plan_for


class Person:
    def __init__(self):
        self.lines, self.unread = asyncio.Queue(), ""

    def show(self, text):
        self.unread += f"{text}\n"

    async def sees(self, words):
        try:
            await eventually(lambda: words in self.unread)
        except TimeoutError:
            pytest.fail(f"{words!r} never came:\n{self.unread}")
        self.unread = self.unread.partition(words)[2]

    async def types(self, line, answer):
        self.lines.put_nowait(line)
        await self.sees(answer)


@asynccontextmanager
async def typing(server, **flags):
    plan, person = plan_for(server, **flags), Person()
    console = Console(person.lines.get, person.show, interactive=True, bell=False)
    async with plan.connect(plan.destination) as login:
        running = asyncio.create_task(PlainClient(plan, login, console).run())
        yield person
        person.lines.put_nowait("quit")
        await running


async def test_an_invitation_is_accepted_from_the_queue_and_a_rematch_follows(server):
    bob = await server.client("bob")
    async with typing(server, name="alice") as alice:
        await alice.sees("Waiting for 1 more player.\n")
        await alice.types("accept", "you have no invitation.")
        await bob.create("clock=5m", invite="alice")
        await alice.sees("bob invites you to a friendly game")
        await alice.types(
            "accept BOB", "This game is not rated: it was not opened as a rated game."
        )
        await alice.sees("random fleet")
        await alice.types("resign", "rematch to play again")
        await bob.rematch()
        await alice.sees("bob asks for a rematch.")
        await alice.types("rematch", "random fleet")
        assert "called off" not in alice.unread


async def test_a_link_calls_its_maker_back_after_another_game(server, monkeypatch):
    monkeypatch.setattr(notices, "BRIEF_ABSENCE", 0)
    bob = await server.talker("bob")
    async with typing(server, name="alice", challenge="bob") as alice:
        code = (await bob.expect("INVITED")).split()[1]
        await alice.types("play vs=easy", "random fleet")
        await bob.ask(f"JOIN {code}", "PLACING")
        await alice.sees("Your game with bob has begun.")
        await alice.sees("Finish or resign this game first.")
        await alice.types("games", f"{code}  Your game with bob has begun. Come within")
        await alice.types(f"join {code}", "you are in a live game with computer-easy: finish or")
        await alice.types("resign", f"Game {code}")
        await bob.expect("PRESENT")
        bob.close()
        await alice.sees("bob is away. Their seat is kept for")
        await alice.sees("Then they lose on time.")
        await alice.types("calloff", "That will not do: a game can be called off only")


async def test_people_and_names(serve, private_home):
    server = await serve(web_port=0)
    await server.client("bob")
    async with typing(server) as guest:
        await guest.types("who", "bob")
        await guest.types("block", "write block NAME.")
        await guest.types("block bob", "bob cannot invite you, and you hear their chat.")
        await guest.types("mute bob", "you do not hear their chat.")
        await guest.types("unblock bob", "bob can invite you")
        await guest.types("ignored", "bob can invite you, and you do not")
        await guest.types("cancel", "Type play for a new game")
        await guest.types("name dora", "You are dora.")
        await guest.types("link", f"{server.url}/#/sign-in/dora/")
        await guest.types("signout", "Type yes")
        await guest.types("yes", "This machine is signed out of dora.")
    assert "dora" not in (private_home / "tokens.json").read_text()


async def test_slow_games_are_listed_and_played_one_after_another(serve, clock):
    server = await serve(clock)
    bob, carol = await server.client("bob"), await server.client("carol")
    async with typing(server, name="alice") as alice:
        await alice.types("challenge bob slow", "It lapses in")
        await alice.types("challenge carol clock=14d", "Waiting for carol")
        for other in (carol, bob):
            await other.until(lambda other=other: other.invitations)
            await other.join(other.invitations[0].game)
        assert bob.game.rules.clock == 86_400
        await alice.sees("Your game with bob has begun.")
        await alice.types("random", "Type next to go there.")
        await alice.types("next", "The clock is running: 3 days.")
        await carol.resign()
        await alice.sees("You won against carol: they resigned.")
        await alice.types("games", "Place your fleet against bob. You lose on time in")
        await alice.types("next", "no other game is waiting for you.")


async def test_a_clock_waits_until_something_is_typed(server, monkeypatch):
    monkeypatch.setattr(attention, "AT_THE_KEYBOARD", 0)
    bob = await server.client("bob")
    async with typing(server, name="alice") as alice:
        await alice.sees("Waiting for 1 more player")
        game = await bob.play()
        await alice.sees("Type here to show")
        await alice.sees("or it ends with no result.")
        assert game.seconds_left is None
        monkeypatch.setattr(attention, "AT_THE_KEYBOARD", 3600)
        await alice.types("here", "The clock is running: 3 min.")


async def test_a_quick_match_that_the_other_never_saw_says_so(serve, clock, monkeypatch):
    monkeypatch.setattr(notices, "BRIEF_ABSENCE", 0)
    server = await serve(clock)
    await (await server.talker("bob", confirm=True)).open("PLAY")
    async with typing(server, name="alice") as alice:
        await alice.sees("goes back into the queue.")
        await clock.advance(30)
        await alice.sees("Nobody wins. bob did not come in time.")
        await alice.sees("Waiting for 1 more player")


async def test_an_entrant_in_a_slow_game_is_warned_of_the_round(server):
    host = await server.client("host")
    code = (await host.host("knockout")).code
    await host.enter(code)
    async with typing(server, name="alice", vs="easy", rules="clock=off") as alice:
        await alice.types(f"enter {code}", "Open for entries")
        await host.start(code)
        await alice.sees("or you forfeit.\nType next to go there.")
        await alice.types("next", "Whoever runs out of time loses.")
