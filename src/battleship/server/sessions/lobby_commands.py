"""The commands that take a name, and lead into a game or out of one."""

import logging
from collections.abc import Callable
from contextlib import suppress

from battleship.ai import find_level
from battleship.core.errors import Illegal
from battleship.core.log import Kind
from battleship.core.rules import CLASSIC, Rules
from battleship.protocol import commands, messages
from battleship.protocol.errors import AlreadyInGame, NoRematch, NotFound
from battleship.server.games.actions import StandUp
from battleship.server.games.registry import Registry
from battleship.server.games.table import Table
from battleship.server.lobby.accounts import Accounts
from battleship.server.lobby.matchmaking import Matchmaker
from battleship.server.lobby.presence import Presence
from battleship.server.sessions import hints
from battleship.server.sessions.connection import Connection
from battleship.server.sessions.raw import RawSession
from battleship.server.sessions.text import TextSession
from battleship.server.settings import Settings
from battleship.store.records import Damaged

logger = logging.getLogger(__name__)


class LobbyCommands:
    def __init__(
        self,
        accounts: Accounts,
        presence: Presence,
        matchmaker: Matchmaker,
        games: Registry,
        settings: Settings,
        new_raw_session: Callable[[Connection], RawSession],
    ) -> None:
        self._accounts, self._presence, self._matchmaker = accounts, presence, matchmaker
        self._games, self._presets = games, settings.all_presets
        self._new_raw_session = new_raw_session

    async def hello(self, session: TextSession, command: commands.Hello) -> None:
        if session.name:
            raise Illegal(f"you are {session.name} already")
        connection = session.connection
        arrival = await self._accounts.sign_in(command.name, command.token, connection.origin)
        name, table = arrival.identity.name, None
        if command.token:
            self._presence.announce(arrival.identity)
        with suppress(NotFound, Damaged):  # pruned since, or aborted as unreadable
            table = await self._games.find(arrival.game) if arrival.game else None
        if session.gone:
            return
        session.take_name(arrival.identity)
        logger.info(
            "%s %s from %s", name, "is back" if command.token else "joins", connection.address
        )
        advice = [] if command.token else hints.welcome(name)
        session.send(
            [messages.Welcome(name, arrival.token)], advice + hints.WHAT_NEXT * (not table)
        )
        if table:
            self._return_to(session, table)

    async def play(self, session: TextSession, command: commands.Play) -> None:
        rules = self._rules_of_new_game(session, command.rules)
        if command.level is None:
            table = await self._matchmaker.quick_match(session, rules)
        else:
            table = await self._matchmaker.play_computer(session, rules, find_level(command.level))
        _sit_down(session, table, waited=command.level is None)

    async def create(self, session: TextSession, command: commands.Create) -> None:
        rules = self._rules_of_new_game(session, command.rules)
        table = await self._matchmaker.create(session, rules, private=command.private)
        _sit_down(session, table, waited=True)

    async def join(self, session: TextSession, command: commands.Join) -> None:
        session.signed_in()
        _check_free(session, unless=command.game)
        self._return_to(session, await self._matchmaker.join(session, command.game))

    async def watch(self, session: TextSession, command: commands.Watch) -> None:
        _check_free(session, unless=command.game)
        self._return_to(session, await self._games.find(command.game))

    async def cancel(self, session: TextSession, command: commands.Cancel) -> None:
        table = session.at_table()
        if session.name and session.seat is not None:
            await table.ask(StandUp(session.name))
        if session.table is table:
            session.leave_table()
            session.send([messages.Cancelled(table.code)], hints.WHAT_NEXT)

    async def rematch(self, session: TextSession, command: commands.Rematch) -> None:
        old, _ = session.seated()
        await old.settled()
        if not old.ended:
            raise NoRematch("this game is not over")
        table = await self._matchmaker.rematch(session, old)
        if not table.begun and table.opened.kind is Kind.REMATCH:
            self._presence.tell_room(old.code, messages.Rematch(session.signed_in().name))
        session.leave_table(quietly=True)
        _sit_down(session, table, waited=False)

    def raw(self, session: TextSession, command: commands.Raw) -> None:
        identity = session.signed_in()
        level = None if command.level is None else find_level(command.level)
        table = _current_game(session)
        if table and table.opened.rules != CLASSIC:
            raise AlreadyInGame(f"you are in game {table.code}, and RAW plays only classic rules")
        if table is None:
            session.leave_table()
        session.hand_over(bot := self._new_raw_session(session.connection))
        bot.take_name(identity)
        if table:
            bot.go_to(table)
        else:
            bot.find_game(level)

    def _rules_of_new_game(self, session: TextSession, words: str) -> Rules:
        session.signed_in()
        _check_free(session)
        return Rules.parse(words, self._presets)

    def _return_to(self, session: TextSession, table: Table) -> None:
        """Go to a table at which one may have a seat already."""
        if not table.begun and session.name in table.names:
            session.send([messages.Waiting(table.code)])
        session.go_to(table)
        if session.name and session.seat is not None:
            self._presence.tell_room(table.code, messages.Back(session.name))


def _current_game(session: TextSession) -> Table | None:
    """The game that this player still has a part in."""
    return session.table if session.table and session.table.is_in(session.seat) else None


def _check_free(session: TextSession, unless: str | None = None) -> None:
    if (table := _current_game(session)) and table.code != unless:
        way_out = "RESIGN" if table.begun else "CANCEL"
        raise AlreadyInGame(f"you are in game {table.code}: {way_out} first")


def _sit_down(session: TextSession, table: Table, *, waited: bool) -> None:
    if waited or not table.begun:
        session.send([messages.Waiting(table.code)])
    session.go_to(table)
