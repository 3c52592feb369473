"""Taking one text connection's commands: strictly in order, and within its limits."""

import logging
from collections import deque
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, Protocol

from battleship.core.errors import BattleshipError, Malformed
from battleship.core.text import printable
from battleship.protocol import messages
from battleship.protocol.commands import Command
from battleship.protocol.errors import BadPassword, InternalFault, NotFound, TooFast
from battleship.protocol.lines import LineReader, check_line
from battleship.protocol.verbs import VERBS, parse_command
from battleship.server.context import Context
from battleship.server.fair_share import Share
from battleship.server.limits import BURST_SECONDS, Bucket
from battleship.server.sessions import output
from battleship.server.sessions.connection import Connection

logger = logging.getLogger(__name__)

_FLOOD = 1000
"""This many commands over the limit end the connection."""
_LONGEST_TAG = 32
_READ_AHEAD = 64 << 10
_SHORT_LINE = 64
"""A FIRE this long has too few shots to be worth measuring."""
_GUESSES = {verb for verb, each in VERBS.items() if {"game", "code"} & set(each.usage.split())}
_GUESSES.add("PASSWORD")
"""The commands with which a client could look for a secret."""
_URGENT = {"FIRE", "PLACE", "RESIGN", "SAY", "SEEN", "PING"}
"""A clock may be running out, or the client giving the connection up."""

Rest = Coroutine[Any, Any, None] | None
"""What is left of a command that has to wait for something."""
Errand = Callable[[], Rest]
Handlers = Mapping[type[Command], Callable[[Any, Any], Rest]]
"""Each is given the session and the command. A move's raises, or has `move_answered` called."""


class Obeyer(Protocol):
    def admit(self, command: Command) -> None:
        """Called before each command that is not a move. It may refuse it."""

    def end(self, bye: messages.Bye | None = None) -> None: ...


class CommandReader:
    """`_go_on` takes one line or errand. Whatever ends that, now or later, calls `_finished`."""

    __slots__ = (
        *("_ahead", "_allowed", "_clock", "_connection", "_errands", "_excess", "_limit", "_line"),
        *("_lines", "_moves", "_rate", "_refused_last", "_session", "_share", "_stalled"),
        *("_stream", "_tag", "_tasks", "_handlers", "busy", "heard", "input_ended"),
    )

    def __init__(
        self,
        session: Obeyer,
        connection: Connection,
        share: Share,
        context: Context,
        handlers: Handlers,
    ) -> None:
        self.busy = self.input_ended = False
        self.heard = context.clock.now()
        """When the client last sent something other than a move."""
        self._session: Obeyer | None = session
        self._connection, self._share, self._handlers = connection, share, handlers
        self._tasks, self._clock = context.tasks, context.clock
        self._rate = rate = context.settings.commands_per_second
        self._allowed = Bucket(rate, rate * BURST_SECONDS)
        self._excess = Bucket(rate, _FLOOD)
        self._moves = 0
        """Since the last other command. Each earns one."""
        self._limit = context.settings.max_line
        self._stream = LineReader(self._limit)
        self._lines = deque[str]()
        self._ahead = 0
        """The bytes that have had to wait, since all lines were last taken."""
        self._errands: tuple[Errand, ...] = ()
        self._line = self._tag = ""
        self._stalled = self._refused_last = False

    def receive(self, data: bytes) -> None:
        """Part of a stream of lines."""
        if len(data) > self._limit and b"\n" not in data:  # an endless line is a flood too
            self._count_excess(len(data) / self._limit)
        self._lines += self._stream.feed(data)
        if self._stream.unfinished:
            self.heard = self._clock.now()
        if self.busy:
            self._read_ahead(len(data))
        else:
            self._go_on()

    def receive_line(self, line: str) -> None:
        if not (self.busy or self._connection.congested):
            self._take_line(line)
            return
        self._lines.append(line)
        self._read_ahead(len(line) + 1)
        if not self.busy:
            self._go_on()

    def end_input(self) -> None:
        self.input_ended = True
        self.receive(b"\n" if self._stream.unfinished else b"")

    def output_drained(self) -> None:
        if self._stalled:
            self._stalled = False
            self._connection.before_sending(self._go_on)  # asyncio cannot be closed from in here

    def stop(self) -> None:
        self._session, self._errands = None, ()
        self._lines.clear()

    def between_commands(self, errand: Errand) -> None:
        """Do something that the client did not ask for, when none of its commands is under way."""
        if self._session and errand not in self._errands:
            self._errands += (errand,)
            if not self.busy:
                self._finished()

    def move_answered(self, error: BattleshipError | None) -> None:
        if error:
            self._refuse(error)
            self._count_command()
        else:
            self._moves += 1
        self._finished()

    def _read_ahead(self, size: int) -> None:
        self._ahead += size
        if not self._session:
            self._lines.clear()
        elif self._ahead > _READ_AHEAD:
            self._connection.set_reading(False)

    def _finished(self) -> None:
        if self._tag:
            self._send_tag()
        if self._lines or self._errands or self._ahead or self.input_ended:
            self.busy = True
            self._connection.before_sending(self._go_on)
        else:
            self.busy = False

    def _go_on(self) -> None:
        self.busy = True
        if not self._session:
            self._lines.clear()
        elif self._connection.congested:
            self._stalled = True
        elif self._errands:
            self._take_errand()
        elif self._lines:
            self._take_line(self._lines.popleft())
        elif self.input_ended:
            self._session.end()
        else:
            if self._ahead > _READ_AHEAD:
                self._connection.set_reading(True)
            self._ahead, self.busy = 0, False

    def _take_errand(self) -> None:
        errand, self._errands = self._errands[0], self._errands[1:]
        try:
            if rest := self._share.call_charged(errand):
                self._tasks.start(self._finish_errand(rest))
                return
        except Exception:
            logger.exception("fault in telling %s", self._connection.address)
        self._finished()

    async def _finish_errand(self, rest: Coroutine[Any, Any, None]) -> None:
        try:
            await self._share.run_charged(rest)
        finally:
            self._finished()

    def _take_line(self, line: str) -> None:
        self.busy = True
        if line[:1] == ":" or len(line) > self._limit or not line.isascii():
            try:
                line = self._without_tag(check_line(line, self._limit))
            except Malformed as error:
                self.move_answered(error)
                return
        self._line = line
        if line[:5] == "FIRE " and len(line) < _SHORT_LINE and not self._refused_last:
            self._obey()  # the fair share neither measures an ordinary shot nor delays it
        elif self._share.must_wait or self._is_guess():
            self._tasks.start(self._wait_for_turn(None))
        elif rest := self._share.call_charged(self._obey):
            self._tasks.start(self._wait_for_turn(rest))

    def _without_tag(self, line: str) -> str:
        if line[:1] == ":":
            self._tag, *rest = line.split(maxsplit=1)
            line = "".join(rest)
        return line

    def _obey(self) -> Rest:
        counted = self._refused_last = False
        try:
            command = parse_command(self._line)
            if command and command.is_move and self._session:  # it counts only if it is refused
                return self._handlers[type(command)](self._session, command)
            counted = True
            if not self._count_command() and command:
                raise self._too_fast()
            if command and self._session:
                self._session.admit(command)
                if rest := self._handlers[type(command)](self._session, command):
                    return rest
        except Exception as error:
            self._refuse(error)
            if not counted:
                self._count_command()
        self._finished()
        return None

    async def _wait_for_turn(self, begun: Rest) -> None:
        verb, *more = self._line.upper().split(maxsplit=3) or [""]
        urgent = verb in _URGENT or (verb == "HELLO" and len(more) >= 2)
        work = self._finish(begun)
        try:
            if verb in _GUESSES:
                await self._share.of_address.wrong_codes.wait()
            await self._share.run_in_turn(work, urgent=urgent)
        finally:
            work.close()
            if begun:
                begun.close()

    async def _finish(self, begun: Rest) -> None:
        if rest := begun or self._obey():
            try:
                await rest
            except Exception as error:
                self._refuse(error)
            self._finished()

    def _is_guess(self) -> bool:
        return not _GUESSES.isdisjoint(self._line.upper().split(maxsplit=1)[:1])

    def _send_tag(self) -> None:
        tag, self._tag = printable(self._tag[1 : _LONGEST_TAG + 1]), ""
        if self._session:
            self._connection.write(output.lines([messages.Done(tag)]))

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, BattleshipError):
            logger.error("fault in a command from %s", self._connection.address, exc_info=error)
            error = InternalFault()
        if isinstance(error, NotFound | BadPassword) and self._is_guess():
            # A password is easier to guess than a code, so an address gets one try a second.
            tries = self._rate if isinstance(error, BadPassword) else 1
            self._share.of_address.wrong_codes.spend(tries)
        self._refused_last = True
        self._connection.connections.count_refusal(error.code)
        if self._session:
            self._connection.write(output.lines([messages.Error(error.code, str(error))]))

    def _count_command(self) -> bool:
        """Whether this command is within the limit."""
        self._allowed.give(self._moves)
        self.heard, self._moves = self._clock.now(), 0
        if self._allowed.take():
            return True
        self._count_excess(1)
        return False

    def _count_excess(self, commands: float) -> None:
        if not self._excess.take(commands) and self._session:
            self._session.end(messages.Bye("flood", str(self._too_fast())))

    def _too_fast(self) -> TooFast:
        return TooFast(f"send at most {self._rate} commands a second")
