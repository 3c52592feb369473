"""What a player has pencilled on their opponents' boards. It is sent nowhere."""

from zlib import crc32

from battleship.client import GameState
from battleship.core.cells import Cell
from battleship.core.errors import Illegal, OffBoard
from battleship.core.view import HIT, UNSHOT
from battleship.terminal.app import bookmarks
from battleship.terminal.app.board_model import Mark

# What can be written on a cell, by its mark. Each press goes on to the next, and then to none.
_CHOICES = {
    UNSHOT: {"ship": Mark.MAYBE_SHIP, "water": Mark.MAYBE_WATER},
    HIT: {"sunk": Mark.MAYBE_SUNK},
}


class Pencil:
    def __init__(self, game: GameState) -> None:
        self._game = game
        # Two servers may use one code, and a private server has no lasting address to tell by.
        fleet = next((side.board for side in game.view.sides if side.board), None)
        self._name = f"{game.code} {game.view.seat} {crc32(str(fleet).encode()):x}"
        self._notes = bookmarks.read().notes.get(self._name, {})

    def marks(self, seat: int) -> dict[Cell, Mark]:
        """A note that a shot has overtaken is not shown."""
        cells = zip(self._game.rules.cells, self._game.view.sides[seat].marks, strict=True)
        return {
            cell: mark
            for cell, shot in (cells if self._notes else ())
            if (mark := _CHOICES.get(shot, {}).get(self._notes.get(f"{seat} {cell}", "")))
        }

    def change(self, seat: int, cell: Cell) -> None:
        if cell not in self._game.rules.cells:
            raise OffBoard(f"{cell} is off the board")
        shot = self._game.view.sides[seat].marks[self._game.rules.cells.index(cell)]
        if shot not in _CHOICES:
            raise Illegal(f"there is nothing left to guess at {cell}")
        choices, note = list(_CHOICES[shot]), self._notes.pop(key := f"{seat} {cell}", "")
        if following := choices[choices.index(note) + 1 :] if note in choices else choices:
            self._notes[key] = following[0]
        bookmarks.keep_notes(self._name, self._notes)
