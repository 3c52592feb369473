"""What lasts from one connection to the next: the name, the game, and the request under way.

The server answers commands strictly in order, and only one is sent at a time, so an `ERROR`
or a `DONE` always belongs to the command that is waiting.
"""

import asyncio
import random
import ssl
import time
from collections.abc import Callable
from typing import NamedTuple, Self
from weakref import WeakSet

from battleship.client.address import Address
from battleship.client.connection import Connection
from battleship.client.errors import Refused, Replaced, SignedOut, Unreachable
from battleship.client.player import PlayerState
from battleship.client.state import Disconnected, GameState, Reconnected
from battleship.core.errors import BattleshipError
from battleship.core.text import quote
from battleship.protocol import commands, messages, moderation
from battleship.protocol.commands import Command
from battleship.protocol.errors import PasswordFirst
from battleship.protocol.messages import Message

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 4.0
_TAG = ":1 "
_DONE = messages.Done("1")
_NEW_GAMES = (commands.Play, commands.Create, commands.Rematch)
PASSING_REFUSALS = ("unavailable", "rate-limit", "internal")
"""The codes of errors after which the same command may well succeed."""
_FINAL_BYES = {Replaced.code: Replaced, SignedOut.code: SignedOut}


class Options(NamedTuple):
    tls: ssl.SSLContext | None
    silence: float
    patience: float
    confirm: bool
    password: str | None


class _Request(NamedTuple):
    ends: Callable[[Message], bool] | None
    """For a shot, whose answer is worth no extra line. Any other command ends with `DONE`."""
    lines: list[Message]
    answer: asyncio.Future[BattleshipError | None]


class Listener:
    """The messages that arrive from now until the client stops."""

    def __init__(self) -> None:
        self._queue: asyncio.Queue[Message | BattleshipError | None] = asyncio.Queue()

    def put(self, item: Message | BattleshipError | None) -> None:
        self._queue.put_nowait(item)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Message:
        item = await self._queue.get()
        if isinstance(item, Message):
            return item
        self.put(item)
        raise item or StopAsyncIteration


class ReconnectingConnection:
    def __init__(self, address: Address, options: Options) -> None:
        self.address = address
        self.player = PlayerState()
        self.queue_command: Command | None = None
        """Gets a place in a queue back, which a lost connection gives up."""
        self.standing_commands: dict[type[Command], Command] = {}
        """Those whose effect lasts only as long as a connection, so that each new one says them."""
        self.connected = False
        self._options = options
        self._current: Connection | None = None
        self._task: asyncio.Task[None] | None = None
        self._stopped: BattleshipError | None = Unreachable("the client is not connected")
        self._request: _Request | None = None
        self._one_at_a_time = asyncio.Lock()
        self._changed = asyncio.Event()
        self._listeners: WeakSet[Listener] = WeakSet()
        self._asking: Command | None = None
        self._in_replay = False
        self._held_back: list[Message] | None = None

    async def open(self) -> None:
        try:
            await self._connect()
        except BaseException:
            self._drop(Unreachable("the client is not connected"))
            raise
        self._stopped, self.connected = None, True
        self._task = asyncio.create_task(self._stay_connected())

    async def close(self) -> None:
        self._stop(None)
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def listen(self) -> Listener:
        listener = Listener()
        self._listeners.add(listener)
        if self._stopped and self._task:
            listener.put(self._stopped)
        return listener

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            if self._stopped:
                raise self._stopped
            await self._changed.wait()

    async def ask(
        self,
        command: Command,
        done_already: Callable[[], object] = lambda: False,
        ends: Callable[[Message], bool] | None = None,
    ) -> list[Message]:
        """Send a command. If the link drops, send it again unless it was `done_already`."""
        async with self._one_at_a_time:
            again, self._asking = False, command
            try:
                while True:
                    await self.until(lambda: self.connected and self._request is None)
                    if again and done_already():
                        return []
                    request = self._send(command, ends)
                    error = await asyncio.shield(request.answer)
                    if error is None or (again and done_already()):
                        return request.lines
                    if isinstance(error, Refused):
                        raise error
                    again = True
            finally:
                self._asking = None

    def _send(self, command: Command, ends: Callable[[Message], bool] | None = None) -> _Request:
        assert self._current is not None
        self._current.send(command, "" if ends else _TAG)  # first, since it may refuse the command
        self._request = request = _Request(ends, [], asyncio.Future())
        return request

    def _finish_request(self, error: BattleshipError | None) -> None:
        request, self._request = self._request, None
        if request:
            request.answer.set_result(error)

    async def _stay_connected(self) -> None:
        try:
            while True:
                try:
                    while True:
                        await self._receive()
                except Unreachable as error:
                    self._drop(error)
                    self._publish(Disconnected(str(error)))
                await self._reconnect()
                self.connected = True
                self._publish(Reconnected())
        except BattleshipError as error:
            self._stop(error)

    async def _receive(self) -> None:
        assert self._current is not None
        message = await self._current.receive()
        if isinstance(message, messages.Bye):
            failure = _FINAL_BYES.get(message.reason, Unreachable)
            raise failure(message.text or f"the server hung up ({message.reason})")
        if isinstance(message, messages.Begin | messages.End):
            self._in_replay = isinstance(message, messages.Begin)
        elif self._in_replay or isinstance(message, messages.Answer):
            pass
        elif self._held_back is None:
            self._take_in(message)
        else:
            self._held_back.append(message)
        if request := self._request:
            request.lines.append(message)
            error = isinstance(message, messages.Error)
            if (error or request.ends(message)) if request.ends else message == _DONE:
                errors = [line for line in request.lines if isinstance(line, messages.Error)]
                self._finish_request(Refused(errors[0].code, errors[0].text) if errors else None)
        self._notify()

    def _take_in(self, message: Message) -> None:
        try:
            is_news = self.player.apply(message)
        except (ValueError, LookupError, BattleshipError):
            raise BattleshipError(
                f"the server sent a line that does not fit the game: {quote(str(message))}"
            ) from None
        if is_news and not isinstance(message, messages.Welcome):
            self._publish(message)

    async def _connect(self) -> None:
        options = self._options
        self._current = await Connection.open(self.address, options.tls, options.silence)
        if self._current.wants_password:
            if not options.password:
                words = f"the server at {self.address} needs its club's password"
                raise Refused(PasswordFirst.code, words)
            password = moderation.Password(options.password)
            await self._exchange(password)
        if options.confirm:
            await self._exchange(commands.Confirm(on=True))

    async def _reconnect(self) -> None:
        patience = self._options.patience
        give_up, pause = time.monotonic() + patience, _FIRST_PAUSE
        while time.monotonic() < give_up:
            # At random, so that a restarted server's players do not all come at once.
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            pause = min(pause * 2, _LONGEST_PAUSE)
            try:
                await self._connect()
                return await self._resume()
            except (Unreachable, Refused) as error:
                if isinstance(error, Refused) and error.code not in PASSING_REFUSALS:
                    raise
                if error.code == "unavailable":  # the server is there, waiting for its database
                    give_up = time.monotonic() + patience
                self._drop(error)
        raise Unreachable(f"the server at {self.address} went away and has not come back")

    async def _resume(self) -> None:
        """Its lines are held back until the end, so that nobody sees a game half told."""
        before, welcome = self.player.game, self.player.welcome
        lines = self._held_back = list[Message]()
        try:
            if welcome:  # a game that was being opened is found only by being led to it
                stay = before is not None and not isinstance(self._asking, _NEW_GAMES)
                await self._exchange(commands.Hello(welcome.name, welcome.token, stay))
            if before and not any(isinstance(m, messages.Seated | messages.Game) for m in lines):
                await self._return_to(before, lines)
        finally:
            self._held_back = None
        self.player.connect_again()
        for line in lines:
            self._take_in(line)
        for command in self.standing_commands.values():
            await self._exchange(command)

    async def _return_to(self, game: GameState, lines: list[Message]) -> None:
        queued = self.queue_command if game.phase == "waiting" else None
        for command in (
            [commands.Join(game.code), queued] if queued else [commands.Watch(game.code)]
        ):
            try:
                return await self._exchange(command)
            except Refused as error:
                if error.code in PASSING_REFUSALS:
                    raise
        return lines.append(messages.Cancelled(game.code))

    async def _exchange(self, command: Command) -> None:
        request = self._send(command)
        while not request.answer.done():
            await self._receive()
        if error := request.answer.result():
            raise error

    def _drop(self, error: BattleshipError) -> None:
        self.connected = self._in_replay = False
        if self._current:
            self._current.close()
        self._finish_request(Unreachable(str(error)))

    def _stop(self, error: BattleshipError | None) -> None:
        if not self._stopped:
            self._stopped = error or Unreachable("the client is closed")
            self._drop(self._stopped)
            self._publish(error)

    def _publish(self, item: Message | BattleshipError | None) -> None:
        for listener in self._listeners:
            listener.put(item)
        self._notify()

    def _notify(self) -> None:
        self._changed.set()
        self._changed.clear()
