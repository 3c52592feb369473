"""The commands about a player: their name, what is theirs, and whom they ignore."""

import logging
from collections.abc import Callable
from contextlib import suppress

from battleship.core.errors import Illegal
from battleship.protocol import commands, messages
from battleship.server.games.actions import Arrive, Remind
from battleship.server.lobby.accounts import Accounts, Arrival
from battleship.server.lobby.ignoring import MOST_IGNORED, Ignoring
from battleship.server.lobby.presence import Presence
from battleship.server.lobby.seats import Seats
from battleship.server.sessions import hints
from battleship.server.sessions.inbox import Inbox
from battleship.server.sessions.text import TextSession
from battleship.store.ignored import IgnoredPlayer
from battleship.store.records import Unavailable

logger = logging.getLogger(__name__)

MOST_FOLLOWERS = 20
"""Connections that follow one player's status, on one server."""


class PlayerCommands:
    def __init__(
        self,
        accounts: Accounts,
        seats: Seats,
        ignoring: Ignoring,
        presence: Presence,
        new_inbox: Callable[[TextSession, Arrival], Inbox],
    ) -> None:
        self._accounts, self._seats, self._ignoring = accounts, seats, ignoring
        self._presence, self._new_inbox = presence, new_inbox

    async def hello(self, session: TextSession, command: commands.Hello) -> None:
        if session.name:
            raise Illegal(f"you are {session.name} already")
        connection = session.connection
        arrival = await self._accounts.sign_in(command.name, command.token, connection.origin)
        identity, table = arrival.identity, None
        if command.token:
            self._presence.announce(identity)
            table = await self._seats.to_resume(identity.key)
        if session.gone:
            return
        inbox = self._open_inbox(session, arrival)
        session.take_name(identity)
        verb = "is back" if command.token else "joins"
        logger.info("%s %s from %s", identity.name, verb, connection.address)
        advice = [] if command.token else hints.welcome(identity.name)
        welcome = messages.Welcome(identity.name, arrival.token)
        session.send([welcome], advice + hints.WHAT_NEXT * (not table))
        inbox.tell_marks()
        if command.token and command.token.lower() != arrival.token:  # a one-time link
            self._presence.account_changed(identity.key)
        if command.token:
            with suppress(Unavailable):  # WELCOME has answered the command
                await inbox.load_mutes()
            if table:
                await session.enter(table)
            inbox.games_changed(invitation=True)

    async def status(self, session: TextSession, command: commands.Status) -> None:
        if command.name and command.token:
            identity = await self._accounts.verify(command.name, command.token)
            if session.owner not in (None, identity.key):
                raise Illegal(f"you are {session.name} already")
            if not session.inbox and self._presence.count_followers(identity.key) >= MOST_FOLLOWERS:
                raise Illegal(f"{MOST_FOLLOWERS} connections follow {identity.name} already")
            if session.gone:
                return
            inbox = self._open_inbox(session, Arrival(identity, command.token.lower()))
            inbox.tell_marks()
            await inbox.load_mutes()
        await session.known().send_status()

    async def name(self, session: TextSession, command: commands.Name) -> None:
        guest = session.known().identity
        await self._accounts.name_guest(guest, command.name)
        logger.info("%s is now %s", guest.name, command.name)
        with suppress(Unavailable):
            await self._seats.rename(guest.key, command.name)
        self._presence.account_changed(guest.key)  # which answers on each of their connections

    def confirm(self, session: TextSession, command: commands.Confirm) -> None:
        session.confirms = command.on
        session.send([messages.Confirm("ON" if command.on else "OFF")])

    async def seen(self, session: TextSession, command: commands.Seen) -> None:
        identity, table = session.known().identity, session.table
        if table and table.code == command.game and table.is_in(session.seat):
            if session.seat in table.unseen:
                await table.ask(Arrive(identity.key))
                await table.ask(Remind())  # for the clock, which has only now started
        else:
            await self._seats.forget_note(identity.key, command.game)
            await self._presence.note_told(identity, command.game)
        session.send([messages.Seen(command.game)])

    async def ignore(self, session: TextSession, command: commands.Ignore) -> None:
        other = await self._ignoring.find(command.player)
        if session.inbox or command.what == "block":
            me = session.known().identity
            now = await self._ignoring.set(me, other, command.what, on=command.on)
            self._presence.account_changed(me.key)
        elif command.on and len(session.muted) >= MOST_IGNORED:
            raise Illegal(f"you can mute at most {MOST_IGNORED} players")
        else:  # a spectator with no name, for as long as it is connected
            now = IgnoredPlayer(other.key, other.name, blocked=False, muted=command.on)
        session.muted = session.muted | {now.key} if now.muted else session.muted - {now.key}
        session.send([messages.Ignored(now.name, now.blocked, now.muted)])

    async def list_ignored(self, session: TextSession, command: commands.ListIgnored) -> None:
        ignored = await self._ignoring.by(session.known().identity.key)
        rows = [messages.Ignored(each.name, each.blocked, each.muted) for each in ignored]
        session.send_list("IGNORED", rows, "You have blocked and muted nobody.")

    def _open_inbox(self, session: TextSession, arrival: Arrival) -> Inbox:
        if session.inbox and session.inbox.identity.key == arrival.identity.key:
            session.inbox.identity, session.inbox.token = arrival.identity, arrival.token
        else:
            if session.inbox:
                session.inbox.close()
            session.inbox = self._new_inbox(session, arrival)
        return session.inbox
