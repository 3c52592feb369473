"""The app: which page is showing, and the connection behind it."""

import asyncio
import os
import signal
import traceback
from collections.abc import Awaitable
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType

from battleship._defaults import data_dir
from battleship.client import Client, Disconnected, GameState, messages
from battleship.client.address import Address
from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.terminal.app import bookmarks, look
from battleship.terminal.app.link import Link
from battleship.terminal.app.screens.dialogs import Help, Question
from battleship.terminal.app.screens.game import GamePage
from battleship.terminal.app.screens.home import HomePage
from battleship.terminal.app.screens.lobby import LobbyPage
from battleship.terminal.app.screens.page import Page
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
        self.register_theme(look.THEME)
        self.theme = look.THEME.name
        self.animation_level = "none"
        self.plan = plan
        self.ringing = plan.bell
        self.link = Link(plan, self._hear, self._lose)
        self.failure: Exception | None = None
        """Why the app stopped, if the player did not ask it to."""
        self.left_under_way: GameState | None = None
        self._home = HomePage()
        self._seat_noted: bool | None = None
        self._lost_because = ""

    def on_load(self) -> None:
        # Textual starts tasks eagerly where it can, and a private server shares this loop.
        asyncio.get_running_loop().set_task_factory(None)

    async def on_mount(self) -> None:
        await self.push_screen(self._home)
        plan = self.plan
        if plan.names_a_game or plan.server:
            self._home.wait_for("Connecting…", self._follow_plan)
        elif seat := self._seat_to_return_to():
            self._home.wait_for("Going back to your game…", lambda: self._return_to(seat))

    async def on_unmount(self) -> None:
        if (client := self.link.client) and is_under_way(client.game):
            self.left_under_way = client.game
        await self.link.close()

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
        try:
            client = await self.visit(self.plan.venue, self.plan.name, show=False)
            if self.plan.names_a_game and not is_under_way(client.game):
                await self.plan.begin(client)
            elif self.plan.names_a_game:
                self.call_later(self._complain, "you have a game under way, so you are back in it")
            self._arrive(client)
        except BattleshipError as error:
            self.failure = error
            self.exit()

    def _seat_to_return_to(self) -> bookmarks.Seat | None:
        wanted = (s for s in bookmarks.read().seats if self.plan.name in (None, s.name))
        with suppress(BattleshipError):
            return next((s for s in wanted if self.plan.is_free(s.venue, s.name)), None)
        return None

    async def _return_to(self, seat: bookmarks.Seat) -> None:
        bookmarks.note_seat(seat.venue, seat.name, held=False)  # one try, if the server has gone
        await self.visit(seat.venue, seat.name)

    async def visit(self, venue: Address | None, name: str | None, *, show: bool = True) -> Client:
        """Connect, to a private server for None, and go to the lobby or to the game under way."""
        self._seat_noted = None
        client = await self.link.open(venue, name)
        if venue:
            bookmarks.note_server(venue)
        if show:
            self._arrive(client)
        return client

    def _arrive(self, client: Client) -> None:
        if self.link.venue:
            self._close_over(self._home)
            self.push_screen(LobbyPage(client))
        self._show_game()

    async def enter(self, request: Awaitable[object]) -> None:
        """Show the game that this request leads to, even if the page that made it has closed."""

        async def follow() -> None:
            await request
            self._show_game()

        await asyncio.shield(follow())

    def _show_game(self) -> None:
        client = self.link.client
        self._note_seat()
        if client and client.game and not self._game_page:
            self._close_over(self._lobby)
            self.push_screen(GamePage(client, client.game))

    def leave_game(self) -> None:
        client, page = self.link.client, self._game_page
        if client and page:
            self._close_over(self._lobby)
            self._lobby.attempt(lambda: self._stand_up(client))

    async def _stand_up(self, client: Client) -> None:
        try:
            await client.cancel()
        except BattleshipError:
            if is_under_way(client.game):  # it began at that very moment
                self._show_game()

    def go_home(self) -> None:
        self.link.hang_up()
        self._close_over(self._home)

    def open(self, page: Page, *, over: Page) -> None:
        """Unless the player has moved on since it was asked for."""
        if self.screen is over:
            self.push_screen(page)

    def close(self, page: Page) -> None:
        if self.screen is page:
            self.pop_screen()

    def show_help(self) -> None:
        self.push_screen(Help())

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

    def _complain(self, reason: object) -> None:
        self._pages[-1].complain(reason)

    def _hear(self, message: messages.Message) -> None:
        client, page = self.link.client, self._game_page
        if isinstance(message, Disconnected):
            self._lost_because = message.reason
        self._note_seat()
        if page and client and client.game is None:
            self._close_over(self._lobby)
            self._complain("the game was called off")
        elif page:
            page.hear(message)
            if isinstance(self.screen, Question) and not is_under_way(page.game):
                self.pop_screen()
        for each in self._pages[-2:]:
            each.changed()

    def _note_seat(self) -> None:
        if (client := self.link.client) and client.name:
            held = is_under_way(client.game)
            if held != self._seat_noted:
                self._seat_noted = held
                bookmarks.note_seat(self.link.venue, client.name, held=held)

    def _lose(self, error: Exception) -> None:
        if isinstance(error, BattleshipError):
            self._close_over(self._home)
            self._complain(error)
        else:
            self._handle_exception(error)

    @property
    def paused(self) -> bool:
        return bool(self.link.client and self.link.client.paused)

    @property
    def trouble(self) -> str:
        """What keeps the game from going on just now, if anything."""
        if self.link.client and not self.link.client.connected:
            return f"Reconnecting… {printable(self._lost_because)}"
        return "Paused: the server cannot store moves, so the clocks wait too." * self.paused

    @property
    def whereabouts(self) -> str:
        client, venue = self.link.client, self.link.venue
        return f"{client.name} @ {venue.host}" if client and venue else ""

    def join_command(self, code: str) -> str:
        venue = self.link.venue
        server = "" if venue in (None, Address("localhost")) else f" --server {venue}"
        return f"battleship play{server} --join {code}"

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
        await app.link.close()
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
