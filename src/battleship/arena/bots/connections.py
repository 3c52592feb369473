"""A loopback port for one bot, and the connections that it makes there."""

import asyncio
import os
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Self, cast

from battleship._sockets import acknowledge_now
from battleship.core.errors import BattleshipError
from battleship.core.log import Fired, Laid
from battleship.core.view import View
from battleship.protocol.raw import GAME_OVER, SILENCE, RawConnection

HOST = "127.0.0.1"
_UNASKED_BYTES = 200


class BotConnection(asyncio.Protocol):
    """One connection, and so one game: a `RawConnection` with a transport and a timer."""

    def __init__(self, on_connect: Callable[["BotConnection"], None]) -> None:
        self._on_connect = on_connect
        self._raw = RawConnection()
        self._replies: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._silence: asyncio.TimerHandle | None = None
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = self._loop.create_future()
        self.has_sent = False
        self.unasked = b""
        """The first bytes that answered no request."""

    @property
    def request(self) -> bytes:
        """The one that is waiting for a good reply."""
        return self._raw.request

    def ask(self, view: View, seat: int) -> None:
        self._write(self._raw.ask(view, seat))

    async def reply(self) -> bytes | None:
        """None if the bot has hung up."""
        return await self._replies.get()

    def parse(self, reply: bytes, seat: int) -> Laid | Fired:
        return self._raw.move(reply, seat)

    def refuse(self) -> bool:
        """Send the request again. False if that was one refusal too many."""
        self._write(request := self._raw.refuse())
        return bool(request)

    def say_game_over(self) -> None:
        """To the bot the connection is closed, but what it sends next is kept in `unasked`."""
        self._raw.withdraw()
        self.unasked = b""
        self._write(GAME_OVER)
        with suppress(OSError):
            self._transport.write_eof()

    def close(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._on_connect(self)

    def data_received(self, data: bytes) -> None:
        self.has_sent = True
        if not self._raw.listening:
            self.unasked = self.unasked or data.strip()[:_UNASKED_BYTES]
        if self._silence:
            self._silence.cancel()
        if (reply := self._raw.receive(data)) is not None:
            self._replies.put_nowait(reply)
        elif self._raw.listening:
            acknowledge_now(self._transport)
            self._silence = self._loop.call_later(SILENCE, self._fall_silent)

    def connection_lost(self, error: Exception | None) -> None:
        if self._silence:
            self._silence.cancel()
        self._replies.put_nowait(None)
        self.closed.set_result(None)

    def _fall_silent(self) -> None:
        if (reply := self._raw.fall_silent()) is not None:
            self._replies.put_nowait(reply)

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)


class Listener:
    """Connections wait here until a game takes them."""

    def __init__(self) -> None:
        self._waiting: deque[BotConnection] = deque()
        self._taken: BotConnection | None = None
        self.pending: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done while a connection is waiting."""

    async def open(self, port: int = 0) -> Self:
        loop = asyncio.get_running_loop()
        try:
            self._server = await loop.create_server(lambda: BotConnection(self._add), HOST, port)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise BattleshipError(f"cannot listen on port {port}: {cause}") from None
        self.port: int = self._server.sockets[0].getsockname()[1]
        return self

    def _add(self, connection: BotConnection) -> None:
        self._waiting.append(connection)
        if not self.pending.done():
            self.pending.set_result(None)

    def take(self) -> BotConnection:
        """The next connection. The one before it is closed, if the bot has not done that."""
        if self._taken:
            self._taken.close()
        connection = self._taken = self._waiting.popleft()
        if not self._waiting:
            self.pending = asyncio.get_running_loop().create_future()
        return connection

    def close(self) -> None:
        self._server.close()
        while self._waiting:
            self.take()
        if self._taken:
            self._taken.close()
