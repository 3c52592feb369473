"""What every page has: a title, a line for what went wrong, and its keys."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.terminal.app import look
from battleship.terminal.app.keys import Key
from battleship.terminal.app.widgets.bars import Bar, KeyBar, Remark

if TYPE_CHECKING:
    from battleship.terminal.app.app import BattleshipApp


def sentence(reason: object) -> str:
    """An error's words, to stand alone. A first word that may be a name keeps its case."""
    words = printable(str(reason))
    first = words.partition(" ")[0]
    if first.isalpha() and not words.startswith(f"{first} has "):
        words = words[:1].upper() + words[1:]
    return words if words.endswith((".", "?", "!")) else f"{words}."


class Page(Screen[None]):
    heading = ""

    def __init__(self) -> None:
        super().__init__()
        self._title_bar = Bar("title")
        self._remark = Remark()
        self._key_bar = KeyBar("keys")
        self._complaint = ""
        self._redraw_due = False

    @property
    def shell(self) -> BattleshipApp:
        return cast("BattleshipApp", self.app)

    def compose(self) -> ComposeResult:
        yield self._title_bar
        yield Container(*self.body(), classes="body")
        yield from self.foot()
        yield self._key_bar

    def body(self) -> ComposeResult:
        return ()

    def foot(self) -> ComposeResult:
        yield self._remark

    def hint(self) -> Text:
        return Text()

    def keys(self) -> Iterable[Key]:
        yield Key("escape", self.back, "Esc", "back")

    def help_key(self) -> Key:
        return Key("question_mark f1", self.shell.show_help, "?", "help")

    def back(self) -> None:
        self.shell.close(self)

    def press(self, event: events.Key) -> bool:
        """Whether the page took the key. Any other goes to the focused widget."""
        key = next((key for key in self.keys() if event.key in key.names.split()), None)
        self.clear_complaint()
        if key:
            self._run(key)
        return key is not None

    def _run(self, key: Key) -> None:
        if key.action:
            self.clear_complaint()
            key.action()

    def complain(self, reason: object) -> None:
        """Shown until the next key."""
        self._complaint = sentence(reason)
        self.changed()

    def clear_complaint(self) -> None:
        self._complaint = ""
        self.changed()

    def attempt(self, request: Callable[[], Awaitable[object]]) -> None:
        """Ask the server without holding up the keyboard. It is dropped if the page closes."""

        async def run() -> None:
            try:
                await request()
            except BattleshipError as error:
                self.complain(error)
            self.changed()

        self.run_worker(run)  # type: ignore[arg-type]  # a coroutine might never be started

    def changed(self) -> None:
        """Redraw, once for any number of changes."""
        if not self._redraw_due:
            self._redraw_due = self.call_later(self._redraw_now)

    def _redraw_now(self) -> None:
        self._redraw_due = False
        if self._key_bar.is_attached:
            self.redraw()

    def redraw(self) -> None:
        trouble = self.shell.trouble
        self._title_bar.set_class(bool(trouble), "trouble")
        if trouble:
            self._title_bar.show(Text(trouble))
        else:
            title = Text.assemble(("BATTLESHIP", look.NAME), f"  {self.heading}")
            self._title_bar.show(title, Text(self.shell.whereabouts, look.QUIET))
        complaint = Text(self._complaint, look.BAD + look.STRONG)
        self._remark.show(complaint or self.hint())
        self._key_bar.show_keys(list(self.keys()), self._run)

    def on_mount(self) -> None:
        self.changed()

    def on_screen_resume(self) -> None:
        self.changed()

    def on_resize(self) -> None:
        self.changed()

    def on_descendant_focus(self) -> None:
        self.changed()
