"""Saves the screen of half a game in the app: `python -m tests.tools.terminal_screenshot`."""

import asyncio
import os
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from battleship.core import Board
from tests.harness.servers import LocalServer
from tests.terminal.app.driver import playing
from tests.tools import svg

PICTURE = Path(__file__).parents[2] / "docs/images/terminal.svg"
ALICE = "1:H8:H 2:A3:V 3:D6:H 4:I1:V 5:B1:H"
BOB = "1:B7:V 2:G1:H 3:E8:H 4:C2:V 5:E5:H"
ALICE_FIRES = "e3 h7 c4 c5 c6 c3 c2 a1 j3 d9 h1 i1 j1 g1 b6 f5 g5"
BOB_FIRES = "f4 c8 h3 e6 e5 f6 g6 d6 b4 j7 f9 a8 g0 d3 j5 d1 e1"


async def take(server):
    bob = await server.client("bob")
    game = await bob.create()
    fleet = Board.parse(ALICE, game.rules)
    async with playing(server, name="alice", join=game.code, board_for=lambda _: fleet) as ui:
        await ui.see("Your fleet is ready")
        await ui.press("enter")
        await bob.place(Board.parse(BOB, game.rules))
        mine, his = ALICE_FIRES.split(), BOB_FIRES.split()
        while mine or his or not ui.game.view.my_turn:
            await ui.until(lambda: ui.game.view.turn and len(ui.game.shots) == len(game.shots))
            before = len(game.shots)
            if game.view.my_turn:
                await bob.fire(his.pop(0) if his else "f1")
            else:
                await ui.see("Your turn")
                await ui.enter(mine.pop(0))
            await ui.until(lambda shots=before: len(ui.game.shots) > shots and ui.game.view.turn)
        await bob.say("Leave my Carrier alone!")
        await ui.press("right")
        await ui.see("Your turn", "Aim H5", "Leave my Carrier")
        return svg.draw(ui.strips, "A classic game in an 80x24 terminal")


async def _take_on_own_server(folder):
    async with AsyncExitStack() as opened:
        server = await LocalServer(opened, db=f"{folder}/games.db").start()
        opened.push_async_callback(server.stop)
        return await take(server)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BATTLESHIP_DATA_DIR"] = folder
        os.environ.pop("NO_COLOR", None)
        PICTURE.write_text(asyncio.run(_take_on_own_server(folder)), encoding="utf-8")
    print(PICTURE)


if __name__ == "__main__":
    main()
