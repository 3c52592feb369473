"""From the placed fleet to the last shot, for players and spectators."""

from collections import defaultdict
from collections.abc import Iterable

from rich.text import Text

from battleship.client import Client, GameState
from battleship.core.cells import Cell, column_name
from battleship.core.errors import Illegal
from battleship.core.events import Out
from battleship.terminal.app import theme
from battleship.terminal.app.board_model import BoardModel, Mark, Square
from battleship.terminal.app.keys import Key, arrows, key_hint
from battleship.terminal.app.pencil import Pencil
from battleship.terminal.app.phases.base import HOVER, LEFT_BUTTON, PageActions, Phase
from battleship.text import wording


class Watching(Phase):
    """For whoever has no shots to fire: a spectator, or a player who is out."""

    def __init__(self, page: PageActions, game: GameState) -> None:
        super().__init__(page, game)
        self._seen = 0
        self._cursor_shown = False
        self.cursor = Cell((game.rules.rows - 1) // 2, (game.rules.cols - 1) // 2)

    def headline(self) -> Text:
        game, view = self.game, self.game.view
        if game.phase == "placing":
            slow = [
                n
                for n, side in zip(game.players, view.sides, strict=True)
                if not (side.placed or side.out)
            ]
            state = f"Waiting for {', '.join(slow)} to place"
        else:
            state = f"{game.players[view.turn.seat]} to fire" if view.turn else ""
        if view.seat is None:
            return Text(f"Watching: {state}")
        if reason := view.sides[view.seat].out:
            return Text(
                f"{wording.describe_out(Out(view.seat, reason), view, game.players)} {state}"
            )
        return Text(state)

    def keys(self) -> Iterable[Key]:
        yield from arrows(self._move)
        yield from self._board_keys("board")

    def model(self, seat: int) -> BoardModel:
        """The arrows bring out a cursor, which is how a keyboard scrolls big boards."""
        model = super().model(seat)
        if self._cursor_shown:
            model.cursor, model.follow = self.cursor, [self.cursor]
        return model

    def update(self) -> None:
        shots = self.game.shots
        if len(shots) != self._seen:
            self._seen, self._cursor_shown = len(shots), False
            if shots:
                self.look_at(shots[-1].target)

    def _move(self, down: int, across: int) -> None:
        rules, (row, col) = self.game.rules, self.cursor
        self._cursor_shown = True
        self.cursor = Cell(
            max(min(row + down, rules.rows - 1), 0), max(min(col + across, rules.cols - 1), 0)
        )


class Firing(Watching):
    def __init__(self, page: PageActions, game: GameState, client: Client) -> None:
        super().__init__(page, game)
        self._client = client
        self._typed = ""
        self._pencil = Pencil(game)
        self._salvos: defaultdict[int, list[Cell]] = defaultdict(list)
        """The cells marked so far, for each opponent."""

    @property
    def urgent(self) -> bool:
        return self.game.view.my_turn and not self._pending.busy

    @property
    def _salvo(self) -> list[Cell]:
        return self._salvos[self.focus]

    @property
    def _wanted(self) -> int:
        return self.game.view.shots_at(self.focus) if self.urgent else 0

    @property
    def _aim(self) -> Cell:
        """What was typed, which may be off the board, or else the cursor."""
        return Cell.parse(self._typed) if self._typed[1:] else self.cursor

    def headline(self) -> Text:
        if self._pending.busy:
            return Text("Firing…")
        if not self.urgent:
            return super().headline()
        turn = "Your turn"
        if len(self.game.players) > 2:
            turn += f", aiming at {self.game.players[self.focus]}"
        if self._wanted <= 1:
            return Text(turn)
        ready = ". Enter fires" if len(self._salvo) == self._wanted else ""
        return Text(f"{turn}: {len(self._salvo)} of {self._wanted} marked{ready}")

    def hint(self) -> Text:
        aim = f"{self._typed}_" if self._typed else str(self.cursor)
        hint = Text.assemble(("Aim ", theme.QUIET), (aim, theme.KEY))
        if self._salvo:
            hint.append("   Salvo ", theme.QUIET).append(" ".join(map(str, self._salvo)))
        else:
            hint.append("   . ", theme.KEY).append("pencils a note", theme.QUIET)
        return hint

    def keys(self) -> Iterable[Key]:
        yield from arrows(self._move)
        yield key_hint("←↑↓→ or b4", "aim")
        if self._wanted > 1:
            full = len(self._salvo) == self._wanted
            yield Key("enter", self._enter, "Enter", "fire" if full else "mark")
            yield Key("space comma", self._toggle)
            yield Key("backspace", self._erase, "Bksp" * bool(self._salvo), "unmark")
        else:
            yield Key("enter", self._enter, "Enter", "fire")
            yield Key("backspace", self._erase)
        yield Key("full_stop", self._write_note)
        yield from self._board_keys("target")

    def model(self, seat: int) -> BoardModel:
        model = Phase.model(self, seat)
        model.squares |= {cell: Square(mark) for cell, mark in self._pencil.marks(seat).items()}
        if seat == self.focus:
            model.squares |= dict.fromkeys(self._salvo, Square(Mark.AIMED))
            model.cursor, model.follow, model.active = self.cursor, [self.cursor], self.urgent
        return model

    def update(self) -> None:
        if self.focus not in self._others():
            self.focus = self._others()[0]
        if self.urgent:
            del self._salvo[self._wanted if self._wanted > 1 else 0 :]

    def _others(self) -> list[int]:
        return self.game.view.opponents

    def write(self, character: str) -> None:
        if not (character.isascii() and character.isalnum()):
            return
        if character.isalpha():
            self._typed = character.upper()
            aim = Cell(self.cursor.row, Cell.parse(f"{character}0").col)
        else:
            column = self._typed[:1] or column_name(self.cursor.col)
            self._typed = column + (self._typed[1:] + character)[:3]
            aim = self._aim
        if aim in self.game.rules.cells:
            self.cursor = aim

    def point(self, seat: int, cell: Cell, button: int) -> None:
        if seat not in self._others() or (seat != self.focus and button == HOVER):
            return
        aiming_here = seat == self.focus
        self.focus, self.cursor, self._typed = seat, cell, ""
        if button == LEFT_BUTTON and aiming_here:
            (self._toggle if self._wanted > 1 else self._enter)()
        elif button not in (HOVER, LEFT_BUTTON):
            self._write_note()

    def _write_note(self) -> None:
        if (cell := self._take_aim()) is not None:
            try:
                self._pencil.change(self.focus, cell)
            except Illegal as error:
                self.page.show_error(error)

    def _move(self, down: int, across: int) -> None:
        self._typed = ""
        super()._move(down, across)

    def _erase(self) -> None:
        if self._typed:
            self._typed = self._typed[:-1]
        elif self._salvo:
            self.cursor = self._salvo.pop()

    def _take_aim(self) -> Cell | None:
        aim, typed, self._typed = self._aim, self._typed, ""
        if len(typed) == 1:
            self.page.show_error(f"give the row too, like {typed}0")
            return None
        return aim

    def _toggle(self) -> None:
        if (cell := self._take_aim()) is None:
            return None
        try:
            self.game.view.check_cell(self.focus, cell)
        except Illegal as error:
            return self.page.show_error(error)
        if cell in self._salvo:
            self._salvo.remove(cell)
        elif len(self._salvo) < self._wanted:
            self._salvo.append(cell)
        else:
            self.page.show_error("the salvo is full: Enter fires it, and Backspace unmarks")
        return None

    def _enter(self) -> None:
        if self._wanted <= 1:
            if cell := self._take_aim():
                self._fire([cell])
        elif self._typed or len(self._salvo) < self._wanted:
            self._toggle()
        else:
            self._fire(list(self._salvo))

    def _fire(self, cells: list[Cell]) -> None:
        view, target = self.game.view, self.focus
        assert view.seat is not None
        if self._pending.busy:
            return None
        try:
            view.check_fire(view.seat, cells, target)
        except Illegal as error:
            return self.page.show_error(error)

        async def send() -> None:
            await self._client.fire(*cells, at=self.game.players[target])
            self._salvos.clear()

        return self._pending.start(send)
