"""Laying out the fleet."""

from collections.abc import Awaitable, Callable, Iterable
from random import SystemRandom

from rich.text import Text

from battleship.client import GameState
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import NoLayout
from battleship.terminal.app import theme
from battleship.terminal.app.board_model import BoardModel, Mark
from battleship.terminal.app.draft import Draft
from battleship.terminal.app.keys import Key, arrows, key_hint
from battleship.terminal.app.phases.base import HOVER, LEFT_BUTTON, Notes, PageActions, Phase

_LAST_SECONDS = 2
"""With this little time left, the fleet is finished and sent: better than losing by the clock."""
_LONGEST_PICTURE = 8


class Placing(Phase):
    def __init__(
        self,
        page: PageActions,
        game: GameState,
        draft: Draft,
        send: Callable[[Board], Awaitable[None]],
    ) -> None:
        super().__init__(page, game)
        self.draft = draft
        self._send = send
        self._auto_placed = self._mouse_used = False

    @property
    def urgent(self) -> bool:
        return True

    def headline(self) -> Text:
        draft = self.draft
        if draft.held is None:
            return Text("Your fleet is ready: Enter confirms it")
        progress = f"{len(draft.ships) + 1} of {len(draft.order)}"
        return Text(f"Place your {draft.name(draft.held.id)}: ship {progress}")

    def hint(self) -> Text:
        ship = self.draft.held
        if problem := self.draft.problem:
            return Text(f"Not here: {problem}.", theme.BAD)
        if ship is None:
            return Text("To move a ship, click it or press Tab.", theme.QUIET)
        where = f"{ship.bow} to {ship.stern}" if ship.length > 1 else str(ship.bow)
        advice = "   Click to place it, right-click to rotate." * self._mouse_used
        return Text.assemble((where, theme.GOOD), (advice, theme.QUIET))

    def keys(self) -> Iterable[Key]:
        draft = self.draft
        if self._pending.busy:
            return
        yield from arrows(draft.move)
        if draft.held:
            yield key_hint("←↑↓→", "move")
            yield Key("space", draft.rotate, "Space", "rotate")
            yield Key("enter", draft.put_down, "Enter", "place")
        else:
            yield Key("enter", self._confirm, "Enter", "confirm")
        yield Key("r R", self._fill_at_random, "r", "random")
        yield Key("u U backspace", draft.undo, "u", "undo")
        yield Key("tab", lambda: draft.take_another(1), "Tab", "ship")
        yield Key("shift+tab", lambda: draft.take_another(-1))
        yield Key("c C", draft.clear, "" if draft.held else "c", "clear")

    def seats(self) -> list[int]:
        return super().seats()[:1]

    def model(self, seat: int) -> BoardModel:
        draft = self.draft
        model = BoardModel(seat, "Your fleet", active=True)
        model.caption = f"{len(draft.ships)} of {len(draft.order)} placed"
        for ship in draft.ships:
            model.lay(ship)
        if held := draft.held:
            model.lay(held, Mark.BLOCKED if draft.problem else Mark.HELD)
            model.follow = [held.stern, held.bow]
        return model

    def notes(self) -> Notes:
        draft, lengths = self.draft, self.game.rules.lengths
        down = {ship.id for ship in draft.ships}
        held = draft.held.id if draft.held else None
        width = max(Text(draft.name(ship_id)).cell_len for ship_id in lengths)
        lines = []
        for ship_id in draft.order:
            name, length = Text(draft.name(ship_id)), lengths[ship_id]
            name.align("left", width)
            tick = "►" if ship_id == held else "✓" if ship_id in down else " "
            picture = "■" * length if length <= _LONGEST_PICTURE else ""
            lines.append(Text.assemble(f"{tick} ", name, f" {length:>2} {picture}"))
        if held:
            return Notes("Ships", lines, draft.order.index(held))
        return Notes("Ships", [*lines, Text("► Confirm this fleet")], len(lines))

    def pick(self, line: int) -> None:
        if self._pending.busy:
            return
        if line < len(self.draft.order):
            self.draft.take(self.draft.order[line])
        elif self.draft.held is None:
            self._confirm()

    def point(self, seat: int, cell: Cell, button: int) -> None:
        draft, self._mouse_used = self.draft, True
        if self._pending.busy:
            return
        if draft.held is None:
            if button != HOVER and (ship := draft.ship_at(cell)):
                draft.take(ship.id)
            return
        if button not in (HOVER, LEFT_BUTTON):
            draft.rotate()
        draft.move_to(cell)
        if button == LEFT_BUTTON:
            draft.put_down()

    def update(self) -> None:
        left = self.game.seconds_left
        if (
            left is not None
            and left <= _LAST_SECONDS
            and not (self._pending.busy or self._auto_placed)
        ):
            self._auto_placed = True
            for _ in range(2):  # around the ships that are down if possible, or else afresh
                if self.draft.held and not self._fill_at_random():
                    self.draft.clear()
            if not self.draft.held:
                self._confirm()

    def _fill_at_random(self) -> bool:
        try:
            self.draft.fill_at_random(SystemRandom())
        except NoLayout:
            self.page.show_error("the other ships do not fit round these: u takes one back")
            return False
        return True

    def _confirm(self) -> None:
        self._pending.start(lambda: self._send(self.draft.board))
