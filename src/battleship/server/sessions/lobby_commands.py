"""The commands that lead into a game, or out of one that has not begun."""

from collections.abc import Callable

from battleship.ai import find_level
from battleship.core.log import Kind
from battleship.core.rules import CLASSIC, Rules
from battleship.protocol import commands, messages
from battleship.protocol.errors import AlreadyInGame, NoRematch, NotFound
from battleship.server.games.actions import Fill, StandUp
from battleship.server.games.registry import Registry
from battleship.server.games.table import Table
from battleship.server.lobby.invitations import Invitations
from battleship.server.lobby.matchmaking import Matchmaker
from battleship.server.lobby.rooms import Rooms
from battleship.server.lobby.seats import Seats
from battleship.server.sessions import hints
from battleship.server.sessions.connection import Connection
from battleship.server.sessions.raw import RawSession
from battleship.server.sessions.text import TextSession
from battleship.server.settings import Settings

_USUAL_LEVEL = "medium"


class LobbyCommands:
    def __init__(
        self,
        matchmaker: Matchmaker,
        invitations: Invitations,
        seats: Seats,
        rooms: Rooms,
        games: Registry,
        settings: Settings,
        new_raw_session: Callable[[Connection], RawSession],
    ) -> None:
        self._matchmaker, self._invitations = matchmaker, invitations
        self._seats, self._rooms, self._games = seats, rooms, games
        self._presets, self._new_raw_session = settings.all_presets, new_raw_session

    async def play(self, session: TextSession, command: commands.Play) -> None:
        rules = self._rules_of_new_game(session, command.rules)
        if command.level is None:
            table = await self._matchmaker.quick_match(session, rules)
            session.rules_asked_for = rules
        else:
            table = await self._matchmaker.play_computer(session, rules, find_level(command.level))
        _sit_down(session, table, waited=command.level is None)

    async def create(self, session: TextSession, command: commands.Create) -> None:
        rules = self._rules_of_new_game(session, command.rules)
        table = await self._invitations.create(
            session, rules, command.invited, private=command.private, rated=command.rated
        )
        _sit_down(session, table, waited=True)

    async def join(self, session: TextSession, command: commands.Join) -> None:
        identity = session.signed_in()
        _check_free(session, unless=command.game)
        table = await self._matchmaker.join(session, command.game)
        if table.opened.kind is Kind.REMATCH and table.opened.origin and not table.begun:
            self._rooms.asked_for_rematch(table.opened.origin, identity)
        await session.enter(table)

    async def watch(self, session: TextSession, command: commands.Watch) -> None:
        _check_free(session, unless=command.game)
        await session.enter(await self._games.find(command.game))

    async def fill(self, session: TextSession, command: commands.Fill) -> None:
        table, _ = session.seated()
        level = find_level(command.level or _USUAL_LEVEL)
        await table.ask(Fill(session.signed_in().key, level.name))

    async def decline(self, session: TextSession, command: commands.Decline) -> None:
        inbox = session.known()
        key = inbox.identity.key
        kept = await self._seats.kept(key)
        offered = [t for t in kept if t.seat_of(key) is None or t.code == command.game]
        table = next((t for t in reversed(offered) if command.game in (None, t.code)), None)
        if table is None:
            which = f" to game {command.game}" if command.game else ""
            raise NotFound(f"you have no invitation{which}")
        inbox.declined(table.code)
        await self._stand_up(session, table)
        session.send([messages.Declined(table.code)])

    async def cancel(self, session: TextSession, command: commands.Cancel) -> None:
        if command.game is None or (session.table and session.table.code == command.game):
            table = session.at_table()
            if session.seat is not None:
                await self._stand_up(session, table)
            if session.table is table:
                session.leave_table()
                session.send([messages.Cancelled(table.code)], hints.WHAT_NEXT)
            return
        key, table = session.known().identity.key, await self._games.find(command.game)
        if not table.is_in(table.seat_of(key)):
            raise NotFound(f"you have no seat in game {table.code}")
        await self._stand_up(session, table)
        session.send([messages.Cancelled(table.code)])

    async def rematch(self, session: TextSession, command: commands.Rematch) -> None:
        old, _ = session.seated()
        await old.settled()
        if not old.ended:
            raise NoRematch("this game is not over")
        table = await self._invitations.rematch(session, old)
        if not table.begun:
            self._rooms.asked_for_rematch(old.code, session.signed_in())
        _sit_down(session, table, waited=False)

    def raw(self, session: TextSession, command: commands.Raw) -> None:
        identity = session.signed_in()
        level = None if command.level is None else find_level(command.level)
        table = session.table if session.table and session.table.is_in(session.seat) else None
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

    async def _stand_up(self, session: TextSession, table: Table) -> None:
        identity, opened = session.known().identity, table.opened
        had_offered = not table.begun and table.seat_of(identity.key) is not None
        await table.ask(StandUp(identity.key))
        await self._seats.forget_note(identity.key, table.code)  # they know why it ended
        if had_offered and opened.kind is Kind.REMATCH and opened.origin:
            self._rooms.withdrew(opened.origin, identity)


def _check_free(session: TextSession, unless: str | None = None) -> None:
    if (table := session.current_game()) and table.code != unless:
        way_out = "RESIGN" if table.begun else "CANCEL"
        raise AlreadyInGame(f"you are in game {table.code}: {way_out} first")


def _sit_down(session: TextSession, table: Table, *, waited: bool) -> None:
    if waited or not table.begun:
        session.send([messages.Waiting(table.code)])
    session.go_to(table)
