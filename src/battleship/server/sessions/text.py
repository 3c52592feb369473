"""A connection on the text protocol: who it is, where it sits, and what it is sent."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from battleship.core.errors import BattleshipError
from battleship.core.news import Begun, Update
from battleship.core.rules import Rules
from battleship.protocol import messages
from battleship.protocol.commands import Command, Confirm, Help, Hints, Ping, Quit
from battleship.protocol.errors import HelloFirst, NotInGame, PasswordFirst
from battleship.protocol.messages import Message
from battleship.protocol.moderation import Password
from battleship.server.events import CameOrWent
from battleship.server.games import actions
from battleship.server.games.table import Table
from battleship.server.lobby import Lobby
from battleship.server.players.presence import NOBODY, Player
from battleship.server.sessions import hints, output
from battleship.server.sessions.connection import Connection, Receiver
from battleship.server.sessions.inbox import Inbox
from battleship.server.sessions.reader import CommandReader, Errand, Handlers
from battleship.server.sessions.session import Session
from battleship.server.sessions.table_lines import TableLines
from battleship.store.chat import ChatLine
from battleship.store.clock import Timer

_BEFORE_PASSWORD = (Password, Ping, Help, Hints, Confirm, Quit)


class TextSession(Session):
    __slots__ = (
        *("_ends_told", "_had_seat", "_hello_timer", "_reader", "admitted"),
        *("confirms", "game_begun", "hints", "inbox", "muted", "rules_asked_for", "told"),
        *("unfollow", "move_answered", "receive", "receive_line"),
    )

    def __init__(self, lobby: Lobby, handlers: Handlers, connection: Connection) -> None:
        super().__init__(
            lobby, connection, lobby.shares.new(connection.origin or connection.address)
        )
        self.hints = True
        self.confirms = self.game_begun = False
        self.admitted = lobby.settings.password is None
        self.unfollow: Callable[[], None] | None = None
        """Stops following a tournament."""
        self.inbox: Inbox | None = None
        """From HELLO, or from a STATUS with a name."""
        self.muted = NOBODY
        """By a spectator with no name."""
        self.rules_asked_for: Rules | None = None
        self.told = TableLines()
        self._reader = reader = CommandReader(self, connection, self.share, lobby.context, handlers)
        self.receive, self.receive_line = reader.receive, reader.receive_line
        self.move_answered = reader.move_answered
        self._had_seat = False
        self._hello_timer: Timer | None = None
        self._ends_told: tuple[str, ...] = ()

    def start(self) -> None:
        no_chat = self.lobby.settings.chat == "off"
        limits = " ".join(["password"] * (not self.admitted) + ["no-chat"] * no_chat)
        greeting = hints.GREETING if self.admitted else hints.PASSWORD_FIRST
        self.send([messages.Banner(messages.VERSION, limits)], greeting)
        self._expect_hello(self._reader.heard)

    def send(self, lines: Iterable[Message] = (), hint: Iterable[str] = ()) -> None:
        data = output.lines(lines)
        if self.hints:
            data += output.hint_lines(hint)
        if data:
            self.connection.write(data)

    def explain(self, lines: Iterable[Message]) -> None:
        """Send them, each with its hints."""
        for line in lines:
            self.send([line], hints.for_message(line) if self.hints else ())

    def send_list(self, what: str, rows: Sequence[Message], if_empty: str = "") -> None:
        self.send([*rows, messages.End(what)], [if_empty] if if_empty and not rows else ())

    def send_story(self, what: str, story: str, after: Sequence[Message] = ()) -> None:
        """A finished game's lines, marked off so that they are not taken for news."""
        self.connection.write(f"{messages.Begin(what)}\n{story}".encode())
        self.send_list(what, after)

    def show(self, hint: Iterable[str]) -> None:
        """`#` lines that were asked for, and so are sent even with hints off."""
        self.connection.write(output.hint_lines(hint))

    def notice(self, message: Message) -> None:
        self.send([message])

    def hear_room(self, message: Message, speaker: str | None = None) -> None:
        if self._has_muted(speaker):
            return
        if self.seat is None:
            self.connection.write_to_spectator(output.lines([message]), b"")
        else:
            self.send([message])
        if speaker is None:
            self._tell_table_lines()

    def _tell_table_lines(self) -> None:
        if self.table and self.table.ahead:
            self.table.when_stored(self._tell_table_lines)
        elif self.table:
            self.explain(self.told.after_news(self.table, self.seat))

    def hear(self, update: Update) -> None:
        if eventful := update.filed or not self.told.quiet:
            if update.public is None and (
                not update.names or (self._had_seat and self.seat is None)
            ):
                self.leave_table(quietly=True)
                self.send([messages.Cancelled(update.code)], hints.WHAT_NEXT)
                return
            update = self._before_news(self.at_table(), update)
        if self.seat is None:
            self.connection.write_to_spectator(
                *output.for_spectators(update, self.share, self.hints)
            )
        else:
            self.connection.write(update.text or output.news(update))
            if self.hints:
                view = self.at_table().view_for(self.seat)
                self.connection.write(output.draw(update, view, self.share))
        if eventful:
            self._after_news(self.at_table(), update)

    def _before_news(self, table: Table, update: Update) -> Update:
        self.game_begun = update.public is not None
        self.explain(self.told.before_news(table))
        if Begun in map(type, update.news):
            self.told.begin(update.names)
        elif update.public and tuple(update.names) != self.told.names:
            return replace(update, names=self.told.names, text=None)
        return update

    def _after_news(self, table: Table, update: Update) -> None:
        seat, public = self.seat, update.public
        if story := Begun in map(type, update.news):
            seats = (table.seat_of(key) for key in table.away if key != self.owner)
            self.send(messages.Away(update.names[each]) for each in seats if each is not None)
            if (seat is not None or table.ended) and not table.unrated:
                self.between_commands(self._check_daily_limit)
        self.explain(self.told.after_news(table, seat))
        if public and seat is not None and (public.outcome or public.sides[seat].out):
            if not self.confirms:
                self._ends_told += (update.code,)
            if self.player and not table.wrote_last:  # its rows may come before or after this
                self.between_commands(partial(self.lobby.presence.reload, self.player))
            if update.news and not story and table.requeues(seat):
                self.between_commands(partial(self._queue_again, table))

    async def _check_daily_limit(self) -> None:
        """The one reason for a game not to be rated that its log does not show."""
        table, told, history = self.table, self.told, self.lobby.store.history
        if table and not table.unrated and await history.over_daily_limit(table.code):
            told.at_daily_limit = True
            self.explain(told.before_news(table))

    async def _queue_again(self, old: Table) -> None:
        with suppress(BattleshipError):  # it stays at the game that came to nothing
            if self.table is old:
                rules = self.rules_asked_for or old.opened.rules
                bots = not old.seats[self.seated()[1]].avoids_bots
                table = await self.lobby.matchmaker.quick_match(self, rules, bots=bots)
                await self.sit_down(table, waited=True)
                await self.lobby.presence.forget([self.signed_in().rows.get(old.code)])

    def _has_muted(self, key: str | None) -> bool:
        return key in (self.inbox.player.muted if self.inbox else self.muted)

    @property
    def asker(self) -> str:
        return self.inbox.player.key if self.inbox else ""

    def known(self) -> Inbox:
        """For commands that need to know the player, but not to take the name over."""
        if self.inbox is None:
            raise HelloFirst("say HELLO first, or STATUS <name> <token>")
        return self.inbox

    def at_table(self) -> Table:
        if self.table is None:
            raise NotInGame("you are not in a game: PLAY starts one")
        return self.table

    def seated(self) -> tuple[Table, int]:
        if self.table is None or self.seat is None:
            self.signed_in()
            raise NotInGame(f"you are only watching game {self.at_table().code}")
        return self.table, self.seat

    async def sit_down(self, table: Table, *, waited: bool) -> None:
        """Go to a game that is new."""
        await table.read(partial(self._sit_down, table, waited), self.share)

    def _sit_down(self, table: Table, waited: bool) -> None:
        if waited or not table.begun:
            self.send([messages.Waiting(table.code)])
        self.go_to(table)

    async def enter(self, table: Table) -> None:
        """Go to a game that may have been going on, and at which one may have a seat."""
        player = self.player if table.seat_of(self.owner) is not None else None
        if player and player.identity.name not in table.names:
            table.rename(player.key, player.identity.name)
            await table.settled()
        chat = await self.lobby.rooms.prepare(table, self.asker)
        await table.read(partial(self._enter, table, player, chat), self.share)

    def _enter(self, table: Table, player: Player | None, chat: Sequence[ChatLine]) -> None:
        if player and not table.begun:
            self.send([messages.Waiting(table.code)])
        self.go_to(table)
        self.send(
            messages.Said(line.name, line.text) for line in chat if not self._has_muted(line.key)
        )
        for row in self.inbox.player.having("invited", "waiting") if self.inbox else ():
            if row.origin == table.code:
                self.send(map(messages.Rematch, row.names.split(",")))
        if player and not self.gone:
            self.lobby.context.relay.everywhere(CameOrWent(table.code, player.key, here=True))

    def go_to(self, table: Table) -> None:
        self.told, self._had_seat = TableLines(), False
        super().go_to(table)
        self._had_seat = self.seat is not None

    def leave_table(self, *, quietly: bool = False) -> None:
        """Going on to something else turns down a rematch of a live game."""
        table, self._had_seat = self.table, False
        if table and self.player and table.ended and not (self.gone or table.terms.slow):
            for row in self.player.having("invited"):
                if row.origin == table.code and not quietly:
                    self.lobby.context.tasks.start(self._decline(row.game))
        super().leave_table(quietly=quietly)
        if self.inbox:
            self.inbox.changed()

    async def _decline(self, code: str) -> None:
        with suppress(BattleshipError):
            (await self.lobby.tables.find(code)).submit(actions.stand_up, self.signed_in().key)

    def stop_following(self) -> None:
        if self.unfollow:
            self.unfollow()
        self.unfollow = None

    def between_commands(self, errand: Errand) -> None:
        self._reader.between_commands(errand)

    def input_ended(self) -> None:
        self._reader.end_input()

    def output_drained(self) -> None:
        self._reader.output_drained()

    def check_admitted(self) -> None:
        if not self.admitted:
            raise PasswordFirst("this server is for a club: give its password with PASSWORD <text>")

    def admit(self, command: Command) -> None:
        if not isinstance(command, _BEFORE_PASSWORD):
            self.check_admitted()
        if self._ends_told:
            self._acknowledge_ends()

    def hand_over(self, successor: Receiver) -> None:
        """Stop, and leave the connection to another session."""
        self.replaced = True
        self.lost(cleanly=True)
        self.connection.session = successor
        self.connection.set_reading(True)
        if self._reader.input_ended:
            asyncio.get_running_loop().call_soon(successor.input_ended)

    def lost(self, *, cleanly: bool) -> None:
        if cleanly and self._ends_told:
            self._acknowledge_ends()
        self.stop_expecting_hello()
        self._reader.stop()
        self.stop_following()
        if self.inbox:
            self.inbox.close()
            self.inbox = None
        super().lost(cleanly=cleanly)

    def _acknowledge_ends(self) -> None:
        """A command or a clean goodbye shows that the end of a game has arrived."""
        rows, self._ends_told = (
            [self.signed_in().rows.get(code) for code in set(self._ends_told)],
            (),
        )
        self.lobby.context.tasks.start(self.lobby.presence.forget(rows))

    def stop_expecting_hello(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
            self._hello_timer = None

    def _expect_hello(self, since: int) -> None:
        when = since + round(self.lobby.settings.hello_timeout * 1000)
        self._hello_timer = self.lobby.context.clock.call_at(when, partial(self._no_hello, since))

    def _no_hello(self, since: int) -> None:
        if self._reader.busy or self.unfollow or (self.table and not self.table.ended):
            self._expect_hello(self.lobby.context.clock.now())
        elif self._reader.heard > since:
            self._expect_hello(self._reader.heard)
        else:
            self.end(messages.Bye("idle", "say HELLO to stay connected"))
