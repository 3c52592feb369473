"""What lasts from one connection to the next: the name, the game, and the request under way.

The server answers commands strictly in order, and only one is sent at a time, so an `ERROR`
always belongs to the command that is waiting.
"""

import asyncio
import random
import ssl
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, Self
from weakref import WeakSet

from battleship.client.address import Address
from battleship.client.connection import Connection
from battleship.client.errors import Refused, Replaced, Unreachable
from battleship.client.state import Disconnected, GameState, Reconnected
from battleship.core.errors import BattleshipError
from battleship.core.text import quote
from battleship.protocol import coaching, commands, messages
from battleship.protocol.commands import Command
from battleship.protocol.messages import Message

AnswerTest = Callable[[Sequence[Message]], bool]
"""Whether these lines, received since a command was sent, complete its answer."""

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 4.0
_MARK = "caught-up"
"""Tells our own PONG from the answer to a connection's check for silence."""
_ONLY_ANSWERS = (
    coaching.Coaching,
    messages.Begin,
    messages.End,
    messages.Error,
    messages.FullRules,
    messages.Hints,
    messages.Level,
    messages.Listed,
    messages.Past,
    messages.Pong,
    messages.Preset,
    messages.ShotRule,
    messages.Rank,
    messages.Waters,
    messages.Welcome,
)


def ends_with(*kinds: type[Message]) -> AnswerTest:
    return lambda lines: isinstance(lines[-1], kinds)


def game_told(lines: Sequence[Message]) -> bool:
    """A game has been told up to where it stands."""
    if isinstance(lines[-1], messages.Placing | messages.Turn | messages.Over):
        return any(isinstance(line, messages.Game) for line in lines)
    return isinstance(lines[-1], messages.Seated)


class _Request(NamedTuple):
    is_answer: AnswerTest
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
    def __init__(
        self, address: Address, tls: ssl.SSLContext | None, silence: float, patience: float
    ) -> None:
        self.address = address
        self.welcome: messages.Welcome | None = None
        self.game: GameState | None = None
        self.queue_command: Command | None = None
        """Gets a place in a queue back, which a lost connection gives up."""
        self.connected = False
        self.paused = False
        self._tls, self._silence, self._patience = tls, silence, patience
        self._current: Connection | None = None
        self._task: asyncio.Task[None] | None = None
        self._stopped: BattleshipError | None = Unreachable("the client is not connected")
        self._request: _Request | None = None
        self._one_at_a_time = asyncio.Lock()
        self._changed = asyncio.Event()
        self._listeners: WeakSet[Listener] = WeakSet()
        self._in_replay = False

    async def open(self) -> None:
        self._current = await Connection.open(self.address, self._tls, self._silence)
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
        is_answer: AnswerTest,
        done_already: Callable[[], object] = lambda: False,
    ) -> list[Message]:
        """Send a command. If the link drops, send it again unless it was `done_already`."""
        async with self._one_at_a_time:
            again = False
            while True:
                await self.until(lambda: self.connected and self._request is None)
                if again and done_already():
                    return []
                request = self._send(command, is_answer)
                error = await asyncio.shield(request.answer)
                if error is None or (again and done_already()):
                    return request.lines
                if isinstance(error, Refused):
                    raise error
                again = True

    def _send(self, command: Command, is_answer: AnswerTest) -> _Request:
        assert self._current is not None
        self._current.send(command)  # first, since it may refuse the command
        self._request = request = _Request(is_answer, [], asyncio.Future())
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
            failure = Replaced if message.reason == "replaced" else Unreachable
            raise failure(message.text or f"the server hung up ({message.reason})")
        if isinstance(message, messages.Begin | messages.End):
            self._in_replay = isinstance(message, messages.Begin)
        elif isinstance(message, messages.Welcome):
            self.welcome = message
        elif not (self._in_replay or isinstance(message, _ONLY_ANSWERS)):
            try:
                if self._apply(message):
                    self._publish(message)
            except (ValueError, LookupError, BattleshipError):
                raise BattleshipError(
                    f"the server sent a line that does not fit the game: {quote(str(message))}"
                ) from None
        if isinstance(message, messages.Error):
            self._finish_request(Refused(message.code, message.text))
        elif request := self._request:
            request.lines.append(message)
            if request.is_answer(request.lines):
                self._finish_request(None)
        self._notify()

    def _apply(self, message: Message) -> bool:
        if isinstance(message, messages.Seated | messages.Game):
            if self.game is None or self.game.code != message.game:
                me = self.welcome.name if self.welcome else None
                self.game = GameState(message.game, message.players, message.rules, me)
        elif isinstance(message, messages.Cancelled):
            self.game = None
        elif isinstance(message, messages.Paused | messages.Resumed):
            self.paused = isinstance(message, messages.Paused)
        return self.game is None or self.game.apply(message)

    async def _reconnect(self) -> None:
        give_up = time.monotonic() + self._patience
        pause = _FIRST_PAUSE
        while time.monotonic() < give_up:
            # At random, so that a restarted server's players do not all come at once.
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            pause = min(pause * 2, _LONGEST_PAUSE)
            try:
                self._current = await Connection.open(self.address, self._tls, self._silence)
                return await self._resume()
            except (Unreachable, Refused) as error:
                if error.code == "bad-token":
                    raise
                if error.code == "unavailable":  # the server is there, waiting for its database
                    give_up = time.monotonic() + self._patience
                self._drop(error)
        raise Unreachable(f"the server at {self.address} went away and has not come back")

    async def _resume(self) -> None:
        self.paused = False
        told: list[Message] = []
        if self.welcome:
            hello = commands.Hello(self.welcome.name, self.welcome.token)
            told += await self._exchange(hello, ends_with(messages.Welcome))
            told += await self._exchange(commands.Ping(None), ends_with(messages.Pong))
        if self.game is None or any(isinstance(m, messages.Seated | messages.Game) for m in told):
            return
        waiting = self.game.phase == "waiting" and self.game.view.seat is not None
        command = self.queue_command if waiting else None
        try:
            await self._exchange(command or commands.Watch(self.game.code), game_told)
        except Refused as error:
            if error.code != "not-found":
                raise
            cancelled, self.game = messages.Cancelled(self.game.code), None
            self._publish(cancelled)

    async def _exchange(self, command: Command, is_answer: AnswerTest) -> list[Message]:
        request = self._send(command, is_answer)
        while not request.answer.done():
            await self._receive()
        if error := request.answer.result():
            raise error
        return request.lines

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

    async def catch_up(self) -> None:
        """Return once all that the server had to say so far has been taken in."""
        with suppress(Refused):  # a refusal comes after those lines just as well
            await self.ask(commands.Ping(_MARK), lambda lines: lines[-1] == messages.Pong(_MARK))
