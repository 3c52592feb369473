"""A connection on the text protocol: who it is, where it sits, and what it is sent."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from battleship._tasks import Tasks
from battleship.core.log import Fired
from battleship.core.news import Begun, Update
from battleship.protocol import messages
from battleship.protocol.commands import SINGLE_SHOTS, Command, Fire, Place
from battleship.protocol.errors import NotInGame
from battleship.protocol.messages import Message
from battleship.server.fair_share import Share
from battleship.server.games.actions import Move
from battleship.server.games.table import Table
from battleship.server.lobby.presence import Presence
from battleship.server.sessions import hints, output
from battleship.server.sessions.connection import Connection, Receiver
from battleship.server.sessions.reader import CommandReader, Rest
from battleship.server.sessions.session import Session
from battleship.server.settings import Settings
from battleship.store.clock import Clock, Timer

Handlers = Mapping[type[Command], Callable[["TextSession", Any], Rest]]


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
        self.hints = True
        self.game_begun = False
        self._reader = CommandReader(self, connection, share, settings, tasks)
        self._handlers, self._settings, self._clock = handlers, settings, clock
        self._rematch_offered = self._had_seat = False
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
        table, seat, cells = self.table, self.seat, SINGLE_SHOTS.get(data)
        if table and seat is not None and cells and self.game_begun and self._reader.is_clear():
            self.play(table, Fired(seat, None, cells))  # reading it would be a tenth of its cost
            return
        if self._hello_timer:
            self._expect_hello()
        self._reader.receive(data)

    def input_ended(self) -> None:
        self._reader.end_input()

    def output_drained(self) -> None:
        self._reader.go_on()

    def obey(self, command: Command) -> Rest:
        if not isinstance(command, (Fire, Place)):
            self._acknowledge_end()
        return self._handlers[type(command)](self, command)

    def play(self, table: Table, move: Move) -> None:
        """Submit a move, and read no further command until it is answered."""
        self._reader.in_move = True
        table.submit(move, self._reader.move_answered)

    def hand_over(self, successor: Receiver) -> None:
        """Stop, and leave the connection to another session."""
        self.replaced = True
        self.lost(cleanly=True)
        self.connection.session = successor
        self.connection.set_reading(True)
        if self._reader.input_ended:
            asyncio.get_running_loop().call_soon(successor.input_ended)

    def lost(self, *, cleanly: bool) -> None:
        if cleanly:
            self._acknowledge_end()
        if self._hello_timer:
            self._hello_timer.cancel()
            self._hello_timer = None
        self._reader.stop()
        super().lost(cleanly=cleanly)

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
        if self.identity or self._reader.in_command or (self.table and not self.table.ended):
            self._expect_hello()
        else:
            self.end(messages.Bye("idle", "say HELLO to stay connected"))
