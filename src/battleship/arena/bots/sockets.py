"""Bots that connect to a loopback port, once for each game.

A command may play one game and exit, or connect again and again. It is started afresh whenever it
has not come back, and each process gets a new port, so that none is taken for another.
"""

import asyncio
import os
import socket
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Self, cast

from battleship._defaults import PORT_VARIABLE
from battleship._sockets import acknowledge_now
from battleship.arena.bots.confinement.port import PORT, opening_port, receive_port
from battleship.arena.bots.connection import UNASKED_BYTES, Connection
from battleship.arena.bots.faults import Fault, FaultKind, Forfeit
from battleship.arena.bots.output import Output
from battleship.arena.bots.runners import CommandRunner, Runner, any_of
from battleship.arena.bots.specs import STDIO, Waits
from battleship.core.errors import BattleshipError
from battleship.core.events import Reason
from battleship.core.rules import Rules
from battleship.protocol.raw import SILENCE

HOST = "127.0.0.1"
_MOST_WAITING = 32
"""Connections. With no limit, a bot could use up the files that its opponent needs."""
_HUNG_UP = "closed the connection before GameOver"


class SocketConnection(Connection, asyncio.Protocol):
    def __init__(self, rules: Rules, on_connect: Callable[["SocketConnection"], None]) -> None:
        super().__init__(rules)
        self._on_connect, self.write = on_connect, self._write
        self._silence: asyncio.TimerHandle | None = None
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = self._loop.create_future()

    def say_game_over(self, line: bytes) -> None:
        """To the bot, the connection is then closed."""
        super().say_game_over(line)
        if not self._transport.is_closing():
            with suppress(OSError):
                self._transport.write_eof()

    def close(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._on_connect(self)

    def data_received(self, data: bytes) -> None:
        self.has_sent = True
        if not self.raw.listening:
            self.unasked = self.unasked or data.strip()[:UNASKED_BYTES]
        if self._silence:
            self._silence.cancel()
        if (reply := self.raw.receive(data)) is not None:
            self.on_reply(reply)
        elif self.raw.listening:
            acknowledge_now(self._transport)
            self._silence = self._loop.call_later(SILENCE, self._fall_silent)

    def connection_lost(self, error: Exception | None) -> None:
        if self._silence:
            self._silence.cancel()
        self.hang_up()
        self.closed.set_result(None)

    def _fall_silent(self) -> None:
        if (reply := self.raw.fall_silent()) is not None:
            self.on_reply(reply)

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)


class Listener:
    """Connections wait here until a game takes them."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._waiting: deque[SocketConnection] = deque()
        self._taken: SocketConnection | None = None
        self._server: asyncio.Server | None = None
        self.pending: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done while a connection is waiting."""

    async def open(self, port: int = 0) -> Self:
        try:
            await self.accept_from(socket.create_server((HOST, port)))
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise BattleshipError(f"cannot listen on port {port}: {cause}") from None
        return self

    async def accept_from(self, port: socket.socket) -> None:
        self.port: int = port.getsockname()[1]
        self._server = await asyncio.get_running_loop().create_server(
            lambda: SocketConnection(self._rules, self._add), sock=port
        )

    def _add(self, connection: SocketConnection) -> None:
        if len(self._waiting) == _MOST_WAITING:
            connection.close()
            return
        self._waiting.append(connection)
        if not self.pending.done():
            self.pending.set_result(None)

    def take(self) -> SocketConnection:
        """The next connection. The one before it is closed, if the bot has not done that."""
        if self._taken:
            self._taken.close()
        connection = self._taken = self._waiting.popleft()
        if not self._waiting:
            self.pending = asyncio.get_running_loop().create_future()
        return connection

    def close(self) -> None:
        if self._server:
            self._server.close()
        while self._waiting:
            self.take()
        if self._taken:
            self._taken.close()


class ManualRunner(Runner):
    """A bot that somebody else starts. It is waited for without limit."""

    def __init__(self, listener: Listener, waits: Waits) -> None:
        super().__init__(waits, Output(0))
        self._listener = listener

    async def connection(self, seconds: float | None) -> Connection:
        await any_of(self._listener.pending, seconds=None)
        self._connection = self._listener.take()
        return self._connection

    async def comes_back(self, attempts: int) -> bool:
        return True

    async def explain_disconnect(self) -> Fault:
        return Fault(FaultKind.LEFT, _HUNG_UP)

    async def check_exit(self) -> Fault | None:
        if await any_of(self._connection.closed, self._listener.pending, seconds=self.waits.grace):
            return None
        what = f"still had the connection open {self.waits.grace:g} s after GameOver"
        return Fault(FaultKind.HANG, what)

    async def stop(self, *, stuck: bool = False) -> None:
        """Its process is not ours to end."""

    async def close(self) -> None:
        self._listener.close()


class SocketRunner(CommandRunner):
    _listener: Listener
    _lingers = False
    """Whether it has been seen neither to exit nor to come back after a game."""

    async def connection(self, seconds: float | None) -> Connection:
        if not await self._has_connected_again():
            await self._start_and_wait(seconds and max(seconds, self.waits.start))
        self._connection = self._listener.take()
        return self._connection

    async def _has_connected_again(self) -> bool:
        if not self._started:
            return False
        self._lingers = self._lingers or not await self._exits_or_reconnects()
        again = self._listener.pending.done() and not self._process.status.done()
        if not again:
            await self.stop()
        self.output.forget_stderr()
        return again

    async def _start_and_wait(self, seconds: float | None) -> None:
        self._listener = Listener(self._rules)
        try:
            if self._tracker.limits.confined:
                await self._start_in_its_own_network(seconds)
            else:
                await self._listener.open()
                await self._start_on(self._listener.port, self._bot.words)
        except Forfeit:
            self._listener.close()
            raise
        await any_of(self._listener.pending, self._process.status, seconds=seconds)
        if not self._listener.pending.done():
            raise self._never_connected(seconds)

    async def _start_on(self, port: int, words: Sequence[str], *pass_fds: int) -> None:
        words = [word.replace("{port}", str(port)) for word in words]
        # Its standard output is debug output too, which a kill must not find in a buffer.
        variables = {PORT_VARIABLE: str(port), "PYTHONUNBUFFERED": "1"}
        await self._start(words, variables, self.output.add, pass_fds)

    async def _start_in_its_own_network(self, seconds: float | None) -> None:
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                await self._start_on(PORT, opening_port(self._bot.words, theirs), theirs.fileno())
            if port := await receive_port(ours, seconds):
                await self._listener.accept_from(port)

    def _never_connected(self, seconds: float | None) -> Forfeit:
        stdio = 'talks = "stdio" in bot.toml' if self._bot.source else f"{STDIO} before its command"
        advice = (
            f"it must connect to {HOST} on the port given by {{port}} or {PORT_VARIABLE}, "
            f"or have {stdio} if it reads standard input"
        )
        if not self._process.status.done():
            what = f"timed out: it had not connected after {seconds:g} s; {advice}"
            return Forfeit(Reason.TIMEOUT, Fault(FaultKind.HANG, what))
        when, stderr = "before the game began", self.output.stderr.lower()
        if self._process.status.result() == 0 or "refused" in stderr or "eoferror" in stderr:
            when += f"; {advice}"
        return Forfeit(Reason.LEFT, self._exit_fault(when))

    async def comes_back(self, attempts: int) -> bool:
        """It may have been only trying the port."""
        await self._exits_or_reconnects()
        return self._listener.pending.done() and attempts == 1

    async def explain_disconnect(self) -> Fault:
        await self._exits_or_reconnects()
        if not self._process.status.done():
            return Fault(FaultKind.LEFT, _HUNG_UP)
        return self._exit_fault("in mid-game")

    async def check_exit(self) -> Fault | None:
        if not await self._exits_or_reconnects():
            what = f"had neither exited nor connected again {self.waits.grace:g} s after GameOver"
            return Fault(FaultKind.HANG, what)
        # Its last bytes may arrive after the news of its exit.
        await any_of(self._connection.closed, seconds=0.1)
        return self._crash_after_game_over()

    async def stop(self, *, stuck: bool = False) -> None:
        await super().stop(stuck=stuck)
        if self._started:
            self._hang_up()

    def _hang_up(self) -> None:
        self._listener.close()

    async def _exits_or_reconnects(self) -> bool:
        return await any_of(self._listener.pending, self._process.status, seconds=self.waits.grace)
