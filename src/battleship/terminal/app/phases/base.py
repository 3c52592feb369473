"""What every phase has."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from rich.text import Text

from battleship.client import GameState
from battleship.core.cells import Cell
from battleship.terminal.app.board_model import BoardModel, model_of
from battleship.terminal.app.keys import Key
from battleship.terminal.app.pending import Job, Pending

HOVER, LEFT_BUTTON = 0, 1


class PageActions(Protocol):
    def show_error(self, reason: object) -> None: ...

    def request(self, job: Job) -> None: ...


class Notes(NamedTuple):
    """A panel beside the boards."""

    title: str
    lines: Sequence[Text]
    chosen: int | None = None


class Phase:
    def __init__(self, page: PageActions, game: GameState) -> None:
        self.page = page
        self.game = game
        self._pending = Pending(page.request)
        self.focus = next((seat for seat in self.seats() if seat != game.view.seat), 0)
        """The board that is shown when not all can be."""

    @property
    def urgent(self) -> bool:
        """Whether the game is waiting for this player."""
        return False

    def headline(self) -> Text:
        raise NotImplementedError

    def hint(self) -> Text:
        return Text()

    def keys(self) -> Iterable[Key]:
        return ()

    def seats(self) -> list[int]:
        """Whose boards there are, the player's own first."""
        return sorted(range(self.game.rules.players), key=lambda seat: seat != self.game.view.seat)

    def model(self, seat: int) -> BoardModel:
        return model_of(self.game, seat)

    def notes(self) -> Notes | None:
        return None

    def update(self) -> None:
        """The game may have moved on, or its clock has."""

    def write(self, character: str) -> None:
        """A character that is none of the keys."""

    def point(self, seat: int, cell: Cell, button: int) -> None:
        """The mouse is on a square."""

    def pick(self, line: int) -> None:
        """A line of the notes was clicked."""

    def look_at(self, seat: int) -> None:
        if seat in self._others():
            self.focus = seat

    def _others(self) -> list[int]:
        return [seat for seat in self.seats() if seat != self.game.view.seat]

    def _board_keys(self, purpose: str) -> Iterable[Key]:
        others = self._others()

        def step(by: int) -> None:
            at = others.index(self.focus) if self.focus in others else 0
            self.look_at(others[(at + by) % len(others)])

        if self.game.rules.players > 2 and len(others) > 1:
            yield Key("tab", lambda: step(1), "Tab", purpose)
            yield Key("shift+tab", lambda: step(-1))
