"""The first page."""

from collections.abc import Awaitable, Callable, Iterable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Center
from textual.widgets import Static

from battleship.terminal.app import bookmarks, theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.pending import Job
from battleship.terminal.app.screens.connect import ConnectForm, Visit
from battleship.terminal.app.screens.dialogs import help_key
from battleship.terminal.app.screens.new_game import GameKind, open_rules_form
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.screens.records import HistoryPage
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Entry, Menu

_SHIP = """\
                  ╷
               ▄▄▄█▄  ▄▄
    ━━━▄▄▄   ▄███████▄██▄▄   ▄▄▄━━━
▀▀█████████████████████████████████████▀
    ▀████████████████████████████████▀
"""


class HomePage(Page):
    def __init__(
        self, name: str | None, visit: Visit, private_session: Callable[[], Awaitable[Session]]
    ) -> None:
        super().__init__(None)
        self.player, self._visit, self._private_session = name, visit, private_session
        self._waiting_for = self._words = ""
        self._menu = Menu(
            Entry("p", "Play the computer", self._play),
            Entry("c", "Connect to a server", self._connect),
            Entry("h", "History against the computer", self._history),
            Entry("q", "Quit", lambda: self.app.exit()),
        )

    def body(self) -> ComposeResult:
        picture = Text.assemble(
            (_SHIP, theme.HULLS[0]),
            ("~ " * 20 + "\n\n", theme.RIPPLE),
            (" ".join("BATTLESHIP").center(40), theme.NAME),
        )
        yield Center(Static(picture, classes="picture"))
        yield Center(self._menu)

    def hint(self) -> Text:
        return Text(self._waiting_for if self.pending.busy else self._words, theme.QUIET)

    def say(self, words: str) -> None:
        """Until another page is opened."""
        self._words = words

    def on_screen_suspend(self) -> None:
        self._words = ""

    def keys(self) -> Iterable[Key]:
        if self.pending.busy:
            yield Key("escape", lambda: self.workers.cancel_node(self), "Esc", "cancel")
            return
        yield from self._menu.shortcuts()
        yield key_hint("↑↓", "choose")
        yield key_hint("Enter", "go", self._menu.action_select)
        yield help_key(self)

    def wait_for(self, what: str, job: Job) -> None:
        if not self.pending.busy:
            self._waiting_for = what
            self.pending.start(job)

    def _play(self) -> None:
        async def show() -> None:
            await open_rules_form(self, await self._private_session(), GameKind.COMPUTER)

        self.wait_for("One moment…", show)

    def _history(self) -> None:
        async def show() -> None:
            self.open(HistoryPage(await self._private_session(), None))

        self.wait_for("One moment…", show)

    def _connect(self) -> None:
        if not self.pending.busy:
            self.open(ConnectForm(bookmarks.read().server, self.player or "", self._visit))
