"""The first page."""

from collections.abc import Awaitable, Callable, Iterable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Center
from textual.widgets import Static

from battleship.client import Client
from battleship.terminal.app import bookmarks, look
from battleship.terminal.app.keys import Key, reminder
from battleship.terminal.app.screens.forms import ConnectForm
from battleship.terminal.app.screens.new_game import Way, open_rules_form
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.screens.records import HistoryPage
from battleship.terminal.app.widgets.lists import Entry, Menu

_SHIP = """\
                  ╷
               ▄▄▄█▄  ▄▄
    ━━━▄▄▄   ▄███████▄██▄▄   ▄▄▄━━━
▀▀█████████████████████████████████████▀
    ▀████████████████████████████████▀
"""


class HomePage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._busy = ""
        self._menu = Menu(
            Entry("p", "Play the computer", self._play),
            Entry("c", "Connect to a server", self._connect),
            Entry("h", "History against the computer", self._history),
            Entry("q", "Quit", lambda: self.app.exit()),
        )

    def body(self) -> ComposeResult:
        picture = Text.assemble(
            (_SHIP, look.HULLS[0]),
            ("~ " * 20 + "\n\n", look.RIPPLE),
            (" ".join("BATTLESHIP").center(40), look.NAME),
        )
        yield Center(Static(picture, classes="picture"))
        yield Center(self._menu)

    def hint(self) -> Text:
        return Text(self._busy, look.QUIET)

    def keys(self) -> Iterable[Key]:
        if self._busy:
            yield Key("escape", lambda: self.workers.cancel_node(self), "Esc", "cancel")
            return
        yield from self._menu.shortcuts()
        yield reminder("↑↓", "choose")
        yield reminder("Enter", "go", self._menu.action_select)
        yield self.help_key()

    def wait_for(self, what: str, job: Callable[[], Awaitable[object]]) -> None:
        async def run() -> None:
            try:
                await job()
            finally:
                self._busy = ""
                self.changed()

        if not self._busy:
            self._busy = what
            self.changed()
            self.attempt(run)

    def _alone(self, then: Callable[[Client], Awaitable[None]]) -> None:
        async def go() -> None:
            link = self.shell.link
            client = None if link.venue else link.client
            await then(client or await self.shell.visit(None, self.shell.plan.name))

        self.wait_for("One moment…", go)

    def _play(self) -> None:
        self._alone(lambda client: open_rules_form(self, client, Way.COMPUTER))

    def _history(self) -> None:
        async def show(client: Client) -> None:
            self.shell.open(HistoryPage(client, None), over=self)

        self._alone(show)

    def _connect(self) -> None:
        if not self._busy:
            form = ConnectForm(bookmarks.read().server, self.shell.plan.name or "")
            self.shell.open(form, over=self)
