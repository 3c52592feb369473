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
from battleship.client.answers import AnswerTest, ends_with, is_line, seat_taken, told
from battleship.client.connection import Connection
from battleship.client.errors import Refused, Replaced, SignedOut, Unreachable
from battleship.client.player import PlayerState
from battleship.client.state import Disconnected, GameState, Reconnected
from battleship.core.errors import BattleshipError
from battleship.core.text import quote
from battleship.protocol import coaching, commands, messages, moderation, sign_in, tournaments
from battleship.protocol.commands import Command
from battleship.protocol.errors import PasswordFirst
from battleship.protocol.messages import Message

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 4.0
_MARK = "caught-up"
"""Tells our own PONG from the answer to a connection's check for silence."""
PASSING_REFUSALS = ("unavailable", "rate-limit", "internal")
"""The codes of errors after which the same command may well succeed."""
_FINAL_BYES = {Replaced.code: Replaced, SignedOut.code: SignedOut}
_ONLY_ANSWERS = (
    coaching.Coaching,
    messages.Begin,
    messages.Confirm,
    messages.End,
    messages.Error,
    messages.FullRules,
    messages.Hints,
    messages.Level,
    messages.Listed,
    messages.Online,
    messages.Past,
    messages.Pong,
    messages.Preset,
    messages.Seen,
    messages.ShotRule,
    messages.Rank,
    messages.Waters,
    messages.WebPage,
    moderation.Admitted,
    sign_in.Devices,
    sign_in.Link,
    sign_in.Phrase,
    sign_in.SignedOut,
    sign_in.Token,
    tournaments.Following,
    tournaments.Pairing,
    tournaments.Row,
    tournaments.Standing,
    tournaments.Tournament,
)


class Options(NamedTuple):
    tls: ssl.SSLContext | None
    silence: float
    patience: float
    confirm: bool
    password: str | None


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
    def __init__(self, address: Address, options: Options) -> None:
        self.address = address
        self.player = PlayerState()
        self.queue_command: Command | None = None
        """Gets a place in a queue back, which a lost connection gives up."""
        self.standing_commands: dict[type[Command], tuple[Command, AnswerTest]] = {}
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
            failure = _FINAL_BYES.get(message.reason, Unreachable)
            raise failure(message.text or f"the server hung up ({message.reason})")
        if isinstance(message, messages.Begin | messages.End):
            self._in_replay = isinstance(message, messages.Begin)
        elif self._in_replay or isinstance(message, _ONLY_ANSWERS):
            pass
        elif self._held_back is None:
            self._take_in(message)
        else:
            self._held_back.append(message)
        if isinstance(message, messages.Error):
            self._finish_request(Refused(message.code, message.text))
        elif request := self._request:
            request.lines.append(message)
            if request.is_answer(request.lines):
                self._finish_request(None)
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
            await self._exchange(password, ends_with(moderation.Admitted))
        if options.confirm:
            await self._exchange(commands.Confirm(on=True), ends_with(messages.Confirm))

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
        before = self.player.game
        lines = await self._say_hello_again()
        self.player.connect_again()
        if before:
            lines = _without_detours(lines, before.code)
        for line in lines:
            self._take_in(line)
        if before and not any(isinstance(m, messages.Seated | messages.Game) for m in lines):
            await self._return_to(before)
        for command, is_answer in self.standing_commands.values():
            await self._exchange(command, is_answer)

    async def _say_hello_again(self) -> list[Message]:
        """Returns the lines, not yet taken in, so that nobody sees a game half told."""
        lines: list[Message] = []
        self._held_back = lines
        try:
            if welcome := self.player.welcome:
                hello = commands.Hello(welcome.name, welcome.token)
                await self._exchange(hello, ends_with(messages.Welcome))
                await self._exchange(commands.Ping(_MARK), is_line(messages.Pong(_MARK)))
        finally:
            self._held_back = None
        return lines

    async def _return_to(self, game: GameState) -> None:
        try:
            if self.queue_command and game.phase == "waiting":
                await self._exchange(self.queue_command, seat_taken)
            else:
                await self._exchange(commands.Watch(game.code), told(game.code))
        except Refused as error:
            if error.code in PASSING_REFUSALS:
                raise
            self._take_in(messages.Cancelled(game.code))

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
            await self.ask(commands.Ping(_MARK), is_line(messages.Pong(_MARK)))


def _without_detours(lines: Sequence[Message], code: str) -> list[Message]:
    """HELLO may lead to another game that is only waiting, or to a place in a queue that has gone.

    Neither is a reason to leave the game with this `code`, which the client then asks for.
    """
    gone = messages.Cancelled(code) in lines
    kept, elsewhere = [], False
    for line in lines:
        if isinstance(line, messages.Waiting | messages.Seated):
            elsewhere = gone or line.game != code
        elif isinstance(line, messages.Game):
            elsewhere = False
        about_the_seat = isinstance(line, messages.Waiting | messages.Seated | messages.Said)
        if not ((elsewhere and about_the_seat) or line == messages.Cancelled(code)):
            kept.append(line)
    return kept
