"""The commands about a player: their name, what is theirs, and whom they ignore."""

import logging
from contextlib import suppress

from battleship.core.errors import Illegal
from battleship.protocol import commands, messages
from battleship.protocol.errors import NotFound
from battleship.server.events import AccountChanged
from battleship.server.games import actions
from battleship.server.games.table import Table
from battleship.server.players.accounts import find_player
from battleship.server.players.presence import Player
from battleship.server.sessions import hints
from battleship.server.sessions.inbox import Inbox
from battleship.server.sessions.reader import Rest
from battleship.server.sessions.text import TextSession
from battleship.store.records import Damaged, Unavailable
from battleship.store.seats import RESULTS

logger = logging.getLogger(__name__)

MOST_FOLLOWERS = 20
"""Connections that follow one player's status, on one server."""
MOST_IGNORED = 200


async def hello(session: TextSession, command: commands.Hello) -> None:
    if session.name:
        raise Illegal(f"you are {session.name} already")
    lobby, connection = session.lobby, session.connection
    identity, token = await lobby.accounts.sign_in(command.name, command.token, connection.origin)
    player = await lobby.presence.player(identity, new=not command.token)
    table = await _where_hello_leads(session, player, stay=command.stay)
    if session.gone:
        return
    inbox = _open_inbox(session, player, token)
    session.take_name(player)
    verb = "is back" if command.token else "joins"
    logger.info("%s %s from %s", identity.name, verb, connection.address)
    advice = [] if command.token else hints.welcome(identity.name)
    session.send([messages.Welcome(identity.name, token)], advice + hints.WHAT_NEXT * (not table))
    inbox.tell_marks()
    if command.token and command.token.lower() != token:  # a link: another device may give way
        lobby.context.relay.everywhere(AccountChanged(player.key))
    if table:
        await session.enter(table)
    if rest := inbox.refresh():
        await rest


async def _where_hello_leads(session: TextSession, player: Player, *, stay: bool) -> Table | None:
    rows = [
        *filter(None, [player.live]),
        *player.having("placing", "turn", "playing", "away")[::-1],
        *player.having(*RESULTS)[::-1],
        *player.having("begun"),
        *player.having("waiting")[::-1],
    ]
    found = None
    for row in dict.fromkeys(rows):
        queued = row.state == "waiting" and row.how == "quick"  # which goes with its connection
        try:
            if not (stay or found):
                found = await session.lobby.tables.find(row.game)
                if queued:
                    await found.ask(
                        actions.move_host, player.key, session.lobby.context.cluster.host
                    )
            elif queued:
                await (await session.lobby.tables.find(row.game)).ask(actions.stand_up, player.key)
        except (NotFound, Damaged):  # pruned since, or just now aborted as unreadable
            await session.lobby.presence.reload(player)
    return found


def status(session: TextSession, command: commands.Status) -> Rest:
    if command.name and command.token:
        return _follow(session, command.name, command.token)
    return session.known().send_status()


async def _follow(session: TextSession, name: str, token: str) -> None:
    identity = await session.lobby.accounts.verify(name, token)
    if session.owner not in (None, identity.key):
        raise Illegal(f"you are {session.name} already")
    player = await session.lobby.presence.player(identity, new=False)
    if not session.inbox and len(player.followers) >= MOST_FOLLOWERS:
        raise Illegal(f"{MOST_FOLLOWERS} connections follow {identity.name} already")
    if not session.gone:
        inbox = _open_inbox(session, player, token.lower())
        inbox.tell_marks()
        if rest := inbox.send_status():
            await rest


async def name(session: TextSession, command: commands.Name) -> None:
    inbox, lobby = session.known(), session.lobby
    await lobby.accounts.name_guest(guest := inbox.identity, command.name)
    logger.info("%s is now %s", guest.name, command.name)
    lobby.context.relay.everywhere(AccountChanged(guest.key))
    with suppress(Unavailable):
        await lobby.sanctions.rename(guest.key, command.name)
    await inbox.reload_account()


async def bot(session: TextSession, command: commands.Bot) -> None:
    player = session.signed_in()
    player.identity = await session.lobby.accounts.set_bot(player.identity, on=command.on)
    session.send([messages.Bot("ON" if command.on else "OFF")])


def confirm(session: TextSession, command: commands.Confirm) -> None:
    session.confirms = command.on
    session.send([messages.Confirm("ON" if command.on else "OFF")])


async def seen(session: TextSession, command: commands.Seen) -> None:
    player, table = session.known().player, session.table
    if table and table.code == command.game and table.is_in(session.seat):
        await table.ask(actions.look, [player.key])
    else:
        await session.lobby.presence.forget([player.rows.get(command.game)])
    session.send([messages.Seen(command.game)])


async def ignore(session: TextSession, command: commands.Ignore) -> None:
    lobby = session.lobby
    other = await find_player(lobby.store, command.player)
    if not (session.inbox or command.what == "block"):  # for as long as it is connected
        if command.on and len(session.muted) >= MOST_IGNORED:
            raise Illegal(f"you can mute at most {MOST_IGNORED} players")
        session.muted = session.muted | {other.key} if command.on else session.muted - {other.key}
        session.send([messages.Ignored(other.name, False, command.on)])
        return
    me, ignored = session.known().player, lobby.store.ignored
    if other.key == me.key:
        raise Illegal(f"you cannot {command.what} yourself")
    known = [each.key for each in await ignored.by(me.key)]
    if command.on and other.key not in known and len(known) >= MOST_IGNORED:
        raise Illegal(f"you can block or mute at most {MOST_IGNORED} players")
    await ignored.set(me.key, other.key, command.what, on=command.on)
    await lobby.presence.load_ignored([me.key, other.key])
    for key in (me.key, other.key):
        lobby.context.relay.elsewhere(AccountChanged(key))
    for row in me.having("invited") if command.on and command.what == "block" else ():
        if row.who == other.name:
            await (await lobby.tables.find(row.game)).ask(actions.stand_up, me.key)
    now = [(each.blocked, each.muted) for each in await ignored.by(me.key) if each.key == other.key]
    session.send([messages.Ignored(other.name, *(now[0] if now else (False, False)))])


async def list_ignored(session: TextSession, command: commands.ListIgnored) -> None:
    ignored = await session.lobby.store.ignored.by(session.known().player.key)
    rows = [messages.Ignored(each.name, each.blocked, each.muted) for each in ignored]
    session.send_list("IGNORED", rows, "You have blocked and muted nobody.")


def _open_inbox(session: TextSession, player: Player, token: str) -> Inbox:
    if session.inbox and session.inbox.player is player:
        session.inbox.identity, session.inbox.token = player.identity, token
    else:
        if session.inbox:
            session.inbox.close()
        session.inbox = Inbox(session.lobby, session, player, token)
        session.stop_expecting_hello()
    return session.inbox
