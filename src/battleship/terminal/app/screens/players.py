"""Other players: who is online or at this game, to challenge, mute or block."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from rich.text import Text
from textual.app import ComposeResult

from battleship.client import messages
from battleship.terminal import summaries
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.screens.new_game import challenge_key
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.screens.records import HistoryPage
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Table
from battleship.text.lobby import describe_rating, label_bot

REFRESH_SECONDS = 5


class PlayersPage(Page):
    session: Session

    def __init__(self, session: Session, at_game: Sequence[str] | None = None) -> None:
        """Those whom the player ignores are listed too, so that this can be undone."""
        super().__init__(session)
        self.heading = "Who is online" if at_game is None else "At this game"
        self._client, self._at_game = session.client, at_game
        self._table = Table("Player", "Rating", "Now", "You have")
        self._online: dict[str, messages.Online] = {}
        self._ignored: dict[str, messages.Ignored] = {}
        self._fetched = False

    def body(self) -> ComposeResult:
        yield self._table

    def on_mount(self) -> None:
        self._refresh()
        self.set_interval(REFRESH_SECONDS, self._refresh)

    def _refresh(self) -> None:
        async def fetch() -> None:
            self._online = {row.player: row for row in await self._client.who()}
            self._ignored = {row.player: row for row in await self._client.ignored()}
            self._fetched = True

        if self.app.screen is self:
            self.pending.start(fetch)

    def redraw(self) -> None:
        names = [*(self._online if self._at_game is None else self._at_game), *self._ignored]
        self._table.show({name: self._row(name) for name in names if name != self._client.name})
        super().redraw()

    def _row(self, name: str) -> tuple[str, ...]:
        online, ignored = self._online.get(name), self._ignoring(name)
        rating = describe_rating(online.rating if online else None, provisional=False)
        now = ("playing" if online.playing else "free") if online else ""
        acts = ["muted"] * ignored.muted + ["blocked"] * ignored.blocked
        return (
            label_bot(name, bot=bool(online and online.bot)),
            f"{rating:>6}",
            now,
            ", ".join(acts),
        )

    def _ignoring(self, name: str) -> messages.Ignored:
        return self._ignored.get(name) or messages.Ignored(name, blocked=False, muted=False)

    def hint(self) -> Text:
        if name := self._table.chosen:
            return Text(summaries.describe_ignored(self._ignoring(name)), theme.QUIET)
        nobody = (
            "Nobody else is here."
            if self._at_game is not None
            else "No other named player is online."
        )
        return Text(nobody * self._fetched, theme.QUIET)

    def keys(self) -> Iterable[Key]:
        if name := self._table.chosen:
            client, now = self._client, self._ignoring(name)
            yield key_hint("↑↓", "choose")
            yield key_hint("Enter", "their games", self.on_data_table_row_selected)
            yield from challenge_key(self, self.session, name)
            mute, block = "unmute" if now.muted else "mute", "unblock" if now.blocked else "block"
            yield Key("m", lambda: self._set(client.mute, name, not now.muted), "m", mute)
            yield Key("b", lambda: self._set(client.block, name, not now.blocked), "b", block)
        yield from super().keys()

    def _set(
        self, ask: Callable[[str, bool], Awaitable[messages.Ignored]], name: str, on: bool
    ) -> None:
        async def change() -> None:
            self._ignored[name] = await ask(name, on)

        self.request(change)

    def on_data_table_row_highlighted(self) -> None:
        self.changed()

    def on_data_table_row_selected(self) -> None:
        if name := self._table.chosen:
            self.open(HistoryPage(self.session, name))
