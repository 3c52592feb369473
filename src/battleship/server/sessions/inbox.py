"""Telling one connection what is its player's: their rows, and changes to their account.

It says whatever it has not said yet, so it does the same after a restart or on another server.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Protocol

from battleship.core.causes import Cause
from battleship.core.log import Kind
from battleship.core.rules import restore_rules
from battleship.core.seats import NEVER, Pauses, whole_seconds
from battleship.protocol import messages, moderation, nudges, tournaments
from battleship.protocol.errors import BadToken, Banned, NotFound
from battleship.protocol.messages import Message
from battleship.server.fair_share import Share
from battleship.server.games import actions
from battleship.server.games.table import Table
from battleship.server.lobby import Lobby
from battleship.server.players.presence import Player
from battleship.server.sessions.reader import Errand, Rest
from battleship.server.sessions.table_lines import rated_line
from battleship.store.records import Damaged, SeatRow
from battleship.text import lobby as words
from battleship.tournament.log import ABSENT

_LOOK_AGAIN_SECONDS = 0.25
_NOTICES = ("closed", "finished")
_YOUR_MOVE = ("begun", "away", "placing", "turn")


class Recipient(Protocol):
    player: Player | None
    table: Table | None
    seat: int | None
    confirms: bool
    gone: bool
    share: Share

    def send(self, lines: Iterable[Message] = (), hint: Iterable[str] = ()) -> None: ...

    def explain(self, lines: Iterable[Message]) -> None: ...

    def between_commands(self, errand: Errand) -> None: ...

    async def enter(self, table: Table) -> None: ...

    def ban(self) -> None: ...

    def end(self, bye: messages.Bye | None = None) -> None: ...


def _account_line(marks: Sequence[str]) -> moderation.Account:
    return moderation.Account("moderator" in marks, "silenced" in marks)


def _yours(row: SeatRow, now: int, pauses: Pauses) -> messages.Yours:
    left = (
        None
        if row.allowed == NEVER
        else whole_seconds(pauses.deadline(row.since, row.allowed) - now)
    )
    moving = row.state in ("placing", "turn", "playing")
    return messages.Yours(
        *(row.game, "begun" if row.state == "away" else row.state, row.how, row.origin),
        *(row.who, row.reason, None if moving and not row.timed else left, row.unrated is None),
        *(tuple(row.names.split(",")), restore_rules(row.rules), None if row.timed else left),
    )


class Inbox:
    def __init__(self, lobby: Lobby, session: Recipient, player: Player, token: str) -> None:
        self.player, self.identity, self.token = player, player.identity, token
        self._lobby, self._session = lobby, session
        self._told: dict[str, SeatRow] = {}
        self._follows = False
        self._sent: object = None
        self._live: Table | None = None
        """The player's live game, whose turns are followed here while it is played elsewhere."""
        lobby.presence.follow(player, self)

    def close(self) -> None:
        self._lobby.presence.follow(self.player, self, on=False)
        self._follows = False
        self._follow_turns(None)

    def changed(self) -> None:
        self._session.between_commands(self.refresh)

    def account_changed(self) -> None:
        self._session.between_commands(self.reload_account)

    def ask_if_shown(self, game: str) -> None:
        session, lobby = self._session, self._lobby
        if session.confirms:
            session.between_commands(lambda: session.send([nudges.OnScreen(game)]))
        elif session.table and session.table.code == game:
            lobby.context.tasks.start(lobby.store.nudges.seen(self.player.key, game))

    def declined(self, code: str) -> None:
        """This connection did it, and so need not be told."""
        self._told.pop(code, None)

    def send_status(self) -> Rest:
        """Now, and from now on whenever it changes."""
        self._follows, self._sent = True, None
        return self.refresh()

    def tell_marks(self, before: Sequence[str] = ()) -> None:
        if (line := _account_line(self.identity.marks)) != _account_line(before):
            self._session.explain([line])

    async def reload_account(self) -> None:
        session, old, player = self._session, self.identity, self.player
        try:
            new = await self._lobby.accounts.verify(old.name, self.token)
        except BadToken:
            session.end(messages.Bye("signed-out", "this device has been signed out"))
            return
        except Banned:
            session.ban()
            return
        await self._lobby.presence.load_ignored([player.key])
        if session.gone or new == old:
            return
        self.identity = player.identity = new
        self._lobby.presence.follow(player, self)
        self.tell_marks(old.marks)
        if new.name != old.name:
            welcome = [messages.Welcome(new.name, self.token)] if session.player else []
            session.send([messages.Renamed(old.name, new.name), *welcome])
            self.changed()

    def refresh(self) -> Rest:
        session, player = self._session, self.player
        self._tell_news()
        table, begun = session.table, player.having("begun")
        pairings = [row for row in begun if row.how == Kind.TOURNAMENT]  # which will not wait
        if table and table.begun and table.is_in(session.seat):
            begun = [row for row in pairings if row.game != table.code]
        if table and session.seat is not None and table.terms.queue and not table.begun:
            if pairings:
                table.submit(actions.stand_up, player.key)
        elif begun and session.player and not (session.confirms or player.live):
            return self._go_to(begun[0])
        return self._tell_status() if self._follows else None

    def _tell_news(self) -> None:
        session, told = self._session, self._told
        self._told = rows = dict(self.player.rows)
        for code, row in told.items():
            if row.state == "invited" and code not in rows:
                lapsed = self._lobby.context.clock.now() >= row.since + row.allowed
                session.explain(
                    [messages.Closed(code, Cause.LAPSED if lapsed else Cause.WITHDRAWN, None)]
                )
        for code, row in rows.items():
            if (old := told.get(code)) and (old.state, old.who) == (row.state, row.who):
                continue
            if row.state == "invited":
                invited = messages.Invited(code, row.who or "", restore_rules(row.rules))
                session.explain([rated_line(code, row.unrated), invited])
            elif row.state in _NOTICES:
                closed = messages.Closed(code, row.reason or "", row.who)
                session.explain(
                    [closed if row.state == "closed" else tournaments.Finished(code, row.who)]
                )
                if not session.confirms:
                    self._lobby.context.tasks.start(self._has_heard(row))
            elif not (session.table and session.table.code == code):
                session.send(hint=words.describe_elsewhere(code, row.state, row.how))

    async def _has_heard(self, row: SeatRow) -> None:
        """A bot that hears that it was missed in a tournament is back, with no word from it."""
        if row.reason != ABSENT:
            await self._lobby.presence.forget([row])
        elif self._session.player:
            await self._lobby.directors.come_back(row.game, row.player)

    async def _go_to(self, row: SeatRow) -> None:
        with suppress(NotFound, Damaged):
            await self._session.enter(await self._lobby.tables.find(row.game))
        if self._follows and (rest := self._tell_status()):
            await rest

    def _tell_status(self) -> Rest:
        """The store is asked only about what this server does not know."""
        live = self.player.live
        table = self._lobby.tables.get(live.game) if live else None
        if not self.player.holder or (
            live and (not table or (table.ahead and live.seq < table.seq))
        ):
            return self._ask_and_tell_status(live)
        self._write_status(table, "here" if self._session.player else "elsewhere")
        return None

    async def _ask_and_tell_status(self, live: SeatRow | None) -> None:
        held = "elsewhere" if await self._lobby.presence.held([self.player.key]) else "nowhere"
        table = None
        with suppress(NotFound, Damaged):
            table = await self._lobby.tables.find(live.game) if live else None
        write = partial(self._write_status, table, "here" if self._session.player else held)
        if table:
            await table.read(write, self._session.share)
        else:
            write()

    def _write_status(self, live: Table | None, held: str) -> None:
        if not self._follows:  # the connection has gone meanwhile
            return
        self._follow_turns(None if live is self._session.table else live)
        rows = [
            live.row_now(row) if live and row.bound and row.game == live.code else row
            for row in self.player.rows.values()
            if row.state not in _NOTICES
        ]
        rows.sort(key=_urgency)
        clock, name = self._lobby.context.clock, self.identity.name
        state = [(row.game, row[4:]) for row in rows], name, held, clock.pauses.resumed
        if state != self._sent:
            self._sent, now = state, clock.now()
            lines = [_yours(row, now, clock.pauses) for row in rows]
            self._session.send([*lines, messages.Status(name, held)])

    def _follow_turns(self, table: Table | None) -> None:
        if self._live:
            self._live.followers = tuple(
                other for other in self._live.followers if other is not self
            )
        self._live = table
        if table:
            table.followers += (self,)

    def moved(self) -> None:
        """Shots never wait, so a client whose share is used up gets only the newest status."""
        if self._follows and self._session.share.used_up:
            self._follow_turns(None)
            asyncio.get_running_loop().call_later(_LOOK_AGAIN_SECONDS, self.moved)
        elif self._follows:
            self.changed()


def _urgency(row: SeatRow) -> tuple[bool, bool, int]:
    return not row.bound, row.state not in _YOUR_MOVE, row.made
