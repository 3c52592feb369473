"""The server's tournaments, and one of them as it goes on."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from battleship.client import Reconnected, Refused, messages, tournaments
from battleship.protocol.links import tournament_link
from battleship.terminal import standings
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.screens.dialogs import Question
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.bars import Bar
from battleship.terminal.app.widgets.lists import Entry, Table

_ROUNDS_SHOWN = 8


class TournamentsPage(Page):
    heading = "Tournaments"
    session: Session

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table = Table(*standings.TOURNAMENT_HEADINGS)
        self._rows: dict[str, tournaments.Tournament] = {}
        self._more = True

    def body(self) -> ComposeResult:
        yield self._table

    def on_screen_resume(self) -> None:
        self.pending.start(self._fetch)

    async def _fetch(self, before: str | None = None) -> None:
        rows = {row.code: row for row in await self.session.client.tournaments(before=before)}
        self._rows, self._more = (self._rows | rows if before else rows), bool(rows)
        self._table.show({code: standings.tournament_row(row) for code, row in self._rows.items()})

    def hint(self) -> Text:
        if row := self._rows.get(self._table.chosen or ""):
            return Text(standings.describe_tournament(row), theme.QUIET)
        empty = "None yet. battleship tournament host opens one."
        return Text("" if self.pending.busy else empty, theme.QUIET)

    def keys(self) -> Iterable[Key]:
        yield key_hint("↑↓", "choose")
        yield key_hint("Enter", "open", self.on_data_table_row_selected)
        yield from super().keys()

    def on_data_table_row_highlighted(self) -> None:
        if self._more and self._rows and self._table.cursor_row == len(self._rows) - 1:
            self.pending.start(lambda: self._fetch(next(reversed(self._rows))))
        self.changed()

    def on_data_table_row_selected(self) -> None:
        if code := self._table.chosen:
            self.open(TournamentPage(self.session, code))


class TournamentPage(Page):
    """Where an entrant waits between games."""

    session: Session

    def __init__(self, session: Session, code: str) -> None:
        super().__init__(session)
        self.heading = f"Tournament {code}"
        self._client, self._code = session.client, code
        self._now: tournaments.Overview | None = None
        self._fetched_at = 0.0
        self._pairings: dict[str, tournaments.Pairing] = {}
        self._stale = asyncio.Event()
        self._headline, self._summary = Bar("headline"), Static(classes="summary")
        self._standings_table = Table(*standings.STANDING_HEADINGS)
        self._pairings_table = Table(*standings.PAIRING_HEADINGS)
        self._standings_table.border_title = "Standings"
        self._pairings_table.border_title = "Pairings"
        self._pairings_table.display = False

    def body(self) -> ComposeResult:
        yield from (self._headline, self._summary, self._standings_table, self._pairings_table)

    def on_mount(self) -> None:
        self.request(self._keep_fresh)
        self.set_interval(1, self.changed)

    def on_screen_resume(self) -> None:
        self._stale.set()

    def receive(self, message: messages.Message) -> None:
        if isinstance(message, tournaments.Changed | tournaments.Finished | Reconnected):
            self._stale.set()

    async def _keep_fresh(self) -> None:
        await self._client.follow(self._code)
        while True:
            if self.app.screen is self:  # a player's moves must not wait behind 500 rows
                with suppress(Refused):  # a busy server is asked at the next change
                    await self._fetch()
            await self._stale.wait()
            self._stale.clear()

    async def _fetch(self) -> None:
        self._now, self._fetched_at = await self._client.overview(self._code), time.monotonic()
        rows = self._now.standings
        self._standings_table.show({row.player: standings.standing_row(row) for row in rows})
        pairings = [row for row in self._now.pairings if row.first or row.second]
        self._pairings = {f"{row.round}.{row.number}": row for row in pairings}
        self._pairings_table.show(
            {key: standings.pairing_row(row) for key, row in self._pairings.items()}
        )
        self.changed()

    def redraw(self) -> None:
        super().redraw()
        if self._now is None:
            return
        about = self._now.about
        entered = Text("You are in" * ("entered" in about.you))
        self._headline.show(Text(self._told("progress")), entered)
        lines = [standings.describe_tournament(about), self._told("news")]
        if about.state == "open" and (page := self.session.login.page_url):
            lines.append(f"Others enter at {tournament_link(page, about.code)}")
        schedule = standings.told(self._now, "schedule")[about.round :]
        lines.append(" · ".join(schedule[:_ROUNDS_SHOWN]))
        self._summary.update(Text("\n".join(filter(None, lines)), theme.QUIET))

    def _told(self, topic: str) -> str:
        elapsed = time.monotonic() - self._fetched_at
        return " ".join(standings.told(self._now, topic, elapsed) if self._now else ())

    def _can(self, verb: str) -> bool:
        return self._now is not None and verb in self._now.offers.verbs

    def hint(self) -> Text:
        if own := self._told("you"):
            return Text(own, theme.KEY)
        return Text("e enters you." * self._can("enter"), theme.QUIET)

    def keys(self) -> Iterable[Key]:
        client, on_pairings = self._client, self._pairings_table.display
        yield Key("tab shift+tab", self._switch, "Tab", "standings" if on_pairings else "pairings")
        if self._chosen_game:
            yield key_hint("Enter", "watch", self.on_data_table_row_selected)
        if self._can("enter"):
            label = "come back" if self._told("you") else "enter"
            yield Key("e", lambda: self._ask(client.enter), "e", label)
        elif self._can("withdraw"):
            yield Key("w", self._ask_before_withdrawing, "w", "withdraw")
        if self._can("start"):
            yield Key("s", lambda: self._ask(client.start), "s", "start")
        if self._can("hold"):
            yield Key("h", lambda: self._ask(client.hold), "h", "hold")
        if self._now and self._now.stand_ins and "host" in self._now.about.you:
            first = self._now.stand_ins[0]
            put_through = partial(client.correct, round_=first.round, player=first.player)
            yield Key("p", lambda: self._ask(put_through), "p", f"put {first.player} through")
        yield from super().keys()

    def _ask(self, request: Callable[[str], Awaitable[object]]) -> None:
        async def ask() -> None:
            await request(self._code)
            self._stale.set()

        self.pending.start(ask)

    def _ask_before_withdrawing(self) -> None:
        question = Question(
            "Withdraw?",
            self._told("withdraw"),
            Entry("s", "Stay", lambda: None),
            Entry("y", "Yes, withdraw", lambda: self._ask(self._client.withdraw)),
        )
        self.open(question)

    def _switch(self) -> None:
        for table in (self._standings_table, self._pairings_table):
            table.display = not table.display
            if table.display:
                self.set_focus(table)

    @property
    def _chosen_game(self) -> str | None:
        row = self._pairings.get(self._pairings_table.chosen or "")
        return row.games[-1] if row and row.games and self._pairings_table.display else None

    def on_data_table_row_highlighted(self) -> None:
        self.changed()

    def on_data_table_row_selected(self) -> None:
        if game := self._chosen_game:
            self.pending.start(lambda: self.session.enter(lambda: self._client.watch(game)))
