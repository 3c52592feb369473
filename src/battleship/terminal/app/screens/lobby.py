"""A server's lobby: the ways into a game, and the games that are open."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from battleship.client import Refused, messages
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.screens.dialogs import help_key
from battleship.terminal.app.screens.forms import CodeForm
from battleship.terminal.app.screens.new_game import GameKind, open_rules_form
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.screens.records import HistoryPage, RankingPage
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Entry, Menu, Table
from battleship.text import wording

REFRESH_SECONDS = 2


class LobbyPage(Page):
    heading = "Lobby"
    session: Session

    def __init__(self, session: Session, disconnect: Callable[[], None]) -> None:
        super().__init__(session)
        self._client = session.client
        self._disconnect = disconnect
        self._games: dict[str, messages.Listed] = {}
        self._table = Table("Code", "Seats", "Players", "Rules")
        self._stale = asyncio.Event()
        self._menu = Menu(
            Entry("m", GameKind.QUICK.value, partial(self._start, GameKind.QUICK)),
            Entry("p", GameKind.COMPUTER.value, partial(self._start, GameKind.COMPUTER)),
            Entry("c", GameKind.CREATE.value, partial(self._start, GameKind.CREATE)),
            Entry("j", "Join by code", lambda: self.open(CodeForm(session, watch=False))),
            Entry("w", "Watch by code", lambda: self.open(CodeForm(session, watch=True))),
            Entry("r", "Ranking", lambda: self.open(RankingPage(session))),
            Entry("h", "History", lambda: self.open(HistoryPage(session, self._client.name))),
            Entry("q", "Quit", lambda: self.app.exit()),
        )

    def body(self) -> ComposeResult:
        self._menu.border_title = "Play"
        yield Horizontal(self._menu, self._table)

    def on_mount(self) -> None:
        self.request(self._keep_fresh)
        self.set_interval(REFRESH_SECONDS, self._stale.set)

    def on_screen_resume(self) -> None:
        self._stale.set()

    async def _keep_fresh(self) -> None:
        while True:
            if self.app.screen is self:
                with suppress(Refused):  # a busy server is asked again
                    self._games = {game.game: game for game in await self._client.games()}
                self._table.show({code: _row(game) for code, game in self._games.items()})
                self.changed()
            await self._stale.wait()
            self._stale.clear()

    @property
    def _chosen(self) -> messages.Listed | None:
        return self._games.get(self._table.chosen or "") if self.focused is self._table else None

    def hint(self) -> Text:
        if game := self._chosen:
            return Text(f"{wording.describe_rules(game.rules)}.", theme.QUIET)
        empty = "No games are open just now. Start one, and others will see it here."
        return Text("" if self._games else empty, theme.QUIET)

    def redraw(self) -> None:
        super().redraw()
        waiting = sum(game.state == "waiting" for game in self._games.values())
        self._table.border_title = f"Games: {waiting} open, {len(self._games) - waiting} under way"

    def keys(self) -> Iterable[Key]:
        yield key_hint("↑↓", "choose")
        if game := self._chosen:
            yield key_hint("Enter", "join" if game.state == "waiting" else "watch", self._enter)
            if game.state == "waiting":
                yield Key("w", partial(self._enter, watch=True), "w", "watch")
        elif self.focused is self._menu:
            yield key_hint("Enter", "go", self._menu.action_select)
        if self.focused is self._menu:
            yield Key("right", partial(self.set_focus, self._table), "→", "games")
        else:
            yield Key("left", partial(self.set_focus, self._menu), "←", "menu")
        yield from self._menu.shortcuts()
        yield Key("escape", self._disconnect, "Esc", "disconnect")
        yield help_key(self)

    def on_data_table_row_highlighted(self) -> None:
        self.changed()

    def on_data_table_row_selected(self) -> None:
        self._enter()

    def _enter(self, *, watch: bool = False) -> None:
        if game := self._chosen:
            ask = self._client.watch if watch or game.state != "waiting" else self._client.join
            self.request(lambda: self.session.enter(ask(game.game)))

    def _start(self, kind: GameKind) -> None:
        self.request(lambda: open_rules_form(self, self.session, kind))


def _row(game: messages.Listed) -> tuple[str, ...]:
    seats = f"{len(game.players)} of {game.rules.players}" if game.state == "waiting" else "playing"
    return game.game, seats, ", ".join(game.players), game.rules.brief
