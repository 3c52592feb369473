"""A server's lobby: the ways into a game, and the player's own games, and those that are open."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from battleship.client import Refused, messages
from battleship.terminal import summaries, yours
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.pending import Job
from battleship.terminal.app.screens.account import AccountPage
from battleship.terminal.app.screens.by_code import CodeForm
from battleship.terminal.app.screens.dialogs import help_key
from battleship.terminal.app.screens.new_game import GameKind, open_rules_form
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.screens.players import PlayersPage
from battleship.terminal.app.screens.records import HistoryPage, RankingPage
from battleship.terminal.app.screens.tournament import TournamentsPage
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Entry, Menu, Table
from battleship.text import wording

REFRESH_SECONDS = 2
DOUBLE_PRESS_SECONDS = 0.4
_STATES = {
    "invited": "invites you",
    "waiting": "you wait",
    "begun": "has begun",
    "placing": "you place",
    "turn": "your turn",
    "playing": "their turn",
    "won": "you won",
    "lost": "you lost",
    "ended": "no result",
}


class LobbyPage(Page):
    heading = "Lobby"
    session: Session

    def __init__(self, session: Session, disconnect: Callable[[], None]) -> None:
        super().__init__(session)
        self._client = session.client
        self._disconnect = disconnect
        self._games: dict[str, messages.Listed] = {}
        self._table = Table("Code", "State", "Players", "Rules")
        self._own = Table("State", "With", "Time left", "Code")
        self._own.add_class("own").display = False
        self._stale = asyncio.Event()
        self._needs_phrase = False
        self._menu = Menu(
            Entry("m", GameKind.QUICK.value, partial(self._start, GameKind.QUICK)),
            Entry("p", GameKind.COMPUTER.value, partial(self._start, GameKind.COMPUTER)),
            Entry("c", GameKind.CREATE.value, partial(self._start, GameKind.CREATE)),
            Entry("i", GameKind.CHALLENGE.value, partial(self._start, GameKind.CHALLENGE)),
            Entry("o", "Who is online", lambda: self.open(PlayersPage(session))),
            Entry("t", "Tournaments", lambda: self.open(TournamentsPage(session))),
            Entry("j", "Join by code", lambda: self.open(CodeForm(session, watch=False))),
            Entry("w", "Watch by code", lambda: self.open(CodeForm(session, watch=True))),
            Entry("r", "Ranking", lambda: self.open(RankingPage(session))),
            Entry("h", "History", lambda: self.open(HistoryPage(session, self._client.name))),
            Entry("n", "Your name", lambda: self.open(AccountPage(session))),
            Entry("q", "Quit", lambda: self.app.exit()),
        )

    def body(self) -> ComposeResult:
        self._menu.border_title = "Play"
        yield Horizontal(self._menu, Vertical(self._own, self._table))

    def on_mount(self) -> None:
        self.request(self._keep_fresh)
        self.set_interval(REFRESH_SECONDS, self._stale.set)

    def on_screen_resume(self) -> None:
        self._stale.set()
        self.request(self._check_phrase)

    async def _check_phrase(self) -> None:
        self._needs_phrase = await self.session.login.needs_phrase()

    async def _keep_fresh(self) -> None:
        while True:
            if self.app.screen is self:
                with suppress(Refused):  # a busy server is asked again
                    self._games = {game.game: game for game in await self._client.games()}
                self.changed()
            await self._stale.wait()
            self._stale.clear()

    @property
    def _chosen(self) -> messages.Yours | messages.Listed | None:
        """With the menu in focus, the keys for an invitation answer the first."""
        if self.focused is self._own:
            return yours.row_of(self._client, self._own.chosen or "")
        if self.focused is self._table:
            return self._games.get(self._table.chosen or "")
        return next((row for row in yours.rows(self._client) if row.state == "invited"), None)

    def hint(self) -> Text:
        match self._chosen:
            case messages.Yours() as row:
                return Text(summaries.describe_row(row, self._client.name), theme.KEY)
            case messages.Listed() as game:
                return Text(f"{wording.describe_rules(game.rules)}.", theme.QUIET)
        if self._needs_phrase:
            return Text(
                "Under Your name, get a recovery phrase, so as not to lose it.", theme.QUIET
            )
        empty = "No games are open just now. Start one, and others will see it here."
        return Text("" if self._games or self._client.yours else empty, theme.QUIET)

    def redraw(self) -> None:
        own = {row.game: _own_row(row, self._client.name) for row in yours.rows(self._client)}
        self._own.show(own)
        self._own.display, self._own.border_title = bool(own), f"Your games: {len(own)}"
        others = {code: _row(game) for code, game in self._games.items() if code not in own}
        self._table.show(others)
        waiting = sum(self._games[code].state == "waiting" for code in others)
        self._table.border_title = f"Games: {waiting} open, {len(others) - waiting} under way"
        super().redraw()

    def keys(self) -> Iterable[Key]:
        yield key_hint("↑↓", "choose")
        if self.focused is self._menu:
            yield key_hint("Enter", "go", self._menu.action_select)
        yield from self._keys_of_row()
        if self.focused is self._menu:
            first = self._own if self._own.display else self._table
            yield Key("right", partial(self.set_focus, first), "→", "games")
        else:
            yield Key("left", partial(self.set_focus, self._menu), "←", "menu")
            if self.focused is self._own:
                yield Key("right", partial(self.set_focus, self._table), "→", "others")
        yield from self._menu.shortcuts()
        yield Key("escape", self._disconnect, "Esc", "disconnect")
        yield help_key(self)

    def _keys_of_row(self) -> Iterable[Key]:
        client, refuse = self._client, self._remove_row
        match self._chosen:
            case messages.Yours(code, "invited", player=str(player)):
                yield Key("a", self._enter, "a", "accept")
                yield Key("d", partial(refuse, partial(client.decline, code)), "d", "decline")
                yield Key("b", partial(refuse, partial(client.block, player)), "b", "block")
            case messages.Yours(code, state):
                yield key_hint("Enter", "go there", self._enter)
                if state == "waiting":
                    yield Key("x", partial(refuse, partial(client.cancel, code)), "x", "give it up")
            case messages.Listed(state="waiting"):
                yield key_hint("Enter", "join", self._enter)
                yield Key("w", partial(self._enter, watch=True), "w", "watch")
            case messages.Listed():
                yield key_hint("Enter", "watch", self._enter)

    def _remove_row(self, job: Job) -> None:
        """The next row takes its place, and a double press must not remove that one too."""

        async def remove() -> None:
            await job()
            await asyncio.sleep(DOUBLE_PRESS_SECONDS)

        self.pending.start(remove)

    def on_data_table_row_highlighted(self) -> None:
        self.changed()

    def on_data_table_row_selected(self) -> None:
        self._enter()

    def _enter(self, *, watch: bool = False) -> None:
        game = self._chosen
        if isinstance(game, messages.Yours):
            self.pending.start(partial(self.session.go_to, game))
        elif game:
            ask = self._client.join if game.state == "waiting" and not watch else self._client.watch
            self.pending.start(lambda: self.session.enter(lambda: ask(game.game)))

    def _start(self, kind: GameKind) -> None:
        self.request(lambda: open_rules_form(self, self.session, kind))


def _own_row(row: messages.Yours, me: str | None) -> tuple[str, ...]:
    invited = [f"({row.player})"] * (row.state == "waiting" and row.player is not None)
    others = ", ".join(filter(None, [yours.opponents(row, me), *invited]))
    state = _STATES.get(row.state, row.state)
    return state, others, summaries.time_left(row), row.game


def _row(game: messages.Listed) -> tuple[str, ...]:
    seats = f"{len(game.players)} of {game.rules.players}" if game.state == "waiting" else "playing"
    return game.game, seats, ", ".join(game.players), game.rules.brief
