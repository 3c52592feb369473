"""`run_bot`, against a real server and on a raw port."""

import asyncio
import signal
import socket
import sys
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from battleship.client import Client, run_bot, server_bot
from battleship.client.address import Address
from battleship.client.tokens import TokenFile, server_key
from battleship.core import Board, Cell, Game, Malformed
from battleship.core.rules import CLASSIC
from battleship.protocol.raw import BOARD_REQUEST, GAME_OVER
from tests.harness import PATIENCE, eventually
from tests.harness.players import FLEET, play_out
from tests.harness.proxy import Proxy


def in_order(view):
    return view.unshot_cells(view.opponents[0])[0]


async def run(server, fire=in_order, name="robo", **options):
    """Returns the message that the bot exits with, if it does."""

    def until_exit():
        try:
            return run_bot(fire, name, server=server.address, **{"vs": "random"} | options)
        except SystemExit as exit_:
            return exit_.code

    return await asyncio.to_thread(until_exit)


async def record(server, name="robo"):
    async with Client(server.address) as client:
        return await client.record(name)


async def test_a_bot_is_rated_and_keeps_its_name(server, capsys):
    assert await run(server, games=2) is None
    assert await run(server) is None
    rank = await record(server)
    assert (rank.games, rank.place) == (3, 1)
    lines = capsys.readouterr().out.splitlines()
    assert sum(line.startswith("Game ") for line in lines) == 3
    assert lines[-1] == f"robo has won {rank.wins} of 3 games: rating {rank.rating:g}, place 1."


async def test_two_bots_meet_in_the_queue(server):
    await asyncio.gather(*(run(server, name=name, vs=None) for name in ("one", "two")))
    assert sorted([(await record(server, name)).wins for name in ("one", "two")]) == [0, 1]


async def test_its_author_does_not_become_the_bot(server):
    await run(server)
    with TokenFile(server_key(Address.parse(server.address))) as tokens:
        assert tokens.last_name() is None


async def test_a_name_claimed_elsewhere_needs_its_token(server):
    owner = await server.talker("robo")
    assert "robo is taken" in await run(server)
    assert await run(server, token=owner.token) is None


@pytest.mark.parametrize("spell", [str, tuple, np.array])
async def test_ways_to_name_a_cell(server, spell):
    assert await run(server, lambda view: spell(in_order(view))) is None


async def test_a_bot_places_its_own_fleet_and_cannot_spoil_its_view(server):
    fleets = set()

    def fire(view):
        fleets.add(str(view.sides[view.seat].board))
        cell = in_order(view)
        view.sides[view.opponents[0]].marks[:] = b"0" * 100
        return cell

    assert await run(server, fire, place=partial(Board.parse, FLEET)) is None
    assert fleets == {FLEET}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fire": lambda view: None}, "fire must return a Cell(row, col)"),
        ({"fire": lambda view: 57}, "not '57'"),
        ({"fire": lambda view: "A0"}, "A0 has been shot already"),
        ({"fire": lambda view: Cell(10, 0)}, "off the board"),
        ({"fire": lambda view: Cell(0, -1)}, "Cell(row=0, col=-1)"),
        ({"fire": lambda view: []}, "fire must return a Cell(row, col)"),
        ({"fire": lambda view: ["A0", "B0"]}, "this turn takes 1 shot, not 2"),
        ({"fire": lambda view: {view.seat: "A0"}}, "fire must aim at one of the seats"),
        ({"rules": "tiny"}, "is not a preset"),
        ({"queue": False}, "there is nobody to play"),
        ({"place": lambda rules: FLEET}, "place must return a Board"),
        ({"place": lambda rules: Board(10, 10)}, "Carrier"),
        ({"vs": "nobody"}, "is not a level"),
        ({"name": "two words"}, "is no name"),
    ],
)
async def test_mistakes_end_with_a_message(server, options, message):
    assert message in await run(server, **options)


async def test_no_server(server):
    await server.stop()
    assert "cannot reach a server" in await run(server)


async def test_the_authors_error_is_raised_and_the_next_run_finishes_the_game(server):
    def breaks(view):
        return Cell.parse("oops") if in_order(view) == Cell(0, 3) else in_order(view)

    with pytest.raises(Malformed, match="oops"):
        await run(server, breaks)
    shots = []
    await run(server, lambda view: shots.append(in_order(view)) or shots[-1])
    assert shots[0] == Cell(0, 3)
    assert (await record(server)).games == 1


async def meanwhile(server, event):
    """Play a game in which `event` happens while the bot thinks about its first shot."""
    thinking, go_on = threading.Event(), threading.Event()

    def fire(view):
        thinking.set()
        go_on.wait(PATIENCE)
        return in_order(view)

    bot = asyncio.create_task(run(server, fire))
    await eventually(thinking.is_set)
    await event()
    go_on.set()
    assert await bot is None
    assert (await record(server)).games == 1


async def test_a_broken_link_costs_no_game(server):
    async with Proxy(server.ports["text"]) as proxy:

        async def cut():
            proxy.cut()

        await meanwhile(proxy, cut)


async def test_thinking_too_long_loses_the_game_but_is_no_error(serve, clock, capsys):
    server = await serve(clock)

    await meanwhile(server, partial(clock.advance, 61))
    assert "You lose: you ran out of time" in capsys.readouterr().out


def whole_salvo_at_the_last(view):
    enemy = view.opponents[-1]
    return {enemy: view.unshot_cells(enemy)[: view.shots_at(enemy)]}


@pytest.mark.parametrize(("fire", "first_target"), [(in_order, 1), (whole_salvo_at_the_last, 2)])
async def test_a_bot_plays_any_rules(server, capsys, fire, first_target):
    assert await run(server, fire, rules="size=5x5 fleet=3,3 shots=2 players=3") is None
    reader = await server.client()
    code = capsys.readouterr().out.split()[1].rstrip(".")
    game = await reader.watch(code)
    own = [(shot.target, str(shot.cell)) for shot in game.shots if shot.seat == 0]
    assert [target for target, _ in own[:2]] == [first_target] * 2
    assert own[0][1] != own[1][1]


async def waiting_bot(server, capsys, **options):
    bot = asyncio.create_task(run(server, vs=None, **options))
    await eventually(lambda: "Waiting" in capsys.readouterr().out)
    return bot


@pytest.mark.parametrize("queue", [True, False])
async def test_a_bot_accepts_challenges_to_its_own_rules(server, capsys, queue):
    bot = await waiting_bot(server, capsys, challenges=True, queue=queue)
    alice = await server.client("alice")
    for unfair in ("salvo", "clock=1", "clock=24h", "fleet=5,4,3,3,2"):
        await alice.create(unfair, invite="robo")
        await alice.until(lambda: alice.game is None)
    await alice.create("clock=5m", invite="robo", rated=True)
    await play_out(alice)
    assert await bot is None
    assert (await record(server)).rated_games == 1


async def test_a_function_chooses_the_challenges(server, capsys):
    bot = await waiting_bot(server, capsys, challenges=lambda name, _: name == "bob", queue=False)
    alice, bob = await server.client("alice"), await server.client("bob")
    await alice.create(invite="robo")
    await alice.until(lambda: alice.game is None)
    await bob.create("size=4x4 fleet=2", invite="robo")
    await play_out(bob)
    assert await bot is None


async def test_a_challenger_who_never_comes_does_not_hold_the_bot(server, capsys, monkeypatch):
    monkeypatch.setattr(server_bot, "WAIT_FOR_ABSENT", 0.05)
    bot = await waiting_bot(server, capsys, challenges=True, queue=False)
    await (await server.client("alice", confirm=True)).create(invite="robo")
    assert await bot is None
    assert "Nobody wins" in capsys.readouterr().out


async def test_it_keeps_several_slow_games_and_none_holds_up_another(server, capsys):
    tiny = "size=3x3 fleet=2 clock=2d"
    bot = await waiting_bot(
        server, capsys, rules=tiny, challenges=True, queue=False, games=3, at_once=3
    )
    people = [await server.client(name) for name in ("alice", "bob", "carol")]
    for person in people:
        game = await person.create(tiny, invite="robo")
        await person.until(lambda game=game: game.view.sides[1].placed)
    for person in reversed(people):
        await play_out(person)
    assert await bot is None
    assert capsys.readouterr().out.count("Game ") == 3


ENDLESS = """
import sys
from battleship.client import bot, run_bot
bot._PATIENCE = 0
fire = lambda view: view.unshot_cells(view.opponents[0])[0]
run_bot(fire, "robo", server=sys.argv[1], games=None)
"""


async def until_it_says(process, words):
    async with asyncio.timeout(PATIENCE):
        await process.stdout.readuntil(words.encode())


@pytest.fixture
async def endless(server):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", ENDLESS, server.address, stdout=-1, stderr=-2
    )
    await until_it_says(process, "Waiting for an opponent.")
    yield process
    if process.returncode is None:
        process.kill()
    assert b"Traceback" not in (await process.communicate())[0]


async def test_an_endless_bot_outlasts_a_restart_and_finishes_its_game_on_ctrl_c(server, endless):
    await server.stop()
    await until_it_says(endless, "Disconnected")
    await server.start()
    await until_it_says(endless, "Connected again.")
    alice = await server.client("alice")
    game = await alice.play()
    await alice.until(lambda: game.view.sides[1 - game.view.seat].placed)
    endless.send_signal(signal.SIGINT)
    await until_it_says(endless, "Finishing this game")
    assert (await play_out(alice)).view.outcome.reason == "sunk"
    await until_it_says(endless, "of 1 game")
    assert await endless.wait() == 130


@pytest.mark.parametrize("in_a_game", [False, True])
async def test_ctrl_c_quits_at_once_in_the_queue_or_the_second_time(server, endless, in_a_game):
    if in_a_game:
        alice = await server.client("alice")
        game = await alice.play()
        await alice.until(lambda: game.view.sides[0].placed)
        endless.send_signal(signal.SIGINT)
        await until_it_says(endless, "Finishing this game")
    endless.send_signal(signal.SIGINT)
    assert await endless.wait() == 130


def test_on_a_raw_port_the_view_shows_the_enemy_as_the_server_would(monkeypatch):
    touching = Board.parse("1:A0:V 2:B0:H 3:B1:H 4:E0:V 5:F0:H", CLASSIC)
    game, seen, true = Game(CLASSIC), [], []

    def known(view):
        enemy = view.sides[1]
        wrecks = [replace(ship, id=0) for ship in enemy.sunk]
        return bytes(enemy.marks), wrecks, sorted(view.afloat(1).values()), view.my_turn

    def referee(listener):
        link, _ = listener.accept()
        listener.close()
        with link, link.makefile() as replies:
            link.sendall(BOARD_REQUEST)
            game.place(0, Board.parse(replies.readline().strip(), CLASSIC))
            game.place(1, touching)
            water = [cell for cell in CLASSIC.cells if cell.row > 4]
            while game.public.turn:
                for _ in range(2):  # every first answer is refused
                    true.append(known(game.view(0)))
                    link.sendall(game.public.sides[1].marks + b"\n")
                    cell = CLASSIC.cells[int(replies.readline())]
                game.fire(0, [cell])
                if game.public.turn:
                    game.fire(1, [water.pop()])
            link.sendall(GAME_OVER)

    listener = socket.create_server(("127.0.0.1", 0))
    monkeypatch.setenv("BATTLESHIP_PORT", str(listener.getsockname()[1]))
    server = threading.Thread(target=referee, args=[listener], daemon=True)
    server.start()
    run_bot(
        lambda view: seen.append(known(view)) or in_order(view),
        "robo",
        place=partial(Board.parse, FLEET),
    )
    server.join()
    assert game.public.outcome.winner == 0
    assert seen == true
    with pytest.raises(SystemExit, match="cannot connect"):
        run_bot(in_order, "robo")
