"""The app's one connection, kept open by a task of its own while pages come and go."""

import asyncio
import math
from collections.abc import Callable

from battleship.client import Client
from battleship.client.address import Address
from battleship.core.errors import BattleshipError
from battleship.protocol.messages import Message
from battleship.terminal.plan import Plan


class Link:
    def __init__(
        self, plan: Plan, hear: Callable[[Message], None], fail: Callable[[Exception], None]
    ) -> None:
        """`fail` is told when an open connection ends for good."""
        self.client: Client | None = None
        self.venue: Address | None = None
        self._plan = plan
        self._hear = hear
        self._fail = fail
        self._tasks: set[asyncio.Task[None]] = set()

    async def open(self, venue: Address | None, name: str | None) -> Client:
        """In place of any other connection. Raises `BattleshipError`."""
        await self.close()
        opened: asyncio.Future[Client] = asyncio.Future()
        self._tasks = {asyncio.create_task(self._stay(venue, name, opened))}
        try:
            return await opened
        except asyncio.CancelledError:
            self.hang_up()
            raise

    def hang_up(self) -> None:
        self.client = None
        for task in self._tasks:
            if not task.cancelling():  # a second time would cut its tidying short
                task.cancel()

    async def close(self) -> None:
        """Hang up, and wait until a private server has put its games away."""
        self.hang_up()
        if self._tasks:
            await asyncio.wait(self._tasks)

    async def _stay(
        self, venue: Address | None, name: str | None, opened: asyncio.Future[Client]
    ) -> None:
        try:
            async with self._plan.connect(venue, name, patience=math.inf) as client:
                news = client.listen()
                self.client, self.venue = client, venue
                if not opened.done():
                    opened.set_result(client)
                async for message in news:
                    self._hear(message)
        except Exception as error:
            was_open, self.client = self.client is not None, None
            if not opened.done():
                opened.set_exception(error)
            elif was_open or not isinstance(error, BattleshipError):
                self._fail(error)
