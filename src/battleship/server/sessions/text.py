"""A connection on the text protocol: its lines in, strictly in order, and its lines out."""

import inspect
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from battleship._tasks import Tasks
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.news import Begun, Update
from battleship.protocol import messages
from battleship.protocol.commands import Command, Fire, Place, parse_command
from battleship.protocol.errors import InternalFault, NotInGame, TooFast
from battleship.protocol.lines import LineReader
from battleship.protocol.messages import Message
from battleship.server.games.actions import Move
from battleship.server.games.table import Table
from battleship.server.limits import Bucket
from battleship.server.lobby.presence import Presence
from battleship.server.sessions import hints, output
from battleship.server.sessions.connection import Connection
from battleship.server.sessions.session import Session
from battleship.server.settings import Settings
from battleship.store.clock import Clock, Timer

logger = logging.getLogger(__name__)

_BURST_SECONDS = 5
_FLOOD = 1000
"""This many commands over the limit end the connection."""
_READ_AHEAD = 64 << 10
_CPU_A_COMMAND = 0.005
"""Seconds. Work that takes longer counts as several commands."""

Handlers = Mapping[type[Command], Callable[["TextSession", Any], Awaitable[None] | None]]


def handlers_of(*groups: object) -> Handlers:
    """Each public method of these objects, by the type of its `command` argument."""
    return {
        method.__annotations__["command"]: method
        for group in groups
        for name, method in inspect.getmembers(group, inspect.ismethod)
        if not name.startswith("_")
    }


class TextSession(Session):
    def __init__(
        self,
        connection: Connection,
        presence: Presence,
        handlers: Handlers,
        settings: Settings,
        clock: Clock,
        tasks: Tasks,
    ) -> None:
        super().__init__(connection, presence)
        self._handlers, self._settings, self._clock, self._tasks = handlers, settings, clock, tasks
        rate = settings.commands_per_second
        self.hints = True
        self.game_begun = False
        self.chat = Bucket(settings.chat_per_minute / 60, max(settings.chat_per_minute / 6, 1))
        self._allowance = Bucket(rate, rate * _BURST_SECONDS)
        self._excess = Bucket(rate, _FLOOD)
        self._lines = LineReader(settings.max_line)
        self._rematch_offered = self._had_seat = False
        self._waiting = self._obeying = self._input_ended = False
        self._reading = True
        self._hello_timer: Timer | None = None
        self._seen_end: str | None = None

    def start(self) -> None:
        self.send([messages.Banner(messages.VERSION)], hints.GREETING)
        self._expect_hello()

    def send(self, lines: Iterable[Message] = (), hint: Iterable[str] = ()) -> None:
        self.connection.write(output.lines(lines))
        if self.hints:
            self.show(hint)

    def send_list(self, what: str, rows: Sequence[Message], if_empty: str = "") -> None:
        self.send([*rows, messages.End(what)], [if_empty] if if_empty and not rows else ())

    def show(self, hint: Iterable[str]) -> None:
        """`#` lines that were asked for, and so are sent even with hints off."""
        self.connection.write(output.hint_lines(hint))

    def notice(self, message: Message) -> None:
        if isinstance(message, messages.Rematch):
            self._rematch_offered = True
        self.send([message])

    def hear(self, update: Update) -> None:
        table, public = self.table, update.public
        assert table is not None
        if public is None and (not update.names or (self._had_seat and self.seat is None)):
            self.leave_table(quietly=True)
            self.send([messages.Cancelled(update.code)], hints.WHAT_NEXT)
            return
        self.game_begun = public is not None
        if self.seat is None and Begun() not in update.news:
            self.connection.write_to_spectator(*output.for_spectators(update, self.hints))
            return
        self.connection.write(output.news(update))
        if table.away and Begun() in update.news:
            self.send(messages.Away(n) for n in table.away if n in update.names and n != self.name)
        if self.hints:
            self.show(hints.for_update(update, table.view_for(self)))
        if public and public.outcome and self.seat is not None:
            self._seen_end = update.code

    def at_table(self) -> Table:
        if self.table is None:
            raise NotInGame("you are not in a game: PLAY starts one")
        return self.table

    def seated(self) -> tuple[Table, int]:
        if self.table is None or self.seat is None:
            self.signed_in()
            raise NotInGame(f"you are only watching game {self.at_table().code}")
        return self.table, self.seat

    def go_to(self, table: Table) -> None:
        with self.metered():
            super().go_to(table)
        self._had_seat = self.seat is not None

    def leave_table(self, *, quietly: bool = False) -> None:
        if table := self.table:
            old_game = table.opened.origin
            if self._rematch_offered and self.seat is not None and not quietly:
                self._presence.call_off_rematch(table.code)
            elif old_game and self._had_seat and not (table.begun or self.replaced):
                self._presence.tell_room(old_game, messages.Away(self.signed_in().name))
                self._presence.call_off_rematch(old_game)
        self._rematch_offered = self._had_seat = False
        super().leave_table(quietly=quietly)

    def receive(self, data: bytes) -> None:
        if self.gone:
            return
        if self._hello_timer:
            self._expect_hello()
        if len(data) > self._lines.limit and b"\n" not in data:  # an endless line is a flood too
            self._count_excess(len(data) / self._lines.limit)
        self._lines.feed(data)
        self._obey_lines()

    def input_ended(self) -> None:
        self._input_ended = True
        if self._lines.unread:
            self._lines.feed(b"\n")
        self._obey_lines()

    def output_drained(self) -> None:
        self._obey_lines()

    def play(self, table: Table, move: Move) -> None:
        """Submit a move, and read no further command until it is answered."""
        self._waiting = True
        table.submit(move, self._played)

    @contextmanager
    def metered(self) -> Iterator[None]:
        began = time.thread_time()
        try:
            yield
        finally:
            self._allowance.adjust((began - time.thread_time()) / _CPU_A_COMMAND)

    def check_credit(self) -> None:
        """Raise unless the metered work so far has been waited off."""
        if not self._allowance.take(0):
            raise self._too_fast()

    def hand_over(self) -> None:
        """Stop, and leave the connection to another session."""
        self.replaced = True
        self.lost(cleanly=True)
        self.connection.set_reading(True)

    def lost(self, *, cleanly: bool) -> None:
        if cleanly:
            self._acknowledge_end()
        if self._hello_timer:
            self._hello_timer.cancel()
        super().lost(cleanly=cleanly)

    def _obey_lines(self) -> None:
        if self._obeying:
            return
        connection, self._obeying = self.connection, True
        try:
            while not (self._waiting or connection.congested or self.gone):
                if not self._obey_next_line():
                    break
        finally:
            self._obeying = False
        held_up = self._waiting or connection.congested
        if self.gone:
            if (
                self._input_ended
                and connection in connection.all
                and connection.session is not self
            ):
                connection.session.input_ended()  # it was handed over
        elif self._input_ended and not held_up:
            self.end()
        elif self._reading == (held_up and len(self._lines.unread) >= _READ_AHEAD):
            self._reading = not self._reading
            connection.set_reading(self._reading)

    def _obey_next_line(self) -> bool:
        try:
            line = self._lines.next_line()
            if line is None:
                return False
            command = parse_command(line)
        except Malformed as error:
            self._refuse_and_count(error)
            return True
        if command is None:
            self._count_command()
        elif isinstance(command, (Fire, Place)):  # a move counts only if it is refused
            try:
                self._handlers[type(command)](self, command)
            except Exception as error:
                self._refuse_and_count(error)
        elif self._count_command():
            self._obey(command)
        else:
            self._refuse(self._too_fast())
        return True

    def _obey(self, command: Command) -> None:
        self._acknowledge_end()
        try:
            rest = self._handlers[type(command)](self, command)
        except Exception as error:
            self._refuse(error)
        else:
            if rest is not None:
                self._waiting = True
                self._tasks.start(self._finish(rest))

    async def _finish(self, rest: Awaitable[None]) -> None:
        try:
            await rest
        except Exception as error:
            self._refuse(error)
        self._waiting = False
        self._obey_lines()

    def _played(self, error: BattleshipError | None) -> None:
        if error:
            self._refuse_and_count(error)
        else:
            self._allowance.adjust(1)
        self._waiting = False
        if self._lines.unread or self._input_ended or not self._reading:
            self._obey_lines()

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, BattleshipError):
            who = self.name or self.connection.address
            logger.error("fault in a command from %s", who, exc_info=error)
            error = InternalFault()
        self.connection.all.count_refusal(error.code)
        if not self.gone:
            self.send([messages.Error(error.code, str(error))])

    def _refuse_and_count(self, error: Exception) -> None:
        self._refuse(error)
        self._count_command()

    def _count_command(self) -> bool:
        """Whether this command is within the limit."""
        if self._allowance.take():
            return True
        self._count_excess(1)
        return False

    def _count_excess(self, commands: float) -> None:
        if not self._excess.take(commands):
            self.end(messages.Bye("flood", str(self._too_fast())))

    def _too_fast(self) -> TooFast:
        return TooFast(f"send at most {self._settings.commands_per_second} commands a second")

    def _acknowledge_end(self) -> None:
        """A command or a clean goodbye shows that the end of the game has arrived."""
        if self._seen_end:
            self._presence.saw_end(self.signed_in(), self._seen_end)
            self._seen_end = None

    def _expect_hello(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
        self._hello_timer = None
        if self.identity is None:
            when = self._clock.now() + round(self._settings.hello_timeout * 1000)
            self._hello_timer = self._clock.call_at(when, self._no_hello)

    def _no_hello(self) -> None:
        if self.identity or self._waiting or (self.table and not self.table.ended):
            self._expect_hello()
        else:
            self.end(messages.Bye("idle", "say HELLO to stay connected"))
