"""A loopback port for one bot, and the connections that it makes there."""

import asyncio
import os
from collections import deque
from contextlib import suppress
from typing import Self, cast

from battleship._sockets import acknowledge_now
from battleship.core.errors import BattleshipError
from battleship.protocol.raw import GAME_OVER, SILENCE, RawConnection

HOST = "127.0.0.1"
_UNASKED_BYTES = 200


class Link(asyncio.Protocol):
    """One connection, and so one game."""

    def __init__(self, door: "Door") -> None:
        self._door = door
        self._replies: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.raw = RawConnection()
        self._silence: asyncio.TimerHandle | None = None
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.has_spoken = False
        self.unasked = b""
        """The first bytes that answered no request."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._door.admit(self)

    def data_received(self, data: bytes) -> None:
        self.has_spoken = True
        if not self.raw.listening:
            self.unasked = self.unasked or data.strip()[:_UNASKED_BYTES]
        if self._silence:
            self._silence.cancel()
        self._take(self.raw.receive(data))
        if self.raw.listening:
            acknowledge_now(self._transport)
            loop = asyncio.get_running_loop()
            self._silence = loop.call_later(SILENCE, lambda: self._take(self.raw.fall_silent()))

    def connection_lost(self, error: Exception | None) -> None:
        if self._silence:
            self._silence.cancel()
        self._replies.put_nowait(None)
        self.closed.set_result(None)

    async def reply(self) -> bytes | None:
        """None if the bot has hung up."""
        return await self._replies.get()

    def say_game_over(self) -> None:
        """To the bot the connection is closed, but anything more that it says is still heard."""
        self.raw.accept()
        self.write(GAME_OVER)
        with suppress(OSError):
            self._transport.write_eof()

    def close(self) -> None:
        self._transport.abort()

    def write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    def _take(self, reply: bytes | None) -> None:
        if reply is not None:
            self._replies.put_nowait(reply)


class Door:
    """Connections wait here until a game takes them."""

    def __init__(self) -> None:
        self._waiting: deque[Link] = deque()
        self._taken: Link | None = None
        self.knock: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done while a connection is waiting."""

    async def open(self, port: int = 0) -> Self:
        loop = asyncio.get_running_loop()
        try:
            self._server = await loop.create_server(lambda: Link(self), HOST, port)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise BattleshipError(f"cannot listen on port {port}: {cause}") from None
        self.port: int = self._server.sockets[0].getsockname()[1]
        return self

    def admit(self, link: Link) -> None:
        self._waiting.append(link)
        if not self.knock.done():
            self.knock.set_result(None)

    def take(self) -> Link:
        """The next connection. The one before it is closed, if the bot has not done that."""
        if self._taken:
            self._taken.close()
        link = self._taken = self._waiting.popleft()
        if not self._waiting:
            self.knock = asyncio.get_running_loop().create_future()
        return link

    def close(self) -> None:
        self._server.close()
        while self._waiting:
            self.take()
        if self._taken:
            self._taken.close()
