"""The app: which page is showing, and the connection behind it."""

import asyncio
import os
import signal
import traceback
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType

from battleship._defaults import data_dir
from battleship.client import Client, GameState, messages
from battleship.client.address import Address
from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.terminal.app import bookmarks, theme
from battleship.terminal.app.screens.dialogs import Question
from battleship.terminal.app.screens.game import Bell, GamePage
from battleship.terminal.app.screens.home import HomePage
from battleship.terminal.app.screens.lobby import LobbyPage
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Connector, Session
from battleship.terminal.plan import Plan, is_under_way


class BattleshipApp(App[None]):
    """The pages stack up as: home, a server's lobby, a game, and whatever is opened over them."""

    CSS_PATH = "app.tcss"
    TITLE = "Battleship"
    ENABLE_COMMAND_PALETTE = ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q,ctrl+c", "quit", priority=True)]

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
        self.left_under_way: GameState | None = None
        self._home = HomePage(plan.name, self._visit, self._private_session)

    def on_load(self) -> None:
        # Textual starts tasks eagerly where it can, and a private server shares this loop.
        asyncio.get_running_loop().set_task_factory(None)

    async def on_mount(self) -> None:
        await self.push_screen(self._home)
        plan = self._plan
        if plan.names_a_game or plan.server:
            self._home.wait_for("Connecting…", self._follow_plan)
        elif seat := self._seat_to_return_to():
            self._home.wait_for("Going back to your game…", lambda: self._return_to(seat))

    async def on_unmount(self) -> None:
        if (session := self.connector.session) and is_under_way(session.client.game):
            self.left_under_way = session.client.game
        await self.connector.close()

    async def on_event(self, event: events.Event) -> None:
        """Pages get keys here, in the order typed. Bindings would let a fast typist's overtake."""
        pages = self._pages
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and pages
            and pages[-1].press(event)
        ):
            return
        await super().on_event(event)

    async def _follow_plan(self) -> None:
        plan = self._plan
        try:
            session = await self.connector.open(plan.venue, plan.name)
            if plan.names_a_game and not is_under_way(session.client.game):
                await plan.begin(session.client)
            elif plan.names_a_game:
                self.call_later(
                    self._show_error, "you have a game under way, so you are back in it"
                )
            self._show_session(session)
        except BattleshipError as error:
            self.failure = error
            self.exit()

    def _seat_to_return_to(self) -> bookmarks.Seat | None:
        wanted = (s for s in bookmarks.read().seats if self._plan.name in (None, s.name))
        with suppress(BattleshipError):
            return next((s for s in wanted if self._plan.is_free(s.address, s.name)), None)
        return None

    async def _return_to(self, seat: bookmarks.Seat) -> None:
        bookmarks.note_seat(seat.address, seat.name, held=False)  # one try, if the server has gone
        await self._visit(seat.address, seat.name)

    async def _visit(self, server: Address | None, name: str | None) -> Session:
        """Connect, to a private server for None, and go to the lobby or to the game under way."""
        session = await self.connector.open(server, name)
        self._show_session(session)
        return session

    async def _private_session(self) -> Session:
        session = self.connector.session
        if session and not session.server:
            return session
        return await self._visit(None, self._plan.name)

    def _show_session(self, session: Session) -> None:
        if session.server:
            self._close_over(self._home)
            self.push_screen(LobbyPage(session, self._disconnect))
        self._show_game()

    def _show_game(self) -> None:
        if session := self.connector.session:
            session.note_seat()
            if (game := session.client.game) and not self._game_page:
                self._close_over(self._lobby)
                board_for = self._plan.board_for
                self.push_screen(GamePage(session, game, board_for, self._bell, self._leave_game))

    def _leave_game(self) -> None:
        if (session := self.connector.session) and self._game_page:
            self._close_over(self._lobby)
            self._lobby.request(lambda: self._cancel_game(session.client))

    async def _cancel_game(self, client: Client) -> None:
        try:
            await client.cancel()
        except BattleshipError:
            if is_under_way(client.game):  # it began at that very moment
                self._show_game()

    def _disconnect(self) -> None:
        self.connector.hang_up()
        self._close_over(self._home)

    async def action_quit(self) -> None:
        page = self._game_page
        if page and is_under_way(page.game) and not isinstance(self.screen, Question):
            page.ask_before_leaving()
        else:
            self.exit()

    @property
    def _pages(self) -> list[Page]:
        return [screen for screen in self.screen_stack if isinstance(screen, Page)]

    @property
    def _lobby(self) -> Page:
        """Where a game is left to."""
        return next((page for page in self._pages if isinstance(page, LobbyPage)), self._home)

    @property
    def _game_page(self) -> GamePage | None:
        return next((page for page in self._pages if isinstance(page, GamePage)), None)

    def _close_over(self, page: Page) -> None:
        while self.screen is not page:
            self.pop_screen()

    def _show_error(self, reason: object) -> None:
        self._pages[-1].show_error(reason)

    def _receive(self, session: Session, message: messages.Message) -> None:
        page = self._game_page
        if page and session.client.game is None:
            self._close_over(self._lobby)
            self._show_error("the game was called off")
        elif page:
            page.receive(message)
            if isinstance(self.screen, Question) and not is_under_way(page.game):
                self.pop_screen()
        for each in self._pages[-2:]:
            each.changed()

    def _fail(self, error: Exception) -> None:
        if isinstance(error, BattleshipError):
            self._close_over(self._home)
            self._show_error(error)
        else:
            self._handle_exception(error)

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
    if (game := app.left_under_way) and game.phase != "waiting":
        return f"Game {game.code} is not over: battleship play goes back to it."
    return ""


def _report(fault: Exception) -> str:
    words = f"battleship hit a fault of its own ({type(fault).__name__}). Any game is kept"
    path = data_dir() / "crash.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(traceback.format_exception(fault)), "utf-8", "backslashreplace")
    except OSError:
        return words
    return f"{words}, and the details are in {printable(str(path))}"
