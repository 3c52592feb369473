"""The app: which page is showing, and the connection behind it."""

import asyncio
import os
import signal
import traceback
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.widgets import Input

from battleship._defaults import data_dir
from battleship._tasks import Tasks
from battleship.client import Replaced, SignedOut, messages
from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.terminal import summaries, yours
from battleship.terminal.app import bookmarks, theme
from battleship.terminal.app.screens.connect import ConnectForm, Visit
from battleship.terminal.app.screens.dialogs import Question
from battleship.terminal.app.screens.elsewhere import ElsewherePage
from battleship.terminal.app.screens.game import Bell, GamePage
from battleship.terminal.app.screens.home import HomePage
from battleship.terminal.app.screens.lobby import LobbyPage
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.screens.tournament import TournamentPage
from battleship.terminal.app.scripts import in_latin
from battleship.terminal.app.session import Connector, Session
from battleship.terminal.login import Destination
from battleship.terminal.plan import Plan

_TICK = 0.5
_PASSWORD_REFUSALS = ("password-first", "bad-password")


class BattleshipApp(App[None]):
    """The pages stack up as: home, a server's lobby, a game, and whatever is opened over them."""

    CSS_PATH = "app.tcss"
    TITLE = "Battleship"
    ENABLE_COMMAND_PALETTE = ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q,ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(self, plan: Plan) -> None:
        if not os.environ.get("NO_COLOR"):  # empty means unset, which Textual does not know
            os.environ.pop("NO_COLOR", None)
        # With ANSI colours, Textual leaves colour out altogether instead of turning it grey.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.register_theme(theme.THEME)
        self.theme = theme.THEME.name
        self.animation_level = "none"
        self._plan = plan
        self._bell = Bell(plan.bell)
        self.connector = Connector(plan, self._show_game, self._receive, self._fail)
        self.failure: Exception | None = None
        """Why the app stopped, if the player did not ask it to."""
        self.parting_words = ""
        self._tasks = Tasks(BattleshipError)
        self._called_to: str | None = None
        self._news_shown = "", ""
        self._home = HomePage(plan.name, self._visit, self._private_session)

    def on_load(self) -> None:
        # Textual starts tasks eagerly where it can, and a private server shares this loop.
        asyncio.get_running_loop().set_task_factory(None)

    async def on_mount(self) -> None:
        await self.push_screen(self._home)
        self.set_interval(_TICK, self._tick)
        plan = self._plan
        if plan.names_a_game or plan.tournament or plan.server:
            self._home.wait_for("Connecting…", self._follow_plan)
        elif seat := self._seat_to_return_to():
            self._home.wait_for("Going back to your game…", lambda: self._return_to(seat))

    async def on_unmount(self) -> None:
        if session := self.connector.session:
            self.parting_words = summaries.parting_words(session.login)
        await self._tasks.cancel()
        await self.connector.close()

    async def on_event(self, event: events.Event) -> None:
        """Pages get keys here, in the order typed. Bindings would let a fast typist's overtake."""
        pages = self._pages
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            self._note_input()
        elif isinstance(event, events.AppBlur | events.AppFocus):
            self._note_focus(isinstance(event, events.AppFocus))
        if isinstance(event, events.Key) and not event.is_forwarded and pages:
            typed = event.character or ""
            if typed.isalnum() and not typed.isascii() and not isinstance(self.focused, Input):
                if not (key := in_latin(typed)):
                    return self._show_error(f"no key is {typed}: switch to a Latin keyboard")
                event = events.Key(key, key)
            if pages[-1].press(event):
                return None
        return await super().on_event(event)

    def _note_input(self) -> None:
        if session := self.connector.session:
            session.attention.note_input()
            for code in session.announcements.dismiss():
                self._tell_server(session.attention.seen(code))
            self._confirm_game(session)

    def _note_focus(self, focused: bool) -> None:
        """Where the terminal tells when its window is left."""
        if session := self.connector.session:
            (session.attention.note_input if focused else session.attention.look_away)()

    def _tick(self) -> None:
        if (session := self.connector.session) and self._pages:
            self._call_back(session)
            self._confirm_game(session)
            if (news := (session.alarm, session.announcements.text)) != self._news_shown:
                self._news_shown = news
                self._pages[-1].changed()

    def _confirm_game(self, session: Session) -> None:
        if isinstance(page := self.screen, GamePage):
            session.agenda.note_shown(page.game)
            if session.attention.is_due(page.game):
                self._tell_server(session.attention.confirm(page.game))

    def _tell_server(self, request: Coroutine[Any, Any, None]) -> None:
        """A failure is not shown: a lost connection has its own banner."""
        self._tasks.start(request)

    async def _follow_plan(self) -> None:
        plan = self._plan
        try:
            if not (plan.names_a_game or plan.tournament):
                return await self._visit(plan.destination)
            session = await self._sign_in(plan.destination)
            if plan.tournament:
                await session.client.enter(plan.tournament)
                self._show_session(session, plan.tournament)
                return None
            if row := plan.held_back(session.login):
                await session.client.join(row.game)
            else:
                await plan.begin(session.client)
            self._show_session(session, at_game=True)
            if row:
                self._show_error(plan.why_back_in(row, session.client.name))
        except BattleshipError as error:
            if error.code in _PASSWORD_REFUSALS:
                return self._ask_for_password(plan.destination, error, self._follow_plan_at)
            self.failure = error
            self.exit()
        return None

    async def _follow_plan_at(self, where: Destination) -> None:
        """With what the player has typed, which is tried first so that the form can refuse it."""
        await self._sign_in(where)
        self._plan = replace(self._plan, server=where.server, name=where.name)
        self._close_over(self._home)
        self._home.wait_for("Connecting…", self._follow_plan)

    def _ask_for_password(self, where: Destination, why: BattleshipError, then: Visit) -> None:
        self.push_screen(
            form := ConnectForm(str(where.server), where.name or "", then, for_password=True)
        )
        form.show_error(why)

    def _seat_to_return_to(self) -> bookmarks.Seat | None:
        wanted = (s for s in bookmarks.read().seats if self._plan.name in (None, s.name))
        with suppress(BattleshipError):
            return next((s for s in wanted if self._plan.is_free(s.address, s.name)), None)
        return None

    async def _return_to(self, seat: bookmarks.Seat) -> None:
        bookmarks.note_seat(seat.address, seat.name, held=False)  # one try, if the server has gone
        await self._visit(Destination(seat.address, seat.name))

    async def _visit(self, where: Destination) -> None:
        """Go to the lobby or to the game under way, unless that is being played somewhere else."""
        where = self._with_flags(where)
        if where.server and not where.token:
            await self.connector.close()
            async with self._plan.follow(where) as client:
                if client.held == "elsewhere" and yours.under_way(client):
                    return self._show_elsewhere(replace(where, name=client.name))
        return await self._take_over(where)

    async def _take_over(self, where: Destination) -> None:
        self._show_session(await self._sign_in(where))

    async def _sign_in(self, where: Destination) -> Session:
        session = await self.connector.open(where)
        if where.server:  # they are saved now, and must not outlast signing out
            self._plan = replace(self._plan, token=None, password=None)
        return session

    def _with_flags(self, where: Destination) -> Destination:
        plan = self._plan
        token = plan.token if where.server and where.name == plan.name else None
        return replace(where, token=where.token or token, password=where.password or plan.password)

    async def _private_session(self) -> Session:
        session = self.connector.session
        if not session or session.server:
            self._show_session(session := await self._sign_in(Destination(None, self._plan.name)))
        return session

    def _show_elsewhere(self, where: Destination) -> None:
        self._close_over(self._home)
        self.push_screen(ElsewherePage(self._plan, where, self._take_over))

    def _show_session(
        self, session: Session, tournament: str | None = None, *, at_game: bool = False
    ) -> None:
        """A player with several games chooses from the lobby."""
        games = [row for row in session.client.yours if row.state != "invited"]
        if session.server:
            self._close_over(self._home)
            self.push_screen(LobbyPage(session, self._disconnect))
        if tournament:
            self.push_screen(TournamentPage(session, tournament))
            at_game = [(row.origin, row.reason) for row in games] == [(tournament, None)]
        elif len(games) <= 1 or not session.server:
            at_game = True
        if at_game:
            self._show_game()
        self._call_back(session)

    def _show_game(self) -> None:
        if (session := self.connector.session) and self._pages:
            session.note_seat()
            if (game := session.client.game) and not self._game_page:
                self._close_over(self._lobby)
                board_for = self._plan.board_for
                self.push_screen(GamePage(session, game, board_for, self._bell, self._leave_game))
            elif page := self._game_page:
                self._close_over(page)
                page.follow()
            self._confirm_game(session)

    def _call_back(self, session: Session) -> None:
        """A player who is at a game of their own, or at its end, is told and not moved."""
        if session.server and self._lobby is self._home:  # the flags have not been followed yet
            return
        page, row = self._game_page, session.agenda.call(session.here)
        if row and row.game != self._called_to and self._bell.on:
            self.bell()
        self._called_to = row.game if row else None
        if row and not (page and page.game.view.seat is not None and page.game.phase != "waiting"):
            self._tell_server(session.go_to(row))

    def _leave_game(self, keep_seat: bool) -> None:
        if (session := self.connector.session) and (page := self._game_page):
            self._close_over(self._lobby)
            tournament = session.tournament_of.get(page.game.code)
            if tournament and not isinstance(self._lobby, TournamentPage):
                self.push_screen(TournamentPage(session, tournament))
            if not keep_seat:  # if it began at that very moment, it calls the player back
                self._tell_server(session.client.cancel())

    def _signed_out(self, session: Session) -> None:
        bookmarks.note_seat(session.server, session.client.name or "", held=False)
        self._plan, self._home.player = replace(self._plan, name=None), None
        try:
            self._home.say(session.login.note_signed_out())
        except BattleshipError as error:
            self._show_error(error)

    def _disconnect(self) -> None:
        self.connector.hang_up()
        self._close_over(self._home)

    async def action_quit(self) -> None:
        page = self._game_page
        if page and yours.is_playing(page.game) and not isinstance(self.screen, Question):
            page.ask_before_leaving()
        else:
            self.exit()

    @property
    def _pages(self) -> list[Page]:
        return [screen for screen in self.screen_stack if isinstance(screen, Page)]

    @property
    def _lobby(self) -> Page:
        """Where a game is left to."""
        lobbies = (page for page in self._pages if isinstance(page, LobbyPage | TournamentPage))
        return [self._home, *lobbies][-1]

    @property
    def _game_page(self) -> GamePage | None:
        return next((page for page in self._pages if isinstance(page, GamePage)), None)

    def _close_over(self, page: Page) -> None:
        while self.screen is not page:
            self.pop_screen()
        if (session := self.connector.session) and not self._game_page:
            session.here = None

    def _show_error(self, reason: object) -> None:
        self._pages[-1].show_error(reason)

    def _receive(self, session: Session, message: messages.Message) -> None:
        if not self._pages:  # as the app stops, they go before the connection does
            return
        page = self._game_page
        if page and session.client.game is None:
            if page.game.view.seat is None:  # a player is told why
                session.announcements.add(page.game.code, "The game was called off.")
            self._close_over(self._lobby)
        for each in self._pages:
            each.receive(message)
        if isinstance(self.screen, Question) and not self.screen.applies():
            self.pop_screen()
        self._call_back(session)
        self._confirm_game(session)
        for each in self._pages[-2:]:
            each.changed()

    def _fail(self, session: Session | None, error: Exception) -> None:
        if not isinstance(error, BattleshipError):
            return self._handle_exception(error)
        self._close_over(self._home)
        if isinstance(error, SignedOut) and session:
            return self._signed_out(session)
        if isinstance(error, Replaced) and session and session.server:
            self._show_elsewhere(Destination(session.server, session.client.name))
        return self._show_error(error)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback, with every local variable: tokens too."""
        self.failure = self.failure or getattr(error, "error", error)
        super()._handle_exception(error)
        self._exit_renderables.clear()


async def play(plan: Plan) -> str:
    """Returns any parting words. Raises `BattleshipError`."""
    app = BattleshipApp(plan)
    with suppress(NotImplementedError):  # on Windows
        # Being killed outright would leave the terminal drawn on, and reporting the mouse.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, app.exit)
    try:
        await app.run_async()
    finally:
        await app.connector.close()
    if isinstance(app.failure, BattleshipError):
        raise app.failure
    if app.failure:
        raise BattleshipError(_report(app.failure))
    return app.parting_words


def _report(fault: Exception) -> str:
    words = f"battleship hit a fault of its own ({type(fault).__name__}). Any game is kept"
    path = data_dir() / "crash.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(traceback.format_exception(fault)), "utf-8", "backslashreplace")
    except OSError:
        return words
    return f"{words}, and the details are in {printable(str(path))}"
