"""Sits at the app as a player does: keys and clicks in, and only the screen out."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from textual import events

from battleship.cli.play import private_server
from battleship.client.address import Address
from battleship.core import Board, Cell
from battleship.terminal.app.app import BattleshipApp
from battleship.terminal.plan import Plan
from tests.harness import PATIENCE, eventually

SMALL = "size=8x8 fleet=Raft:2,Buoy:1 clock=off"
SMALL_FLEET = "1:A0:H 2:E4:H"


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def game(self):
        return self.app.connector.session.client.game

    async def until(self, condition, what="the condition"):
        try:
            return await eventually(lambda: self.app.failure or condition())
        except TimeoutError:
            pytest.fail(f"{what} never came:\n{self.text}")
        finally:
            assert self.app.failure is None

    async def see(self, *phrases, without=None):
        def shown():
            text = self.text
            return all(phrase in text for phrase in phrases) and not (without and without in text)

        await self.until(shown, f"{phrases} without {without}")

    async def press(self, *keys):
        """All at once, as from a paste or a slow link, and without waiting for the app to idle."""
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            name = {"/": "slash", "?": "question_mark", "!": "exclamation_mark", " ": "space"}
            name |= {"@": "at", ".": "full_stop"}
            self.app.post_message(events.Key(name.get(key, key), character))
        await self.pilot.pause(0)

    async def fill(self, *keys):
        """For forms: a key with a name may move the focus, so the next one waits for it."""
        for key in keys:
            await self.press(key)
            if len(key) > 1:
                await self.settle()

    async def settle(self):
        """Until every message is handled and drawn.

        The pilot's own wait guesses this from the CPU time used, which a busy machine upsets.
        """
        async with asyncio.timeout(PATIENCE):
            while True:
                await self.pilot.pause(0)
                screen = self.app.screen
                queued = any(n.message_queue_size for n in (self.app, screen, *screen.query("*")))
                if not (queued or screen._layout_required):
                    return

    async def enter(self, text):
        await self.press(*text, "enter")

    def find(self, phrase):
        return next((line.index(phrase), y) for y, line in enumerate(self.lines) if phrase in line)

    async def click(self, phrase):
        await self.see(phrase)
        await self.settle()
        await self._click_at(*self.find(phrase))

    async def _click_at(self, x, y, button=1):
        for kind in (events.MouseDown, events.MouseUp):
            self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False))
        await self.settle()

    def spot(self, title, cell):
        """Where that square is on the screen, going by the letters and numbers; None if nowhere."""
        lines, (row, _), letter = self.lines, Cell.parse(cell), cell[0]
        for top, line in enumerate(lines):
            if frame := re.search(f"[╭┏][─━] {re.escape(title)}.*?[╮┓]", line):
                left, right = frame.span()
                x = lines[top + 1].find(letter, left, right)
                for y in range(top + 2, len(lines)):
                    if lines[y][left] in "╰┗":
                        break
                    if x >= 0 and re.match(rf" *{row} ", lines[y][left + 1 :]):
                        return x, y
        return None

    def square(self, title, cell):
        """That square's mark, with what stands on either side of it."""
        if spot := self.spot(title, cell):
            x, y = spot
            return self.lines[y][x - 1 : x + 2].strip()
        return None

    async def see_square(self, title, cell, mark):
        await self.until(lambda: self.square(title, cell) == mark, f"{mark} at {title} {cell}")

    async def click_square(self, title, cell, button=1):
        await self.settle()
        spot = await self.until(lambda: self.spot(title, cell))
        await self._click_at(*spot, button)

    async def place_at_random(self):
        await self.see("Place your")
        await self.press("r", "enter")
        await self.until(lambda: not self.game.view.must_place)


def plan_for(server=None, **options):
    return Plan(private_server, server=server and Address.parse(server.address), **options)


@asynccontextmanager
async def playing(server=None, size=(80, 24), **options):
    """`battleship play`, with `options` for its flags."""
    async with BattleshipApp(plan_for(server, **options)).run_test(size=size) as pilot:
        yield Driver(pilot)


async def give_turn(ui, *others):
    """Whoever is before the app's player fires, from the bottom row's left."""
    await ui.until(lambda: ui.game.view.turn)
    while not ui.game.view.my_turn:
        view, shots = ui.game.view, len(ui.game.shots)
        [other] = [other for other in others if other.name == ui.game.players[view.turn.seat]]
        cells = sorted(view.unshot_cells(view.seat), key=lambda cell: -cell.row)
        await other.ping()
        await other.fire(*cells[: view.turn.shots], at=ui.app.connector.session.client.name)
        await ui.until(lambda shots=shots: len(ui.game.shots) > shots and ui.game.view.turn)
    await ui.see("Your turn")


@asynccontextmanager
async def duel(server, rules=SMALL, fleet=SMALL_FLEET, via=None, **options):
    """Alice at the app, with the turn, against Bob. Both have laid out `fleet`."""
    bob = await server.client("bob")
    game = await bob.create(rules)
    board = Board.parse(fleet, game.rules)
    options |= {"name": "alice", "join": game.code, "board_for": lambda _: board}
    async with playing(via or server, **options) as ui:
        await ui.see("Your fleet is ready")
        await bob.ping()
        await bob.place(board)
        await ui.press("enter")
        await give_turn(ui, bob)
        yield ui, bob
