"""The text protocol over WebSocket: one line a message."""

import asyncio
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from battleship.server.link import Link
from battleship.server.services import Services
from battleship.server.text_session import TextSession

_LINGER_SECONDS = 2.0


class WebSocketLink(Link):
    def __init__(
        self, services: Services, socket: web.WebSocketResponse, transport: asyncio.Transport
    ) -> None:
        super().__init__(services, "web")
        self._socket = socket
        self._transport = transport
        self._outbox: deque[bytes] = deque()
        self._queued = 0
        self._stirred = asyncio.Event()
        self._reading = asyncio.Event()
        self._reading.set()
        self._linger: asyncio.TimerHandle | None = None

    async def run(self, address: str) -> None:
        sender = asyncio.create_task(self._send())
        cleanly = False
        try:
            self._opened(address, TextSession)
            while True:
                await self._reading.wait()
                message = await self._socket.receive()
                if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                    cleanly = message.type is WSMsgType.CLOSE
                    break
                data = message.data.encode() if message.type is WSMsgType.TEXT else message.data
                # A line break inside a message must not make a second command.
                self.data_received(data.replace(b"\n", b" ") + b"\n")
        finally:
            self._closed(cleanly=cleanly)
            self.hang_up()
            await sender

    def write(self, data: bytes) -> None:
        if self._linger:
            return
        self._outbox.append(data)
        self._queued += len(data)
        self._stirred.set()
        if self._queued > self.services.settings.max_output:
            self._fell_behind()

    def abort(self) -> None:
        self.hang_up()
        self._transport.abort()

    def hang_up(self) -> None:
        if not self._linger:
            loop = asyncio.get_running_loop()
            self._linger = loop.call_later(_LINGER_SECONDS, self._transport.abort)
            self._stirred.set()
            self._reading.set()

    def set_reading(self, reading: bool) -> None:
        if reading or self._linger:
            self._reading.set()
        else:
            self._reading.clear()

    async def _send(self) -> None:
        with suppress(ConnectionError):
            while self._outbox or not self._linger:
                if not self._outbox:
                    self._stirred.clear()
                    await self._stirred.wait()
                    continue
                data = self._outbox.popleft()
                for line in data.splitlines():
                    await self._socket.send_frame(line, WSMsgType.TEXT)
                self._queued -= len(data)
            await self._socket.close()
