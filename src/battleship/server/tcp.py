"""The raw and text ports."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from battleship._sockets import acknowledge_now
from battleship.server.link import Link
from battleship.server.services import Services
from battleship.server.session import Session

_LINGER_SECONDS = 2.0
_WORTH_SENDING = 16 << 10


def peer_address(transport: asyncio.BaseTransport) -> str:
    peer = transport.get_extra_info("peername")
    return str(peer[0]) if peer else "unknown"


class TcpLink(Link, asyncio.Protocol):
    __slots__ = ("_linger", "_new_session", "_peer_done", "_transport", "_unsent")

    def __init__(
        self, services: Services, port: str, new_session: Callable[[Link], Session]
    ) -> None:
        super().__init__(services, port)
        self._new_session = new_session
        self._linger: asyncio.TimerHandle | None = None
        self._peer_done = False
        self._unsent = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._transport.set_write_buffer_limits(self.services.settings.max_output)
        self._opened(peer_address(transport), self._new_session)

    def eof_received(self) -> bool:
        # `echo LIST | nc` says no more, and still wants its answer.
        self._peer_done = True
        if self._linger:
            return False
        self.session.input_ended()
        return self._transport.can_write_eof()

    def acknowledge(self) -> None:
        acknowledge_now(self._transport)

    def pause_writing(self) -> None:
        self._fell_behind()

    def abort(self) -> None:
        self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._linger:
            self._linger.cancel()
        self._closed(cleanly=self._peer_done)

    def write(self, data: bytes) -> None:
        if not self._unsent:
            self._unsent = data
            self.services.outbox.add(self)
        elif len(self._unsent) < _WORTH_SENDING:
            self._unsent += data
        else:
            self.flush()
            self.write(data)

    def flush(self) -> None:
        data, self._unsent = self._unsent, b""
        if data and not (self._linger or self._transport.is_closing()):
            self._transport.write(data)

    def hang_up(self) -> None:
        self.flush()
        transport = self._transport
        if self._linger or transport.is_closing():
            return
        loop = asyncio.get_running_loop()
        self._linger = loop.call_later(_LINGER_SECONDS if self._admitted else 0.1, transport.abort)
        if self._peer_done or not transport.can_write_eof():
            transport.close()
            return
        # Closing with input unread would reset the connection, and could lose our last words.
        transport.resume_reading()
        with suppress(OSError):
            transport.write_eof()

    def set_reading(self, reading: bool) -> None:
        if self._linger or self._peer_done or self._transport.is_closing():
            return
        if reading:
            self._transport.resume_reading()
        else:
            self._transport.pause_reading()
