"""A connection on the text protocol: its lines in, strictly in order, and its lines out."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from typing import Any, cast

from battleship._tasks import Tasks
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.log import Fired
from battleship.core.news import Begun, Update
from battleship.protocol import messages
from battleship.protocol.commands import SINGLE_SHOTS, Command, Fire, Place, parse_command
from battleship.protocol.errors import InternalFault, NotFound, NotInGame, TooFast
from battleship.protocol.lines import LineReader
from battleship.protocol.messages import Message
from battleship.server.fair_share import Share
from battleship.server.games.actions import Move
from battleship.server.games.table import Table
from battleship.server.limits import BURST_SECONDS, Bucket
from battleship.server.lobby.presence import Presence
from battleship.server.sessions import hints, output
from battleship.server.sessions.connection import Connection, Receiver
from battleship.server.sessions.session import Session
from battleship.server.settings import Settings
from battleship.store.clock import Clock, Timer

logger = logging.getLogger(__name__)

_FLOOD = 1000
"""This many commands over the limit end the connection."""
_READ_AHEAD = 64 << 10
_SHORT_LINE = 48
"""A FIRE this long has too few shots to be worth measuring."""

Handlers = Mapping[type[Command], Callable[["TextSession", Any], Coroutine[Any, Any, None] | None]]


def _is_urgent(words: Sequence[str]) -> bool:
    """Whether a clock may be running out, or the client giving the connection up."""
    coming_back = words[:1] == ["HELLO"] and len(words) == 3
    return coming_back or words[:1] in (["FIRE"], ["PLACE"], ["RESIGN"], ["SAY"], ["PING"])


class TextSession(Session):
    def __init__(
        self,
        connection: Connection,
        share: Share,
        presence: Presence,
        handlers: Handlers,
        settings: Settings,
        clock: Clock,
        tasks: Tasks,
    ) -> None:
        super().__init__(connection, share, presence)
        self._handlers, self._settings, self._clock, self._tasks = handlers, settings, clock, tasks
        rate = settings.commands_per_second
        self.hints = True
        self.game_begun = False
        self._allowance = Bucket(rate, rate * BURST_SECONDS)
        self._excess = Bucket(rate, _FLOOD)
        self._lines = LineReader(settings.max_line)
        self._rematch_offered = self._had_seat = False
        self._waiting = self._playing = self._obeying = self._input_ended = False
        self._reading = True
        self._refused_last = False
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
        self.send([message])

    def hear_room(self, message: Message, line: bytes) -> None:
        if self.seat is None:
            self.connection.write_to_spectator(line, b"")
        else:
            self._rematch_offered |= isinstance(message, messages.Rematch)
            self.connection.write(line)

    def hear(self, update: Update) -> None:
        if update.ordinary_turn and self.seat is not None and not self.hints:
            self.connection.write(output.news(update))
            return
        table, public = self.table, update.public
        assert table is not None
        if public is None and (not update.names or (self._had_seat and self.seat is None)):
            self.leave_table(quietly=True)
            self.send([messages.Cancelled(update.code)], hints.WHAT_NEXT)
            return
        self.game_begun = public is not None
        if self.seat is None and self.hints:
            self.connection.write_to_spectator(*output.for_spectators(update, self.share))
        elif self.seat is None:
            self.connection.write_to_spectator(output.news(update), b"")
        else:
            self.connection.write(output.news(update))
            if self.hints:
                self.connection.write(output.draw(update, table.view_for(self), self.share))
        if table.away and Begun() in update.news:
            self.send(messages.Away(n) for n in table.away if n in update.names and n != self.name)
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
        if self.table and (cells := SINGLE_SHOTS.get(data)) and self._may_fire_at_once():
            self.play(self.table, Fired(cast("int", self.seat), None, cells))
            return
        if self.gone:
            return
        if self._hello_timer:
            self._expect_hello()
        if len(data) > self._lines.limit and b"\n" not in data:  # an endless line is a flood too
            self._count_excess(len(data) / self._lines.limit)
        self._lines.feed(data)
        self._obey_lines()

    def _may_fire_at_once(self) -> bool:
        """Whether a shot can skip the reading and parsing, which cost a tenth of a move."""
        held_up = self._waiting or self._playing or self._refused_last or self.connection.congested
        return self.game_begun and self.seat is not None and self._lines.idle and not held_up

    def input_ended(self) -> None:
        self._input_ended = True
        if self._lines.unread:
            self._lines.feed(b"\n")
        self._obey_lines()

    def output_drained(self) -> None:
        self._obey_lines()

    def play(self, table: Table, move: Move) -> None:
        """Submit a move, and read no further command until it is answered."""
        self._playing = True
        table.submit(move, self._played)

    def hand_over(self, successor: Receiver) -> None:
        """Stop, and leave the connection to another session."""
        self.replaced = True
        self.lost(cleanly=True)
        self.connection.session = successor
        self.connection.set_reading(True)
        if self._input_ended:
            asyncio.get_running_loop().call_soon(successor.input_ended)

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
            while not (held_up := self._waiting or self._playing or connection.congested):
                if self.gone or not self._obey_next_line():
                    break
        finally:
            self._obeying = False
        reading = not held_up or len(self._lines.unread) < _READ_AHEAD
        if self._input_ended and not (held_up or self.gone):
            self.end()
        elif reading != self._reading and not self.gone:
            self._reading = reading
            connection.set_reading(reading)

    def _obey_next_line(self) -> bool:
        """False if no whole line has arrived."""
        try:
            line = self._lines.next_line()
        except Malformed as error:
            self._refuse_and_count(error)
            return True
        if line is None:
            return False
        if line.startswith("FIRE ") and len(line) < _SHORT_LINE and not self._refused_last:
            self._obey(line)  # an ordinary shot never waits, and needs no task
        else:
            self._waiting = True
            self._tasks.start(self._obey_in_turn(line))
        return True

    async def _obey_in_turn(self, line: str) -> None:
        words, wrong_codes = line.upper().split(maxsplit=3), self.share.of_address.wrong_codes
        if by_code := words[:1] in (["JOIN"], ["WATCH"], ["REPLAY"]):
            await wrong_codes.wait()
        try:
            async with self.share.turn(urgent=_is_urgent(words)):
                await self.share.run_charged(self._obey_to_the_end(line))
        except Exception as error:
            wrong_codes.spend(by_code and isinstance(error, NotFound))
            self._refuse(error)
        self._waiting = False
        self._obey_lines()

    async def _obey_to_the_end(self, line: str) -> None:
        if not self.gone and (rest := self._obey(line)):
            await rest

    def _obey(self, line: str) -> Coroutine[Any, Any, None] | None:
        """Returns what is left to do, if the command has to wait for something."""
        counted = self._refused_last = False
        try:
            command = parse_command(line)
            if not isinstance(command, (Fire, Place)):  # a move counts only if it is refused
                counted = True
                if not self._count_command() and command:
                    raise self._too_fast()
                self._acknowledge_end()
            return self._handlers[type(command)](self, command) if command else None
        except Exception as error:
            self._refuse(error)
            if not counted:
                self._count_command()
            return None

    def _played(self, error: BattleshipError | None) -> None:
        if error:
            self._refuse_and_count(error)
        else:
            self._allowance.give(1)
        self._playing = False
        if self._lines.unread or self._input_ended or not self._reading:
            self._obey_lines()

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, BattleshipError):
            who = self.name or self.connection.address
            logger.error("fault in a command from %s", who, exc_info=error)
            error = InternalFault()
        self._refused_last = True
        self.connection.connections.count_refusal(error.code)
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
