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
from battleship.client.errors import Refused, Replaced, Unreachable
from battleship.client.state import Disconnected, GameState, Reconnected
from battleship.client.wire import Wire
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.text import quote
from battleship.protocol import messages
from battleship.protocol.messages import Message

Ends = Callable[[Sequence[Message]], bool]
"""Whether these lines, received since a command was sent, complete its answer."""

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 4.0
_ONLY_ANSWERS = (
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


def ends_with(*kinds: type[Message]) -> Ends:
    return lambda lines: isinstance(lines[-1], kinds)


def story_ends(lines: Sequence[Message]) -> bool:
    """A game has been told up to where it stands."""
    if isinstance(lines[-1], messages.Placing | messages.Turn | messages.Over):
        return any(isinstance(line, messages.Game) for line in lines)
    return isinstance(lines[-1], messages.Seated)


class _Request(NamedTuple):
    ends: Ends
    lines: list[Message]
    answer: asyncio.Future[BattleshipError | None]


class Listener:
    """The messages from its making until the client stops."""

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


class Channel:
    def __init__(
        self, address: Address, tls: ssl.SSLContext | None, silence: float, patience: float
    ) -> None:
        self.address = address
        self.welcome: messages.Welcome | None = None
        self.game: GameState | None = None
        self.queue_command: str | None = None
        """Gets a place in a queue back, which a lost connection gives up."""
        self.connected = False
        self.paused = False
        self._tls, self._silence, self._patience = tls, silence, patience
        self._wire: Wire | None = None
        self._task: asyncio.Task[None] | None = None
        self._stopped: BattleshipError | None = Unreachable("the client is not connected")
        self._request: _Request | None = None
        self._turn = asyncio.Lock()
        self._changed = asyncio.Event()
        self._listeners: WeakSet[Listener] = WeakSet()
        self._in_replay = False

    async def open(self) -> None:
        self._wire = await Wire.open(self.address, self._tls, self._silence)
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
        self, line: str, ends: Ends, obeyed: Callable[[], object] = lambda: False
    ) -> list[Message]:
        """Send a command. If the link drops, send it again unless the game shows it `obeyed`."""
        if "\n" in line or "\r" in line:
            raise Malformed(f"{quote(line)} has a line break in it")
        async with self._turn:
            again = False
            while True:
                await self.until(lambda: self.connected and self._request is None)
                if again and obeyed():
                    return []
                request = self._send(line, ends)
                error = await asyncio.shield(request.answer)
                if error is None or (again and obeyed()):
                    return request.lines
                if isinstance(error, Refused):
                    raise error
                again = True

    def _send(self, line: str, ends: Ends) -> _Request:
        assert self._wire is not None
        self._request = request = _Request(ends, [], asyncio.Future())
        self._wire.send(line)
        return request

    def _answer(self, error: BattleshipError | None) -> None:
        request, self._request = self._request, None
        if request:
            request.answer.set_result(error)

    async def _stay_connected(self) -> None:
        try:
            while True:
                try:
                    while True:
                        await self._take_in()
                except Unreachable as error:
                    self._lose(error)
                    self._publish(Disconnected(str(error)))
                await self._reconnect()
                self.connected = True
                self._publish(Reconnected())
        except BattleshipError as error:
            self._stop(error)

    async def _take_in(self) -> None:
        assert self._wire is not None
        message = await self._wire.receive()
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
            self._answer(Refused(message.code, message.text))
        elif request := self._request:
            request.lines.append(message)
            if request.ends(request.lines):
                self._answer(None)
        self._stir()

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
                self._wire = await Wire.open(self.address, self._tls, self._silence)
                return await self._resume()
            except (Unreachable, Refused) as error:
                if error.code == "bad-token":
                    raise
                if error.code == "unavailable":  # the server is there, waiting for its database
                    give_up = time.monotonic() + self._patience
                self._lose(error)
        raise Unreachable(f"the server at {self.address} went away and has not come back")

    async def _resume(self) -> None:
        self.paused = False
        told: list[Message] = []
        if self.welcome:
            hello = f"HELLO {self.welcome.name} {self.welcome.token}"
            told += await self._exchange(hello, ends_with(messages.Welcome))
            told += await self._exchange("PING", ends_with(messages.Pong))
        if self.game is None or any(isinstance(m, messages.Seated | messages.Game) for m in told):
            return
        waiting = self.game.phase == "waiting" and self.game.view.seat is not None
        command = self.queue_command if waiting else None
        try:
            await self._exchange(command or f"WATCH {self.game.code}", story_ends)
        except Refused as error:
            if error.code != "not-found":
                raise
            cancelled, self.game = messages.Cancelled(self.game.code), None
            self._publish(cancelled)

    async def _exchange(self, line: str, ends: Ends) -> list[Message]:
        request = self._send(line, ends)
        while not request.answer.done():
            await self._take_in()
        if error := request.answer.result():
            raise error
        return request.lines

    def _lose(self, error: BattleshipError) -> None:
        self.connected = self._in_replay = False
        if self._wire:
            self._wire.close()
        self._answer(Unreachable(str(error)))

    def _stop(self, error: BattleshipError | None) -> None:
        if not self._stopped:
            self._stopped = error or Unreachable("the client is closed")
            self._lose(self._stopped)
            self._publish(error)

    def _publish(self, item: Message | BattleshipError | None) -> None:
        for listener in self._listeners:
            listener.put(item)
        self._stir()

    def _stir(self) -> None:
        self._changed.set()
        self._changed.clear()

    async def catch_up(self) -> None:
        """Return once all that the server had to say so far has been taken in."""
        with suppress(Refused):  # a refusal comes after those lines just as well
            await self.ask("PING caught-up", lambda lines: lines[-1] == messages.Pong("caught-up"))
