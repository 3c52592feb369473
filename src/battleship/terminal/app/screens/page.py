"""What every page has: a title, a line for what went wrong, and its keys."""

from collections.abc import Iterable

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Static

from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.protocol.messages import Message
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key
from battleship.terminal.app.pending import Job, Pending
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.bars import Bar, KeyBar, StatusLine


def sentence(reason: object) -> str:
    """An error's words, to stand alone. A first word that may be a name keeps its case."""
    words = printable(str(reason))
    first = words.partition(" ")[0]
    if first.isalpha() and not words.startswith(f"{first} has "):
        words = words[:1].upper() + words[1:]
    return words if words.endswith((".", "?", "!")) else f"{words}."


class Page(Screen[None]):
    heading = ""

    def __init__(self, session: Session | None) -> None:
        """The title bar shows how the `session` is doing."""
        super().__init__()
        self.session = session
        self.pending = Pending(self.request)
        self._title_bar = Bar("title")
        self._alarm = Static(classes="summary warning")
        self._alarm.display = False
        self._status = StatusLine()
        self._key_bar = KeyBar("keys")
        self.alarm_lines = 0
        self._error = ""
        self._redraw_due = False

    def compose(self) -> ComposeResult:
        yield self._title_bar
        yield self._alarm
        yield Container(*self.body(), classes="body")
        yield from self.foot()
        yield self._key_bar

    def body(self) -> ComposeResult:
        return ()

    def foot(self) -> ComposeResult:
        yield self._status

    def hint(self) -> Text:
        return Text()

    def keys(self) -> Iterable[Key]:
        yield Key("escape", self.back, "Esc", "back")

    def _all_keys(self) -> Iterable[Key]:
        session = self.session
        if session and (row := session.agenda.next(session.here)):
            yield Key("ctrl+n", lambda: self.request(lambda: session.go_to(row)), "Ctrl+N", "next")
        yield from self.keys()

    def receive(self, message: Message) -> None:
        """Every page that is open gets the news."""

    def open(self, page: "Page") -> None:
        """Over this one, unless the player has moved on since it was asked for."""
        if self.app.screen is self:
            self.app.push_screen(page)

    def back(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def press(self, event: events.Key) -> bool:
        """Whether the page took the key. Any other goes to the focused widget."""
        key = next((key for key in self._all_keys() if event.key in key.names.split()), None)
        self.clear_error()
        if key:
            self._run(key)
        return key is not None

    def _run(self, key: Key) -> None:
        if key.action:
            self.clear_error()
            key.action()

    def show_error(self, reason: object) -> None:
        """Shown until the next key."""
        self._error = sentence(reason)
        self.changed()

    def clear_error(self) -> None:
        self._error = ""
        self.changed()

    def request(self, job: Job) -> None:
        """Ask the server without holding up the keyboard. It is dropped if the page closes."""

        async def run() -> None:
            try:
                await job()
            except BattleshipError as error:
                self.show_error(error)
            finally:
                self.changed()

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
        warning, label = (self.session.warning, self.session.label) if self.session else ("", "")
        self._title_bar.set_class(bool(warning), "warning")
        if warning:
            self._title_bar.show(Text(warning))
        else:
            title = Text.assemble(("BATTLESHIP", theme.NAME), f"  {self.heading}")
            self._title_bar.show(title, Text(label, theme.QUIET))
        self.alarm_lines = self.show_lines(self._alarm, self.session.alarm if self.session else "")
        error = Text(self._error, theme.BAD + theme.STRONG)
        news = Text(self.session.announcements.text if self.session else "", theme.KEY)
        self._status.show(error or news or self.hint())
        self._key_bar.show_keys(list(self._all_keys()), self._run)

    def show_lines(self, where: Static, words: str) -> int:
        """Returns how many lines they take."""
        where.display = bool(words)
        if not words:
            return 0
        where.update(text := Text(words))
        return len(text.wrap(self.app.console, max(self.size.width - 2, 1)))

    def on_mount(self) -> None:
        self.changed()

    def on_screen_resume(self) -> None:
        self.changed()

    def on_resize(self) -> None:
        self.changed()

    def on_descendant_focus(self) -> None:
        self.changed()
