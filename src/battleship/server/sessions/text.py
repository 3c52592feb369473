"""A connection on the text protocol: who it is, where it sits, and what it is sent."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from battleship._tasks import Tasks
from battleship.core.log import Fired
from battleship.core.news import Begun, Update
from battleship.core.rules import Rules
from battleship.protocol import messages
from battleship.protocol.commands import Command, Confirm, Fire, Help, Hints, Ping, Place, Quit
from battleship.protocol.errors import HelloFirst, NotInGame, PasswordFirst
from battleship.protocol.messages import Message
from battleship.protocol.moderation import Password
from battleship.protocol.verbs import SINGLE_SHOTS
from battleship.server.fair_share import Share
from battleship.server.games.actions import Move
from battleship.server.games.table import Table
from battleship.server.lobby.daily_limit import DailyLimit
from battleship.server.lobby.presence import Presence
from battleship.server.lobby.rooms import Rooms
from battleship.server.sessions import hints, output
from battleship.server.sessions.connection import Connection, Receiver
from battleship.server.sessions.inbox import Inbox
from battleship.server.sessions.reader import CommandReader, Errand, Rest
from battleship.server.sessions.session import Session
from battleship.server.sessions.table_lines import TableLines
from battleship.server.settings import Settings
from battleship.store.clock import Clock, Timer

Handlers = Mapping[type[Command], Callable[["TextSession", Any], Rest]]
_BEFORE_PASSWORD = (Password, Ping, Help, Hints, Confirm, Quit)
_NOBODY: frozenset[str] = frozenset()


class TextSession(Session):
    def __init__(
        self,
        connection: Connection,
        share: Share,
        presence: Presence,
        rooms: Rooms,
        daily_limit: DailyLimit,
        handlers: Handlers,
        settings: Settings,
        clock: Clock,
        tasks: Tasks,
    ) -> None:
        super().__init__(connection, share, presence, rooms)
        self.hints = True
        self.game_begun = False
        self.admitted = settings.password is None
        self.unfollow: Callable[[], None] | None = None
        """Stops following a tournament."""
        self.inbox: Inbox | None = None
        """From HELLO, or from a STATUS with a name."""
        self.muted = _NOBODY
        self.rules_asked_for: Rules | None = None
        self._told, self._daily_limit = TableLines(), daily_limit
        self._reader = CommandReader(self, connection, share, settings, tasks)
        self._handlers, self._settings, self._clock = handlers, settings, clock
        self._had_seat = False
        self._hello_timer: Timer | None = None
        self._seen_end: str | None = None

    def start(self) -> None:
        limits = ["password"] * (not self.admitted) + ["no-chat"] * (self._settings.chat == "off")
        greeting = hints.GREETING if self.admitted else hints.PASSWORD_FIRST
        self.send([messages.Banner(messages.VERSION, " ".join(limits))], greeting)
        self._expect_hello()

    def send(self, lines: Iterable[Message] = (), hint: Iterable[str] = ()) -> None:
        self.connection.write(output.lines(lines))
        if self.hints:
            self.show(hint)

    def explain(self, lines: Iterable[Message]) -> None:
        """Send them, each with its hints."""
        for line in lines:
            self.send([line], hints.for_message(line))

    def send_list(self, what: str, rows: Sequence[Message], if_empty: str = "") -> None:
        self.send([*rows, messages.End(what)], [if_empty] if if_empty and not rows else ())

    def show(self, hint: Iterable[str]) -> None:
        """`#` lines that were asked for, and so are sent even with hints off."""
        self.connection.write(output.hint_lines(hint))

    def notice(self, message: Message) -> None:
        self.send([message])

    def hear_room(self, message: Message | None, speaker: str | None = None) -> None:
        if message is None or speaker in self.muted:
            pass
        elif self.seat is None:
            self.connection.write_to_spectator(output.lines([message]), b"")
        else:
            self.send([message])
        if self.table and speaker is None:
            self._tell_what_has_changed(self.table)

    def hear(self, update: Update) -> None:
        ordinary = update.ordinary_turn and self._told.quiet
        if ordinary and self.seat is not None and not self.hints:
            self.connection.write(output.news(update))
            return
        table, public = self.table, update.public
        assert table is not None
        if ordinary:
            self._write_news(table, update)
            return
        if public is None and (not update.names or (self._had_seat and self.seat is None)):
            self.leave_table(quietly=True)
            self.send([messages.Cancelled(update.code)], hints.WHAT_NEXT)
            return
        self.game_begun = public is not None
        if begins := Begun() in update.news:
            self._told.begin(update.names)
        elif public and tuple(update.names) != self._told.names:
            update = replace(update, names=self._told.names)
        self.explain(self._told.before_news(table))
        self._write_news(table, update)
        if begins:
            seats = (table.seat_of(key) for key in table.away if key != self.owner)
            self.send(messages.Away(update.names[seat]) for seat in seats if seat is not None)
            if (self.seat is not None or table.ended) and not table.unrated:
                self.between_commands(self._check_daily_limit)
        self._tell_what_has_changed(table)
        if public and public.outcome and self.seat is not None and not self.confirms:
            self._seen_end = update.code

    def _write_news(self, table: Table, update: Update) -> None:
        if self.seat is None and self.hints:
            self.connection.write_to_spectator(*output.for_spectators(update, self.share))
        elif self.seat is None:
            self.connection.write_to_spectator(output.news(update), b"")
        else:
            self.connection.write(output.news(update))
            if self.hints:
                self.connection.write(output.draw(update, table.view_for(self), self.share))

    def _tell_what_has_changed(self, table: Table) -> None:
        offered = table.ended and self._rooms.offer_after(table) is not None
        self.explain(self._told.after_news(table, self.seat, offered=offered))

    async def _check_daily_limit(self) -> None:
        table, told = self.table, self._told
        if table and table.begun and not table.unrated and await self._daily_limit.applies(table):
            told.at_daily_limit = True
            self.explain(told.before_news(table))

    @property
    def names_told(self) -> Sequence[str]:
        return self._told.names

    @property
    def asker(self) -> str:
        """The key of the player whose private things this connection may see, or else empty."""
        return self.inbox.identity.key if self.inbox else ""

    def known(self) -> Inbox:
        """For commands that need to know the player, but not to take the name over."""
        if self.inbox is None:
            raise HelloFirst("say HELLO first, or STATUS <name> <token>")
        return self.inbox

    def current_game(self) -> Table | None:
        """The game that keeps this connection from going to another."""
        table = self.table
        if not (table and table.is_in(self.seat)):
            return None
        if table.begun:
            return None if self.confirms and self.seat in table.unseen else table
        return None if table.opened.invitation else table

    def at_table(self) -> Table:
        if self.table is None:
            raise NotInGame("you are not in a game: PLAY starts one")
        return self.table

    def seated(self) -> tuple[Table, int]:
        if self.table is None or self.seat is None:
            self.signed_in()
            raise NotInGame(f"you are only watching game {self.at_table().code}")
        return self.table, self.seat

    async def enter(self, table: Table) -> None:
        """Go to a game that may have been going on, and at which one may have a seat."""
        chat = await self._rooms.prepare(table, self.identity)
        if not table.begun and table.seat_of(self.owner) is not None:
            self.send([messages.Waiting(table.code)])
        self.go_to(table)
        self.send(
            messages.Said(line.name, line.text) for line in chat if line.key not in self.muted
        )
        if offer := self._rooms.offer_after(table):
            self.send(messages.Rematch(seat.name) for seat in offer.seats if not seat.level)
        if self.identity and self.seat is not None:
            self._rooms.back(table, self.identity)

    def go_to(self, table: Table) -> None:
        self._told, self._had_seat = TableLines(), False
        super().go_to(table)
        self._had_seat = self.seat is not None

    def leave_table(self, *, quietly: bool = False, declines: bool = True) -> None:
        self._had_seat = False
        super().leave_table(quietly=quietly, declines=declines)
        if self.inbox:
            self.inbox.games_changed(invitation=False)

    def stop_following(self) -> None:
        if self.unfollow:
            self.unfollow()
        self.unfollow = None

    def between_commands(self, errand: Errand) -> None:
        self._reader.between_commands(errand)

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
        if not (self.admitted or isinstance(command, _BEFORE_PASSWORD)):
            raise PasswordFirst("this server is for a club: give its password with PASSWORD <text>")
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
        self.stop_following()
        if self.inbox:
            self.inbox.close()
            self.inbox = None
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
        if self.inbox is None:
            when = self._clock.now() + round(self._settings.hello_timeout * 1000)
            self._hello_timer = self._clock.call_at(when, self._no_hello)

    def _no_hello(self) -> None:
        watching = self.unfollow or (self.table and not self.table.ended)
        if self.inbox or self._reader.in_command or watching:
            self._expect_hello()
        else:
            self.end(messages.Bye("idle", "say HELLO to stay connected"))
