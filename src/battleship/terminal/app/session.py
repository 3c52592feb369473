"""The app's one connection, kept open by a task of its own while pages come and go."""

import asyncio
import math
from collections.abc import Awaitable, Callable

from battleship._tasks import Tasks
from battleship.client import Disconnected, Refused, messages
from battleship.core.errors import BattleshipError
from battleship.core.text import counted, printable
from battleship.protocol.messages import Message
from battleship.terminal import summaries, yours
from battleship.terminal.app import bookmarks
from battleship.terminal.app.announcements import Announcements
from battleship.terminal.attention import Attention
from battleship.terminal.login import Destination, Login
from battleship.terminal.plan import Plan


class Session:
    """A player who is signed in: to a `server`, or for None to the private one."""

    def __init__(self, login: Login, show_game: Callable[[], None], tasks: Tasks) -> None:
        self.login, self.client, self.server = login, login.client, login.server
        self.attention = Attention(login.client)
        self.announcements = Announcements(login.client, tasks)
        self.agenda = yours.Agenda(login.client)
        self.here: str | None = None
        """The game whose page is open."""
        self.entering = 0
        """How many requests for a game are under way."""
        self.tournament_of: dict[str, str] = {}
        """By the code of each tournament game that the player has had."""
        self._show_game = show_game
        self._noted: tuple[str, bool] | None = None
        self._lost_because = ""
        self._take_stock()

    async def enter(self, request: Callable[[], Awaitable[object]]) -> None:
        """Show the game that this request leads to, even if the page that made it has closed."""

        async def follow() -> None:
            try:
                await yours.leave_queue(self.client)
                await request()
                self._show_game()
            except Refused as error:
                if error.code == "in-game" and (row := yours.live(self.client)):
                    raise yours.kept_by(row, self.client.name) from None
                raise
            finally:
                self.entering -= 1

        self.entering += 1
        await asyncio.shield(follow())

    async def go_to(self, row: messages.Yours) -> None:
        if not self.entering:
            await self.enter(lambda: yours.go_to(self.client, row))

    def receive(self, message: Message) -> None:
        if isinstance(message, Disconnected):
            self._lost_because = message.reason
        elif isinstance(message, messages.Renamed) and self.server:
            self.login.tokens.remember(self.client)
        self._take_stock()

    def _take_stock(self) -> None:
        self.announcements.update()
        for row in self.client.yours:
            if row.how == "tournament" and row.origin:
                self.tournament_of[row.game] = row.origin
        self.note_seat()

    def note_seat(self) -> None:
        """So that the next run knows whether to come back here."""
        client = self.client
        waiting = any(row.state == "waiting" and row.how != "quick" for row in client.yours)
        held = waiting or yours.is_playing(client.game) or bool(yours.under_way(client))
        if client.name and (client.name, held) != self._noted:
            if self._noted and self._noted[0] != client.name:
                bookmarks.note_seat(self.server, self._noted[0], held=False)
            self._noted = client.name, held
            bookmarks.note_seat(self.server, client.name, held=held)

    @property
    def warning(self) -> str:
        """What keeps the game from going on just now, if anything."""
        if not self.client.connected:
            return f"Reconnecting… {printable(self._lost_because)}"
        return "Paused: the server cannot store moves, so the clocks wait too." * self.client.paused

    @property
    def alarm(self) -> str:
        """About a game that is not on the screen, and will not wait."""
        row = next(filter(yours.is_pressing, self.agenda.waiting(self.here)), None)
        if row is None or self.entering:
            return ""
        how = (
            "Ctrl+N goes there."
            if self.agenda.next(self.here)
            else "Finish or resign this game first."
        )
        return f"{summaries.describe_row(row, self.client.name)} {how}"

    @property
    def label(self) -> str:
        if self.server is None:
            return ""
        waiting = self.agenda.waiting(self.here)
        results = sum(bool(row.reason) for row in waiting)
        invited, to_move = len(yours.invitations(self.client)), len(waiting) - results
        parts = [
            f"{to_move} to move" * bool(to_move),
            counted(results, "result") * bool(results),
            counted(invited, "invitation") * bool(invited),
            f"{self.client.name} @ {self.server.host}",
        ]
        return "  ".join(filter(None, parts))


class Connector:
    """Opens one session at a time. `fail` is told when an open one ends for good."""

    def __init__(
        self,
        plan: Plan,
        show_game: Callable[[], None],
        receive: Callable[[Session, Message], None],
        fail: Callable[[Session | None, Exception], None],
    ) -> None:
        self.session: Session | None = None
        self._plan = plan
        self._show_game, self._receive, self._fail = show_game, receive, fail
        self._task: asyncio.Task[None] | None = None

    async def open(self, where: Destination) -> Session:
        """In place of any other session. Raises `BattleshipError`."""
        await self.close()
        opened: asyncio.Future[Session] = asyncio.Future()
        self._task = asyncio.create_task(self._run(where, opened))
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

    async def _run(self, where: Destination, opened: asyncio.Future[Session]) -> None:
        tasks = Tasks(BattleshipError)
        try:
            async with self._plan.connect(where, patience=math.inf) as login:
                news = login.client.listen()
                self.session = session = Session(login, self._show_game, tasks)
                if where.server:
                    bookmarks.note_server(where.server)
                if not opened.done():
                    opened.set_result(session)
                async for message in news:
                    session.receive(message)
                    self._receive(session, message)
        except Exception as error:
            lost, self.session = self.session, None
            if not opened.done():
                opened.set_exception(error)
            elif lost or not isinstance(error, BattleshipError):
                self._fail(lost, error)
        finally:
            await tasks.cancel()
