"""Telling one connection what is its player's: invitations, notes, status and a new name.

Nothing is passed along when these change, only that they have. The inbox then reads what is
stored and says what it has not said yet, so it does the same after a restart or on another server.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from battleship.core.log import Kind
from battleship.protocol import messages, moderation, tournaments
from battleship.protocol.errors import BadToken, Banned
from battleship.protocol.messages import Message
from battleship.server.fair_share import Share
from battleship.server.games.table import Table
from battleship.server.lobby.accounts import Accounts, Arrival, Identity
from battleship.server.lobby.ignoring import Ignoring
from battleship.server.lobby.presence import Presence
from battleship.server.lobby.seats import Seats
from battleship.server.sessions.connection import Connection
from battleship.server.sessions.reader import Errand
from battleship.server.sessions.status import StatusFeed
from battleship.server.sessions.table_lines import rated_line
from battleship.store.records import Note


class Recipient(Protocol):
    connection: Connection
    identity: Identity | None
    table: Table | None
    confirms: bool
    gone: bool
    muted: frozenset[str]
    share: Share

    def send(self, lines: Iterable[Message] = (), hint: Iterable[str] = ()) -> None: ...

    def explain(self, lines: Iterable[Message]) -> None: ...

    def between_commands(self, errand: Errand) -> None: ...

    def take_name(self, identity: Identity) -> None: ...

    def current_game(self) -> Table | None: ...

    async def enter(self, table: Table) -> None: ...

    def ban(self) -> None: ...

    def end(self, bye: messages.Bye | None = None) -> None: ...


def _account_line(marks: Sequence[str]) -> moderation.Account:
    return moderation.Account("moderator" in marks, "silenced" in marks)


def _note_line(note: Note) -> Message:
    if note.what == "finished":
        return tournaments.Finished(note.about, note.who)
    return messages.Closed(note.about, note.what, note.who)


class Inbox:
    def __init__(
        self,
        accounts: Accounts,
        seats: Seats,
        ignoring: Ignoring,
        presence: Presence,
        session: Recipient,
        arrival: Arrival,
    ) -> None:
        self.identity, self.token = arrival.identity, arrival.token
        self._accounts, self._seats, self._ignoring = accounts, seats, ignoring
        self._presence, self._session = presence, session
        self._status: StatusFeed | None = None
        self._invitations: tuple[str, ...] = ()
        self._notes: Sequence[Note] = ()
        self._begun: tuple[str, ...] = ()
        """Games that have begun without this player."""
        presence.follow(self)

    def close(self) -> None:
        self._presence.unfollow(self)
        if self._status:
            self._status.close()
            self._status = None

    def games_changed(self, *, invitation: bool) -> None:
        if invitation or self._status or self._begun:
            self._session.between_commands(self.refresh)

    def account_changed(self) -> None:
        self._session.between_commands(self.reload_account)

    def declined(self, code: str) -> None:
        """This connection did it, and so need not be told."""
        self._invitations = tuple(other for other in self._invitations if other != code)

    async def send_status(self) -> None:
        """Now, and from now on whenever it changes."""
        share, write = self._session.share, self._session.connection.write
        self._status = self._status or StatusFeed(self.identity.key, share, write)
        self._status.repeat_next()
        await self.refresh()

    async def refresh(self) -> None:
        kept = await self._seats.kept(self.identity.key)
        if (table := self._session.table) and table.opened.kind is Kind.TOURNAMENT:
            await self._seats.tables([table.code])  # it may have ended on another server
        await self._tell_invitations(kept)
        await self._tell_notes()
        await self._tell_begun(kept)
        if self._status:
            await self._tell_status(kept)

    def tell_marks(self, before: Sequence[str] = ()) -> None:
        if (line := _account_line(self.identity.marks)) != _account_line(before):
            self._session.explain([line])

    async def load_mutes(self) -> None:
        ignored = await self._ignoring.by(self.identity.key)
        self._session.muted = frozenset(each.key for each in ignored if each.muted)

    async def reload_account(self) -> None:
        session, old = self._session, self.identity
        try:
            new = replace(await self._accounts.verify(old.name, self.token), since=old.since)
        except BadToken:
            session.end(messages.Bye("signed-out", "this device has been signed out"))
            return
        except Banned:
            session.ban()
            return
        await self.load_mutes()
        if session.gone or new == old:
            return
        self.identity = new
        self._presence.follow(self)
        if session.identity:
            session.take_name(new)
        self.tell_marks(old.marks)
        if new.name != old.name:
            welcome = [messages.Welcome(new.name, self.token)] if session.identity else []
            session.send([messages.Renamed(old.name, new.name), *welcome])
            self.games_changed(invitation=False)

    async def _tell_invitations(self, kept: Sequence[Table]) -> None:
        key, told = self.identity.key, self._invitations
        open_now = {t.code: t for t in kept if any(each.key == key for each in t.invited)}
        self._invitations = tuple(open_now)
        for code, table in open_now.items():
            if code not in told:
                invited = messages.Invited(code, table.names[0], table.opened.rules)
                self._session.explain([rated_line(code, table.unrated), invited])
        for code in (code for code in told if code not in open_now):
            if all(table.seat_of(key) is None for table in await self._seats.tables([code])):
                self._session.explain([messages.Closed(code, "withdrawn", None)])

    async def _tell_notes(self) -> None:
        notes, told = await self._seats.notes(self.identity.key), self._notes
        self._notes = notes
        for note in notes:
            if note not in told and not self._session.gone:
                self._session.explain([_note_line(note)])
                if not self._session.confirms:
                    await self._seats.forget_note(note.player, note.about)

    async def _tell_begun(self, kept: Sequence[Table]) -> None:
        session, told = self._session, self._begun
        if session.confirms or not session.identity:
            return
        begun = [t for t in kept if t.begun and t.is_in(t.seat_of(self.identity.key))]
        self._begun = tuple(table.code for table in begun)
        for table in (table for table in begun if table is not session.table):
            if not session.current_game():
                await session.enter(table)
            elif table.code not in told:
                session.send(hint=[f"Game {table.code} has begun. You go there after this one."])

    async def _tell_status(self, kept: Sequence[Table]) -> None:
        key = self.identity.key
        tables = [*filter(None, [await self._seats.current(key)]), *kept]
        untold = await self._seats.untold(key)
        if self._session.identity:
            held = "here"
        else:
            held = "elsewhere" if await self._presence.held([key]) else "nowhere"
        if self._status:  # unless the connection has gone meanwhile
            self._status.show(tables, untold, messages.Status(self.identity.name, held))
