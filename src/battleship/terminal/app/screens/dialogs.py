"""A question over the page it is about, and the help."""

from collections.abc import Callable, Iterable
from functools import partial

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Static

from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.widgets.lists import Entry, Menu
from battleship.terminal.app.widgets.tiles import legend

_KEYS = {
    "Placing": {
        "←↑↓→": "move the ship; with Shift, five squares",
        "Space": "rotate it (mouse: right button)",
        "Enter": "put it down (click); then confirm the fleet",
        "r": "place the rest at random; again for a new fleet",
        "u  c  Tab": "undo; clear the board; take another ship",
    },
    "Firing": {
        "←↑↓→  b4": "aim, with the arrows or by typing the square",
        "Enter": "fire (click); in a salvo, mark until it is full",
        "Space  Bksp": "mark or unmark a square; unmark the last",
        ".": "pencil (right click): ? ship, ~ water, % sunk",
        "Tab  *": "the next opponent; a hint, against the computer",
    },
    "Any time": {
        "/  @": "chat; mute or block somebody",
        "PgUp  PgDn": "read earlier shots, or chat while it is open",
        "!": "switch the bell for your turn on or off",
        "Esc  Ctrl+N": "leave, resign or call off; your next game",
        "Ctrl+Z  Ctrl+Q": "suspend; quit",
    },
}


class Question(Page):
    """The first answer is the safe one."""

    def __init__(
        self,
        question: str,
        detail: str,
        *answers: Entry,
        applies: Callable[[], bool] = lambda: True,
    ) -> None:
        """It closes by itself once it no longer `applies`."""
        super().__init__(None)
        self.applies = applies
        self._question, self._detail = question, detail
        self._menu = Menu(*(a._replace(action=partial(self._answer, a)) for a in answers))

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = Text(self._question)
            yield Static(Text(self._detail))
            yield self._menu

    def keys(self) -> Iterable[Key]:
        yield from self._menu.shortcuts()
        yield from super().keys()

    def _answer(self, answer: Entry) -> None:
        if self.app.screen is self:
            self.back()
            answer.action()


class Help(Page):
    heading = "Help"

    def body(self) -> ComposeResult:
        keys = Table.grid(padding=(0, 2))
        for phase, purposes in _KEYS.items():
            for row, (cap, purpose) in enumerate(purposes.items()):
                keys.add_row(Text("" if row else phase, theme.NAME), Text(cap, theme.KEY), purpose)
            keys.add_row()
        marks = Table.grid(padding=(0, 2))
        entries = [Text.assemble((mark, style), f" {name}") for mark, style, name in legend()]
        marks.add_row(*entries[:5])
        marks.add_row(*entries[5:])
        aim = Text("Hide your fleet, then take turns to fire. The last fleet afloat wins.")
        yield VerticalScroll(Static(aim), Static(keys), Static(marks))

    def keys(self) -> Iterable[Key]:
        yield key_hint("↑↓", "scroll")
        yield Key("escape question_mark f1 enter q", self.back, "Esc", "back")


def help_key(page: Page) -> Key:
    return Key("question_mark f1", lambda: page.open(Help(page.session)), "?", "help")
