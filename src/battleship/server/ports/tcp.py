"""The raw and text ports, and the buffering that a WebSocket shares with them."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import cast

from battleship._sockets import acknowledge_now
from battleship.server.ports.outbox import Outbox
from battleship.server.sessions.connection import Connection, Connections, NewSession
from battleship.server.settings import Settings

_LINGER_SECONDS = 2.0
_STALLED_SECONDS = 3.0
_STALLED_SECONDS_WITH_TLS = 30.0  # its transport shows progress only a whole write at a time
_WORTH_SENDING = 32 << 10


def peer_address(transport: asyncio.BaseTransport) -> str:
    peer = transport.get_extra_info("peername")
    return sys.intern(peer[0]) if peer else "unknown"


class TcpConnection(Connection, asyncio.Protocol):
    __slots__ = (
        "_closing",
        "_max_output",
        "_most_queued",
        "_new_session",
        "_outbox",
        "_peer_done",
        "_picture",
        "_timer",
        "_transport",
        "_unsent",
        "_watched",
        "encode",
    )

    def __init__(
        self,
        connections: Connections,
        outbox: Outbox,
        settings: Settings,
        port: str,
        new_session: NewSession,
    ) -> None:
        super().__init__(connections, port)
        self._outbox, self._new_session = outbox, new_session
        self._max_output = self._most_queued = settings.max_output
        self._timer: asyncio.TimerHandle | None = None
        self._closing = self._peer_done = False
        self.encode: Callable[[bytes], bytes] = bytes
        self._unsent = b""
        self._watched = self._picture = b""
        """A spectator's, after what is unsent. The picture is last, until a newer replaces it."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.open(cast("asyncio.Transport", transport), peer_address(transport))

    def open(self, transport: asyncio.Transport, address: str) -> None:
        self._transport = transport
        transport.set_write_buffer_limits(self._max_output)
        self.connections.add(self, address, self._new_session)

    def data_received(self, data: bytes) -> None:
        try:
            self.session.receive(data)
        except Exception:
            self.report_fault()

    def eof_received(self) -> bool:
        # `echo LIST | nc` says no more, and still wants its answer.
        self._peer_done = True
        if self._closing:
            return False
        self._outbox.chores.add(self.session.input_ended)
        return self._transport.can_write_eof()

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_timer()
        self._closing = True
        self._outbox.chores.add(partial(self.connections.remove, self, cleanly=self._peer_done))

    def write(self, data: bytes) -> None:
        if not (unsent := self._unsent):
            if not (waiting := self._outbox.waiting):
                self._outbox.flush_soon()
            waiting.append(self)
        if self._watched:
            unsent += self._take_watched()
        self._unsent = unsent + self.encode(data)
        if unsent and len(self._unsent) > _WORTH_SENDING:
            self.flush()

    def write_to_spectator(self, data: bytes, picture: bytes) -> None:
        if not data:
            return
        if not self._watched:
            self._outbox.spectators.add(self.flush_all)
        self._watched += self.encode(data) if picture else self._picture + self.encode(data)
        self._picture = picture and self.encode(picture)
        if len(self._watched) > _WORTH_SENDING:
            self.flush_all()

    def before_sending(self, job: Callable[[], None]) -> None:
        self._outbox.before_sending(job)

    def flush(self) -> None:
        data, self._unsent = self._unsent, b""
        if self._closing or self._transport.is_closing():
            pass
        elif self.congested and self._transport.get_write_buffer_size() > self._most_queued:
            self.connections.drop_slow_reader(self)
        else:
            self._transport.write(data)

    def flush_all(self) -> None:
        self._unsent += self._take_watched()
        self.flush()

    def _take_watched(self) -> bytes:
        data, self._watched, self._picture = self._watched + self._picture, b"", b""
        return data

    def pause_writing(self) -> None:
        """One answer may be longer than the limit, so the reader is judged by what it does next."""
        self.congested = True
        queued = self._transport.get_write_buffer_size()
        self._most_queued = queued + self._max_output
        self._expect_progress(queued + 1)

    def resume_writing(self) -> None:
        self.congested = False
        if not self._closing:
            self._cancel_timer()
            self.session.output_drained()

    def _expect_progress(self, before: int) -> None:
        if self._closing:
            return
        if (queued := self._transport.get_write_buffer_size()) >= before:
            self.connections.drop_slow_reader(self)
        else:
            tls = self._transport.get_extra_info("ssl_object")
            wait = _STALLED_SECONDS_WITH_TLS if tls else _STALLED_SECONDS
            self._timer = asyncio.get_running_loop().call_later(wait, self._expect_progress, queued)

    def hang_up(self) -> None:
        self.flush_all()
        transport = self._transport
        if self._closing or transport.is_closing():
            return
        self._closing = True
        self._cancel_timer()
        linger = _LINGER_SECONDS if self in self.connections else 0.1
        self._timer = asyncio.get_running_loop().call_later(linger, transport.abort)
        if self._peer_done or not transport.can_write_eof():
            transport.close()
            return
        # Closing with input unread would reset the connection, and could lose our last words.
        transport.resume_reading()
        with suppress(OSError):
            transport.write_eof()

    def abort(self) -> None:
        self._transport.abort()

    def acknowledge(self) -> None:
        acknowledge_now(self._transport)

    def set_reading(self, reading: bool) -> None:
        if self._closing or self._peer_done or self._transport.is_closing():
            return
        if reading:
            self._transport.resume_reading()
        else:
            self._transport.pause_reading()

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
