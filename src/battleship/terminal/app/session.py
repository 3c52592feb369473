"""The app's one connection, kept open by a task of its own while pages come and go."""

import asyncio
import math
from collections.abc import Awaitable, Callable

from battleship.client import Client, Disconnected
from battleship.client.address import Address
from battleship.core.errors import BattleshipError
from battleship.core.text import printable
from battleship.protocol.messages import Message
from battleship.terminal.app import bookmarks
from battleship.terminal.plan import Plan, is_under_way


class Session:
    """A player who is signed in: to a `server`, or for None to the private one."""

    def __init__(
        self, client: Client, server: Address | None, show_game: Callable[[], None]
    ) -> None:
        self.client = client
        self.server = server
        self._show_game = show_game
        self._seat_noted: bool | None = None
        self._lost_because = ""

    async def enter(self, request: Awaitable[object]) -> None:
        """Show the game that this request leads to, even if the page that made it has closed."""

        async def follow() -> None:
            await request
            self._show_game()

        await asyncio.shield(follow())

    def receive(self, message: Message) -> None:
        if isinstance(message, Disconnected):
            self._lost_because = message.reason
        self.note_seat()

    def note_seat(self) -> None:
        """So that the next run knows whether to come back here."""
        held = is_under_way(self.client.game)
        if self.client.name and held != self._seat_noted:
            self._seat_noted = held
            bookmarks.note_seat(self.server, self.client.name, held=held)

    @property
    def warning(self) -> str:
        """What keeps the game from going on just now, if anything."""
        if not self.client.connected:
            return f"Reconnecting… {printable(self._lost_because)}"
        return "Paused: the server cannot store moves, so the clocks wait too." * self.client.paused

    @property
    def label(self) -> str:
        return f"{self.client.name} @ {self.server.host}" if self.server else ""


class Connector:
    """Opens one session at a time. `fail` is told when an open one ends for good."""

    def __init__(
        self,
        plan: Plan,
        show_game: Callable[[], None],
        receive: Callable[[Session, Message], None],
        fail: Callable[[Exception], None],
    ) -> None:
        self.session: Session | None = None
        self._plan = plan
        self._show_game, self._receive, self._fail = show_game, receive, fail
        self._task: asyncio.Task[None] | None = None

    async def open(self, server: Address | None, name: str | None) -> Session:
        """In place of any other session. Raises `BattleshipError`."""
        await self.close()
        opened: asyncio.Future[Session] = asyncio.Future()
        self._task = asyncio.create_task(self._run(server, name, opened))
        try:
            return await opened
        except asyncio.CancelledError:
            self.hang_up()
            raise

    def hang_up(self) -> None:
        self.session = None
        if self._task and not self._task.cancelling():  # a second time would cut its tidying short
            self._task.cancel()

    async def close(self) -> None:
        """Hang up, and wait until a private server has stored its games."""
        self.hang_up()
        if self._task:
            await asyncio.wait([self._task])

    async def _run(
        self, server: Address | None, name: str | None, opened: asyncio.Future[Session]
    ) -> None:
        try:
            async with self._plan.connect(server, name, patience=math.inf) as client:
                news = client.listen()
                self.session = session = Session(client, server, self._show_game)
                if server:
                    bookmarks.note_server(server)
                if not opened.done():
                    opened.set_result(session)
                async for message in news:
                    session.receive(message)
                    self._receive(session, message)
        except Exception as error:
            was_open, self.session = self.session is not None, None
            if not opened.done():
                opened.set_exception(error)
            elif was_open or not isinstance(error, BattleshipError):
                self._fail(error)
