"""Taking one text connection's commands: strictly in order, and within its limits."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Protocol

from battleship.core.errors import BattleshipError, Malformed
from battleship.core.text import printable
from battleship.protocol import messages
from battleship.protocol.commands import Command
from battleship.protocol.errors import BadPassword, InternalFault, NotFound, TooFast
from battleship.protocol.lines import LineReader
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

Rest = Coroutine[Any, Any, None] | None
"""What is left of a command that has to wait for something."""
Errand = Callable[[], Rest]


class Obeyer(Protocol):
    def obey(self, command: Command) -> Rest: ...

    def end(self, bye: messages.Bye | None = None) -> None: ...


def _is_urgent(words: Sequence[str]) -> bool:
    """Whether a clock may be running out, or the client giving the connection up."""
    coming_back = words[:1] == ["HELLO"] and len(words) >= 3
    return coming_back or words[:1] in (
        ["FIRE"],
        ["PLACE"],
        ["RESIGN"],
        ["SAY"],
        ["SEEN"],
        ["PING"],
    )


class CommandReader:
    def __init__(
        self, session: Obeyer, connection: Connection, share: Share, context: Context
    ) -> None:
        self.input_ended = False
        self.busy = False
        """Whether a command or an errand is under way."""
        self.in_move = False
        """Set it on submitting a move, and call `move_answered`."""
        self._session: Obeyer | None = session
        self._connection, self._share, self._tasks = connection, share, context.tasks
        self._rate = rate = context.settings.commands_per_second
        self._allowed = Bucket(rate, rate * BURST_SECONDS)
        self._excess = Bucket(rate, _FLOOD)
        self._lines = LineReader(context.settings.max_line)
        self._errands: tuple[Errand, ...] = ()
        self._line = self._tag = ""
        self._ahead = 0
        """The bytes that have arrived since all lines were last taken."""
        self._in_turn = self._refused_last = False

    def receive(self, data: bytes) -> None:
        self._lines.feed(data)
        if len(data) > self._lines.limit and b"\n" not in data:  # an endless line is a flood too
            self._count_excess(len(data) / self._lines.limit)
        self._ahead += len(data)
        if self._ahead > _READ_AHEAD:
            self._connection.set_reading(False)
        self.go_on()

    def end_input(self) -> None:
        self.input_ended = True
        self.receive(b"\n" if self._lines.unfinished else b"")

    def stop(self) -> None:
        self._session, self._errands = None, ()

    def between_commands(self, errand: Errand) -> None:
        """Do something that the client did not ask for, when none of its commands is under way."""
        if self._session and errand not in self._errands:
            self._errands += (errand,)
            if not self.busy:
                asyncio.get_running_loop().call_soon(self.go_on)

    def move_answered(self, error: BattleshipError | None) -> None:
        if error:
            self._refuse(error)
            self._count_command()
        else:
            self._allowed.give(1)
        self.in_move = False
        if not self._in_turn:  # a move can be refused before it has even been submitted
            self._go_on_after()

    def go_on(self) -> None:
        """Take errands and lines until one has to wait."""
        if self.busy:
            return
        self.busy = self._in_turn = True
        while self._session and not self._connection.congested:
            if self._errands:
                rest = self._take_errand()
            elif self._lines.lines:
                rest = self._take_line()
            else:
                self._caught_up(self._session)
                break
            if rest or self.in_move:
                self._in_turn = rest is not None
                if rest:
                    self._tasks.start(rest)
                return
            self._answered()
        self.busy = False
        if not self._session:
            self._lines.lines.clear()

    def _go_on_after(self) -> None:
        """What was under way is over."""
        self.busy = False
        if self._tag:
            self._answered()
        if self._lines.lines or self._errands or self.input_ended or self._ahead > _READ_AHEAD:
            self.go_on()
        else:
            self._ahead = 0

    def _caught_up(self, session: Obeyer) -> None:
        if self.input_ended:
            session.end()
        elif self._ahead > _READ_AHEAD:
            self._connection.set_reading(True)
        self._ahead = 0

    def _take_errand(self) -> Rest:
        errand, self._errands = self._errands[0], self._errands[1:]
        try:
            rest = self._share.call_charged(errand)
        except Exception:
            logger.exception("fault in telling %s", self._connection.address)
            return None
        return rest and self._finish_errand(rest)

    async def _finish_errand(self, rest: Coroutine[Any, Any, None]) -> None:
        try:
            await self._share.run_charged(rest)
        finally:
            self._go_on_after()

    def _take_line(self) -> Rest:
        try:
            line = self._line = self._lines.read()
        except Malformed as error:
            self._refuse(error)
            self._count_command()
            return None
        if line[:1] == ":":
            self._tag, _, self._line = line.partition(" ")
        if line[:5] == "FIRE " and len(line) < _SHORT_LINE and not self._refused_last:
            rest = self._begin()  # the fair share neither measures an ordinary shot nor delays it
        elif self._share.must_wait or self._is_guess():
            rest = self._begin_later()
        else:
            rest = self._share.call_charged(self._begin)
        return rest and self._finish(rest)

    def _is_guess(self) -> bool:
        return not _GUESSES.isdisjoint(self._line.upper().split(maxsplit=1)[:1])

    async def _begin_later(self) -> None:
        if rest := self._begin():
            await rest

    async def _finish(self, rest: Coroutine[Any, Any, None]) -> None:
        try:
            if self._is_guess():
                await self._share.of_address.wrong_codes.wait()
            async with self._share.turn(urgent=_is_urgent(self._line.upper().split(maxsplit=3))):
                await self._share.run_charged(rest)
        except Exception as error:
            self._refuse(error)
        finally:
            rest.close()
        self._in_turn = False
        if not self.in_move:
            self._go_on_after()

    def _begin(self) -> Rest:
        counted = self._refused_last = False
        try:
            command = parse_command(self._line)
            if not (command and command.is_move):  # a move counts only if it is refused
                counted = True
                if not self._count_command() and command:
                    raise self._too_fast()
            return self._session.obey(command) if command and self._session else None
        except Exception as error:
            self._refuse(error)
            if not counted:
                self._count_command()
            return None

    def _answered(self) -> None:
        if self._tag and self._session:
            self._connection.write(
                output.lines([messages.Done(printable(self._tag[1 : _LONGEST_TAG + 1]))])
            )
        self._tag = ""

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
        if self._allowed.take():
            return True
        self._count_excess(1)
        return False

    def _count_excess(self, commands: float) -> None:
        if not self._excess.take(commands) and self._session:
            self._session.end(messages.Bye("flood", str(self._too_fast())))

    def _too_fast(self) -> TooFast:
        return TooFast(f"send at most {self._rate} commands a second")
